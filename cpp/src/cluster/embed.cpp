// Laplacian eigenmaps (Belkin and Niyogi, 2003) for graphs with clusters.
//
// The better a group is separated, the more nearly constant the low eigenvectors are on it, so a
// plain eigenmap shows it as one point. Here the eigenmap of the graph's core only places such
// groups. Each is then drawn as a disc of its own eigenvectors, and the discs are pushed apart. A
// graph without such groups or long tails keeps its plain eigenmap.
#include "eigencut/embed.hpp"

#include <Eigen/Core>

#include "cluster/cluster.hpp"
#include "cluster/core.hpp"
#include "cluster/tuning.hpp"
#include "spectrum/lowest.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"

namespace eigencut {
namespace {

using Rows = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Lengths are in standard deviations of the eigenmap's axes.
struct EmbedTuning {
    double disc_radius = 0.8;  // Of a group of all vertices. Areas go by size.
    // A group has collapsed if it is thinner than this share of its disc, along an axis.
    double least_spread = 0.2;
    double longest_tail = 3;
    int most_shortenings = 10;
    int most_pushes = 100;
};

constexpr EmbedTuning embed_tuning;

struct Eigenmap {
    Rows rows;
    std::vector<double> values;
};

// Columns for which the graph is too small are 0.
Eigenmap eigenmap(const Adjacency& graph, const Components& components, SpectrumRequest request,
                  double regularization, const Context& context) {
    const Index width = request.k;
    request.k = std::min(width + 1, graph.size());
    request.regularization = regularization > 0 ? regularization * mean_degree(graph, context) : 0;
    const Spectrum spectrum = lowest_eigenpairs(graph, components, request, context);
    Eigenmap result{Rows::Zero(graph.size(), width),
                    {spectrum.values.begin() + 1, spectrum.values.end()}};
    result.rows.leftCols(request.k - 1) =
        Eigen::Map<const Rows>(spectrum.vectors.row(0), graph.size(), request.k)
            .rightCols(request.k - 1);
    return result;
}

// Centres each column, and squeezes it into [-1, 1] so that a few extreme entries take little room.
void fit_into_disc(Rows& rows) {
    for (auto column : rows.colwise()) {
        const auto quantile = [](Eigen::ArrayXd values, double share) {
            const auto at = values.begin() + Eigen::Index(share * double(values.size() - 1));
            std::nth_element(values.begin(), at, values.end());
            return *at;
        };
        column -= (quantile(column, 0.1) + quantile(column, 0.9)) / 2;
        const double reach = std::max(quantile(column.abs(), 0.9), 1e-9 * column.abs().maxCoeff());
        if (reach > 0) column = (column / reach).tanh();
    }
}

// Draws in what lies far out on an axis of unit variance, without changing the order along it.
void shorten_tails(Rows& rows) {
    const double start = embed_tuning.longest_tail - 1;
    for (auto column : rows.colwise())
        for (int round = 0; round < embed_tuning.most_shortenings; ++round) {
            if (column.abs().maxCoeff() <= embed_tuning.longest_tail) break;
            const Eigen::ArrayXd beyond = (column.abs() - start).max(0.0);
            column -= column.sign() * (beyond - beyond.log1p());
            column -= column.mean();
            column /= std::sqrt(column.square().mean());
        }
}

struct Disc {
    std::span<const Index> vertices;
    Eigen::ArrayXd center;
    double radius;
    bool has_collapsed;
};

// Only discs of collapsed groups move, and only in the first two axes, which get plotted.
void push_apart(std::vector<Disc>& discs, const Context& context) {
    const auto n_axes = std::min<Eigen::Index>(2, discs[0].center.size());
    const Random random(context.seed());
    bool has_moved = true;
    for (int push = 0; push < embed_tuning.most_pushes && std::exchange(has_moved, false); ++push)
        for (std::size_t a = 0; a < discs.size(); context.poll(), ++a)
            for (std::size_t b = 0; b < discs.size() && discs[a].has_collapsed; ++b) {
                Eigen::Array2d away = Eigen::Array2d::Zero();
                away.head(n_axes) = (discs[a].center - discs[b].center).head(n_axes);
                const double room = std::sqrt(2.0) * (discs[a].radius + discs[b].radius);
                const double overlap = room - away.matrix().norm();
                if (a == b || overlap < room / 100) continue;
                // Discs with the same centre need a direction.
                for (Eigen::Index j = 0; j < n_axes; ++j)
                    away[j] += room * (random.uniform(2 * a + j) - random.uniform(2 * b + j)) / 100;
                discs[a].center.head(n_axes) +=
                    away.head(n_axes) * (overlap / 2 / away.matrix().norm());
                has_moved = true;
            }
}

// `rows` must have unit variance.
void spread_collapsed_groups(const Adjacency& graph, const Groups& groups,
                             const SpectrumRequest& request, double regularization, Rows& rows,
                             const Context& context) {
    std::vector<Disc> discs;
    for (Index g = 0; g < groups.count(); ++g) {
        if (groups.size(g) == 0) continue;
        const Rows own = rows(groups[g], Eigen::seqN(0, rows.cols()));
        const Eigen::ArrayXd center = own.colwise().mean();
        const Eigen::ArrayXd spread =
            (own.rowwise() - center.transpose()).square().colwise().mean().sqrt();
        const double radius =
            embed_tuning.disc_radius * std::sqrt(double(groups.size(g)) / graph.size());
        const double thinnest = spread.head(std::min<Eigen::Index>(2, rows.cols())).minCoeff();
        discs.push_back({groups[g], center, radius, thinnest < embed_tuning.least_spread * radius});
    }
    if (std::ranges::none_of(discs, &Disc::has_collapsed)) return;
    push_apart(discs, context);
    std::vector<Index> position(graph.size(), -1);
    for (const Disc& disc : discs) {
        if (!disc.has_collapsed) continue;
        for (Index i = 0; const Index vertex : disc.vertices) position[vertex] = i++;
        const Adjacency part = induced_subgraph(graph, disc.vertices, position, context);
        for (const Index vertex : disc.vertices) position[vertex] = -1;
        Rows own =
            eigenmap(part, find_components(part, context), request, regularization, context).rows;
        fit_into_disc(own);
        rows(disc.vertices, Eigen::seqN(0, rows.cols())) =
            (own * disc.radius).rowwise() + disc.center.transpose();
    }
}

// The outliers, and the clusters that are small enough to take an axis for next to nothing.
VertexSets groups_to_set_aside(const Clustering& found, Index least_kept) {
    const auto n = Index(found.labels.size());
    VertexSets groups(found.n_clusters + 1);
    for (Index i = 0; i < n; ++i)
        groups[found.outliers[i] != 0 ? 0 : found.labels[i] + 1].push_back(i);
    Index n_kept = 0;
    for (auto& cluster : std::span(groups).subspan(1))
        if (double(cluster.size()) * cluster_tuning.smallness * found.n_clusters >= n)
            n_kept += Index(std::exchange(cluster, {}).size());
    std::erase_if(groups, [&](const auto& group) { return group.empty() || n_kept < least_kept; });
    return groups;
}

}  // namespace

Coordinates embed(const Graph& graph, Index n_components, const EmbedOptions& options) {
    const Adjacency& edges = graph.adjacency();
    const Index n = edges.size();
    require(n_components >= 1 && n_components < n, "n_components must be from 1 to ", n - 1,
            ", but is ", n_components);
    const Context context(options.run);
    const Clustering found = cluster(graph, auto_clusters, {.solver = options.solver}, context);
    const Components components = find_components(edges, context);
    const Core core(edges, components, {}, groups_to_set_aside(found, n_components + 1), context);
    const SpectrumRequest request{n_components, Matrix::random_walk, options.solver, options.tol};
    const auto [of_core, values] =
        eigenmap(core.graph(), core.components(), request, found.regularization, context);
    const Eigen::RowVectorXd units =
        of_core.matrix().colwise().stableNorm() / std::sqrt(of_core.rows());

    // An outlier goes where its host does. Those without a host form one more group.
    Rows rows = Rows::Zero(n, n_components);
    std::vector<Index> labels = found.labels;
    std::vector<Index> vertex_of_host(core.graph().size());
    const Index guests = found.n_clusters + 1;
    for (Index i = 0; i < n; ++i) {
        const Index host = core.host(i);
        if (host >= 0) rows.row(i) = of_core.row(host) / units.array();
        if (found.outliers[i] != 0 && !core.is_whole())
            labels[i] = host >= 0 ? guests : found.n_clusters;
        else if (host >= 0)
            vertex_of_host[host] = i;
    }
    Groups groups = group_by_label(labels, guests + 1);
    groups.starts.pop_back();
    shorten_tails(rows);
    spread_collapsed_groups(edges, groups, request, found.regularization, rows, context);

    Coordinates result{DenseMatrix(n, n_components), values};
    Eigen::Map<Rows> placed(result.rows.row(0), n, n_components);
    for (Index i = 0; i < n; ++i)
        placed.row(i) =
            rows.row(labels[i] == guests ? vertex_of_host[core.host(i)] : i) * units.array();
    return result;
}

}  // namespace eigencut
