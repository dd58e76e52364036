// How an iteration is getting on.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace eigencut {

/// Follows an excess: an error over what is allowed, so that the goal is met at 1.
class Headway {
public:
    void record(double excess) {
        least_.push_back(least_.empty() ? excess : std::min(excess, least_.back()));
    }

    /// Whether many steps have not halved it.
    bool stalled() const {
        constexpr long patience = 40;
        return std::ssize(least_) > patience && !(least_.back() < least_.end()[-1 - patience] / 2);
    }

    /// The share of the way to the goal, on a logarithmic scale.
    double fraction_done() const {
        if (least_.empty()) return 0;
        return std::log((least_[0] + 1) / (least_.back() + 1)) / std::log(least_[0] + 2);
    }

private:
    std::vector<double> least_;
};

}  // namespace eigencut
