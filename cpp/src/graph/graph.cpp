#include "eigencut/graph.hpp"

#include "graph/assemble.hpp"
#include "graph/components.hpp"
#include "support/errors.hpp"

namespace eigencut {

Graph::Graph(Adjacency&& adjacency, Provenance provenance)
    : adjacency_(std::make_shared<const Adjacency>(std::move(adjacency))),
      provenance_(std::make_shared<const Provenance>(std::move(provenance))) {}

Graph Graph::with_provenance(Provenance provenance) const {
    const std::vector<Index>& originals = provenance.originals;
    require(originals.empty() || std::ssize(originals) == n_vertices(), "there are ",
            originals.size(), " originals for ", n_vertices(), " vertices");
    for (Index i = 0; i < std::ssize(originals); ++i)
        require(originals[i] >= 0 && originals[i] <= i && originals[originals[i]] == originals[i],
                "the original of vertex ", i, " must be the first of its copies");
    Graph result = *this;
    result.provenance_ = std::make_shared<const Provenance>(std::move(provenance));
    return result;
}

Index Graph::n_vertices() const {
    return adjacency_->size();
}

std::int64_t Graph::n_edges() const {
    return adjacency_->n_entries() / 2 +
           std::ranges::count_if(adjacency_->loops, [](double weight) { return weight > 0; });
}

std::vector<double> Graph::degrees() const {
    require_memory(8.0 * n_vertices(), "the degrees");
    std::vector<double> result(n_vertices());
    for (Index i = 0; i < n_vertices(); ++i)
        result[i] = representable(adjacency_->degree(i), "a degree");
    return result;
}

Graph Graph::subgraph(std::span<const std::uint8_t> mask) const {
    require(std::ssize(mask) == n_vertices(), "the mask has ", mask.size(), " entries for ",
            n_vertices(), " vertices");
    Buffer<Index> kept;
    Buffer<Index> position(mask.size(), -1);
    for (Index i = 0; i < n_vertices(); ++i) {
        if (mask[i] == 0) continue;
        position[i] = Index(kept.size());
        kept.push_back(i);
    }
    require(!kept.empty(), "the mask keeps no vertex");
    if (kept.size() == mask.size()) return *this;
    Adjacency part = induced_subgraph(*adjacency_, kept, position, Context(RunOptions()));
    drop_trivial_arrays(part);
    return Graph(std::move(part));
}

std::vector<std::uint8_t> Graph::largest_component_mask() const {
    const Components components = find_components(*adjacency_, Context(RunOptions()));
    std::vector<std::uint8_t> mask(n_vertices());
    for (const Index vertex : components[components.by_size()[0]]) mask[vertex] = 1;
    return mask;
}

}  // namespace eigencut
