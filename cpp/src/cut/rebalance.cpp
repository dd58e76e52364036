// Overload is first handed from part to neighbouring part, towards those with room, which keeps
// the parts in one piece. What is left then jumps to wherever it fits.
#include "cut/rebalance.hpp"

#include <set>

#include "cut/heap.hpp"

namespace eigencut {
namespace {

constexpr int most_waves = 64;      // Each spreads the overload a part further.
constexpr int most_idle_waves = 3;  // Unequal masses can pass an overload to and fro.
constexpr Index unreachable = INT32_MAX;

// Moves the best of the candidates, or of their neighbours, out of the part until it is within its
// limit. choose(vertex) gives a vertex's move.
template <class Choose>
void unload(Parts& parts, Index part, std::span<const Index> candidates, GainHeap& queue,
            const Choose& choose, const Context& context) {
    const Level level = parts.level();
    const auto enqueue = [&](Index vertex) {
        if (parts.part_of(vertex) != part || level.mass[vertex] == 0) return;
        if (const Move move = choose(vertex); move.to >= 0) queue.set(vertex, move.gain);
    };
    queue.clear();
    for (const Index vertex : candidates) enqueue(vertex);
    for (std::int64_t step = 0; parts.room(part) < 0 && !queue.empty(); ++step) {
        if (step % default_grain == 0) context.poll();
        const Index vertex = queue.top();
        const double promised = queue.top_gain();
        queue.remove(vertex);
        const Move move = choose(vertex);
        if (move.gain < promised) {
            enqueue(vertex);
        } else if (move.to >= 0) {
            parts.move(vertex, move.to);
            for (Index e = level.graph.offsets[vertex]; e < level.graph.offsets[vertex + 1]; ++e)
                enqueue(level.graph.neighbors[e]);
        }
    }
}

// One wave, from the parts furthest from any room to the nearest.
void hand_on(Parts& parts, double least_room, GainHeap& queue, const Context& context) {
    std::vector<std::vector<Index>> neighbors(parts.count());
    std::vector<std::vector<Index>> boundary(parts.count());
    for (const auto contacts = parts.contacts(context); const auto& contact : contacts.list)
        for (const int side : {0, 1})
            neighbors[contact.part[side]].push_back(contact.part[1 - side]);
    for (const Index vertex : parts.boundary()) boundary[parts.part_of(vertex)].push_back(vertex);

    std::vector<Index> distance(parts.count(), unreachable);
    std::vector<Index> nearest_first;
    const auto reach = [&](Index part, Index steps) {
        if (distance[part] != unreachable) return;
        distance[part] = steps;
        nearest_first.push_back(part);
    };
    for (Index part = 0; part < parts.count(); ++part)
        if (parts.room(part) >= least_room) reach(part, 0);
    for (std::size_t next = 0; next < nearest_first.size(); ++next)
        for (const Index part : neighbors[nearest_first[next]])
            reach(part, distance[nearest_first[next]] + 1);

    for (auto part = nearest_first.rbegin(); part != nearest_first.rend(); ++part) {
        if (parts.room(*part) >= 0) continue;
        const auto choose = [&](Index vertex) {
            return parts.best_move(vertex, [&](Index to) {
                return parts.level().mass[vertex] <= parts.room(to) ||
                       (distance[to] > 0 && distance[to] < distance[*part]);
            });
        };
        unload(parts, *part, boundary[*part], queue, choose, context);
    }
}

void scatter(Parts& parts, GainHeap& queue, const Context& context) {
    const Groups members = group_by_label(parts.labels(), parts.count());
    const auto find_lightest = [&] {
        Index lightest = 0;
        for (Index part = 1; part < parts.count(); ++part)
            if (parts.mass(part) < parts.mass(lightest)) lightest = part;
        return lightest;
    };
    Index lightest = find_lightest();
    double mass_when_found = parts.mass(lightest);
    const auto choose = [&](Index vertex) {
        const auto fits = [&](Index to) { return parts.level().mass[vertex] <= parts.room(to); };
        if (!fits(lightest) && parts.mass(lightest) != mass_when_found) {
            lightest = find_lightest();
            mass_when_found = parts.mass(lightest);
        }
        return parts.best_move(vertex, fits, fits(lightest) ? lightest : -1);
    };
    for (Index part = 0; part < parts.count(); ++part)
        if (parts.room(part) < 0) unload(parts, part, members[part], queue, choose, context);
}

}  // namespace

void fill_empty_parts(Parts& parts) {
    std::vector<Index> empty;
    std::set<std::pair<double, Index>> donors;
    for (Index part = 0; part < parts.count(); ++part) {
        if (parts.size(part) == 0) empty.push_back(part);
        if (parts.size(part) > 1) donors.emplace(-parts.mass(part), part);
    }
    if (empty.empty()) return;
    const Groups members = group_by_label(parts.labels(), parts.count());
    for (const Index part : empty) {
        if (donors.empty()) return;
        const Index donor = donors.extract(donors.begin()).value().second;
        parts.move(members[donor][parts.size(donor) - 1], part);
        if (parts.size(donor) > 1) donors.emplace(-parts.mass(donor), donor);
    }
}

void rebalance(Parts& parts, const Context& context) {
    if (parts.overload() == 0) return;
    const auto masses = parts.level().mass;
    const double mean_mass = std::reduce(masses.begin(), masses.end()) / double(masses.size());
    constexpr double rounding = 1e-9;
    GainHeap queue;
    double least = parts.overload();
    for (int wave = 0, idle = 0; wave < most_waves && idle < most_idle_waves; ++wave) {
        hand_on(parts, mean_mass * (1 - rounding), queue, context);
        if (parts.overload() == 0) return;
        idle = parts.overload() < least ? 0 : idle + 1;
        least = std::min(least, parts.overload());
    }
    scatter(parts, queue, context);
}

}  // namespace eigencut
