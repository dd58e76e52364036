// Coarsen the graph, divide the coarse level by recursive bisection, and on the way back improve
// all the parts together, by moves and flows.
#include "cut/divide.hpp"

#include <bit>
#include <cmath>

#include "cut/bisect.hpp"
#include "cut/k_way.hpp"
#include "cut/rebalance.hpp"

namespace eigencut {
namespace {

// Recursive bisection sees this many vertices for each part, and at least this share of the
// graph. With fewer, the parts' shapes suffer; more take longer and gain nothing.
constexpr double coarse_vertices_per_part = 100;
constexpr double least_coarse_share = 1.0 / 16;

// With nothing to follow it, a lone bisection gets about ten plain ones' worth.
Effort effort_for_two_parts(const Adjacency& graph) {
    return {.n_branches = 10,
            .branch_entries = 2e5,
            .n_finalists = 5,
            .band_extra = std::max(1000, graph.size() / 128)};
}

Effort effort_within_recursion(const Adjacency& graph) {
    return {.n_branches = 3,
            .branch_entries = std::min(0.6 * graph.n_entries(), 1e5),
            .n_finalists = 2,
            .band_extra = 100};
}

// Vertices that are to become the parts from `first_part` on.
struct Region {
    std::vector<Index> vertices;
    Index first_part = 0;
    Index n_parts = 0;
};

// Each bisection on the way to the single parts gets an equal share of the slack.
SplitGoal goal_for_halves(Level level, const std::array<Index, 2>& n_parts, double limit) {
    const Index k = n_parts[0] + n_parts[1];
    const double mean = level.total_mass() / k;
    const double slack = mean > 0 ? std::max(1.0, limit / mean) : 1;
    const double growth = std::pow(slack, 1.0 / std::bit_width(unsigned(k - 1)));
    const double one_vertex = mean * k / level.size();
    SideMasses limits{};
    for (const int side : {0, 1})
        limits[side] = std::min(n_parts[side] * std::max(limit, mean),
                                n_parts[side] * mean * growth + one_vertex);
    return SplitGoal::within(limits);
}

// `position` is scratch space, -1 for each vertex before and after.
std::array<Region, 2> halve(Level level, const Region& region, double limit,
                            std::span<Index> position, Random random, const Context& context) {
    const auto n = Index(region.vertices.size());
    Buffer<double> mass(n);
    for (Index i = 0; i < n; ++i) {
        position[region.vertices[i]] = i;
        mass[i] = level.mass[region.vertices[i]];
    }
    const Adjacency graph = induced_subgraph(level.graph, region.vertices, position, context);
    for (const Index vertex : region.vertices) position[vertex] = -1;

    const std::array n_parts{region.n_parts / 2, region.n_parts - region.n_parts / 2};
    const Split split = bisect({graph, mass}, goal_for_halves({graph, mass}, n_parts, limit), {},
                               effort_within_recursion(graph), random, context);
    std::array halves{Region{{}, region.first_part, n_parts[0]},
                      Region{{}, region.first_part + n_parts[0], n_parts[1]}};
    for (Index i = 0; i < n; ++i) halves[split.labels[i]].vertices.push_back(region.vertices[i]);
    return halves;
}

Labelling bisect_recursively(Level level, Index n_parts, double limit, Random random,
                             const Context& context) {
    Buffer<Index> labels(level.size(), 0);
    std::vector<Region> regions{{std::vector<Index>(level.size()), 0, n_parts}};
    std::iota(regions[0].vertices.begin(), regions[0].vertices.end(), 0);
    std::vector<Buffer<Index>> positions(context.n_threads());
    for (int depth = 0; !regions.empty(); ++depth) {
        context.report("bisecting", double(depth) / std::bit_width(unsigned(n_parts - 1)));
        std::vector<std::array<Region, 2>> halves(regions.size());
        context.for_each(Index(regions.size()), [&](Index i) {
            Buffer<Index>& position = positions[context.worker()];
            position.resize(level.size(), -1);
            halves[i] =
                halve(level, regions[i], limit, position, random.stream(depth).stream(i), context);
        });
        regions.clear();
        for (auto& pair : halves) {
            for (Region& half : pair) {
                for (const Index vertex : half.vertices) labels[vertex] = half.first_part;
                if (half.n_parts > 1 && half.vertices.size() > 1)
                    regions.push_back(std::move(half));
            }
        }
    }
    return with_boundary(std::move(labels), level.graph, context);
}

// A coarse level cannot be balanced more finely than its vertices weigh.
double limit_on_top(const Hierarchy& hierarchy, Index n_parts, double limit) {
    if (hierarchy.at_finest()) return limit;
    const double total = hierarchy.top().total_mass();
    return std::max(limit, total / n_parts + total / hierarchy.top().size());
}

Labelling improve_on_each_level(Hierarchy& hierarchy, Labelling labelling, Index n_parts,
                                double limit, Random random, const Context& context) {
    for (;; hierarchy.pop()) {
        const Level level = hierarchy.top();
        context.report("refining", double(level.size()) / hierarchy.finest().size());
        Parts parts(level, std::move(labelling), n_parts, limit_on_top(hierarchy, n_parts, limit),
                    context);
        fill_empty_parts(parts);
        rebalance(parts, context);
        improve_by_moves(parts, random.stream(level.size()), context);
        improve_by_flows(parts, context);
        if (hierarchy.at_finest()) improve_by_moves(parts, random, context);
        labelling = std::move(parts).release();
        if (hierarchy.at_finest()) return labelling;
        hierarchy.project(labelling, context);
    }
}

CoarseningLimits limits_for(Level level, Index n_parts) {
    constexpr double heaviest_over_mean = 4;
    const double n_vertices =
        std::max(coarse_vertices_per_part * n_parts, least_coarse_share * level.size());
    return {heaviest_over_mean * level.total_mass() / n_vertices,
            Index(std::min<double>(n_vertices, level.size())), -1};
}

}  // namespace

Labelling divide(Level level, Index n_parts, double limit, const Context& context) {
    const Random random(context.seed());
    if (n_parts == 2) {
        context.report("bisecting");
        return bisect(level, SplitGoal::within({limit, limit}), {},
                      effort_for_two_parts(level.graph), random, context);
    }
    context.report("coarsening");
    Hierarchy hierarchy(level, {}, limits_for(level, n_parts), random.stream(1), context);
    Labelling labelling =
        bisect_recursively(hierarchy.top(), n_parts, limit_on_top(hierarchy, n_parts, limit),
                           random.stream(2), context);
    return improve_on_each_level(hierarchy, std::move(labelling), n_parts, limit, random.stream(3),
                                 context);
}

Labelling redivide(Level level, std::span<const Index> labels, Index n_parts, double limit,
                   const Context& context) {
    const Random random(context.seed());
    context.report("coarsening");
    Hierarchy hierarchy(level, labels, limits_for(level, n_parts), random.stream(1), context);
    return improve_on_each_level(hierarchy,
                                 with_boundary(hierarchy.kept(), hierarchy.top().graph, context),
                                 n_parts, limit, random.stream(3), context);
}

}  // namespace eigencut
