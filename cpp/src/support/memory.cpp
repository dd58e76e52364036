#include "support/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "eigencut/arrays.hpp"
#include "support/cgroup.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

// Asking the system takes a small share of the time that it takes to fill this many bytes.
constexpr double always_fits = 1 << 25;

// What the process holds, in bytes; nothing where there is no /proc.
struct Usage {
    double mapped = 0;
    double resident = 0;  // Mapped files are left out, since the system can drop them.
    double data = 0;
};

Usage own_usage() {
    std::array<double, 6> pages{};  // All, resident, files, code, nothing, and data.
    std::ifstream file("/proc/self/statm");
    for (double& count : pages) file >> count;
    const auto page = double(sysconf(_SC_PAGESIZE));
    return {pages[0] * page, (pages[1] - pages[2]) * page, pages[5] * page};
}

double address_space_left(const Usage& usage) {
    const auto left = [](auto resource, double used) {
        rlimit limit{};
        getrlimit(resource, &limit);
        return double(limit.rlim_cur) - used;
    };
    return std::max(0.0, std::min(left(RLIMIT_AS, usage.mapped), left(RLIMIT_DATA, usage.data)));
}

double memory_left() {
    const Usage usage = own_usage();
    const double machine = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
    double left = std::min(machine - usage.resident, address_space_left(usage));
    for (const auto [limit, held] : cgroup_memory_limits(machine))
        left = std::min(left, limit - std::max(held, usage.resident));
    return std::max(0.0, left);
}

std::string in_gigabytes(double bytes) {
    return message(std::round(bytes / 1e7) / 100, " GB");
}

[[noreturn]] void refuse(double bytes, double left, std::string_view what) {
    throw LimitError(message(what, " would take ", in_gigabytes(bytes), " of memory, and ",
                             in_gigabytes(left), " are left"));
}

// Under a container's limit any allocation succeeds, and filling it ends the process. So buffers
// are checked here, the smaller ones a few at a time. Returns whether memory is getting short.
bool admit(double bytes) {
    thread_local double unchecked = 0;
    unchecked += bytes;
    if (unchecked < always_fits) return false;
    unchecked = 0;
    const double left = memory_left();
    if (bytes + always_fits >= left) refuse(bytes + always_fits, left, "the next step");
    constexpr double most_unfilled = 8;  // No step allocates more buffers before it fills them.
    return most_unfilled * bytes > left;
}

}  // namespace

double address_space_left() {
    return address_space_left(own_usage());
}

bool fits_in_memory(double bytes) {
    return bytes < always_fits || bytes < memory_left();
}

void require_memory(double bytes, std::string_view what) {
    if (!fits_in_memory(bytes)) refuse(bytes, memory_left(), what);
}

void require_indexable(std::int64_t count, std::string_view what) {
    if (count >= index_limit)
        throw LimitError(message(count, " ", what, " reach the limit of 2^31 - 1"));
}

void* detail::allocate(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = std::size_t(2) << 20;
    // Faulting in small pages costs more than most passes over an array.
    const bool large = bytes >= huge_page / 2;
    const std::size_t alignment = large ? huge_page : cache_line;
    const std::size_t padded = (bytes + alignment - 1) / alignment * alignment;
    const bool is_tight = large && admit(double(padded));
    void* memory = std::aligned_alloc(alignment, padded);
    if (memory == nullptr) throw LimitError("the work does not fit in memory");
#ifdef MADV_HUGEPAGE
    if (large) madvise(memory, padded, MADV_HUGEPAGE);
#endif
    // Once filled, it counts as held when the next buffer is checked.
    if (is_tight) std::memset(memory, 0, padded);
    return memory;
}

void detail::release(void* memory) noexcept {
    std::free(memory);
}

}  // namespace eigencut
