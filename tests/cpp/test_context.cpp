// The thread scheduler, on more threads than there are processors. Tasks write to plain memory, so
// that ThreadSanitizer reports any two that the scheduler fails to order.
#include <numeric>
#include <set>

#include "check.hpp"
#include "support/context.hpp"
#include "support/random.hpp"

using namespace eigencut;

namespace {

// Runs body(worker) once on each thread, by making every task wait for all the others to start.
template <class Body>
void on_every_thread(const Context& context, const Body& body) {
    std::atomic<int> n_started = 0;
    context.for_each(context.n_threads(), [&](Index) {
        for (++n_started; n_started < context.n_threads();) std::this_thread::yield();
        body(context.worker());
    });
}

std::vector<std::thread::id> threads_of(const Context& context) {
    std::vector<std::thread::id> threads(context.n_threads());
    on_every_thread(context, [&](int worker) { threads.at(worker) = std::this_thread::get_id(); });
    return threads;
}

void each_task_runs_once(const Context& context) {
    for (int loop = 0; loop < 300; ++loop) {
        std::vector<int> runs(loop % 7 == 0 ? loop * 10 : loop % 40);
        context.for_each(Index(runs.size()), [&](Index task) {
            if (task % 16 == loop % 16) std::this_thread::yield();
            ++runs.at(task);
        });
        check(std::ranges::count(runs, 1) == std::ssize(runs));
    }
}

void chunks_cover_the_range(const Context& context) {
    for (const auto& [n, grain] : {std::pair(0, 5), {1, 5}, {1000, 7}, {INT32_MAX, 1 << 28}}) {
        Index covered = 0;
        for (const auto& [begin, end] : context.map_chunks(
                 n, grain, [](Index first, Index last) { return std::pair(first, last); })) {
            check(begin == covered && (end - begin == grain || end == n));
            covered = end;
        }
        check(covered == n);
    }
}

void workers_have_their_own_numbers(const Context& context) {
    const auto threads = threads_of(context);
    check(threads[0] == std::this_thread::get_id() && context.worker() == 0);
    check(std::set(threads.begin(), threads.end()).size() == threads.size());
    std::vector<int> scratch(context.n_threads());
    context.for_each(5000, [&](Index) {
        check(threads.at(context.worker()) == std::this_thread::get_id());
        ++scratch[context.worker()];
    });
    check(std::reduce(scratch.begin(), scratch.end()) == 5000);
}

// The terms span many decades, so any other order of addition changes the sum.
double uneven_sum(const Context& context) {
    return context.sum(30000, 16, [](Index begin, Index end) {
        double total = 0;
        for (Index i = begin; i < end; ++i) total += std::pow(-10, i % 17) * Random(1).uniform(i);
        return total;
    });
}

void the_first_failure_is_rethrown(const Context& context) {
    for (Index first = 0; first < 200; first += 9) {
        std::vector<int> runs(200);
        const auto fail_from_first = [&](Index task) {
            ++runs[task];
            if (task >= first) throw std::invalid_argument("task " + std::to_string(task) + ".");
        };
        check_throws([&] { context.for_each(200, fail_from_first); },
                     "task " + std::to_string(first) + ".");
        check(std::count(runs.begin(), runs.begin() + first, 1) == first);
    }
    const auto fail_on_last_thread = [&](int worker) {
        if (worker == context.n_threads() - 1) throw std::bad_alloc();
    };
    check_throws<std::bad_alloc>([&] { on_every_thread(context, fail_on_last_thread); }, "alloc");
}

void loops_in_a_task_stay_on_its_thread(const Context& context, const RunOptions& options) {
    on_every_thread(context, [&](int worker) {
        const auto thread = std::this_thread::get_id();
        const Context inner(options);
        Index next = 0;
        context.for_each(20, [&](Index) {
            inner.for_each(20, [&](Index task) {
                check(std::this_thread::get_id() == thread && task == next++ % 20);
                check(context.worker() == worker && inner.worker() == 0);
            });
        });
        check(next == 400);
    });
}

void a_call_within_a_call_has_threads(const Context& context, const RunOptions& options) {
    const auto outer = threads_of(context);
    const RunOptions other{.n_threads = options.n_threads + 1};
    context.hold_threads(INT32_MAX, [&] {
        check(threads_of(Context(options)) == outer);
        workers_have_their_own_numbers(Context(other));
        check(threads_of(context) == outer);
    });
}

// Only the last thread stays in its task, so the caller must poll while it waits.
template <class Error, class Stop>
void cancelling_stops_a_long_task(int n_threads, const Stop& stop, const std::string& text) {
    const auto caller = std::this_thread::get_id();
    std::atomic<bool> is_stuck = false;
    int n_stops = 0;
    const RunOptions options{.n_threads = n_threads, .progress = [&](const Progress& progress) {
                                 check(std::this_thread::get_id() == caller);
                                 check(!progress.stage.empty());
                                 return !is_stuck || (++n_stops, stop());
                             }};
    const Context context(options);
    const auto get_stuck = [&](int worker) {
        if (worker < n_threads - 1) return;
        for (is_stuck = true;; std::this_thread::yield()) context.report("waiting");
    };
    check_throws<Error>([&] { on_every_thread(context, get_stuck); }, text);
    check_throws<Cancelled>([&] { context.for_each(100, [](Index) { check(false); }); }, "cancel");
    check(n_stops == 1);
}

void test_on(int n_threads) {
    const RunOptions options{.n_threads = n_threads};
    const Context context(options);
    check(context.n_threads() == n_threads);
    each_task_runs_once(context);
    chunks_cover_the_range(context);
    workers_have_their_own_numbers(context);
    the_first_failure_is_rethrown(context);
    check(uneven_sum(context) == uneven_sum(Context({.n_threads = 1})));
    loops_in_a_task_stay_on_its_thread(context, options);
    a_call_within_a_call_has_threads(context, options);
    cancelling_stops_a_long_task<Cancelled>(n_threads, [] { return false; }, "cancelled");
    cancelling_stops_a_long_task<std::domain_error>(
        n_threads, []() -> bool { throw std::domain_error("the callback's"); }, "the callback's");
}

}  // namespace

int main() {
    for (const int n_threads : {1, 2, 3, 8, 33}) test_on(n_threads);

    std::vector<std::thread> callers;
    for (int n_threads = 2; n_threads < 6; ++n_threads) callers.emplace_back(test_on, n_threads);
    for (std::thread& caller : callers) caller.join();

    // By then this thread's team is gone.
    std::atexit([] { each_task_runs_once(Context({.n_threads = 3})); });
}
