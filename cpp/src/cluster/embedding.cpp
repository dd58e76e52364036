#include "cluster/embedding.hpp"

#include <queue>

#include "cluster/count.hpp"
#include "cluster/refinement.hpp"
#include "cluster/rounding.hpp"
#include "graph/score.hpp"
#include "spectrum/lowest.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

// Enough to lift dangling trees above communities, too little to blur those.
constexpr double network_regularization = 0.05;
// A vector's error is then about 1%, which moves next to no labels.
constexpr double automatic_tol = 1e-4;
// In smaller clusters, single vertices sway the normalized cut more than they should.
constexpr Index least_refined_size = 100;
// Any graph falls into tight groups that are smaller than this.
constexpr Index least_mean_size = 9;

// Whole components as k clusters: each in turn, from the largest, joins the smallest cluster.
std::vector<Index> group_components(const Components& components, Index k) {
    using Load = std::pair<Index, Index>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> clusters;
    for (Index c = 0; c < k; ++c) clusters.emplace(0, c);
    std::vector<Index> labels(components.members.size());
    for (const Index component : components.by_size()) {
        const auto [size, cluster] = clusters.top();
        clusters.pop();
        clusters.emplace(size + components.size(component), cluster);
        for (const Index vertex : components[component]) labels[vertex] = cluster;
    }
    return labels;
}

// Real clusters nearly reach the eigenvalues' bound; slices of one blob do not. That shows in the
// cut where it is small, and where it is large, in how far it stays below the k - 1 of chance.
bool is_tight(double normalized_cut, double bound, Index k) {
    constexpr double least_share_of_cut = 0.8;   // Planted blocks reach 0.85.
    constexpr double least_share_of_lead = 0.7;  // Slices of a Gaussian reach about 2 / pi.
    return bound >= least_share_of_cut * normalized_cut &&
           k - 1 - normalized_cut >= least_share_of_lead * (k - 1 - bound);
}

Matrix matrix_of(Method method) {
    if (method == Method::unnormalized) return Matrix::unnormalized;
    return method == Method::random_walk ? Matrix::random_walk : Matrix::normalized;
}

}  // namespace

Embedding::Embedding(const Graph& graph, const Core& core, Index most_clusters, bool count_is_known,
                     const ClusterOptions& options, const Context& context)
    : graph_(graph),
      core_(core),
      most_clusters_(most_clusters),
      options_(options),
      context_(context),
      kind_(classify(core.graph(), core.components(), !count_is_known || !core.groups().empty(),
                     context)),
      regularization_(options.regularization.value_or(
          is_automatic() && kind_.needs_regularization() && !has_spare_components()
              ? network_regularization
              : 0)),
      tol_(options.tol.value_or(is_automatic() ? automatic_tol : SpectrumOptions().tol)) {
    const Index n_exact = std::max(most_clusters, options.n_vectors.value_or(0));
    const Index n_rounded =
        count_is_known ? std::max(n_exact, vectors_to_round(most_clusters)) : n_exact;
    const Index k = std::min(n_rounded + 1, core.graph().size());
    const double tau = regularization_ > 0 ? representable(regularization_ * kind_.mean_degree,
                                                           "the regularization")
                                           : 0;
    spectrum_ = lowest_eigenpairs(
        core.graph(), core.components(),
        {k, matrix_of(options.method), options.solver, tol_, tau, std::max(0, k - n_exact)},
        context);
}

// A network's communities spill over into later eigenvectors, since its spectrum has no clean gap.
Index Embedding::vectors_to_round(Index k) const {
    return options_.n_vectors.value_or(
        is_automatic() && regularization_ > 0 ? k + std::max(1, k / 2) : k);
}

std::vector<double> Embedding::normalized_values(Index k) const {
    std::vector<double> values = spectrum_.values;
    values.resize(std::min<std::size_t>(values.size(), k + 1));
    if (options_.method == Method::unnormalized && kind_.mean_degree > 0)
        for (double& value : values) value /= kind_.mean_degree;
    return values;
}

// With `fade`, each vector counts the less, the closer its value is to the first one left out.
DenseMatrix Embedding::leading_rows(Index n_vectors, bool fade) const {
    constexpr double least_distance = 1e-3;  // Equal values must not all fade to nothing.
    std::vector<double> weights(n_vectors, 1);
    for (Index j = 0; fade && j < n_vectors; ++j)
        weights[j] =
            std::sqrt(spectrum_.values[n_vectors] * (1 + least_distance) - spectrum_.values[j]);
    DenseMatrix rows(core_.graph().size(), n_vectors);
    context_.for_items(rows.rows, [&](Index i) {
        for (Index j = 0; j < n_vectors; ++j) rows(i, j) = spectrum_.vectors(i, j) * weights[j];
    });
    if (is_automatic()) normalize_rows(rows, context_);
    return rows;
}

std::vector<Index> Embedding::label_core(const DenseMatrix& rows, Index k) const {
    if (k <= core_.components().count()) return group_components(core_.components(), k);
    const Index n_vectors = std::min(vectors_to_round(k), spectrum_.vectors.cols - 1);
    std::vector<Index> labels =
        n_vectors > rows.cols
            ? round_embedding(leading_rows(n_vectors, true), k, options_, context_)
            : round_embedding(rows, k, options_, context_);
    if (is_automatic() && rows.rows / k >= least_refined_size)
        refine_clusters(core_.graph(), labels, k, context_);
    return labels;
}

Clustering Embedding::round(Index k) const {
    const auto n_groups = Index(core_.groups().size());
    const Index n_own =
        n_groups == 0 ? 0
                      : room_for_dust(normalized_values(k), k, n_groups, kind_, regularization_);
    return round(k - n_own, n_own);
}

Clustering Embedding::round_to_evident_count() const {
    const std::vector<double> values = normalized_values(most_clusters_);
    const Index n_components = core_.components().count();
    if (std::ssize(values) > most_clusters_ && exceeds_count(values, kind_, regularization_)) {
        Clustering result = round(most_clusters_, 0);
        result.warning = message("the spectrum suggests more than ", most_clusters_,
                                 " clusters, so some were joined; raise max_clusters");
        return result;
    }
    if (n_components > most_clusters_) return round(most_clusters_, 0);
    const Index n_separated = count_by_jump(values);
    if (n_separated > n_components) return round(n_separated, 0);

    // Without a clear jump, a network's gaps are candidates, and modularity decides among them.
    std::optional<Clustering> best;
    double highest = 0;
    const Index n_beyond_chance = count_below_noise(values, kind_, regularization_);
    if (kind_.small_world && n_beyond_chance > n_components) {
        const Index most = std::clamp(kind_.n_vertices / least_mean_size, 2, n_beyond_chance);
        for (const Index k : widest_gaps(normalized_values(std::min(most, most_clusters_)))) {
            if (k < n_components) continue;
            Clustering candidate = round(k, 0);
            const double bound = std::accumulate(values.begin(), values.begin() + k, 0.0);
            const double modularity =
                score(graph_.adjacency(), candidate.labels, context_).modularity;
            const bool is_real = kind_.has_fringe || is_distinct(values, k) ||
                                 is_tight(candidate.normalized_cut, bound, k);
            if (!is_real || modularity <= highest) continue;
            highest = modularity;
            best = std::move(candidate);
        }
    }
    if (best) return std::move(*best);
    return round(std::max(n_separated > 0 ? 1 : count_by_depth(values), n_components), 0);
}

Clustering Embedding::round(Index k, Index n_own) const {
    const std::vector<double>& values = spectrum_.values;
    const Index n_vectors = std::min(options_.n_vectors.value_or(k), spectrum_.vectors.cols);
    DenseMatrix rows = leading_rows(n_vectors, false);
    Clustering result{.labels = core_.extend_labels(label_core(rows, k), k, n_own),
                      .n_clusters = k + n_own,
                      .embedding = core_.extend_rows(std::move(rows), n_own),
                      .eigenvalues = std::vector<double>(n_own),
                      .lower_bound = lower_bound(k),
                      .solver = spectrum_.solver,
                      .regularization = regularization_,
                      .n_components = core_.n_whole_components()};
    result.eigenvalues.insert(result.eigenvalues.end(), values.begin(), values.begin() + n_vectors);
    number_by_appearance(result.labels, result.n_clusters);
    result.normalized_cut =
        cluster_sums(graph_.adjacency(), result.labels, result.n_clusters, context_)
            .normalized_cut();
    if (n_vectors < std::ssize(values)) result.eigengap = values[n_vectors] - values[n_vectors - 1];
    if (is_automatic() && k > 1 && std::min(core_.components().count(), result.n_components) > k)
        result.warning =
            message("the graph has ", core_.components().count(), " sizeable components, so its ",
                    k, " clusters join unrelated ones; allow more clusters, or connect the graph");
    return result;
}

std::optional<double> Embedding::lower_bound(Index k) const {
    if (regularization_ > 0 || options_.method == Method::unnormalized || !core_.is_whole())
        return std::nullopt;
    double total = 0;
    for (Index j = 0; j < k; ++j)
        total += std::max(0.0, spectrum_.values[j] * (1 - tol_) - 2 * rounding_floor);
    return total;
}

}  // namespace eigencut
