#include "support/cgroup.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string_view>

namespace eigencut {
namespace {

using Words = std::vector<std::string>;

Words split(std::string_view text, char separator) {
    Words words;
    for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
        end = std::min(text.find(separator, begin), text.size());
        words.emplace_back(text.substr(begin, end - begin));
    }
    return words;
}

// A missing file has no lines.
Words lines_of(const std::string& path) {
    std::ifstream file(path);
    Words lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
}

bool lists(std::string_view names, std::string_view name) {
    return std::ranges::count(split(names, ','), name) > 0;
}

// The table of mounts writes a space or a backslash as a backslash and three octal digits.
std::string unescaped(std::string path) {
    for (auto at = path.find('\\'); at != std::string::npos; at = path.find('\\', at + 1))
        path.replace(at, 4, 1, char(std::strtol(path.substr(at + 1, 3).c_str(), nullptr, 8)));
    return path;
}

struct Group {
    std::string_view controller;
    std::string path;
    bool is_version_1 = false;
};

// Lines are "number:controllers:path". Version 2 lists no controllers, and has all the others.
Group find_group(std::string_view controller, const std::string& root) {
    Group group{controller};
    for (const std::string& line : lines_of(root + "/proc/self/cgroup")) {
        const Words fields = split(line, ':');
        if (fields.size() < 3) continue;
        const std::string path = line.substr(fields[0].size() + fields[1].size() + 2);
        if (lists(fields[1], controller)) return {controller, path, true};
        if (fields[1].empty()) group.path = path;
    }
    return group;
}

// The folders of the process's group and of those ancestors that are mounted.
Words group_folders(const Group& group, const std::string& root) {
    Words folders;
    for (const std::string& line : lines_of(root + "/proc/self/mountinfo")) {
        // A line is "id parent device top-group folder ... - type source options".
        if (line.find(group.is_version_1 ? " - cgroup " : " - cgroup2 ") == std::string::npos)
            continue;
        const Words fields = split(line, ' ');
        if (fields.size() < 5 || (group.is_version_1 && !lists(fields.back(), group.controller)))
            continue;
        const std::string top = fields[3] == "/" ? "" : unescaped(fields[3]);
        if (!(group.path + '/').starts_with(top + '/')) continue;
        const Words names = split(group.path.substr(top.size()), '/');
        if (std::ranges::count(names, "..") > 0) continue;  // The group is outside the mount.
        folders.push_back(root + unescaped(fields[4]));
        for (const std::string& name : names)
            if (!name.empty()) folders.push_back(folders.back() + '/' + name);
    }
    return folders;
}

// A word of a file's first line, as a limit. A missing file, "max" and -1 all mean none.
double read_limit(const std::string& path, std::size_t position = 0) {
    const Words lines = lines_of(path);
    const Words words = lines.empty() ? Words() : split(lines[0], ' ');
    const double limit =
        position < words.size() ? std::strtod(words[position].c_str(), nullptr) : 0;
    return limit > 0 ? limit : HUGE_VAL;
}

// Version 1's "total" entries include the groups below, as all of version 2's do.
double held_in(const std::string& folder, bool is_version_1) {
    const std::string_view counted = is_version_1 ? "total_rss,total_shmem" : "anon,shmem";
    double held = 0;
    for (const std::string& line : lines_of(folder + "/memory.stat"))
        if (const Words entry = split(line, ' '); lists(counted, entry[0]))
            held += std::strtod(entry.back().c_str(), nullptr);
    return held;
}

}  // namespace

std::vector<MemoryLimit> cgroup_memory_limits(double ceiling, const std::string& root) {
    const Group group = find_group("memory", root);
    const char* file = group.is_version_1 ? "/memory.limit_in_bytes" : "/memory.max";
    std::vector<MemoryLimit> limits;
    for (const std::string& folder : group_folders(group, root))
        if (const double limit = read_limit(folder + file); limit < ceiling)
            limits.push_back({limit, held_in(folder, group.is_version_1)});
    return limits;
}

double cgroup_cpu_quota(const std::string& root) {
    const Group group = find_group("cpu", root);
    double least = HUGE_VAL;
    for (const std::string& folder : group_folders(group, root)) {
        const double time =
            read_limit(folder + (group.is_version_1 ? "/cpu.cfs_quota_us" : "/cpu.max"));
        const double period = group.is_version_1 ? read_limit(folder + "/cpu.cfs_period_us")
                                                 : read_limit(folder + "/cpu.max", 1);
        if (std::isfinite(period)) least = std::min(least, time / period);
    }
    return least;
}

}  // namespace eigencut
