// Solves each component, and merges their spectra.
#include "spectrum/lowest.hpp"

#include <cmath>

#include "spectrum/routes.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

// Components up to this size get a thread each; larger ones share all threads in turn.
constexpr Index small_component = 4096;

// One component's pairs, in the graph's units. Pair 0 is the null vector, if it has one.
struct Part {
    std::vector<double> keys;  // Ascending: the eigenvalue of the one problem, or minus A's.
    std::vector<double> residuals;
    Pairs solved;
    Index n_null = 0;
    double null_entry = 0;
    double factor = 1;           // Turns a solved row into one of the matrix's vectors...
    Buffer<double> row_factors;  // ...or these do, if there are any.
    std::vector<Index> columns;  // Where its leading pairs go in the result.
};

Part solve_part(const Problem& problem, Index n_nonzero, const SpectrumRequest& request,
                const Context& context) {
    Part part{.n_null = problem.has_null_vector() ? 1 : 0};
    part.null_entry = 1 / std::sqrt(problem.total_mass);
    part.keys = part.residuals = std::vector<double>(part.n_null);
    const Index wanted = request.matrix == Matrix::adjacency ? n_nonzero - part.n_null : n_nonzero;
    const Index count = std::min(wanted, problem.size() - part.n_null);
    if (count > 0) {
        const Goal goal{count,       std::max(0, request.n_rough - (wanted - count)),
                        request.tol, problem.floor,
                        problem.top, problem.lift};
        part.solved = solve(problem, goal, request.solver, context);
        if (request.for_ordering)
            part.solved = sharpen(problem, goal, std::move(part.solved), context);

        part.keys.insert(part.keys.end(), part.solved.values.begin(), part.solved.values.end());
        part.residuals.insert(part.residuals.end(), part.solved.residuals.begin(),
                              part.solved.residuals.end());
    }

    const double root = problem.root_scale;
    if (problem.unit_mass) {
        const double top = problem.top.value_or(0);
        for (double& key : part.keys) key = (key - top) / root / root;
        for (double& residual : part.residuals) residual = residual / root / root;
    } else if (request.matrix == Matrix::normalized) {
        part.row_factors.resize(problem.size());
        context.for_items(problem.size(),
                          [&](Index i) { part.row_factors[i] = std::sqrt(problem.mass[i]); });
    } else {
        part.factor = root;
    }
    return part;
}

double isolated_entry(const Adjacency& graph) {
    double smallest = HUGE_VAL;
    constexpr double root_scale = 0x1p-16;
    for (Index i = 0; i < graph.size(); ++i) {
        const double degree = graph.degree(i);
        const double root = std::isinf(degree)
                                ? std::sqrt(graph.degree(i, root_scale * root_scale)) / root_scale
                                : std::sqrt(degree);
        if (root > 0) smallest = std::min(smallest, root);
    }
    return std::isinf(smallest) ? 1 : 1 / smallest;
}

// Gives each of the k lowest pairs its column. Ties go to null vectors, then to larger components.
void merge_values(std::vector<Part>& parts, const SpectrumRequest& request, Spectrum& spectrum) {
    struct Candidate {
        double key;
        Index pair;
        Index part;
        auto operator<=>(const Candidate&) const = default;
    };
    std::vector<Candidate> candidates;
    for (Index p = 0; p < std::ssize(parts); ++p)
        for (Index pair = 0; pair < std::ssize(parts[p].keys); ++pair)
            candidates.push_back({parts[p].keys[pair], pair, p});
    std::partial_sort(candidates.begin(), candidates.begin() + request.k, candidates.end());
    for (Index column = 0; column < request.k; ++column) {
        const auto [key, pair, p] = candidates[column];
        parts[p].columns.push_back(column);
        double value = key;
        if (request.matrix == Matrix::transition) value = 1 - key;
        if (request.matrix == Matrix::adjacency) value = 0 - key;
        spectrum.values.push_back(representable(value, "an eigenvalue"));
        spectrum.residuals.push_back(parts[p].residuals[pair]);
    }
}

// Entry j of the part's row i, before the choice of sign.
double entry(const Part& part, Index i, Index j) {
    const double factor = part.row_factors.empty() ? part.factor : part.row_factors[i];
    return factor * (j < part.n_null ? part.null_entry : part.solved.vectors(i, j - part.n_null));
}

// The sign that makes each vector's largest entry positive. Of equal ones, the first vertex's
// counts.
std::vector<double> choose_signs(const Part& part, std::span<const Index> vertices,
                                 const Context& context) {
    struct Peak {
        double value = 0;
        Index vertex = 0;
        void take(const Peak& other) {
            if (std::abs(other.value) < std::abs(value)) return;
            if (std::abs(other.value) > std::abs(value) || other.vertex < vertex) *this = other;
        }
    };
    const auto count = Index(part.columns.size());
    const auto chunks =
        context.map_chunks(Index(vertices.size()), default_grain, [&](Index begin, Index end) {
            std::vector<Peak> peaks(count);
            for (Index i = begin; i < end; ++i)
                for (Index j = part.n_null; j < count; ++j)
                    peaks[j].take({entry(part, i, j), vertices[i]});
            return peaks;
        });
    std::vector<double> signs(count);
    for (Index j = 0; j < count; ++j) {
        Peak peak;
        for (const auto& peaks : chunks) peak.take(peaks[j]);
        signs[j] = peak.value < 0 ? -1 : 1;
    }
    return signs;
}

void write_vectors(const Part& part, std::span<const Index> vertices, DenseMatrix& vectors,
                   const Context& context) {
    if (part.columns.empty()) return;
    const std::vector<double> signs = choose_signs(part, vertices, context);
    context.for_items(Index(vertices.size()), [&](Index i) {
        double* row = vectors.row(vertices[i]);
        for (Index j = 0; j < std::ssize(signs); ++j)
            row[part.columns[j]] = signs[j] * entry(part, i, j);
    });
}

}  // namespace

Spectrum lowest_eigenpairs(const Adjacency& graph, const Components& components,
                           const SpectrumRequest& request, const Context& context) {
    const Index n = graph.size();
    require(request.k >= 1 && request.k <= n, "k must be from 1 to the number of vertices, ", n,
            ", but is ", request.k);
    require(request.tol > 0 && request.tol < 1, "tol must be between 0 and 1, but is ",
            request.tol);
    require_memory(2.0 * sizeof(double) * n * request.k, "the eigenvectors");

    // Where every component has a null vector, those come first and leave less to solve for.
    const bool all_null = request.matrix != Matrix::adjacency && request.regularization == 0;
    std::vector<Index> order = components.by_size();
    if (all_null && request.k < components.count()) order.resize(request.k);
    const auto n_parts = Index(order.size());
    const Index n_nonzero = all_null ? request.k - n_parts : request.k;
    const auto n_large = Index(std::ranges::count_if(
        order, [&](Index c) { return components.size(c) > small_component; }));
    const auto for_parts = [&](const auto& body) {
        for (Index p = 0; p < n_large; ++p) body(p);
        context.for_each(n_parts - n_large, [&](Index p) { body(n_large + p); });
    };

    constexpr double bytes_per_part = 800;  // With its short arrays.
    require_memory(bytes_per_part * n_parts, "the components' eigenpairs");
    std::vector<Part> parts(n_parts);
    for_parts([&](Index p) {
        const Problem problem = make_problem(graph, components, order[p], request, context);
        parts[p] = solve_part(problem, n_nonzero, request, context);
    });
    if (all_null &&
        (request.matrix == Matrix::random_walk || request.matrix == Matrix::transition)) {
        double isolated = 0;
        for (Index p = 0; p < n_parts; ++p) {
            if (graph.degree(components[order[p]][0]) > 0) continue;
            if (isolated == 0) isolated = isolated_entry(graph);
            parts[p].null_entry = isolated;
        }
    }

    Spectrum spectrum{.vectors = DenseMatrix(n, request.k),
                      .solver = parts[0].solved.solver,
                      .iterations = parts[0].solved.iterations};
    merge_values(parts, request, spectrum);
    if (components.count() > 1)
        context.for_items(n,
                          [&](Index i) { std::fill_n(spectrum.vectors.row(i), request.k, 0.0); });
    for_parts(
        [&](Index p) { write_vectors(parts[p], components[order[p]], spectrum.vectors, context); });
    return spectrum;
}

}  // namespace eigencut
