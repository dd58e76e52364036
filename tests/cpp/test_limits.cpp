// Memory limits and CPU quotas, read from made-up /proc and /sys folders, and the process's own.
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "check.hpp"
#include "support/cgroup.hpp"
#include "support/memory.hpp"

using namespace eigencut;
namespace fs = std::filesystem;

namespace {

using Files = std::map<std::string, std::string>;
using Limits = std::vector<std::pair<double, double>>;

void expect(const Files& files, const Limits& memory, double quota,
            Place place = Place::current()) {
    const fs::path root = fs::temp_directory_path() / ("eigencut-" + std::to_string(getpid()));
    for (const auto& [name, text] : files) {
        fs::create_directories((root / name).parent_path());
        std::ofstream(root / name) << text << '\n';
    }
    Limits found;
    for (const auto [limit, held] : cgroup_memory_limits(1e12, root))
        found.emplace_back(limit, held);
    const double found_quota = cgroup_cpu_quota(root);
    fs::remove_all(root);
    check(found == memory, "of memory", place);
    check(found_quota == quota, "of the quota", place);
}

const std::string version_2 =
    "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate";

void test_version_2() {
    // A container, which sees its own group as the top one.
    expect({{"proc/self/cgroup", "0::/"},
            {"proc/self/mountinfo", version_2},
            {"sys/fs/cgroup/memory.max", "5000"},
            {"sys/fs/cgroup/memory.stat", "anon 100\nfile 4000\nshmem 20\nanon_thp 50"},
            {"sys/fs/cgroup/cpu.max", "150000 100000"}},
           {{5000, 120}}, 1.5);
    // A batch job, whose limits are on ancestors.
    expect({{"proc/self/cgroup", "0::/jobs/job:7/step/task"},
            {"proc/self/mountinfo", version_2},
            {"sys/fs/cgroup/jobs/memory.max", "9000"},
            {"sys/fs/cgroup/jobs/memory.stat", "anon 8000"},
            {"sys/fs/cgroup/jobs/cpu.max", "200000 100000"},
            {"sys/fs/cgroup/jobs/job:7/memory.max", "3000"},
            {"sys/fs/cgroup/jobs/job:7/cpu.max", "200000 50000"},
            {"sys/fs/cgroup/jobs/job:7/step/task/memory.max", "max"},
            {"sys/fs/cgroup/jobs/job:7/step/task/cpu.max", "max 100000"},
            {"sys/fs/cgroup/jobs/job:8/memory.max", "10"}},
           {{9000, 8000}, {3000, 0}}, 2);
    // A process outside the group that is mounted.
    expect({{"proc/self/cgroup", "0::/../other"},
            {"proc/self/mountinfo", version_2},
            {"sys/fs/cgroup/memory.max", "5000"}},
           {}, HUGE_VAL);
}

void test_version_1() {
    // Both versions at once, and controllers whose names start alike.
    expect({{"proc/self/cgroup", "0::/\n5:cpuset:/set\n4:memory:/jobs/7\n2:cpu,cpuacct:/jobs/7"},
            {"proc/self/mountinfo",
             "37 36 0:33 / /c/set rw - cgroup cgroup rw,cpuset\n"
             "38 36 0:34 / /c/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
             "39 36 0:35 / /c/the\\040memory rw - cgroup cgroup rw,memory\n"
             "40 36 0:36 / /c/unified rw - cgroup2 cgroup2 rw"},
            {"c/the memory/memory.limit_in_bytes", "9223372036854771712"},
            {"c/the memory/jobs/memory.limit_in_bytes", "4294967296"},
            {"c/the memory/jobs/memory.stat", "rss 1\ntotal_cache 90\ntotal_rss 7\ntotal_shmem 2"},
            {"c/the memory/jobs/7/memory.limit_in_bytes", "9223372036854771712"},
            {"c/cpu,cpuacct/jobs/cpu.cfs_quota_us", "-1"},
            {"c/cpu,cpuacct/jobs/cpu.cfs_period_us", "100000"},
            {"c/cpu,cpuacct/jobs/7/cpu.cfs_quota_us", "50000"},
            {"c/cpu,cpuacct/jobs/7/cpu.cfs_period_us", "100000"},
            {"c/set/cpu.cfs_quota_us", "1"},
            {"c/set/cpu.cfs_period_us", "100000"}},
           {{4294967296, 9}}, 0.5);
    // A container that knows its group by the host's name for it.
    expect({{"proc/self/cgroup", "4:memory:/docker/abc"},
            {"proc/self/mountinfo",
             "39 36 0:35 /docker/abc /memory ro - cgroup cgroup rw,memory\n"
             "40 36 0:35 /docker/ab /other ro - cgroup cgroup rw,memory"},
            {"memory/memory.limit_in_bytes", "7000"},
            {"other/memory.limit_in_bytes", "10"}},
           {{7000, 0}}, HUGE_VAL);
}

void test_missing_and_broken_files() {
    expect({}, {}, HUGE_VAL);
    expect({{"proc/self/cgroup", "\nnonsense\n0::/"},
            {"proc/self/mountinfo", " - cgroup2 \n1 2 3 / /a\\ - cgroup2 \n" + version_2},
            {"sys/fs/cgroup/memory.max", ""},
            {"sys/fs/cgroup/cpu.max", "100000"}},
           {}, HUGE_VAL);
}

[[maybe_unused]] void test_held_memory_counts() {
    constexpr std::size_t megabyte = 1 << 20;
    rlimit limit{};
    getrlimit(RLIMIT_AS, &limit);
    std::ifstream("/proc/self/statm") >> limit.rlim_cur;
    limit.rlim_cur = limit.rlim_cur * sysconf(_SC_PAGESIZE) + 500 * megabyte;
    check(setrlimit(RLIMIT_AS, &limit) == 0);

    check(fits_in_memory(300 * megabyte));
    Buffer<char> held;
    held.reserve(300 * megabyte);
    check(!fits_in_memory(300 * megabyte) && fits_in_memory(100 * megabyte));
    check_throws<LimitError>([] { require_memory(300 * megabyte, "this"); },
                             "this would take 0.31");
    std::vector<Buffer<char>> small;
    check_throws<LimitError>(
        [&] {
            while (small.size() < 100) small.emplace_back().reserve(4 * megabyte);
        },
        "GB are left");
}

}  // namespace

int main() {
    test_version_2();
    test_version_1();
    test_missing_and_broken_files();
#ifdef __linux__
    test_held_memory_counts();
#endif
}
