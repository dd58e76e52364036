// How many threads a call may use, and on which processors.
//
// The settings are OpenMP's, since users and threadpoolctl control those. The threads are not:
// OpenMP ends the process when it cannot start one, and its runtimes disagree about forks.
#pragma once

#include <pthread.h>

namespace eigencut {

/// The threads for a call that asks for `requested`. For 0 that is OpenMP's setting, which a
/// container's CPU quota lowers unless OMP_NUM_THREADS is set.
int allowed_threads(int requested);

/// Lets a new thread run on all of OpenMP's places. Under OMP_PROC_BIND it would otherwise inherit
/// the one place that its creator is bound to.
void allow_all_places(pthread_t thread);

}  // namespace eigencut
