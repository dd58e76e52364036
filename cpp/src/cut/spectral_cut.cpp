// The sweep of the second eigenvector, and the bounds that Cheeger's inequality puts around it.
#include <array>
#include <cmath>
#include <numeric>

#include "cut/certify.hpp"
#include "cut/objective.hpp"
#include "cut/refine.hpp"
#include "cut/sweep.hpp"
#include "spectrum/lowest.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

// The heaviest component goes first, each to the side that is lighter so far.
SpectralCut cut_between_components(const Adjacency& graph, const Components& components,
                                   Objective objective, const Context& context) {
    const double scale = summable_scale(graph, context);
    std::vector<double> masses(components.count());
    context.for_items(components.count(), [&](Index component) {
        for (const Index vertex : components[component])
            masses[component] += mass_of(graph, vertex, objective, scale);
    });
    std::vector<Index> order(components.count());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](Index c) { return masses[c]; });

    std::array<std::pair<double, Index>, 2> mass_and_size{};
    std::vector<double> vector(graph.size());
    for (const Index component : order) {
        const int side = int(mass_and_size[1] < mass_and_size[0]);
        mass_and_size[side].first += masses[component];
        mass_and_size[side].second += components.size(component);
        for (const Index vertex : components[component]) vector[vertex] = side;
    }

    // The null vector of unit length that is constant on each side and orthogonal to the constant.
    // A side of isolated vertices alone has no volume, so sizes stand in.
    const bool massless = mass_and_size[1].first == 0;
    std::array<double, 2> root{};
    for (const int side : {0, 1})
        root[side] = massless ? std::sqrt(mass_and_size[side].second)
                              : std::sqrt(mass_and_size[side].first) / std::sqrt(scale);
    const double norm = std::hypot(root[0], root[1]);
    for (double& entry : vector)
        entry = entry == 0 ? -root[1] / norm / root[0] : root[0] / norm / root[1];

    SpectralCut cut{sweep(graph, vector, objective, context, mass_and_size[0].second)};
    cut.vector = std::move(vector);
    cut.n_components = components.count();
    return cut;
}

// The square root of the Rayleigh quotient, once the constant is projected out. The quotient
// itself may underflow.
double root_rayleigh_quotient(const Adjacency& graph, std::span<const double> x,
                              Objective objective, double scale, const Context& context) {
    const auto sum = [&](const auto& term) {
        return context.sum(graph.size(), graph.grain(), [&](Index begin, Index end) {
            double total = 0;
            for (Index i = begin; i < end; ++i) total += term(i);
            return total;
        });
    };
    const auto mass = [&](Index i) { return mass_of(graph, i, objective, scale); };
    const double mean = sum([&](Index i) { return mass(i) * x[i]; }) / sum(mass);
    const double variance = sum([&](Index i) { return mass(i) * (x[i] - mean) * (x[i] - mean); });
    const double energy = sum([&](Index i) {
        double total = 0;
        for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e) {
            const double step = x[i] - x[graph.neighbors[e]];
            total += graph.weight(e) * scale * step * step;
        }
        return total;
    });
    return std::sqrt(energy / 2) / std::sqrt(variance);
}

// The square root of the largest degree over mass, which is half a bound on the matrix's norm.
double root_degree_bound(const Adjacency& graph, Objective objective, double scale,
                         const Context& context) {
    if (weighs_volume(objective)) return 1;
    const auto maxima =
        context.map_chunks(graph.size(), graph.grain(), [&](Index begin, Index end) {
            double largest = 0;
            for (Index i = begin; i < end; ++i) largest = std::max(largest, graph.degree(i, scale));
            return largest;
        });
    return std::sqrt(std::ranges::max(maxima)) / std::sqrt(scale);
}

void set_bounds(SpectralCut& cut, const Adjacency& graph, double tol, bool certify,
                const Context& context) {
    const double scale = summable_scale(graph, context);
    const double root_degree = root_degree_bound(graph, cut.objective, scale, context);
    const double root_rho =
        root_rayleigh_quotient(graph, cut.vector, cut.objective, scale, context);
    const bool adds = adds_sides(cut.objective);
    cut.upper_bound =
        representable(std::sqrt(adds ? 8.0 : 2.0) * root_rho * root_degree, "the upper bound");

    const double error =
        std::max(tol * cut.eigenvalue, rounding_floor * 2 * root_degree * root_degree);
    double least_eigenvalue = std::max(0.0, cut.eigenvalue - error);
    if (certify) {
        const bool by_volume = weighs_volume(cut.objective);
        require_certifiable(graph, cut.eigenvalue, by_volume, context);
        const Enclosure proved =
            enclose_second_eigenvalue(graph, cut.eigenvalue, by_volume, context);
        if (proved.upper < least_eigenvalue)
            throw ConvergenceError(message("the solver gave ", cut.eigenvalue,
                                           " as the second eigenvalue, but there is one below ",
                                           proved.upper, "; try another seed"));
        cut.certified = proved.lower > 0;
        if (cut.certified) least_eigenvalue = proved.lower;
    }
    cut.lower_bound = adds ? least_eigenvalue : least_eigenvalue / 2;
}

}  // namespace

SpectralCut spectral_cut(const Graph& graph, const CutOptions& options) {
    require(graph.n_vertices() >= 2, "a cut needs at least two vertices");
    require_memory(64.0 * graph.n_vertices(), "the cut");
    const Adjacency& adjacency = graph.adjacency();
    const Objective objective = options.objective;
    const Context context(options.run);
    return context.hold_threads(adjacency.n_entries(), [&] {
        const Components components = find_components(adjacency, context);
        if (components.count() > 1)
            return cut_between_components(adjacency, components, objective, context);

        const SpectrumRequest request{
            .k = 2,
            .matrix = weighs_volume(objective) ? Matrix::random_walk : Matrix::unnormalized};
        Spectrum spectrum = lowest_eigenpairs(adjacency, components, request, context);
        std::vector<double> vector = std::exchange(spectrum.vectors, {}).column(1);

        SpectralCut cut{sweep(adjacency, vector, objective, context)};
        cut.vector = std::move(vector);
        cut.eigenvalue = spectrum.values[1];
        set_bounds(cut, adjacency, request.tol, options.certify, context);
        if (options.refine) refine_cut(cut, adjacency, context);
        return cut;
    });
}

}  // namespace eigencut
