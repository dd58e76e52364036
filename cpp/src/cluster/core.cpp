#include "cluster/core.hpp"

#include <queue>

#include "cluster/tuning.hpp"
#include "graph/assemble.hpp"
#include "graph/contraction.hpp"
#include "support/disjoint_sets.hpp"

namespace eigencut {
namespace {

Groups strong_pieces(const Adjacency& graph, const Context& context) {
    const Index n = graph.size();
    Buffer<double> least_strong(n);
    context.for_chunks(n, graph.grain(), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
            double heaviest = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                heaviest = std::max(heaviest, graph.weights[e]);
            least_strong[i] = cluster_tuning.faint * heaviest;
        }
    });
    DisjointSets sets(n);
    for (Index i = 0; i < n && sets.count() > 1; ++i) {
        if (i % default_grain == 0) context.poll();
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1] && graph.neighbors[e] < i; ++e) {
            const Index j = graph.neighbors[e];
            if (graph.weights[e] >= std::max(least_strong[i], least_strong[j])) sets.join(i, j);
        }
    }
    Buffer<Index> labels(n);
    for (Index i = 0; i < n; ++i) labels[i] = sets.root(i);
    number_by_appearance(labels, n);
    return group_by_label(labels, sets.count());
}

// Gives each vertex without a host that of a neighbour, along the heaviest edges first.
void spread_hosts(const Adjacency& graph, std::vector<Index>& hosts, const Context& context) {
    std::priority_queue<std::tuple<double, Index, Index>> offers;  // Weight, host and guest.
    for (Index i = 0; i < graph.size(); ++i)
        for (Index e = graph.offsets[i]; hosts[i] < 0 && e < graph.offsets[i + 1]; ++e)
            if (const Index host = hosts[graph.neighbors[e]]; host >= 0)
                offers.emplace(graph.weight(e), host, i);
    for (std::int64_t step = 1; !offers.empty(); ++step) {
        if (step % default_grain == 0) context.poll();
        const auto [weight, host, guest] = offers.top();
        offers.pop();
        if (hosts[guest] >= 0) continue;
        hosts[guest] = host;
        for (Index e = graph.offsets[guest]; e < graph.offsets[guest + 1]; ++e)
            if (hosts[graph.neighbors[e]] < 0)
                offers.emplace(graph.weight(e), host, graph.neighbors[e]);
    }
}

}  // namespace

VertexSets find_small_pieces(const Adjacency& graph, const Components& components,
                             std::span<const Index> originals, Index k, const Context& context) {
    const auto [lightest, heaviest] = weight_range(graph, context);
    const Groups strong = lightest < cluster_tuning.faint * heaviest && !graph.weights.empty()
                              ? strong_pieces(graph, context)
                              : Groups();
    const Groups& pieces = strong.members.empty() ? components : strong;
    // A pile of copies is one vertex of the core, which no eigenvector could single out.
    std::vector<double> sizes(pieces.count());
    for (Index p = 0; p < pieces.count(); ++p)
        for (const Index i : pieces[p]) sizes[p] += double(originals.empty() || originals[i] == i);
    const double of_cluster = std::reduce(sizes.begin(), sizes.end()) / k;
    const double limit = std::min(
        std::ranges::max(sizes) / cluster_tuning.smallness,
        std::max<double>(of_cluster / cluster_tuning.smallness, cluster_tuning.least_group));
    VertexSets small;
    for (Index p = 0; p < pieces.count(); ++p)
        if (sizes[p] < limit) small.emplace_back(pieces[p].begin(), pieces[p].end());
    std::ranges::stable_sort(small, std::greater(), &std::vector<Index>::size);
    return small;
}

Core::Core(const Adjacency& whole, const Components& components, std::span<const Index> originals,
           const VertexSets& set_aside, const Context& context)
    : whole_(whole), whole_components_(components) {
    if (originals.empty() && set_aside.empty()) return;
    hosts_.resize(whole.size());
    for (const auto& group : set_aside)
        for (const Index vertex : group) hosts_[vertex] = -1;
    const auto is_copy = [&](Index i) { return !originals.empty() && originals[i] != i; };
    Index n_kept = 0;
    for (Index i = 0; i < whole.size(); ++i)
        if (hosts_[i] == 0 && !is_copy(i)) hosts_[i] = n_kept++;
    const auto join_copies = [&] {
        for (Index i = 0; i < whole.size(); ++i)
            if (is_copy(i)) hosts_[i] = hosts_[originals[i]];
    };
    join_copies();
    if (!set_aside.empty()) spread_hosts(whole, hosts_, context);
    join_copies();
    merge(whole, hosts_, n_kept, context);
}

void Core::coarsen(std::span<const Index> cells, const Context& context) {
    const Index n_cells = std::ranges::max(cells) + 1;
    if (is_whole())
        hosts_.assign(cells.begin(), cells.end());
    else
        for (Index& host : hosts_) host = host < 0 ? host : cells[host];
    const Buffer<double> volumes =
        sum_by_group(degrees_of(graph(), context), group_by_label(cells, n_cells), context);
    merge(graph(), cells, n_cells, context);
    // The edges within a cell stay, as its self-loop.
    part_->loops.clear();
    Buffer<double> loops = degrees_of(*part_, context);
    for (Index c = 0; c < n_cells; ++c) loops[c] = std::max(0.0, volumes[c] - loops[c]);
    part_->loops = std::move(loops);
}

void Core::merge(const Adjacency& graph, std::span<const Index> group_of, Index n_groups,
                 const Context& context) {
    // Vertices without a group have no edge to any, so they make a last one that can be dropped.
    std::vector<Index> labels(group_of.begin(), group_of.end());
    std::ranges::replace(labels, -1, n_groups);
    const Groups groups = group_by_label(labels, n_groups + 1);
    Adjacency merged = contract(graph, labels, groups, context);
    merged.offsets.pop_back();
    if (graph.weights.empty()) drop_trivial_arrays(merged);
    if (!graph.loops.empty()) {
        merged.loops = sum_by_group(graph.loops, groups, context);
        merged.loops.pop_back();
    }
    part_ = std::move(merged);
    part_components_ = find_components(*part_, context);
}

}  // namespace eigencut
