// From points to clusters, with the two steps that need the points and not only their graph: a
// second test for structure, and a learned metric. Shapes in a few columns need neither.
#include "cluster/chance.hpp"
#include "cluster/cluster.hpp"
#include "cluster/count.hpp"
#include "cluster/metric.hpp"
#include "cluster/table.hpp"
#include "cluster/tuning.hpp"
#include "graph/score.hpp"
#include "similarity/cloud.hpp"
#include "similarity/scaling.hpp"
#include "similarity/similarity_graph.hpp"
#include "similarity/weights.hpp"

namespace eigencut {
namespace {

// A draft only has to teach the metric.
enum class Effort : std::uint8_t { draft, full };

Points as_points(const DenseMatrix& rows) {
    return {std::span(rows.values), rows.cols};
}

class PointClusterer {
public:
    PointClusterer(std::optional<Index> n_clusters, const SimilarityOptions& similarity,
                   const ClusterOptions& options, const Context& context)
        : n_clusters_(n_clusters), similarity_(similarity), options_(options), context_(context) {}

    PointClustering plain(const Points& points, Effort effort = Effort::full) const {
        return of_graph(similarity_graph(points, similarity_, context_), effort);
    }

    // As plain(), but one cluster is the answer only if chance can explain the table.
    PointClustering tested(const Points& points, Effort effort = Effort::full) {
        PointClustering result = plain(points, effort);
        const bool may_split = !n_clusters_ && options_.max_clusters.value_or(2) > 1;
        if (!may_split || result.clusters.n_clusters > 1) return result;
        const Provenance& provenance = result.graph.provenance();
        std::vector<Index> sample =
            sample_vertices(result.graph.n_vertices(), cluster_tuning.sample_size, context_);
        if (!provenance.originals.empty())
            std::erase_if(sample, [&](Index row) { return provenance.originals[row] != row; });
        if (!beats_shuffled_tables(points, provenance.column_scales, sample, similarity_, context_))
            return result;
        options_.min_clusters = 2;
        return of_graph(result.graph, effort);
    }

    // A large table's metric is learned on a sample, so that the whole is searched only once.
    PointClustering in_learned_metric(const Points& points) {
        const Index n = Cloud(points, Metric::euclidean, context_).size();
        std::vector<double> scales = choose_column_scales(points, similarity_, context_);
        const double wanted = std::max<double>(cluster_tuning.sample_size,
                                               double(cluster_tuning.sample_per_cluster) *
                                                   n_clusters_.value_or(options_.min_clusters));
        const std::vector<Index> sample =
            sample_vertices(n, Index(std::min<double>(wanted, n)), context_);
        const bool is_whole = std::ssize(sample) == n;
        const Table table(points, scales, sample);
        const std::optional<bool> scale = std::exchange(similarity_.scale, false);
        const PointClustering first =
            is_whole && scales.empty()
                ? tested(points, Effort::draft)
                : tested(as_points(table.select(sample, context_)), Effort::draft);

        std::optional<PointClustering> result;
        if (first.clusters.n_clusters > 1) {
            options_.min_clusters = std::max(options_.min_clusters, 2);
            const auto [metric, rows] = learn_metric(table, sample, first.clusters, context_);
            result = plain(as_points(rows), is_whole ? Effort::full : Effort::draft);
            // The leading principal axes can miss classes that many small differences tell apart.
            if (modularity(*result) < cluster_tuning.modularity_share * modularity(first))
                result.reset();
            else if (!is_whole)
                result = plain(as_points(table.times(all_rows(n), metric, context_)));
        }
        if (!result && !is_whole) {
            similarity_.scale = scale;
            return plain(points);
        }
        if (!result)
            result = first.clusters.n_clusters > 1 ? of_graph(first.graph, Effort::full) : first;
        Provenance provenance = result->graph.provenance();
        provenance.column_scales = std::move(scales);
        return {std::move(result->clusters), result->graph.with_provenance(std::move(provenance))};
    }

private:
    PointClustering of_graph(const Graph& graph, Effort effort) const {
        ClusterOptions options = options_;
        if (effort == Effort::draft) {
            options.restarts = std::min(options.restarts, 1);
            options.tol = cluster_tuning.search_tol;
        }
        return {cluster(graph, n_clusters_, options, context_), graph};
    }

    double modularity(const PointClustering& result) const {
        return score(result.graph.adjacency(), result.clusters.labels, context_).modularity;
    }

    std::optional<Index> n_clusters_;
    SimilarityOptions similarity_;
    ClusterOptions options_;
    const Context& context_;
};

}  // namespace

PointClustering cluster_points(const Points& points, std::optional<Index> n_clusters,
                               const SimilarityOptions& similarity, const ClusterOptions& options) {
    const Context context(options.run);
    PointClusterer clusterer(n_clusters, similarity, options, context);
    const bool is_default =
        similarity.kind == Kind::knn && !similarity.gamma && options.method == Method::automatic;
    if (!is_default || similarity.metric == Metric::precomputed ||
        points.dimension <= graph_tuning.few_columns)
        return clusterer.plain(points);
    if (points.pattern || similarity.metric != Metric::euclidean) return clusterer.tested(points);
    return clusterer.in_learned_metric(points);
}

}  // namespace eigencut
