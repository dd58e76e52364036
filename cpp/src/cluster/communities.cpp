#include "cluster/communities.hpp"

#include <map>
#include <set>

#include "cluster/tuning.hpp"
#include "graph/contraction.hpp"
#include "support/disjoint_sets.hpp"

namespace eigencut {

Communities::Communities(const Adjacency& graph, const Context& context) : context_(context) {
    levels_.push_back({&graph, degrees_of(graph, context)});
    total_volume_ = std::reduce(levels_[0].volumes.begin(), levels_[0].volumes.end());
    while (total_volume_ > 0) {
        context.report("finding communities");
        Level& level = levels_.back();
        const Index n = level.graph->size();
        std::vector<Index> labels(n);
        std::iota(labels.begin(), labels.end(), 0);
        move_vertices(level, labels, true);
        number_by_appearance(labels, n);
        const Groups groups = group_by_label(labels, std::ranges::max(labels) + 1);
        if (groups.count() == n) return;
        coarse_graphs_.push_back(contract(*level.graph, labels, groups, context));
        level.group_of = std::move(labels);
        levels_.push_back({&coarse_graphs_.back(), sum_by_group(level.volumes, groups, context)});
    }
}

// Only the neighbours of a vertex that has moved are visited again (Traag, Waltman and van Eck).
void Communities::move_vertices(const Level& level, std::span<Index> labels, bool may_empty) const {
    constexpr int most_rounds = 20;
    constexpr double least_gain = 1e-9;  // Of the vertex's volume. Less is rounding.
    const Adjacency& graph = *level.graph;
    const Index n = graph.size();
    const Index n_labels = std::ranges::max(labels) + 1;
    struct Tally {
        double share = 0;
        double links = 0;
    };
    std::vector<Tally> tallies(n_labels);
    std::vector<Index> sizes(n_labels);
    for (Index i = 0; i < n; ++i) {
        tallies[labels[i]].share += level.volumes[i] / total_volume_;
        ++sizes[labels[i]];
    }
    std::vector<Index> waiting(n);
    std::iota(waiting.begin(), waiting.end(), 0);
    std::vector<std::uint8_t> is_waiting(n, 1);
    std::vector<Index> touched(n_labels + 1);
    const Index grain = graph.grain();
    for (int round = 0; round < most_rounds && !waiting.empty(); ++round)
        for (Index step = 0; const Index i : std::exchange(waiting, {})) {
            if (++step % grain == 0) context_.poll();
            is_waiting[i] = 0;
            const Index own = labels[i];
            if (sizes[own] == 1 && !may_empty) continue;
            Index n_touched = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
                Tally& tally = tallies[touched[n_touched] = labels[graph.neighbors[e]]];
                n_touched += Index(tally.links == 0 && graph.weight(e) > 0);
                tally.links += graph.weight(e);
            }
            const double volume = level.volumes[i];
            const double share = volume / total_volume_;
            tallies[own].share -= share;
            Index best = own;
            double most = tallies[own].links - volume * tallies[own].share;
            for (const Index label : std::span(touched).first(n_touched)) {
                const double gain =
                    std::exchange(tallies[label].links, 0) - volume * tallies[label].share;
                if (gain <= most + least_gain * volume) continue;
                most = gain;
                best = label;
            }
            tallies[best].share += share;
            if (best == own) continue;
            --sizes[own];
            ++sizes[labels[i] = best];
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
                const Index j = graph.neighbors[e];
                if (labels[j] != best && std::exchange(is_waiting[j], 1) == 0) waiting.push_back(j);
            }
        }
}

std::vector<Index> Communities::merged(std::optional<Index> k) const {
    const Adjacency& top = *levels_.back().graph;
    std::vector<double> shares(count());
    std::vector<std::map<Index, double>> links(count());
    std::set<std::pair<double, Index>> by_share;
    double typical = 0;  // The share of the community that a random edge ends in.
    for (Index c = 0; c < count(); ++c) {
        shares[c] = levels_.back().volumes[c] / total_volume_;
        typical += shares[c] * shares[c];
        by_share.emplace(shares[c], c);
        for (Index e = top.offsets[c]; e < top.offsets[c + 1]; ++e)
            links[c][top.neighbors[e]] = top.weight(e) / total_volume_;
    }
    DisjointSets sets(count());
    while (!by_share.empty() &&
           (k ? sets.count() > *k : by_share.begin()->first * cluster_tuning.smallness < typical)) {
        context_.poll();
        const Index smallest = by_share.extract(by_share.begin()).value().second;
        if (links[smallest].empty()) continue;
        const Index best = std::ranges::max_element(links[smallest], {}, [&](const auto& link) {
                               return link.second - shares[smallest] * shares[link.first];
                           })->first;
        for (const auto& [other, weight] : std::exchange(links[smallest], {})) {
            links[other].erase(smallest);
            if (other != best) links[other][best] = links[best][other] += weight;
        }
        by_share.erase({shares[best], best});
        by_share.emplace(shares[best] += shares[smallest], best);
        sets.join(smallest, best);
    }

    std::vector<Index> labels(count());
    for (Index c = 0; c < count(); ++c) labels[c] = sets.root(c);
    number_by_appearance(labels, count());
    for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
        if (level != levels_.rbegin()) {
            const std::vector<Index> coarse = std::exchange(labels, level->group_of);
            for (Index& label : labels) label = coarse[label];
        }
        move_vertices(*level, labels, false);
    }
    return labels;
}

Index Communities::count_of_separate_parts() const {
    constexpr double most_ties = 0.8;  // A stretch of a path has 1.
    const double degree = total_volume_ / levels_[0].graph->size();
    for (const Adjacency& level : coarse_graphs_)
        if (mean_degree(level, context_) < most_ties * degree) return level.size();
    return 0;
}

std::vector<Index> Communities::cells(Index count) const {
    std::vector<Index> labels(levels_[0].graph->size());
    std::iota(labels.begin(), labels.end(), 0);
    for (std::size_t next = 1; next < levels_.size() && levels_[next].graph->size() >= count;
         ++next)
        for (Index& label : labels) label = levels_[next - 1].group_of[label];
    return labels;
}

}  // namespace eigencut
