#include "similarity/weights.hpp"

#include <iomanip>

#include "similarity/pieces.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

double median_of(std::vector<double> values) {
    const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

}  // namespace

Weights::Weights(const Cloud& points, const Neighborhoods& near, std::optional<double> gamma,
                 const Context& context)
    : points_(points), gamma_(gamma), locals_(gamma ? 0 : near.size()) {
    if (near.k() == 0) return;
    constexpr double least_scale = 1e-150;  // Its square is still a normal number.
    const Index rank = std::min(near.k(), std::max(graph_tuning.neighbors, near.k() / 3)) - 1;
    const std::vector<double> widths = near.widths(rank);
    const double median = length(median_of(widths));
    require(median >= least_scale || points.metric() == Metric::precomputed,
            "the largest coordinate is over 1e200 times the distance between most neighbours; "
            "remove it, or rescale its column");
    if (gamma) return;
    // Local scales hide how sparse a region is. The density restores that below the median, so
    // that cuts follow the valleys.
    context.for_items(near.size(), [&](Index i) {
        const double inverse = 1 / std::max(length(widths[i]), least_scale);
        const double ratio = std::min(median * inverse, 1.0);
        locals_[i] = {inverse, std::max(ratio * ratio * ratio, graph_tuning.least_density)};
    });
}

std::vector<double> Weights::of_links(std::span<const Pair> links) const {
    if (links.empty()) return {};
    std::vector<double> weights;
    for (const Pair& link : links) weights.push_back(length(link.reduced));
    const double median = median_of(weights);
    constexpr double faint = graph_tuning.faint;
    for (double& weight : weights)
        weight = faint * (weight > median ? std::max(std::pow(median / weight, 3), faint) : 1);
    return weights;
}

std::optional<std::string> check_gamma(const Cloud& points, const Neighborhoods& near, double gamma,
                                       double radius, const Context& context) {
    constexpr double lost_exponent = 27;     // exp(-27) is 2e-12, which no solver tells from 0.
    constexpr Index points_per_stray = 100;  // A few outliers come loose under any gamma.
    if (gamma == 0 || near.k() == 0) return std::nullopt;
    const double longest = std::min(radius, points.reduced(lost_exponent / gamma));
    const Index n_pieces = find_pieces(near, longest, context).count();
    const Index allowed = 1 + near.size() / points_per_stray;
    if (n_pieces <= allowed || n_pieces - find_pieces(near, radius, context).count() <= allowed)
        return std::nullopt;

    // Suggest what suits the median neighbourhood, unless that would lose the widest ones.
    std::vector<double> widths = near.widths(near.k() - 1);
    std::ranges::sort(widths);
    const double typical = points.distance(widths[widths.size() / 2]);
    const double wide = points.distance(widths[widths.size() - 1 - (allowed - 1) / 2]);
    return message(std::setprecision(6), "with gamma=", gamma,
                   " the weights between neighbours vanish, and the graph falls into ", n_pieces,
                   " pieces; try gamma=", std::setprecision(2),
                   std::min(1 / typical, lost_exponent / 2 / wide),
                   ", or leave it unset to scale the weights locally");
}

}  // namespace eigencut
