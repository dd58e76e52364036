// Coordinates for a graph's vertices that can be plotted.
#pragma once

#include <vector>

#include "eigencut/spectrum.hpp"

namespace eigencut {

struct Coordinates {
    DenseMatrix rows;  ///< One for each vertex.
    /// Those of the eigenvectors that the coordinates start from.
    std::vector<double> eigenvalues;
};

struct EmbedOptions {
    Solver solver = Solver::automatic;
    /// A vector's error is about the square root of its eigenvalue's.
    double tol = 1e-10;
    RunOptions run = {};
};

/// The random-walk Laplacian's eigenvectors after the first, except that outliers take no axis, and
/// clusters that would shrink to points are spread out by their own eigenvectors.
Coordinates embed(const Graph& graph, Index n_components, const EmbedOptions& options = {});

}  // namespace eigencut
