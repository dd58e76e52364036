#include "cluster/automatic.hpp"

#include <cfloat>

#include "cluster/network.hpp"
#include "cluster/tuning.hpp"
#include "graph/score.hpp"
#include "support/errors.hpp"

namespace eigencut {
namespace {

class Clusterer {
public:
    Clusterer(const Adjacency& graph, std::span<const Index> originals, GraphKind kind, Index k,
              const ClusterOptions& options, const Context& context)
        : graph_(graph),
          originals_(originals),
          kind_(kind),
          options_(options),
          context_(context),
          components_(find_components(graph, context)),
          groups_(find_small_pieces(graph, components_, originals, k, context)) {}

    std::vector<Clustering> for_counts(std::span<const Index> counts) {
        const Index most = std::ranges::max(counts);
        make_core(most);
        std::vector<Index> labels = candidates_->labels(most);
        while (set_aside(small_clusters(labels, most), most)) labels = candidates_->labels(most);

        // The groups get the clusters for which the core has no better use.
        const Index n_needed =
            groups_.empty() || most == 1 ? most : candidates_->clusters_needed(most);
        std::vector<Clustering> results;
        for (const Index k : counts) {
            // A pile of copies was set aside as one vertex, however many it has.
            const auto is_pile = [&](const auto& group) {
                return !originals_.empty() && !is_small(group, k);
            };
            const auto n_large = Index(std::ranges::count_if(groups_, is_pile));
            const Index n_own =
                std::min({std::max(groups_that_stand_out(k - n_needed), n_large), k - 1});
            results.push_back(
                finish(k - n_own == most ? labels : candidates_->labels(k - n_own), n_own));
        }
        return results;
    }

    Clustering for_best_count() {
        const Index least = options_.min_clusters;
        const Index most =
            options_.max_clusters.value_or(std::max(least, cluster_tuning.most_counts));
        CountChoice choice;
        std::vector<Index> labels;
        bool has_more = false;
        make_core(least);
        // A handful of distinct rows, each many times over, are as many clusters.
        const Index n_distinct = candidates_->core().graph().size();
        if (groups_.empty() && n_distinct <= 2 * cluster_tuning.least_group &&
            n_distinct * cluster_tuning.least_group <= graph_.size())
            return finish(candidates_->labels(std::min(n_distinct, most)), 0);
        // Whiskers would fill all the vectors that are searched. A network is regularised instead.
        if (kind_ != GraphKind::network) set_aside(candidates_->small_communities(least), least);
        const auto is_cluster = [&](const auto& group) { return is_cluster_by_itself(group); };
        do {
            const auto fewest =
                std::max(1, least - Index(std::ranges::count_if(groups_, is_cluster)));
            choice = candidates_->choose_count(fewest, std::max(most, cluster_tuning.most_counts));
            has_more = choice.count > most && choice.is_clean;
            if (choice.count > most && !has_more) choice = candidates_->choose_count(fewest, most);
            choice.count = std::min(choice.count, most);
            labels = candidates_->labels(choice.count);
        } while (set_aside(small_clusters(labels, choice.count), least));

        // Beside clusters that overlap, and in a network, only groups of their own size count.
        const auto last = std::stable_partition(groups_.begin(), groups_.end(), is_cluster);
        const bool counts_all = choice.is_clean && kind_ != GraphKind::network;
        const auto n_counted = Index(std::count_if(groups_.begin(), last, [&](const auto& group) {
            return counts_all || !is_small(group, choice.count);
        }));
        const Index n_own =
            std::clamp(n_counted, std::max(0, least - choice.count), most - choice.count);
        Clustering result = finish(labels, n_own);
        for (const Index count : choice.alternatives)
            if (count != choice.count && count + n_own >= least && count + n_own <= most)
                result.alternatives.push_back(count + n_own);
        if (has_more)
            result.warning = message("the graph shows more than ", most,
                                     " clusters, so some were joined; raise max_clusters");
        return result;
    }

private:
    // Nothing is set aside or merged if that would leave too few vertices for k clusters.
    void make_core(Index k) {
        const auto make = [&] { return Core(graph_, components_, originals_, groups_, context_); };
        candidates_.reset();
        candidates_.emplace(make(), kind_, options_, context_);
        if (candidates_->core().graph().size() >= k) return;
        if (groups_.empty()) {
            warning_ = message("there are fewer than ", k, " distinct rows, so equal rows are ",
                               "split among the clusters; lower n_clusters");
            originals_ = {};
        }
        groups_.clear();
        n_resolves_ = cluster_tuning.most_resolves;
        make_core(k);
    }

    // Sets aside more of the core's vertices, and returns whether there were any.
    bool set_aside(const VertexSets& of_core, Index k) {
        if (of_core.empty()) return false;
        const Core& core = candidates_->core();
        std::vector<Index> group_of(core.graph().size(), -1);
        for (Index g = 0; g < std::ssize(of_core); ++g)
            for (const Index vertex : of_core[g]) group_of[vertex] = g;
        const std::vector<bool> is_aside = aside_mask();
        VertexSets added(of_core.size());
        for (Index i = 0; i < graph_.size(); ++i)
            if (!is_aside[i] && group_of[core.host(i)] >= 0)
                added[group_of[core.host(i)]].push_back(i);
        groups_.insert(groups_.end(), added.begin(), added.end());
        std::ranges::stable_sort(groups_, std::greater(), &std::vector<Index>::size);
        make_core(k);
        return true;
    }

    std::vector<bool> aside_mask() const {
        std::vector<bool> is_aside(graph_.size());
        for (const auto& group : groups_)
            for (const Index vertex : group) is_aside[vertex] = true;
        return is_aside;
    }

    // Small clusters come from groups that hang on by a few ordinary edges. There may be many more
    // of those, and several may share a cluster, so the communities are asked too.
    VertexSets small_clusters(std::span<const Index> labels, Index k) {
        if (k == 1 || n_resolves_++ >= cluster_tuning.most_resolves) return {};
        std::vector<double> mass = candidates_->masses(labels, k);
        const double mean = std::reduce(mass.begin(), mass.end()) / k;
        const double limit = mean / cluster_tuning.smallness;
        // A small cluster that is closely tied is only what a large k leaves room for.
        const ClusterSums sums = cluster_sums(candidates_->core().graph(), labels, k, context_);
        for (Index c = 0; c < k; ++c)
            if (sums.boundary[c] > cluster_tuning.whisker_conductance * sums.volume[c])
                mass[c] = mean;
        if (std::ranges::min(mass) >= (kind_ == GraphKind::other ? mean / 2 : limit)) return {};
        VertexSets small = candidates_->small_communities(k);
        std::vector<bool> is_taken(labels.size());
        for (const auto& group : small)
            for (const Index vertex : group) is_taken[vertex] = true;
        VertexSets clusters(k);
        for (Index i = 0; i < std::ssize(labels); ++i)
            if (mass[labels[i]] < limit && !is_taken[i]) clusters[labels[i]].push_back(i);
        for (std::vector<Index>& cluster : clusters)
            if (!cluster.empty()) small.push_back(std::move(cluster));
        return small;
    }

    // How many of the largest groups get one of `room` spare clusters. Far more of a size than
    // there is room for are a trait of the graph, and not groups worth naming.
    Index groups_that_stand_out(Index room) const {
        const auto most_alike = 2 * std::size_t(std::max(room, 0));
        const std::size_t least_size =
            most_alike < groups_.size() ? 2 * groups_[most_alike].size() : 0;
        const auto count = std::ranges::count_if(
            groups_, [&](const auto& group) { return group.size() > least_size; });
        return std::clamp(room, 0, Index(count));
    }

    bool is_small(std::span<const Index> group, Index k) const {
        return double(group.size()) * cluster_tuning.smallness * k < graph_.size();
    }

    // Whether a group that was set aside stands far apart, or else is too large for a whisker.
    bool is_cluster_by_itself(std::vector<Index> group) const {
        if (std::ssize(group) < cluster_tuning.least_group) return false;
        std::ranges::sort(group);
        double volume = 0;
        double boundary = 0;
        for (const Index i : group) {
            volume += graph_.degree(i);
            for (Index e = graph_.offsets[i]; e < graph_.offsets[i + 1]; ++e)
                if (!std::ranges::binary_search(group, graph_.neighbors[e]))
                    boundary += graph_.weight(e);
        }
        // A point has neighbours however far away they are, but a clique's one edge is a real tie.
        const bool of_points = kind_ == GraphKind::points;
        if (boundary <=
            (of_points ? std::sqrt(cluster_tuning.faint) : cluster_tuning.faint) * volume)
            return true;
        const double size = of_points ? double(group.size()) : volume / mean_degree_;
        return size >= std::max<double>(cluster_tuning.largest_whisker,
                                        cluster_tuning.whisker_share * graph_.size());
    }

    // The first `n_own` groups get a cluster each, and a leading column of the embedding.
    Clustering finish(std::span<const Index> core_labels, Index n_own) {
        const Index n = graph_.size();
        const Index k = std::ranges::max(core_labels) + 1;
        const Core& core = candidates_->core();
        Clustering result = candidates_->embedding().describe(k);
        result.n_clusters = k + n_own;
        result.n_components = components_.count();
        result.eigenvalues.insert(result.eigenvalues.begin(), n_own, 0.0);
        result.outliers.resize(n);
        result.warning = warning_;
        if (k > 1 && core.components().count() > k)
            result.warning = message(
                "the graph has ", core.components().count(), " sizeable components, so its ", k,
                " clusters join unrelated ones; allow more clusters, or connect the graph");
        if (core.is_whole()) {
            result.labels.assign(core_labels.begin(), core_labels.end());
            return result;
        }

        result.lower_bound.reset();
        std::vector<Index> sizes(k);
        for (const Index label : core_labels) ++sizes[label];
        const auto largest = Index(std::ranges::max_element(sizes) - sizes.begin());
        const DenseMatrix rows =
            std::exchange(result.embedding, {n, n_own + result.embedding.cols});
        result.labels.resize(n);
        context_.for_items(n, [&](Index i) {
            const Index host = core.host(i);
            result.labels[i] = host < 0 ? largest : core_labels[host];
            std::fill_n(result.embedding.row(i), n_own, 0.0);
            if (host >= 0) std::copy_n(rows.row(host), rows.cols, result.embedding.row(i) + n_own);
        });
        for (Index g = 0; g < std::ssize(groups_); ++g)
            for (const Index vertex : groups_[g]) {
                std::fill_n(result.embedding.row(vertex), result.embedding.cols, 0.0);
                result.outliers[vertex] = std::uint8_t(g >= n_own);
                if (g >= n_own) continue;
                result.labels[vertex] = k + g;
                result.embedding(vertex, g) = 1;
            }
        return result;
    }

    const Adjacency& graph_;
    std::span<const Index> originals_;
    GraphKind kind_;
    const ClusterOptions& options_;
    const Context& context_;
    Components components_;
    double mean_degree_ = mean_degree(graph_, context_);
    VertexSets groups_;  // Set aside, largest first.
    int n_resolves_ = 0;
    std::string warning_;
    std::optional<Candidates> candidates_;
};

// Undoes a renumbering of the vertices.
void restore_order(Clustering& result, std::span<const Index> numbers, const Context& context) {
    const std::vector<Index> labels = result.labels;
    const std::vector<std::uint8_t> outliers = result.outliers;
    const Index width = result.embedding.cols;
    const DenseMatrix rows = std::exchange(result.embedding, {result.embedding.rows, width});
    context.for_items(rows.rows, [&](Index i) {
        result.labels[i] = labels[numbers[i]];
        result.outliers[i] = outliers[numbers[i]];
        std::copy_n(rows.row(numbers[i]), width, result.embedding.row(i));
    });
}

}  // namespace

std::vector<Clustering> cluster_automatically(const Graph& graph, std::span<const Index> counts,
                                              const ClusterOptions& options,
                                              const Context& context) {
    const Adjacency& given = graph.adjacency();
    GraphKind kind = GraphKind::points;
    if (graph.provenance().n_neighbors == 0)
        kind = is_network(given, context) ? GraphKind::network : GraphKind::other;
    const bool network = kind == GraphKind::network;
    const auto run = [&](const Adjacency& edges) {
        Clusterer clusterer(edges, graph.provenance().originals, kind,
                            counts.empty() ? cluster_tuning.usual_counts : std::ranges::max(counts),
                            options, context);
        return counts.empty() ? std::vector{clusterer.for_best_count()}
                              : clusterer.for_counts(counts);
    };
    // Products of degrees must neither overflow nor underflow.
    constexpr int safe_exponent = 200;
    const int exponent = std::ilogb(weight_range(given, context).largest);
    if (!network && std::abs(exponent) < safe_exponent) return run(given);

    // A network has many clusterings that are about as good, so its order would pick among them.
    std::vector<Index> numbers(given.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    if (network) numbers = canonical_numbers(given, context);
    const double scale = std::ldexp(1, std::min(-exponent, DBL_MAX_EXP - 1));
    std::vector<Clustering> results = run(renumbered(given, numbers, scale, context));
    for (Clustering& result : results) restore_order(result, numbers, context);
    return results;
}

}  // namespace eigencut
