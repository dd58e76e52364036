#include "cluster/cluster.hpp"

#include "cluster/automatic.hpp"
#include "cluster/distances.hpp"
#include "cluster/tuning.hpp"
#include "graph/score.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

void check_options(const Graph& graph, const ClusterOptions& options) {
    const double regularization = options.regularization.value_or(0);
    require(regularization >= 0 && std::isfinite(regularization),
            "regularization must be finite and at least 0, but is ", regularization);
    require(
        regularization == 0 || options.method != Method::unnormalized,
        "regularization needs a normalized method; it would only shift the unnormalized spectrum");
    require(options.min_clusters >= 1 && options.min_clusters <= graph.n_vertices(),
            "min_clusters must be from 1 to the number of vertices, ", graph.n_vertices(),
            ", but is ", options.min_clusters);
    const Index most = options.max_clusters.value_or(options.min_clusters);
    require(most >= options.min_clusters, "max_clusters must be at least ", options.min_clusters,
            ", but is ", most);
    require(options.restarts >= 1, "restarts must be at least 1, but is ", options.restarts);
    const Index n_vectors = options.n_vectors.value_or(1);
    require(n_vectors >= 1 && n_vectors <= graph.n_vertices(),
            "n_vectors must be from 1 to the number of vertices, ", graph.n_vertices(), ", but is ",
            n_vectors);
    require_memory(64.0 * graph.n_vertices(), "the clustering");
}

void check_count(const Graph& graph, Index k) {
    require(k >= 1 && k <= graph.n_vertices(),
            "n_clusters must be from 1 to the number of vertices, ", graph.n_vertices(),
            ", but is ", k);
}

std::vector<Clustering> cluster_by_textbook(const Adjacency& graph, std::span<const Index> counts,
                                            const ClusterOptions& options, const Context& context) {
    const Components components = find_components(graph, context);
    const Index n_exact = std::max(std::ranges::max(counts), options.n_vectors.value_or(0));
    const Embedding embedding(graph, components,
                              {n_exact, n_exact, options.regularization.value_or(0),
                               options.tol.value_or(SpectrumOptions().tol)},
                              options, context);
    std::vector<Clustering> results;
    for (const Index k : counts) {
        Clustering& result = results.emplace_back(embedding.describe(k));
        result.labels = embedding.round(k, options.n_vectors.value_or(k));
        result.outliers.resize(graph.size());
    }
    return results;
}

// The textbook methods borrow the default one's count, but give every component a cluster.
Clustering count_for_textbook(const Graph& graph, const ClusterOptions& options,
                              const Context& context) {
    ClusterOptions counting = options;
    counting.method = Method::automatic;
    const Clustering counted = std::move(cluster_automatically(graph, {}, counting, context)[0]);
    const Index most = options.max_clusters.value_or(cluster_tuning.most_counts);
    const Index k = std::max(counted.n_clusters, std::min(counted.n_components, most));
    Clustering result =
        std::move(cluster_by_textbook(graph.adjacency(), std::array{k}, options, context)[0]);
    result.warning = counted.warning;
    result.alternatives = counted.alternatives;
    std::erase(result.alternatives, k);
    return result;
}

// With no counts, there is one result, for the count that fits best.
std::vector<Clustering> cluster_for(const Graph& graph, std::span<const Index> counts,
                                    const ClusterOptions& options, const Context& context) {
    check_options(graph, options);
    for (const Index k : counts) check_count(graph, k);
    return context.hold_threads(graph.adjacency().n_entries(), [&] {
        std::vector<Clustering> results;
        if (options.method == Method::automatic)
            results = cluster_automatically(graph, counts, options, context);
        else if (counts.empty())
            results.push_back(count_for_textbook(graph, options, context));
        else
            results = cluster_by_textbook(graph.adjacency(), counts, options, context);
        const bool is_mistaken =
            graph.provenance().n_neighbors == 0 && holds_distances(graph.adjacency());
        for (Clustering& result : results) {
            if (is_mistaken)
                result.warning =
                    "the weights look like distances, but are taken as similarities; for "
                    "distances, "
                    "give metric=\"precomputed\" to similarity_graph or to the estimator";
            number_by_appearance(result.labels, result.n_clusters);
            result.normalized_cut =
                cluster_sums(graph.adjacency(), result.labels, result.n_clusters, context)
                    .normalized_cut();
        }
        return results;
    });
}

}  // namespace

Clustering cluster(const Graph& graph, std::optional<Index> n_clusters,
                   const ClusterOptions& options, const Context& context) {
    const auto counts = n_clusters ? std::span(&*n_clusters, 1) : std::span<Index>();
    return std::move(cluster_for(graph, counts, options, context)[0]);
}

Clustering cluster(const Graph& graph, std::optional<Index> n_clusters,
                   const ClusterOptions& options) {
    return cluster(graph, n_clusters, options, Context(options.run));
}

std::vector<Clustering> cluster_each(const Graph& graph, std::span<const Index> counts,
                                     const ClusterOptions& options) {
    if (counts.empty()) return {};
    return cluster_for(graph, counts, options, Context(options.run));
}

}  // namespace eigencut
