#include "support/context.hpp"

#include <exception>
#include <functional>
#include <mutex>

#include "support/errors.hpp"
#include "support/team.hpp"
#include "support/thread_settings.hpp"

namespace eigencut {
namespace {

// Short enough that Ctrl-C feels immediate, long enough that the callback costs nothing.
constexpr std::chrono::milliseconds report_interval(40);

}  // namespace

Context::Context(const RunOptions& options)
    : options_(options), n_threads_(allowed_threads(options.n_threads)) {
    require(options.n_threads >= 0, "n_threads must not be negative, but is ", options.n_threads);
}

int Context::worker() const {
    return in_parallel_ ? Team::worker() : 0;
}

void Context::report(std::string_view stage, double fraction) const {
    if (std::this_thread::get_id() == caller_) progress_ = {stage, std::clamp(fraction, 0.0, 1.0)};
    poll();
}

void Context::poll() const {
    if (!options_.progress) return;
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
    if (std::this_thread::get_id() != caller_ || Clock::now() < next_report_) return;
    try {
        if (!options_.progress(progress_)) throw Cancelled();
    } catch (...) {
        cancelled_ = true;
        throw;
    }
    next_report_ = Clock::now() + report_interval;
}

bool Context::can_share() const {
    return n_threads_ > 1 && Team::can_lead();
}

Team& Context::team() const {
    if (!team_) team_ = Team::of_this_thread(n_threads_);
    return *team_;
}

void Context::run(Index n_tasks, const void* body, void (*call)(const void*, Index)) const {
    if (n_tasks <= 1 || !can_share()) {
        for (Index task = 0; task < n_tasks; ++task) {
            if (n_tasks > 1) poll();
            call(body, task);
        }
        return;
    }

    Team& threads = team();
    std::mutex failure_lock;
    std::exception_ptr failure;
    std::atomic<Index> failed_task = n_tasks;
    in_parallel_ = true;
    // Task n_tasks only polls, which the caller does while it waits for the others.
    const auto attempt = [&](Index task) {
        if (task > failed_task) return;
        try {
            poll();
            if (task < n_tasks) call(body, task);
        } catch (...) {
            // What the callback threw, on the calling thread, outranks the others' Cancelled.
            const Index rank = cancelled_ && std::this_thread::get_id() == caller_ ? -1 : task;
            const std::scoped_lock lock(failure_lock);
            if (rank >= failed_task && failure) return;
            failed_task = rank;
            failure = std::current_exception();
        }
    };
    const bool finished = threads.share(n_tasks, std::cref(attempt));
    in_parallel_ = false;
    if (!finished)
        throw std::runtime_error(
            "the process was forked during this call, which only the parent can finish");
    if (failure) std::rethrow_exception(failure);
}

}  // namespace eigencut
