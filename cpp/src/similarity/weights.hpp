// From distances to similarities.
//
// Without a gamma, each point has a scale: the distance to one of its neighbours (Zelnik-Manor and
// Perona, 2004). An edge's stretch is its squared length over the product of its ends' scales. Its
// weight is a Gaussian of the stretch, times a density for each end.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "similarity/search.hpp"

namespace eigencut {

/// The settings of the default graph.
struct GraphTuning {
    /// Shapes in up to `few_columns` columns get `neighbors` neighbours. Wider tables, where near
    /// and far differ less, get the root of the number of points, up to `most_neighbors`.
    Index few_columns = 3;
    Index neighbors = 10;
    Index most_neighbors = 30;
    /// The weight of an edge that only one end asks for, beside one that both do.
    double one_sided = 0.1;
    /// Keeps a sparse cluster from vanishing beside a dense one.
    double least_density = 0.1;
    /// The weight of a typical edge between pieces that no neighbours join. No edge is lighter than
    /// its square, which rounding would lose.
    double faint = 1e-5;
    /// A column decides the distances alone if its variance is this many times that of all the
    /// others together, and its square times their mean.
    double dominance = 10;
};

inline constexpr GraphTuning graph_tuning;

/// The weights of edges between the distinct points.
class Weights {
public:
    Weights(const Cloud& points, const Neighborhoods& near, std::optional<double> gamma,
            const Context& context);

    double edge(Index a, Index b, double reduced, bool is_mutual = true) const {
        if (gamma_) return *gamma_ > 0 ? std::exp(-*gamma_ * points_.distance(reduced)) : 1;
        const double square = points_.is_squared() ? reduced : reduced * reduced;
        const double stretch = square * (locals_[a].inverse_scale * locals_[b].inverse_scale);
        return std::max((locals_[a].density * locals_[b].density) * std::exp(-stretch) *
                            (is_mutual ? 1 : graph_tuning.one_sided),
                        graph_tuning.faint * graph_tuning.faint);
    }

    /// The weights of edges that join the pieces. The widest gap gets by far the lightest.
    std::vector<double> of_links(std::span<const Pair> links) const;

private:
    struct Local {
        double inverse_scale = 1;
        double density = 1;
    };

    double length(double reduced) const {
        return points_.is_squared() ? std::sqrt(reduced) : reduced;
    }

    const Cloud& points_;
    std::optional<double> gamma_;
    std::vector<Local> locals_;
};

/// A warning if `gamma` cuts apart the neighbours within the reduced `radius`, or else nothing.
std::optional<std::string> check_gamma(const Cloud& points, const Neighborhoods& near, double gamma,
                                       double radius, const Context& context);

}  // namespace eigencut
