// A thread's helpers, and how they share the tasks of a loop.
//
// Each thread starts on a run of tasks of its own, so that the same rows stay in the same caches
// from loop to loop, and then takes from the ends of the others' runs. A loop waits only for
// threads that took a task. So a helper that is asleep, or could not be started, costs nothing but
// its share of the work.
#pragma once

#include <pthread.h>

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "eigencut/run.hpp"

namespace eigencut {

class Team {
public:
    /// The team that the running thread leads, of at most `size` threads with it. It is kept from
    /// call to call, until the thread ends or asks for another size.
    static std::shared_ptr<Team> of_this_thread(int size);
    /// At most `size`. Under a limit on the address space, threads leave most of it to the work.
    static int affordable_size(int size);
    /// False in a loop, where another loop must run serially.
    static bool can_lead();
    /// The running thread's number in its team; the leader's is 0.
    static int worker();

    explicit Team(int size);
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    ~Team();

    /// Runs body(task) for each task. While the leader waits for the others, it keeps calling
    /// body(n_tasks). The body must not throw. Returns false if tasks were lost in a fork.
    bool share(Index n_tasks, const std::function<void(Index)>& body);

private:
    struct alignas(8) Range {
        Index begin = 0;
        Index end = 0;
    };
    struct alignas(64) Run {
        std::atomic<Range> tasks;
    };

    void start_helpers() noexcept;
    void serve();
    void announce(int loop);
    void take_tasks(int thread);
    bool was_forked() const;

    int wanted_size_;
    int n_forks_;
    std::vector<Run> runs_;
    std::vector<pthread_t> helpers_;
    std::atomic<int> n_serving_ = 0;
    const std::function<void(Index)>* body_ = nullptr;
    std::atomic<Index> unfinished_ = 0;
    std::atomic<int> loop_ = 0;
};

}  // namespace eigencut
