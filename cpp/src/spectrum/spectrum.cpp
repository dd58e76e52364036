#include "eigencut/spectrum.hpp"

#include "spectrum/lowest.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

Spectrum first_pairs(const Adjacency& graph, Index k, const SpectrumOptions& options,
                     const Context& context, bool for_ordering = false) {
    return context.hold_threads(graph.n_entries(), [&] {
        return lowest_eigenpairs(graph, find_components(graph, context),
                                 {.k = k,
                                  .matrix = options.matrix,
                                  .solver = options.solver,
                                  .tol = options.tol,
                                  .for_ordering = for_ordering},
                                 context);
    });
}

Spectrum first_two_pairs(const Graph& graph, const SpectrumOptions& options) {
    require(graph.n_vertices() >= 2, "a second eigenpair needs at least 2 vertices");
    return eigenpairs(graph, 2, options);
}

}  // namespace

Spectrum eigenpairs(const Graph& graph, Index k, const SpectrumOptions& options) {
    return first_pairs(graph.adjacency(), k, options, Context(options.run));
}

std::vector<double> fiedler_vector(const Graph& graph, const SpectrumOptions& options) {
    return first_two_pairs(graph, options).vectors.column(1);
}

double algebraic_connectivity(const Graph& graph, const SpectrumOptions& options) {
    return first_two_pairs(graph, options).values[1];
}

std::vector<Index> spectral_ordering(const Graph& graph, const SpectrumOptions& options) {
    const Context context(options.run);
    const Components components = find_components(graph.adjacency(), context);
    // The normalized vector is scaled by the degrees, which would scramble the order.
    SpectrumOptions unscaled = options;
    if (options.matrix == Matrix::normalized) unscaled.matrix = Matrix::random_walk;

    std::vector<Index> order(components.members.begin(), components.members.end());
    for (Index c = 0; c < components.count(); ++c) {
        if (components.size(c) <= 2) continue;
        const Adjacency part =
            induced_subgraph(graph.adjacency(), components[c], components.position, context);
        const DenseMatrix vectors = first_pairs(part, 2, unscaled, context, true).vectors;
        std::vector<std::pair<double, Index>> keyed(part.size());
        for (Index i = 0; i < part.size(); ++i) keyed[i] = {vectors(i, 1), components[c][i]};
        std::ranges::sort(keyed);
        for (Index i = 0; i < part.size(); ++i) order[components.starts[c] + i] = keyed[i].second;
    }
    return order;
}

}  // namespace eigencut
