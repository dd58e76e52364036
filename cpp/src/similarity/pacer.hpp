// Polling in loops whose steps take anything from nanoseconds to milliseconds.
#pragma once

#include "support/context.hpp"

namespace eigencut {

/// Polls once in so much work, since reading the clock at each step would cost too much.
class Pacer {
public:
    explicit Pacer(const Context& context) : context_(context) {}

    /// `work` counts coordinates, entries or neighbours.
    void add(std::int64_t work) {
        constexpr std::int64_t work_per_poll = 1 << 19;
        done_ += work;
        if (done_ < work_per_poll) return;
        done_ = 0;
        context_.poll();
    }

private:
    const Context& context_;
    std::int64_t done_ = 0;
};

}  // namespace eigencut
