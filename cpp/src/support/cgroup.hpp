// The limits that a container or a batch system sets, through Linux's control groups.
//
// A process belongs to one group for each resource, and the limits of that group's ancestors bind
// it too. /proc/self/cgroup names the group, and /proc/self/mountinfo tells where its folder is.
// Both versions of the interface are read, since a machine may use either for each resource.
#pragma once

#include <string>
#include <vector>

namespace eigencut {

/// In bytes.
struct MemoryLimit {
    double limit = 0;
    double held = 0;
};

/// The limits below `ceiling` on this process's group and its ancestors, each with what all the
/// processes under it hold. Cached files are left out, since the system gives them up on demand.
/// `root` is put before every path.
std::vector<MemoryLimit> cgroup_memory_limits(double ceiling, const std::string& root = "");

/// How many processors' worth of time this process may use; infinite if there is no quota.
double cgroup_cpu_quota(const std::string& root = "");

}  // namespace eigencut
