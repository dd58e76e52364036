// The eigenpairs of a whole graph, for the stages that build on them.
#pragma once

#include "eigencut/spectrum.hpp"
#include "graph/components.hpp"

namespace eigencut {

struct SpectrumRequest {
    Index k = 1;
    Matrix matrix = Matrix::unnormalized;
    Solver solver = Solver::automatic;
    double tol = 1e-6;
    /// The tau added to every degree, in the graph's units. For `normalized` and `random_walk`.
    double regularization = 0;
    /// How many of the k pairs, from the last, need only be right to a few per cent of their
    /// distance from the others.
    Index n_rough = 0;
    /// With k = 2, whether the differences between neighbouring entries must be accurate too.
    bool for_ordering = false;
};

/// As eigenpairs(). Null vectors come in order of their component's size, largest first.
Spectrum lowest_eigenpairs(const Adjacency& graph, const Components& components,
                           const SpectrumRequest& request, const Context& context);

/// Eigenvalues may also be off by this many times their component's norm.
inline constexpr double rounding_floor = 100 * 0x1p-52;

}  // namespace eigencut
