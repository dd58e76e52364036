#include "eigencut/cluster.hpp"

#include "cluster/embedding.hpp"
#include "cluster/tails.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"

namespace eigencut {
namespace {

// With no count given, dust is judged as if this many clusters were sought.
constexpr Index typical_count = 10;
// Each round of setting specks aside costs a solve.
constexpr int most_speck_rounds = 3;
// Specks that keep appearing, beyond this many and half of the clusters, are the grain of the data.
constexpr Index few_specks = 10;
// That much regularisation lifts them, and is too little to blur a neighbour graph's clusters.
constexpr double grain_regularization = 1e-3;
// A cluster with room for more specks than this is half the mean size, and not worth searching.
constexpr Index most_specks_in_cluster = dust_smallness / 2;

void check_options(const Graph& graph, const ClusterOptions& options) {
    const double regularization = options.regularization.value_or(0);
    require(regularization >= 0 && std::isfinite(regularization),
            "regularization must be finite and at least 0, but is ", regularization);
    require(
        regularization == 0 || options.method != Method::unnormalized,
        "regularization needs a normalized method; it would only shift the unnormalized spectrum");
    require(options.max_clusters >= 1, "max_clusters must be at least 1, but is ",
            options.max_clusters);
    require(options.restarts >= 1, "restarts must be at least 1, but is ", options.restarts);
    const Index n_vectors = options.n_vectors.value_or(1);
    require(n_vectors >= 1 && n_vectors <= graph.n_vertices(),
            "n_vectors must be from 1 to the number of vertices, ", graph.n_vertices(), ", but is ",
            n_vectors);
    require_memory(64.0 * graph.n_vertices(), "the clustering");
}

void check_count(const Graph& graph, Index k) {
    require(k >= 1 && k <= graph.n_vertices(),
            "n_clusters must be from 1 to the number of vertices, ", graph.n_vertices(),
            ", but is ", k);
}

struct Dust {
    Index limit = 0;    // Smaller components are dust.
    VertexSets specks;  // Dust that is attached to the rest.
};

// Nothing is dust for the textbook methods, or where too little would be left.
// The number of clusters lies from `fewest` to about k.
Dust find_dust(const Adjacency& graph, const Components& components, Index fewest, Index k,
               const ClusterOptions& options, const Context& context) {
    if (options.method != Method::automatic) return {};
    const Index limit = dust_limit(components, k);
    VertexSets tails = find_tails(graph, components, limit, fewest, context);
    Index n_kept = 0;
    for (Index c = 0; c < components.count(); ++c)
        n_kept += components.size(c) >= limit ? components.size(c) : 0;
    for (const auto& tail : tails) n_kept -= Index(tail.size());
    return n_kept > k ? Dust{limit, std::move(tails)} : Dust{};
}

// The connected pieces of a set of vertices, which ascend.
VertexSets pieces_of(const Adjacency& graph, std::span<const Index> vertices,
                     const Context& context) {
    std::vector<Index> position(graph.size(), -1);
    for (Index i = 0; i < std::ssize(vertices); ++i) position[vertices[i]] = i;
    const Components components =
        find_components(induced_subgraph(graph, vertices, position, context), context);
    VertexSets pieces(components.count());
    for (Index c = 0; c < components.count(); ++c)
        for (const Index i : components[c]) pieces[c].push_back(vertices[i]);
    return pieces;
}

// Adds to the specks those of the core's clusters that consist of dust. Returns their number.
Index collect_specks(const Clustering& result, const Core& core, Dust& dust,
                     const Context& context) {
    std::vector<Index> labels(core.graph().size());
    for (Index i = 0; i < std::ssize(labels); ++i) labels[i] = result.labels[core.original(i)];
    const Groups clusters = group_by_label(labels, result.n_clusters);
    const auto is_dust = [&](const auto& piece) { return std::ssize(piece) < dust.limit; };
    VertexSets found;
    Index n_found = 0;
    auto n_left = Index(labels.size());
    for (Index c = 0; c < clusters.count(); ++c) {
        if (clusters.size(c) == 0 || clusters.size(c) / most_specks_in_cluster >= dust.limit)
            continue;
        const VertexSets pieces = pieces_of(core.graph(), clusters[c], context);
        if (!std::ranges::all_of(pieces, is_dust)) continue;
        found.insert(found.end(), pieces.begin(), pieces.end());
        n_left -= clusters.size(c);
        ++n_found;
    }
    if (n_left < std::int64_t(dust.limit) * result.n_clusters) return 0;
    for (std::vector<Index>& speck : found) {
        for (Index& vertex : speck) vertex = core.original(vertex);
        dust.specks.push_back(std::move(speck));
    }
    return n_found;
}

Clustering cluster_around_dust(const Graph& graph, const Components& components,
                               std::optional<Index> n_clusters, const ClusterOptions& options,
                               const Context& context) {
    const Adjacency& whole = graph.adjacency();
    Dust dust = find_dust(whole, components, n_clusters.value_or(1),
                          n_clusters.value_or(typical_count), options, context);
    Index n_specks = 0;
    for (int round = 0;; ++round) {
        const Core core(whole, components, dust.limit, dust.specks, context);
        const Index most = n_clusters.value_or(std::min(options.max_clusters, core.graph().size()));
        const Embedding embedding(graph, core, most, n_clusters.has_value(), options, context);
        Clustering result = n_clusters ? embedding.round(most) : embedding.round_to_evident_count();
        // Specks add to the evident count, except in a network, whose fringe is full of them.
        const bool keeps_specks =
            !n_clusters && (result.regularization == 0 || !result.warning.empty());
        if (keeps_specks) return result;
        // Clusters that went to earlier specks could hide further ones.
        const Index n_wasted = n_clusters && round > 0
                                   ? collect_specks(embedding.round(most, 0), core, dust, context)
                                   : collect_specks(result, core, dust, context);
        if (n_wasted == 0) return result;
        n_specks += n_wasted;
        const bool is_last = round == most_speck_rounds;
        const bool is_grain = is_last || (round > 0 && n_specks > std::max(most / 2, few_specks));
        if (is_grain && n_clusters && result.regularization == 0 && !options.regularization) {
            ClusterOptions lifted = options;
            lifted.regularization = grain_regularization;
            return cluster_around_dust(graph, components, n_clusters, lifted, context);
        }
        if (is_last) return result;
        if (!n_clusters) n_clusters = result.n_clusters - n_wasted;
    }
}

}  // namespace

Clustering cluster(const Graph& graph, std::optional<Index> n_clusters,
                   const ClusterOptions& options) {
    check_options(graph, options);
    if (n_clusters) check_count(graph, *n_clusters);
    const Context context(options.run);
    return context.hold_threads(graph.adjacency().n_entries(), [&] {
        return cluster_around_dust(graph, find_components(graph.adjacency(), context), n_clusters,
                                   options, context);
    });
}

std::vector<Clustering> cluster_each(const Graph& graph, std::span<const Index> counts,
                                     const ClusterOptions& options) {
    check_options(graph, options);
    for (const Index k : counts) check_count(graph, k);
    if (counts.empty()) return {};
    const Context context(options.run);
    return context.hold_threads(graph.adjacency().n_entries(), [&] {
        const Adjacency& whole = graph.adjacency();
        const Components components = find_components(whole, context);
        const Index most = std::ranges::max(counts);
        const auto [limit, tails] =
            find_dust(whole, components, std::ranges::min(counts), most, options, context);
        const Core core(whole, components, limit, tails, context);
        const Embedding embedding(graph, core, most, true, options, context);
        std::vector<Clustering> results;
        for (const Index k : counts) results.push_back(embedding.round(k));
        return results;
    });
}

}  // namespace eigencut
