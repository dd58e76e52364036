#include "cluster/candidates.hpp"

#include <cmath>

#include "cluster/network.hpp"
#include "cluster/refinement.hpp"
#include "cluster/rounding.hpp"
#include "cluster/tuning.hpp"
#include "graph/score.hpp"
#include "spectrum/lowest.hpp"

namespace eigencut {
namespace {

Index count_of(std::span<const Index> labels) {
    return std::ranges::max(labels) + 1;
}

// Below this, a group is small beside the one that a random vertex is in.
double small_mass(std::span<const double> masses) {
    const double total = std::reduce(masses.begin(), masses.end());
    return std::inner_product(masses.begin(), masses.end(), masses.begin(), 0.0) / total /
           cluster_tuning.smallness;
}

CountChoice choice_of(const CountFit& fit) {
    return {fit.count, fit.is_clean()};
}

}  // namespace

Candidates::Candidates(Core core, GraphKind kind, const ClusterOptions& options,
                       const Context& context)
    : core_(std::move(core)), kind_(kind), options_(options), context_(context) {}

// In a network as wide as a road map, the clusters' eigenvalues lie below the fringe's anyway.
bool Candidates::needs_lift() const {
    if (!is_network()) return false;
    const Components& components = core_.components();
    const Index largest = components.by_size()[0];
    return components.depth[largest] <= 2 * std::log2(components.size(largest));
}

// A network's communities spill over into later eigenvectors, since its spectrum has no clean gap.
Index Candidates::vectors_to_round(Index k) const {
    return options_.n_vectors.value_or(needs_lift() ? k + std::max(1, k / 2) : k);
}

Embedding Candidates::solve(Index n_exact, Index n_vectors, double tol) const {
    // Where every cluster consists of whole components, none of them needs a solve.
    const bool is_lifted = needs_lift() && core_.components().count() <= n_exact;
    const double regularization =
        options_.regularization.value_or(is_lifted ? cluster_tuning.regularization : 0);
    return {core_.graph(),
            core_.components(),
            {n_exact, n_vectors, regularization, tol},
            options_,
            context_};
}

void Candidates::prepare(Index k) {
    if (k <= n_prepared_) return;
    n_prepared_ = k;
    embedding_.emplace(solve(std::max(k, options_.n_vectors.value_or(0)), vectors_to_round(k),
                             options_.tol.value_or(cluster_tuning.tol)));
}

const Communities& Candidates::communities() {
    if (!communities_) communities_.emplace(core_.graph(), context_);
    return *communities_;
}

double Candidates::modularity(std::span<const Index> labels) const {
    return score(core_.graph(), labels, context_).modularity;
}

// Unit rows favour a small cluster at the edge of a large one, by more than single moves can undo.
void Candidates::shift_boundaries(std::vector<Index>& labels, Index k) const {
    const Adjacency& graph = core_.graph();
    auto smoothed = smooth_labels(graph, embedding_->spectrum().vectors, labels, k, context_);
    if (smoothed == labels) return;
    const ClusterSums before = cluster_sums(graph, labels, k, context_);
    const ClusterSums after = cluster_sums(graph, smoothed, k, context_);
    const auto keeps_most = [](double size, double old) { return 4 * size >= 3 * old; };
    if (std::ranges::equal(after.size, before.size, keeps_most) &&
        2 * after.normalized_cut() < before.normalized_cut())
        labels = std::move(smoothed);
}

std::vector<Index> Candidates::labels(Index k) {
    prepare(k);
    const Adjacency& graph = core_.graph();
    std::vector<Index> rounded = embedding_->round(k, vectors_to_round(k), !options_.n_vectors);
    if (k <= core_.components().count()) return rounded;
    if (embedding_->tau() == 0) shift_boundaries(rounded, k);
    if (graph.size() >= cluster_tuning.least_refined_size * k)
        refine_clusters(graph, rounded, k, context_);
    if (!is_network() || communities().count() < k) return rounded;
    std::vector<Index> merged = communities().merged(k);
    return is_competitive(rounded, merged) ? rounded : merged;
}

// Eigenvectors follow true classes more closely than modularity does, unless a fringe leads them
// astray, which costs them much of it, or loses on their own measure too.
bool Candidates::is_competitive(std::span<const Index> rounded,
                                std::span<const Index> merged) const {
    const Score own = score(core_.graph(), rounded, context_);
    const Score rival = score(core_.graph(), merged, context_);
    const bool is_outcut =
        count_of(rounded) == count_of(merged) &&
        rival.normalized_cut < cluster_tuning.modularity_share * own.normalized_cut;
    return own.modularity >= (is_outcut ? 1 : cluster_tuning.modularity_share) * rival.modularity;
}

// A network's chains are long but light. Elsewhere a light group is a sparse or textured cluster.
std::vector<double> Candidates::masses(std::span<const Index> labels, Index k) const {
    ClusterSums sums = cluster_sums(core_.graph(), labels, k, context_);
    return std::move(is_network() ? sums.volume : sums.size);
}

VertexSets Candidates::small_communities(Index k) {
    const std::vector<Index> labels = communities().cells(1);
    const std::vector<double> mass = masses(labels, communities().count());
    const double limit = std::min(
        small_mass(mass), std::reduce(mass.begin(), mass.end()) / k / cluster_tuning.smallness);
    // Fragments of a larger cluster are small too, but they are tied to it as closely as usual.
    const ClusterSums sums = cluster_sums(core_.graph(), labels, communities().count(), context_);
    const double usual = std::reduce(sums.boundary.begin(), sums.boundary.end()) /
                         std::reduce(sums.volume.begin(), sums.volume.end());
    // And a group takes an eigenvector only if it hangs about as loosely as the clusters do.
    const double of_clusters = embedding_ ? embedding_->spectrum().values.back() : usual;
    const double loose = kind_ == GraphKind::points
                             ? usual / 2
                             : std::min(cluster_tuning.whisker_conductance, 3 * of_clusters);
    const Groups groups = group_by_label(labels, communities().count());
    VertexSets small;
    for (Index c = 0; c < groups.count(); ++c)
        if (mass[c] < limit && sums.boundary[c] < loose * sums.volume[c])
            small.emplace_back(groups[c].begin(), groups[c].end());
    return small;
}

// Eigenvectors are dear, so many are sought only if the graph of the communities' parts, which is
// small, has a gap that far out.
Index Candidates::first_search_size(Index n_communities, Index limit) {
    const Index generous = n_communities * 5 / 4 + 4;
    if (generous <= cluster_tuning.usual_counts) return generous;
    Core coarse(core_.graph(), core_.components(), {}, {}, context_);
    coarse.coarsen(communities().cells(limit), context_);
    // Communities that formed in one step have no parts.
    if (coarse.graph().size() == core_.graph().size()) return generous;
    const Index k =
        std::min(std::min(limit, generous + n_communities / 4) + 1, coarse.graph().size());
    const SpectrumRequest request{k, Matrix::normalized, Solver::automatic,
                                  cluster_tuning.search_tol};
    const Index gap =
        last_gap(lowest_eigenpairs(coarse.graph(), coarse.components(), request, context_).values);
    return std::max(gap + gap / 6 + 2, cluster_tuning.usual_counts);
}

// Many vectors of a large graph would not fit in memory, but its clusters can be told from parts.
void Candidates::make_room_for(Index count) {
    if (n_prepared_ > 0 || count <= cluster_tuning.usual_counts ||
        double(count) * core_.graph().size() <= cluster_tuning.most_entries)
        return;
    const std::vector<Index> cells = communities().cells(cluster_tuning.sample_per_cluster * count);
    communities_.reset();
    core_.coarsen(cells, context_);
}

std::vector<CountFit> Candidates::search_counts(Index least, Index most) {
    constexpr Index least_mean_size = 3;
    const Index n = core_.graph().size();
    const std::vector<double> mass = masses(communities().cells(1), communities().count());
    auto n_communities = Index(std::ranges::count_if(
        mass, [limit = small_mass(mass)](double own) { return own >= limit; }));
    // Modularity joins many small cliques in pairs, however few their ties. Stretches of a curve
    // through points have as few.
    const Index n_cliques = kind_ == GraphKind::other ? communities().count_of_separate_parts() : 0;
    n_communities = std::max(n_communities, n_cliques);
    const Index limit =
        std::clamp(std::min({2 * n_communities + 4, n / least_mean_size, most}), least, n);
    Index size = std::max({least, n_cliques, first_search_size(n_communities, limit)});
    while (true) {
        size = std::min(size, limit);
        make_room_for(size);
        std::vector<CountFit> fits =
            fit_counts(solve(size, size, cluster_tuning.search_tol), least, size, context_);
        const bool may_go_on = !fits.empty() && fits[0].score > 0 && 8 * fits[0].count > 7 * size;
        if (size == limit || !may_go_on) return fits;
        size *= 2;
    }
}

bool Candidates::beats_rewired_copy(std::span<const Index> labels) const {
    const Adjacency random = rewired(core_.graph(), context_);
    const double of_chance =
        score(random, Communities(random, context_).merged(std::nullopt), context_).modularity;
    // Two random graphs of this size differ by about as much.
    const double noise = 1 / std::sqrt(random.n_entries() + 1.0);
    return modularity(labels) > of_chance + cluster_tuning.least_modularity_gain + noise / 2;
}

Index Candidates::clusters_needed(Index k) {
    // Structure that the vectors at hand do not show may lie a little further on.
    const std::vector<CountFit> fits =
        is_network() ? std::vector<CountFit>()
                     : fit_counts(*embedding_, core_.components().count(), k, context_);
    const CountChoice choice = std::ranges::any_of(fits, &CountFit::is_beyond_chance)
                                   ? choice_of(fits[0])
                                   : choose_count(1, k + cluster_tuning.usual_counts / 3);
    if (!choice.is_clean || choice.count >= k) return k;
    const bool are_separable =
        embedding_->spectrum().values[k - 1] < cluster_tuning.whisker_conductance;
    if (kind_ == GraphKind::points || !are_separable) return choice.count;
    // Thin parts, such as an image's segments, can be tight without beating what chance does to
    // points. They are still a better use than a speck.
    const double looseness = fit_counts(*embedding_, k, k, context_)[0].looseness;
    const bool are_slices =
        2 * looseness * (k - 1) > cluster_tuning.slice_looseness * (k - choice.count);
    return are_slices ? choice.count : k;
}

CountChoice Candidates::choose_count(Index least, Index most) {
    constexpr std::size_t most_alternatives = 3;
    const Index n_components = core_.components().count();
    if (n_components >= most) return {n_components};
    least = std::max(least, n_components);
    const std::vector<CountFit> fits = search_counts(least, most);
    CountChoice choice{least};
    if (least > 1 || std::ranges::any_of(fits, &CountFit::is_beyond_chance))
        choice = choice_of(fits[0]);
    if (is_network()) {
        const std::vector<Index> found = communities().merged(std::nullopt);
        const Index n_found = std::clamp(count_of(found), least, most);
        const bool stands = choice.count > 1 && is_competitive(labels(choice.count), found);
        if (!stands && (choice.count > 1 || beats_rewired_copy(found))) choice = {n_found, false};
    }
    make_room_for(choice.count);
    for (const CountFit& fit : fits)
        if (fit.count != choice.count && choice.alternatives.size() < most_alternatives)
            choice.alternatives.push_back(fit.count);
    return choice;
}

}  // namespace eigencut
