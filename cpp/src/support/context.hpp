// One call's threads, seed, progress and cancellation.
//
// Work is split into tasks that depend on the input alone, and sums are added in task order, so
// results do not depend on the number of threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string_view>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "eigencut/run.hpp"

namespace eigencut {

/// Items of a few nanoseconds each that make a task worth handing to a thread.
inline constexpr Index default_grain = 8192;

inline Index chunk_count(Index n, Index grain) {
    return Index((std::int64_t(n) + grain - 1) / grain);
}

class Team;

class Context {
public:
    explicit Context(const RunOptions& options);

    std::uint64_t seed() const { return options_.seed; }
    /// The most threads that a loop uses. It uses fewer where the system allows no more.
    int n_threads() const { return n_threads_; }
    /// The running thread's number, below n_threads(): an index for scratch space.
    int worker() const;

    /// Notes how far the work is, then polls. `stage` must outlive the call.
    void report(std::string_view stage, double fraction = 0) const;
    /// Lets the caller cancel, by throwing. It reads the clock; the loops below poll by themselves.
    void poll() const;

    /// Returns body(). If `work`, in items, is enough to share, the threads are started first, so
    /// that the checks of memory in the body count them. Otherwise the first loop starts them.
    template <class Body>
    auto hold_threads(std::int64_t work, const Body& body) const {
        if (work >= 2 * default_grain && can_share()) team();
        return body();
    }

    /// Runs body(task) for each task, in any order. Inside another such loop it runs serially.
    /// If tasks throw, the exception of the first of them is rethrown.
    template <class Body>
    void for_each(Index n_tasks, const Body& body) const {
        run(n_tasks, &body,
            [](const void* erased, Index task) { (*static_cast<const Body*>(erased))(task); });
    }

    /// Runs body(begin, end) on consecutive ranges of `grain` items that cover [0, n).
    template <class Body>
    void for_chunks(Index n, Index grain, const Body& body) const {
        for_each(chunk_count(n, grain), [&](Index chunk) {
            const Index begin = chunk * grain;
            body(begin, begin + std::min(grain, n - begin));
        });
    }

    template <class Body>
    void for_items(Index n, const Body& body) const {
        for_chunks(n, default_grain, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) body(i);
        });
    }

    /// The results of body(begin, end) on the ranges of for_chunks, in order.
    template <class Body>
    auto map_chunks(Index n, Index grain, const Body& body) const {
        using Result = decltype(body(0, 0));
        static_assert(!std::is_same_v<Result, bool>, "threads would share std::vector's bits");
        std::vector<Result> results(chunk_count(n, grain));
        for_chunks(n, grain,
                   [&](Index begin, Index end) { results[begin / grain] = body(begin, end); });
        return results;
    }

    /// The sum of body(begin, end) over ranges of at least `grain` items. Needs n > 0.
    template <class Body>
    auto sum(Index n, Index grain, const Body& body) const {
        constexpr Index most_parts = 256;  // Bounds the memory of large partial sums.
        auto parts = map_chunks(n, grain * chunk_count(chunk_count(n, grain), most_parts), body);
        auto total = std::move(parts[0]);
        for (std::size_t part = 1; part < parts.size(); ++part) total += parts[part];
        return total;
    }

private:
    using Clock = std::chrono::steady_clock;

    bool can_share() const;
    Team& team() const;
    void run(Index n_tasks, const void* body, void (*call)(const void*, Index)) const;

    const RunOptions& options_;
    int n_threads_;
    std::thread::id caller_ = std::this_thread::get_id();
    mutable Clock::time_point next_report_;
    mutable Progress progress_{"preparing", 0};
    mutable std::shared_ptr<Team> team_;
    mutable bool in_parallel_ = false;
    mutable std::atomic<bool> cancelled_ = false;
};

}  // namespace eigencut
