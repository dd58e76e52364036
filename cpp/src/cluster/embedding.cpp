#include "cluster/embedding.hpp"

#include <cmath>
#include <queue>

#include "cluster/rounding.hpp"
#include "spectrum/lowest.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

// Whole components as k clusters: each in turn, from the largest, joins the smallest cluster.
std::vector<Index> group_components(const Components& components, Index k) {
    using Load = std::pair<Index, Index>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> clusters;
    for (Index c = 0; c < k; ++c) clusters.emplace(0, c);
    std::vector<Index> labels(components.members.size());
    for (const Index component : components.by_size()) {
        const auto [size, cluster] = clusters.top();
        clusters.pop();
        clusters.emplace(size + components.size(component), cluster);
        for (const Index vertex : components[component]) labels[vertex] = cluster;
    }
    return labels;
}

Matrix matrix_of(Method method) {
    if (method == Method::unnormalized) return Matrix::unnormalized;
    return method == Method::random_walk ? Matrix::random_walk : Matrix::normalized;
}

}  // namespace

Embedding::Embedding(const Adjacency& graph, const Components& components, EmbeddingRequest request,
                     const ClusterOptions& options, const Context& context)
    : graph_(graph),
      components_(components),
      options_(options),
      context_(context),
      regularization_(request.regularization),
      tol_(request.tol) {
    if (regularization_ > 0)
        tau_ = representable(regularization_ * mean_degree(graph, context), "the regularization");
    const Index k = std::min(std::max(request.n_exact, request.n_vectors) + 1, graph.size());
    spectrum_ = lowest_eigenpairs(graph, components,
                                  {k, matrix_of(options.method), options.solver, tol_, tau_,
                                   std::max(0, k - request.n_exact)},
                                  context);
}

DenseMatrix Embedding::weighted_rows(const std::vector<double>& weights) const {
    DenseMatrix rows(graph_.size(), Index(weights.size()));
    context_.for_items(rows.rows, [&](Index i) {
        for (Index j = 0; j < rows.cols; ++j) rows(i, j) = spectrum_.vectors(i, j) * weights[j];
    });
    if (options_.method == Method::automatic) normalize_rows(rows, context_);
    return rows;
}

std::vector<Index> Embedding::round(Index k, Index n_vectors, bool fade) const {
    constexpr double least_distance = 1e-3;  // Equal values must not all fade to nothing.
    if (k <= components_.count()) return group_components(components_, k);
    const std::vector<double>& values = spectrum_.values;
    fade = fade && n_vectors > k && n_vectors < std::ssize(values);
    std::vector<double> weights(std::min<std::size_t>(n_vectors, values.size()), 1);
    for (Index j = 0; fade && j < n_vectors; ++j)
        weights[j] = std::sqrt(values[n_vectors] * (1 + least_distance) - values[j]);
    return round_embedding(weighted_rows(weights), k, options_, context_);
}

Clustering Embedding::describe(Index k) const {
    const std::vector<double>& values = spectrum_.values;
    const Index n_vectors = std::min(options_.n_vectors.value_or(k), spectrum_.vectors.cols);
    Clustering result{.n_clusters = k,
                      .embedding = weighted_rows(std::vector(n_vectors, 1.0)),
                      .eigenvalues = {values.begin(), values.begin() + n_vectors},
                      .lower_bound = lower_bound(k),
                      .solver = spectrum_.solver,
                      .regularization = regularization_,
                      .n_components = components_.count()};
    if (n_vectors < std::ssize(values)) result.eigengap = values[n_vectors] - values[n_vectors - 1];
    return result;
}

std::optional<double> Embedding::lower_bound(Index k) const {
    if (regularization_ > 0 || options_.method == Method::unnormalized) return std::nullopt;
    double total = 0;
    for (Index j = 0; j < k; ++j)
        total += std::max(0.0, spectrum_.values[j] * (1 - tol_) - 2 * rounding_floor);
    return total;
}

}  // namespace eigencut
