// The low end of a graph's spectrum.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "eigencut/graph.hpp"

namespace eigencut {

enum class Solver : std::uint8_t { automatic, dense, lanczos, shift_invert, multilevel, chebyshev };

struct SpectrumOptions {
    Matrix matrix = Matrix::unnormalized;
    /// The route to try first. One that stalls, or that the graph is too small for, hands over.
    Solver solver = Solver::automatic;
    /// The relative error allowed in each eigenvalue.
    double tol = 1e-6;
    RunOptions run = {};
};

struct Spectrum {
    /// Ascending for the Laplacians, descending for `transition` and `adjacency`.
    std::vector<double> values;
    /// One row per vertex. The entry of largest magnitude in each column is positive.
    DenseMatrix vectors;
    std::vector<double> residuals;
    /// The route that solved the largest component.
    Solver solver = Solver::dense;
    int iterations = 0;
};

Spectrum eigenpairs(const Graph& graph, Index k, const SpectrumOptions& options = {});
std::vector<double> fiedler_vector(const Graph& graph, const SpectrumOptions& options = {});
double algebraic_connectivity(const Graph& graph, const SpectrumOptions& options = {});
/// The vertices, component by component, each in the order of its own Fiedler vector. That is
/// refined beyond `tol`, so that long paths and bands come out in their exact order.
std::vector<Index> spectral_ordering(const Graph& graph, const SpectrumOptions& options = {});

}  // namespace eigencut
