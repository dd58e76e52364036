// Spectral clustering.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eigencut/similarity.hpp"
#include "eigencut/spectrum.hpp"

namespace eigencut {

/// `automatic` is whatever clusters best; the others are the textbook algorithm on that matrix.
enum class Method : std::uint8_t { automatic, unnormalized, normalized, random_walk };

/// How the rows of the embedding become labels.
enum class Rounding : std::uint8_t { kmeans, discretize, cluster_qr };

/// Pass as `n_clusters` to have it chosen.
inline constexpr std::nullopt_t auto_clusters = std::nullopt;

struct ClusterOptions {
    Method method = Method::automatic;
    /// Added to every degree, as a fraction of the mean degree. Unset, `Method::automatic` chooses
    /// it from the graph and the textbook methods take 0.
    std::optional<double> regularization = std::nullopt;
    /// The most that `auto_clusters` may answer. Unset, it is as many as the graph shows.
    std::optional<Index> max_clusters = std::nullopt;
    Rounding rounding = Rounding::kmeans;
    /// The eigenvectors to use. Unset, there are as many as clusters.
    std::optional<Index> n_vectors = std::nullopt;
    /// Starts of k-means.
    int restarts = 10;
    Solver solver = Solver::automatic;
    /// The eigenvalues' relative tolerance. Unset, it is as loose as the clusters allow.
    std::optional<double> tol = std::nullopt;
    RunOptions run = {};
    /// The fewest that `auto_clusters` may answer.
    Index min_clusters = 1;
};

struct Clustering {
    std::vector<Index> labels;  ///< From 0 to k - 1, none empty, numbered by first appearance.
    Index n_clusters = 0;
    DenseMatrix embedding;  ///< The leading eigenvectors, one row per vertex.
    std::vector<double> eigenvalues;
    double normalized_cut = 0;
    /// No k clusters have a smaller normalized cut. Unset where the eigenvalues give no bound.
    std::optional<double> lower_bound;
    Solver solver = Solver::dense;
    double regularization = 0;
    Index n_components = 1;
    /// The next eigenvalue less the last one used. Unset where there is no next one.
    std::optional<double> eigengap;
    /// Empty unless the caller should act; it then says how.
    std::string warning;
    /// Under `auto_clusters`, other counts that are worth a look, best first.
    std::vector<Index> alternatives = {};
    /// 1 for each vertex that shaped no cluster, and was given to one afterwards.
    std::vector<std::uint8_t> outliers = {};
};

Clustering cluster(const Graph& graph, std::optional<Index> n_clusters,
                   const ClusterOptions& options = {});

/// One clustering for each count, from one solve.
std::vector<Clustering> cluster_each(const Graph& graph, std::span<const Index> counts,
                                     const ClusterOptions& options = {});

struct PointClustering {
    Clustering clusters;
    Graph graph;  ///< The one that was clustered.
};

/// Clusters the similarity graph of the points. With the default graph and method, a dense table's
/// clusters then teach a better metric, in which it is clustered again. Only `options.run` is used.
PointClustering cluster_points(const Points& points, std::optional<Index> n_clusters,
                               const SimilarityOptions& similarity = {},
                               const ClusterOptions& options = {});

}  // namespace eigencut
