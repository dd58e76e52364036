#include "support/team.hpp"

#include <algorithm>
#include <exception>
#include <thread>

#include "support/memory.hpp"
#include "support/thread_settings.hpp"

namespace eigencut {
namespace {

constexpr int dismissed = -1;
constexpr std::size_t stack_size = std::size_t(8) << 20;

// A child has none of its parent's helpers. It tells their teams from its own by this count, so
// the parent need do nothing before a fork.
constinit std::atomic<int> n_forks = 0;
[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, [] { ++n_forks; });

constinit thread_local int own_number = 0;
constinit thread_local bool may_lead = true;

struct KeptTeam {
    std::shared_ptr<Team> team;
    // The caller's own destructors may still make calls.
    ~KeptTeam() { may_lead = false; }
};

}  // namespace

int Team::affordable_size(int size) {
    constexpr double share = 1.0 / 8;
    constexpr double heap_size = 64 << 20;  // The C library reserves this much for each thread.
    return int(std::min<double>(size, 1 + share * address_space_left() / (stack_size + heap_size)));
}

std::shared_ptr<Team> Team::of_this_thread(int size) {
    thread_local KeptTeam kept;
    if (kept.team && kept.team->wanted_size_ == size && !kept.team->was_forked()) return kept.team;
    kept.team.reset();
    auto team = std::make_shared<Team>(size);
    // Where the system has run out of threads, ours go back as soon as the call ends.
    if (team->helpers_.size() + 1 == team->runs_.size()) kept.team = team;
    return team;
}

bool Team::can_lead() {
    return may_lead;
}

int Team::worker() {
    return own_number;
}

Team::Team(int size) : wanted_size_(size), n_forks_(n_forks), runs_(affordable_size(size)) {
    helpers_.reserve(runs_.size());
    start_helpers();
}

Team::~Team() {
    if (was_forked()) return;
    announce(dismissed);
    for (const pthread_t helper : helpers_) pthread_join(helper, nullptr);
}

// Unlike std::thread, this sets the stack's size, which by default follows `ulimit -s`.
void Team::start_helpers() noexcept {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    const auto start = [](void* team) -> void* {
        static_cast<Team*>(team)->serve();
        return nullptr;
    };
    for (pthread_t helper{}; helpers_.size() + 1 < runs_.size(); helpers_.push_back(helper)) {
        if (pthread_create(&helper, &attributes, start, this) != 0) break;
        allow_all_places(helper);
    }
    pthread_attr_destroy(&attributes);
    while (n_serving_ < std::ssize(helpers_)) std::this_thread::yield();
}

void Team::serve() {
    // A thread's own variables, and those that exceptions use, are allocated on first use, and a
    // failure ends the process. So the leader waits for this before it takes more memory.
    may_lead = false;
    [[maybe_unused]] const volatile int n_exceptions = std::uncaught_exceptions();
    const int thread = own_number = ++n_serving_;

    constexpr int patience = 4000;  // About a millisecond; waking a sleeper costs more.
    for (int loop = loop_; loop != dismissed; loop = loop_) {
        take_tasks(thread);
        for (int spin = 0; spin < patience && loop_ == loop; ++spin) std::this_thread::yield();
        loop_.wait(loop);
    }
}

bool Team::share(Index n_tasks, const std::function<void(Index)>& body) {
    body_ = &body;
    unfinished_ = n_tasks;
    const auto start = [&](std::size_t thread) {
        return Index((n_tasks * thread + runs_.size() - 1) / runs_.size());
    };
    for (std::size_t thread = 0; thread < runs_.size(); ++thread)
        runs_[thread].tasks = {start(thread), start(thread + 1)};
    announce(loop_ == INT32_MAX ? 0 : loop_ + 1);
    may_lead = false;
    take_tasks(0);
    for (; unfinished_ > 0 && !was_forked(); std::this_thread::yield()) body(n_tasks);
    may_lead = true;
    return unfinished_ == 0;
}

void Team::announce(int loop) {
    loop_ = loop;
    loop_.notify_all();
}

void Team::take_tasks(int thread) {
    for (std::size_t offset = 0; offset < runs_.size(); ++offset) {
        std::atomic<Range>& tasks = runs_[(thread + offset) % runs_.size()].tasks;
        for (Range left = tasks; left.begin < left.end; left = tasks) {
            const Range rest =
                offset == 0 ? Range{left.begin + 1, left.end} : Range{left.begin, left.end - 1};
            if (!tasks.compare_exchange_weak(left, rest)) continue;
            (*body_)(offset == 0 ? left.begin : rest.end);
            --unfinished_;
        }
    }
}

bool Team::was_forked() const {
    return n_forks_ != n_forks;
}

}  // namespace eigencut
