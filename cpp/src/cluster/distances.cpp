#include "cluster/distances.hpp"

#include <Eigen/Core>

namespace eigencut {

bool holds_distances(const Adjacency& graph) {
    constexpr Index least_size = 10;  // Fewer random weights can correlate by chance.
    constexpr Index most_size = 32;
    constexpr double least_density = 0.8;  // Equal points have no edge.
    constexpr double least_correlation = 0.6;
    const Index n = graph.size();
    if (n < least_size || graph.weights.empty() || graph.n_entries() < least_density * n * (n - 1))
        return false;

    const Index size = std::min(n, most_size);
    const auto vertex = [&](Index i) { return Index(std::int64_t(i) * n / size); };
    Eigen::ArrayXXd weights = Eigen::ArrayXXd::Zero(size, size);
    for (Index i = 0; i < size; ++i) {
        const Index* first = &graph.neighbors[0] + graph.offsets[vertex(i)];
        const Index* last = first + graph.n_neighbors(vertex(i));
        for (Index j = 0; j < size; ++j)
            if (const Index* at = std::lower_bound(first, last, vertex(j));
                at != last && *at == vertex(j))
                weights(i, j) = graph.weights[at - graph.neighbors.data()];
    }
    weights /= weights.maxCoeff();
    // For each pair, its weight and how much its ends differ in their weights to the others.
    Eigen::ArrayX2d pairs(size * (size - 1) / 2, 2);
    for (Index i = 0, pair = 0; i < size; ++i)
        for (Index j = 0; j < i; ++j) {
            Eigen::ArrayXd difference = weights.col(i) - weights.col(j);
            difference[i] = difference[j] = 0;
            pairs.row(pair++) << weights(i, j), difference.matrix().norm();
        }
    pairs.rowwise() -= pairs.colwise().mean().eval();
    const double lengths = pairs.matrix().colwise().norm().prod();
    return pairs.rowwise().prod().sum() > least_correlation * lengths;
}

}  // namespace eigencut
