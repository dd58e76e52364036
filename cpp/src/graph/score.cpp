#include "graph/score.hpp"

#include <numeric>

#include "support/errors.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

// The same clusters, numbered from 0 in ascending order of label.
Buffer<Index> compact_labels(std::span<const Index> labels, const Context& context) {
    Buffer<Index> distinct;
    for (const Index label : labels) {
        constexpr std::size_t few = 64;  // Most labellings have few labels, and need no long sort.
        const auto known = std::span(distinct).first(std::min(few, distinct.size()));
        if (std::ranges::find(known, label) == known.end()) distinct.push_back(label);
    }
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    Buffer<Index> compact(labels.begin(), labels.end());
    if (distinct[0] != 0 || distinct.back() != std::ssize(distinct) - 1)
        context.for_items(Index(labels.size()), [&](Index i) {
            compact[i] = Index(std::ranges::lower_bound(distinct, labels[i]) - distinct.begin());
        });
    return compact;
}

}  // namespace

ClusterSums& ClusterSums::operator+=(const ClusterSums& other) {
    for (std::size_t c = 0; c < size.size(); ++c) {
        size[c] += other.size[c];
        volume[c] += other.volume[c];
        boundary[c] += other.boundary[c];
    }
    return *this;
}

double ClusterSums::normalized_cut() const {
    double total = 0;
    for (std::size_t c = 0; c < size.size(); ++c)
        if (boundary[c] > 0) total += boundary[c] / volume[c];
    return total;
}

ClusterSums cluster_sums(const Adjacency& graph, std::span<const Index> labels, Index n_labels,
                         const Context& context) {
    const double scale = summable_scale(graph, context);
    const auto sum_rows = [&](Index begin, Index end) {
        const std::vector<double> zeros(n_labels);
        ClusterSums sums{zeros, zeros, zeros, scale};
        for (Index i = begin; i < end; ++i) {
            double leaving = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                leaving +=
                    double(labels[graph.neighbors[e]] != labels[i]) * scale * graph.weight(e);
            sums.size[labels[i]] += 1;
            sums.volume[labels[i]] += graph.degree(i, scale);
            sums.boundary[labels[i]] += leaving;
        }
        return sums;
    };
    return context.sum(graph.size(), std::max(graph.grain(), n_labels), sum_rows);
}

Score score(const Graph& graph, std::span<const Index> labels, const RunOptions& run) {
    require(std::ssize(labels) == graph.n_vertices(), "there are ", labels.size(), " labels for ",
            graph.n_vertices(), " vertices");
    return score(graph.adjacency(), labels, Context(run));
}

Score score(const Adjacency& graph, std::span<const Index> labels, const Context& context) {
    const Buffer<Index> compact = compact_labels(labels, context);
    const Index k = std::ranges::max(compact) + 1;
    require_memory(56.0 * k, "the scores");
    const ClusterSums sums = cluster_sums(graph, compact, k, context);

    // The rest's volume is summed, not subtracted, since one cluster may hold nearly all of it.
    std::vector<double> later(k);
    std::exclusive_scan(sums.volume.rbegin(), sums.volume.rend(), later.rbegin(), 0.0);
    const double total = sums.volume[0] + later[0];
    Score result{.normalized_cut = sums.normalized_cut(), .conductance = std::vector<double>(k)};
    double earlier = 0;
    for (Index c = 0; c < k; earlier += sums.volume[c++]) {
        if (sums.volume[c] == 0) continue;
        const double share = sums.volume[c] / total;
        result.modularity += share - sums.boundary[c] / total - share * share;
        if (sums.boundary[c] == 0) continue;
        result.cut_weight += sums.boundary[c];
        result.ratio_cut += sums.boundary[c] / sums.size[c];
        result.conductance[c] = sums.boundary[c] / std::min(sums.volume[c], earlier + later[c]);
    }
    result.cut_weight = representable(result.cut_weight / 2 / sums.scale, "the cut weight");
    result.ratio_cut = representable(result.ratio_cut / sums.scale, "the ratio cut");
    return result;
}

}  // namespace eigencut
