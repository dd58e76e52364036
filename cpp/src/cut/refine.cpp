#include "cut/refine.hpp"

#include "cut/bisect.hpp"
#include "cut/reweighted.hpp"
#include "cut/sweep.hpp"
#include "cut/two_way.hpp"
#include "graph/score.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

// Sums in another order differ by less than this, so such a gain may be none.
constexpr double least_gain = 1e-12;
// Past this many entries, levels that shrink slowly take gigabytes.
constexpr Index huge_graph = 1 << 24;

// Whether the smaller side is a speck, or is largely boundary. Where the sweep finds such a cut,
// the graph is an expander or a social graph, and its levels would shrink slowly.
bool lacks_bulk(const Split& split) {
    constexpr double speck = 1e-3;
    constexpr double bulk_per_boundary = 10;
    const auto n = double(split.labels.size());
    const double size = std::reduce(split.labels.begin(), split.labels.end());
    return std::min(size, n - size) <
           std::max(speck * n, bulk_per_boundary * double(split.boundary.size()));
}

// About three multilevel bisections' worth on a small graph, and one on a large graph.
Effort effort_for(const Adjacency& graph) {
    return {.n_branches = 6,
            .branch_entries = std::min(0.2 * graph.n_entries(), 2e5),
            .n_finalists = 2,
            .band_extra = std::min(1000, graph.size() / 256)};
}

Buffer<Index> better_sides(Level level, const Cut& cut, const Context& context) {
    const SplitGoal goal = SplitGoal::least(cut.objective, level.total_mass());
    Split split = make_split(level, Buffer<Index>(cut.mask.begin(), cut.mask.end()), context);
    TwoWayMoves(level, goal, split, context).improve();
    if (level.graph.n_entries() > huge_graph && lacks_bulk(split)) return std::move(split.labels);
    return bisect(level, goal, split.labels, effort_for(level.graph), Random(context.seed()),
                  context)
        .labels;
}

}  // namespace

void refine_cut(Cut& cut, const Adjacency& graph, const Context& context) {
    context.report("refining");
    const auto working = Reweighted::for_search(graph, context);
    Buffer<double> mass(graph.size());
    context.for_items(graph.size(),
                      [&](Index i) { mass[i] = mass_of(working.graph(), i, cut.objective, 1); });
    const Buffer<Index> sides = better_sides({working.graph(), mass}, cut, context);

    const ClusterSums sums = cluster_sums(graph, sides, 2, context);
    const auto side_mass = [&](int side) {
        return weighs_volume(cut.objective) ? sums.volume[side] : sums.size[side] * sums.scale;
    };
    const double value = cut_value(cut.objective, sums.boundary[0], side_mass(0), side_mass(1));
    if (!(value < (1 - least_gain) * cut.value)) return;
    cut.value = value;
    cut.cut_weight = representable(sums.boundary[0] / sums.scale, "the cut weight");
    set_side(cut, graph, {sides.begin(), sides.end()}, context);
}

}  // namespace eigencut
