#include "cluster/core.hpp"

namespace eigencut {
namespace {

constexpr Index unlabelled = -1;

// Spreads labels to the unlabelled vertices, each from its heaviest labelled neighbour.
void spread_labels(const Adjacency& graph, std::vector<Index>& labels) {
    std::vector<Index> queue;
    for (Index i = 0; i < graph.size(); ++i)
        if (labels[i] == unlabelled) queue.push_back(i);
    for (std::size_t head = 0; head < queue.size(); ++head) {
        const Index vertex = queue[head];
        if (labels[vertex] != unlabelled) continue;
        double heaviest = 0;
        for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e) {
            if (labels[graph.neighbors[e]] == unlabelled || graph.weight(e) <= heaviest) continue;
            heaviest = graph.weight(e);
            labels[vertex] = labels[graph.neighbors[e]];
        }
        if (labels[vertex] == unlabelled) continue;
        for (Index e = graph.offsets[vertex]; e < graph.offsets[vertex + 1]; ++e)
            if (labels[graph.neighbors[e]] == unlabelled) queue.push_back(graph.neighbors[e]);
    }
}

}  // namespace

Index dust_limit(const Components& components, Index k) {
    constexpr Index handful = 5;  // Fewer vertices are dust however small the clusters are.
    Index largest = 0;
    for (Index c = 0; c < components.count(); ++c) largest = std::max(largest, components.size(c));
    const Index limit = std::max(handful, Index(components.members.size()) / k / dust_smallness);
    // Dust is also small beside the largest component.
    return std::min(limit, chunk_count(largest, dust_smallness));
}

Core::Core(const Adjacency& whole, const Components& components, Index limit,
           const VertexSets& specks, const Context& context)
    : whole_(whole), whole_components_(components), groups_(specks) {
    Buffer<Index> position;
    const auto set_aside = [&](std::span<const Index> vertices) {
        position.resize(whole.size(), 0);
        for (const Index vertex : vertices) position[vertex] = -1;
    };
    for (const auto& speck : specks) set_aside(speck);
    for (Index c = 0; c < components.count(); ++c) {
        if (components.size(c) >= limit) continue;
        set_aside(components[c]);
        if (components.size(c) > 1)
            groups_.emplace_back(components[c].begin(), components[c].end());
    }
    if (position.empty()) return;

    for (Index i = 0; i < whole.size(); ++i) {
        if (position[i] < 0) continue;
        position[i] = Index(vertices_.size());
        vertices_.push_back(i);
    }
    part_ = induced_subgraph(whole, vertices_, position, context);
    part_components_ = find_components(*part_, context);
    std::erase_if(groups_, [](const auto& group) { return group.size() < 2; });
    std::ranges::stable_sort(groups_, std::greater(), &std::vector<Index>::size);
}

DenseMatrix Core::extend_rows(DenseMatrix rows, Index n_own) const {
    if (is_whole()) return rows;
    DenseMatrix all(whole_.size(), n_own + rows.cols);
    std::ranges::fill(all.values, 0.0);
    for (Index i = 0; i < rows.rows; ++i)
        std::copy_n(rows.row(i), rows.cols, all.row(vertices_[i]) + n_own);
    for (Index group = 0; group < n_own; ++group)
        for (const Index vertex : groups_[group]) all(vertex, group) = 1;
    return all;
}

std::vector<Index> Core::extend_labels(std::vector<Index> labels, Index k, Index n_own) const {
    if (is_whole()) return labels;
    std::vector<Index> all(whole_.size(), unlabelled);
    std::vector<Index> sizes(k);
    for (std::size_t i = 0; i < labels.size(); ++i) ++sizes[all[vertices_[i]] = labels[i]];
    for (Index group = 0; group < n_own; ++group)
        for (const Index vertex : groups_[group]) all[vertex] = k + group;
    spread_labels(whole_, all);
    std::ranges::replace(all, unlabelled, Index(std::ranges::max_element(sizes) - sizes.begin()));
    return all;
}

}  // namespace eigencut
