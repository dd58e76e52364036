#include "support/thread_settings.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "support/cgroup.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace eigencut {
namespace {

// Each thread has scratch space, so threads far beyond the processors only waste memory.
int useful_threads(int requested) {
    constexpr int always_allowed = 64;
    if (requested <= always_allowed) return requested;
    return std::clamp(int(std::thread::hardware_concurrency()), always_allowed, requested);
}

#ifdef _OPENMP
// LLVM's runtime sets itself up in stages as it is used, and a child that is forked meanwhile
// hangs. So a fork waits for this lock. The runtime's own fork handler takes its locks, and must
// run after ours, so it is made to register first.
constinit std::mutex runtime_lock;
[[maybe_unused]] const int first_use = omp_get_thread_limit();
[[maybe_unused]] const int fork_handler = pthread_atfork(
    [] { runtime_lock.lock(); }, [] { runtime_lock.unlock(); }, [] { runtime_lock.unlock(); });

int default_threads() {
    if (std::getenv("OMP_NUM_THREADS") != nullptr) return omp_get_max_threads();
    static const int quota = int(std::min<double>(std::ceil(cgroup_cpu_quota()), INT32_MAX));
    return std::min(omp_get_max_threads(), quota);
}
#endif

}  // namespace

int allowed_threads(int requested) {
#ifdef _OPENMP
    const std::scoped_lock lock(runtime_lock);
    // In a parallel region of the caller's, nesting is for the caller to allow.
    if (omp_get_active_level() >= omp_get_max_active_levels()) return 1;
    requested = std::min(requested > 0 ? requested : default_threads(), omp_get_thread_limit());
#endif
    return useful_threads(std::max(1, requested));
}

void allow_all_places([[maybe_unused]] pthread_t thread) {
#if defined(_OPENMP) && defined(__linux__)
    const std::scoped_lock lock(runtime_lock);
    if (omp_get_proc_bind() == omp_proc_bind_false) return;
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> processors(omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, processors.data());
        for (const int processor : processors) CPU_SET(processor, &allowed);
    }
    pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#endif
}

}  // namespace eigencut
