// From distances to similarities.
//
// Without a gamma, a point's scale is the distance to its last neighbour, and an edge's stretch is
// its squared length over the product of its ends' scales. Its weight is a Gaussian of the stretch,
// times each end's density, times the cube of the overlap of their neighbourhoods.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "similarity/search.hpp"

namespace eigencut {

/// The weights of edges between the distinct points.
class Weights {
public:
    Weights(const Cloud& points, const Neighborhoods& near, std::optional<double> gamma,
            const Context& context);

    bool needs_overlap() const { return !gamma_; }

    /// `overlap` is the share of one's neighbourhood that is in the other's too.
    double edge(Index a, Index b, double reduced, double overlap = 1) const {
        if (gamma_) return *gamma_ > 0 ? std::exp(-*gamma_ * points_.distance(reduced)) : 1;
        const double length = stretch(a, b, reduced);
        const double likeness = std::exp(-sharpness * length) * (overlap * overlap * overlap);
        return (locals_[a].density * locals_[b].density) *
               (likeness >= faint ? likeness : std::max(likeness, tail(length)));
    }

    /// The weight of an edge that joins two components.
    double link(Index a, Index b, double reduced) const { return tail(stretch(a, b, reduced)); }

private:
    /// Sharper kernels let a pair of outliers pass for a cluster.
    static constexpr double sharpness = 2;
    /// The Gaussian ends in a slow tail, so that far groups stay attached, the nearer ones more.
    static constexpr double faint = 1e-6;
    /// Weaker ties would be lost in the rounding of an eigenvalue.
    static constexpr double faintest = 1e-9;

    struct Local {
        double inverse_scale = 1;
        double density = 1;
    };

    double stretch(Index a, Index b, double reduced) const {
        const double square = points_.is_manhattan() ? reduced * reduced : reduced;
        return square * (locals_[a].inverse_scale * locals_[b].inverse_scale);
    }
    static double tail(double stretch) {
        return std::max(faint / std::sqrt(std::max(stretch, 1.0)), faintest);
    }

    const Cloud& points_;
    std::optional<double> gamma_;
    std::vector<Local> locals_;
};

/// A warning if `gamma` cuts apart the neighbours within the reduced `radius`, or else nothing.
std::optional<std::string> check_gamma(const Cloud& points, const Neighborhoods& near, double gamma,
                                       double radius, const Context& context);

}  // namespace eigencut
