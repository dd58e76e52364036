// From points and images to graphs.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "eigencut/graph.hpp"

namespace eigencut {

using RealArray = std::variant<std::span<const double>, std::span<const float>>;

/// A table with one point in each row. It borrows the arrays that it is given.
struct Points {
    /// Dense rows of `n_columns` coordinates each.
    Points(RealArray coordinates, Index n_columns) : values(coordinates), dimension(n_columns) {}

    /// Compressed sparse rows. Duplicate entries add up.
    Points(IndexArray row_offsets, IndexArray entry_columns, RealArray entries, Index n_columns)
        : values(entries), dimension(n_columns), pattern(Pattern{row_offsets, entry_columns}) {}

    /// A copy of the rows of a dense Eigen matrix.
    template <class Dense>
        requires requires(const Dense& matrix) { matrix(matrix.rows(), matrix.cols()); }
    Points(const Dense& matrix) : dimension(Index(matrix.cols())) {
        auto copy = std::make_shared<DenseMatrix>(Index(matrix.rows()), dimension);
        for (Index i = 0; i < copy->rows; ++i)
            for (Index j = 0; j < dimension; ++j) (*copy)(i, j) = matrix(i, j);
        values = std::span<const double>(copy->values);
        owned_ = std::move(copy);
    }

    struct Pattern {
        IndexArray offsets;
        IndexArray columns;
    };

    RealArray values;
    Index dimension;
    std::optional<Pattern> pattern;  ///< Unset for dense rows.

private:
    std::shared_ptr<const DenseMatrix> owned_;
};

/// `cosine` is 1 less the cosine of the angle; a zero row is at a right angle to all other rows.
/// With `precomputed`, each row holds a point's distances to all points or, if sparse, to some.
enum class Metric : std::uint8_t { euclidean, sqeuclidean, manhattan, cosine, precomputed };

/// Which pairs become edges.
enum class Kind : std::uint8_t {
    knn,         ///< Either is among the other's nearest neighbours.
    mutual_knn,  ///< Each is among the other's nearest neighbours.
    radius,      ///< They are no further apart than the radius.
    full,        ///< All pairs.
};

struct SimilarityOptions {
    Kind kind = Kind::knn;
    /// Distinct neighbours of each point. With any kind, they set the local scale. Unset, it suits
    /// the table under `Kind::knn` without a gamma, and is otherwise 10.
    std::optional<Index> n_neighbors = std::nullopt;
    Metric metric = Metric::euclidean;
    /// Edges weigh exp(-gamma distance). Unset, weights are scaled to each point's neighbourhood,
    /// and `Kind::knn` joins its components by faint edges.
    std::optional<double> gamma = std::nullopt;
    /// For `Kind::radius`, as a distance in the metric.
    std::optional<double> radius = std::nullopt;
    /// Forbids the approximate search, which finds at least 95% of the neighbours.
    bool exact = false;
    /// Told if `gamma` makes the graph fall apart numerically.
    std::function<void(const std::string&)> warn = nullptr;
    RunOptions run = {};
    /// Whether to divide each column by its standard deviation. Unset, that is done if one column
    /// would decide the distances alone, but never with a gamma, a radius or the cosine.
    std::optional<bool> scale = std::nullopt;
};

Graph similarity_graph(const Points& points, const SimilarityOptions& options = {});

struct NeighborOptions {
    Metric metric = Metric::euclidean;
    /// As in SimilarityOptions. A search for queries is always exact.
    bool exact = false;
    RunOptions run = {};
};

/// One row per query, nearest first.
struct Neighbors {
    RowMatrix<Index> indices;
    DenseMatrix distances;
};

/// Each point's k nearest other points, or all of them if there are fewer.
Neighbors nearest_neighbors(const Points& points, Index k, const NeighborOptions& options = {});
/// Each query's k nearest points. Both tables must be dense, or both sparse.
Neighbors nearest_neighbors(const Points& points, const Points& queries, Index k,
                            const NeighborOptions& options = {});

struct GridOptions {
    /// Values per pixel, stored next to each other.
    Index channels = 1;
    /// If not empty, the vertices are the pixels where it is not 0, in their order.
    std::span<const std::uint8_t> mask = {};
    /// Edges weigh exp(-gamma difference), down to a floor. Unset, it is read from the image.
    std::optional<double> gamma = std::nullopt;
    RunOptions run = {};
};

/// Joins each pixel to the next along each axis. The last axis of `shape` varies fastest.
Graph grid_graph(RealArray image, const std::vector<Index>& shape, const GridOptions& options = {});

}  // namespace eigencut
