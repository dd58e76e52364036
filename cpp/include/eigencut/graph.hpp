// Graphs, their matrices, and the scores of a labelling.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "eigencut/arrays.hpp"
#include "eigencut/run.hpp"

namespace eigencut {

struct Adjacency;

/// How the two directions of an edge become one weight. With `none` they must agree.
enum class Symmetrize : std::uint8_t { none, mean, max, sum };

enum class Matrix : std::uint8_t { unnormalized, normalized, random_walk, transition, adjacency };

using IndexArray = std::variant<std::span<const std::int32_t>, std::span<const std::int64_t>>;
/// Left empty (`{}`), every weight is 1.
using WeightArray = std::variant<std::monostate, std::span<const double>, std::span<const float>,
                                 std::span<const std::int32_t>, std::span<const std::int64_t>>;

struct GraphOptions {
    Symmetrize symmetrize = Symmetrize::none;
    RunOptions run = {};
};

/// An edge whose weights disagree. It keeps the ends, for callers who know them by name.
struct AsymmetryError : std::invalid_argument {
    AsymmetryError(const std::string& message, Index from, Index to)
        : std::invalid_argument(message), source(from), target(to) {}
    Index source;
    Index target;
};

/// What `similarity_graph` chose and found. It is empty for other graphs.
struct Provenance {
    Index n_neighbors = 0;
    /// What each column was divided by. Empty if the table was taken as it is.
    std::vector<double> column_scales = {};
    /// For each vertex, the first whose point is the same. Empty if all points differ.
    std::vector<Index> originals = {};
};

/// An undirected graph with non-negative weights: checked once, immutable, and cheap to copy.
class Graph {
public:
    /// From the compressed rows of the adjacency matrix. Duplicate entries add up.
    Graph(IndexArray offsets, IndexArray neighbors, WeightArray weights = {},
          const GraphOptions& options = {});

    /// From METIS's `xadj`, `adjncy` and `adjwgt`, which may be null.
    template <class Integer, class Weight = Integer>
    Graph(std::int64_t n_vertices, const Integer* offsets, const Integer* neighbors,
          const Weight* weights = nullptr, const GraphOptions& options = {})
        : Graph(from_pointers(n_vertices, offsets, neighbors, weights, options)) {}

    /// From an `Eigen::SparseMatrix` of either storage order.
    template <class Sparse>
        requires requires(const Sparse& matrix) { matrix.outerIndexPtr(); }
    explicit Graph(const Sparse& matrix, const GraphOptions& options = {})
        : Graph(from_eigen(matrix, options)) {}

    /// From a dense `n_vertices` by `n_vertices` matrix.
    static Graph from_dense(Index n_vertices, std::span<const double> entries,
                            const GraphOptions& options = {});

    /// From an edge list. An edge given twice, in either direction, is one edge; `symmetrize`
    /// takes the mean, the largest or the sum of the weights that it is listed with.
    static Graph from_edges(IndexArray sources, IndexArray targets, WeightArray weights = {},
                            std::optional<std::int64_t> n_vertices = {},
                            const GraphOptions& options = {});

    Index n_vertices() const;
    /// Each edge counts once, and so does each self-loop.
    std::int64_t n_edges() const;
    std::vector<double> degrees() const;
    CsrMatrix to_csr(const RunOptions& run = {}) const;
    /// The graph on the vertices whose mask is not 0, in their order.
    Graph subgraph(std::span<const std::uint8_t> mask) const;
    /// The mask of the component with the most vertices.
    std::vector<std::uint8_t> largest_component_mask() const;
    Graph largest_component() const { return subgraph(largest_component_mask()); }

    const Provenance& provenance() const { return *provenance_; }
    /// The same edges with another provenance, which is checked.
    Graph with_provenance(Provenance provenance) const;

    /// For the library's own stages.
    explicit Graph(Adjacency&& adjacency, Provenance provenance = {});
    const Adjacency& adjacency() const { return *adjacency_; }

private:
    template <class Integer, class Weight>
    static Graph from_pointers(std::int64_t n, const Integer* offsets, const Integer* neighbors,
                               const Weight* weights, const GraphOptions& options) {
        if (n < 1) throw std::invalid_argument("a graph needs at least one vertex");
        const std::size_t count = offsets[n] > 0 ? offsets[n] : 0;
        return Graph(std::span(offsets, n + 1), std::span(neighbors, count),
                     weights ? WeightArray(std::span(weights, count)) : WeightArray(), options);
    }

    template <class Sparse>
    static Graph from_eigen(const Sparse& matrix, const GraphOptions& options) {
        if (matrix.rows() != matrix.cols())
            throw std::invalid_argument(
                "an adjacency matrix must be square; for points, use similarity_graph");
        if (matrix.isCompressed())
            return from_pointers(matrix.rows(), matrix.outerIndexPtr(), matrix.innerIndexPtr(),
                                 matrix.valuePtr(), options);
        typename Sparse::PlainObject compressed = matrix;
        compressed.makeCompressed();
        return from_eigen(compressed, options);
    }

    std::shared_ptr<const Adjacency> adjacency_;
    std::shared_ptr<const Provenance> provenance_;
};

/// One label per vertex, numbered by first appearance.
std::vector<Index> connected_components(const Graph& graph, const RunOptions& run = {});

struct LaplacianOptions {
    Matrix matrix = Matrix::unnormalized;  ///< Or `normalized`, or `random_walk`.
    RunOptions run = {};
};

CsrMatrix laplacian(const Graph& graph, const LaplacianOptions& options = {});
CsrMatrix transition_matrix(const Graph& graph, const RunOptions& run = {});

struct Score {
    double cut_weight = 0;
    double ratio_cut = 0;
    double normalized_cut = 0;
    double modularity = 0;
    std::vector<double> conductance;  ///< One per distinct label, in ascending order of label.
};

Score score(const Graph& graph, std::span<const Index> labels, const RunOptions& run = {});

}  // namespace eigencut
