#include "cluster/count.hpp"

#include <Eigen/Core>

#include "cluster/rounding.hpp"
#include "cluster/tuning.hpp"
#include "kmeans/restarts.hpp"
#include "spectrum/lowest.hpp"
#include "support/random.hpp"

namespace eigencut {
namespace {

// The factor by which the values rise after the first `count`.
double gap_after(std::span<const double> values, Index count) {
    if (count >= std::ssize(values)) return 1;
    return (values[count] + rounding_floor) / (values[count - 1] + rounding_floor);
}

// Whether the values jump after the first `count`: by a large factor or, as they do in a dense
// graph, by far more than they rise over the next few.
bool has_gap(std::span<const double> values, Index count, Index run = 4) {
    if (gap_after(values, count) >= cluster_tuning.least_gap) return true;
    return count + run < std::ssize(values) &&
           values[count] - values[count - 1] >
               cluster_tuning.least_gap * (values[count + run] - values[count] +
                                           cluster_tuning.tol * values[count] + rounding_floor);
}

// Tight clusters are followed by a gap, so of the larger counts only a few need a trial.
std::vector<Index> counts_to_try(std::span<const double> values, Index least, Index most) {
    const Index n_first = cluster_tuning.usual_counts / 2;
    const Index n_tried = n_first + n_first / 2;
    std::vector<Index> counts(std::max(0, most - least + 1));
    std::iota(counts.begin(), counts.end(), least);
    if (std::ssize(counts) <= n_tried) return counts;
    std::ranges::stable_sort(counts.begin() + n_first, counts.end(), std::greater(),
                             [&](Index count) { return count * (gap_after(values, count) - 1); });
    counts.resize(n_tried);
    return counts;
}

struct Trial {
    double looseness;
    double collision;  // The chance that two vertices lie in the same cluster.
};

// Rounds a sample of the rows, and projects the vectors on the clusters' indicators.
Trial try_count(const Embedding& embedding, std::span<const double> degrees, Index k,
                const Context& context) {
    const DenseMatrix& vectors = embedding.spectrum().vectors;
    const Index size =
        cluster_tuning.sample_per_cluster * std::max(k, cluster_tuning.usual_counts / 2);
    const std::vector<Index> sample = sample_vertices(vectors.rows, size, context);
    DenseMatrix rows(Index(sample.size()), k);
    for (Index i = 0; i < rows.rows; ++i) std::copy_n(vectors.row(sample[i]), k, rows.row(i));
    normalize_rows(rows, context);
    const auto labels = best_kmeans(rows.values, k, k, {0, true}, context).labels;

    Eigen::ArrayXXd products = Eigen::ArrayXXd::Zero(k, k);
    Eigen::ArrayXd squares = Eigen::ArrayXd::Constant(k, std::numeric_limits<double>::min());
    Eigen::ArrayXd volumes = squares;
    Eigen::ArrayXd shares = Eigen::ArrayXd::Zero(k);
    for (Index i = 0; i < rows.rows; ++i) {
        // A constant vector has this entry in the normalized Laplacian's terms.
        const double degree = degrees[sample[i]];
        const double level = degree > 0 ? degree / std::sqrt(degree + embedding.tau()) : 1;
        const Eigen::Map<const Eigen::ArrayXd> row(vectors.row(sample[i]), k);
        products.col(labels[i]) += level * row;
        volumes[labels[i]] += level * level;
        shares[labels[i]] += 1.0 / rows.rows;
        squares += row.square();
    }
    const double explained =
        ((products.square().colwise() / squares).colwise().sum().transpose() / volumes).sum();
    return {std::max(0.0, (k - explained) / (k - 1)), shares.square().sum()};
}

CountFit judge(const Embedding& embedding, Index k, Trial trial) {
    const ClusterTuning& tuning = cluster_tuning;
    const std::vector<double>& values = embedding.spectrum().values;
    const double n = embedding.graph().size();
    const double next = values[std::min<std::size_t>(k, values.size() - 1)];
    const double thickness = next * (n / k) * (n / k) * (1 + n * values[1] / tuning.planar_width);
    // Slices are looser in many dimensions, which high eigenvalues show, and if there are many.
    const double of_slices =
        tuning.slice_looseness +
        tuning.looseness_slope * std::min(1.0, values[k - 1] * std::sqrt(std::sqrt(k / 2.0)));
    const double of_chance = of_slices / (1 + tuning.chance_thickness / thickness);
    // Clusters in which a walk mixes at once leave no room for a wide gap.
    const bool are_cliques = 2 * next > 1 && n * values[1] > tuning.planar_width &&
                             gap_after(values, k) > 1 + tuning.search_tol;
    const bool is_beyond_chance =
        k == embedding.components().count() ||
        ((has_gap(values, k) || are_cliques) && trial.looseness < of_chance);

    const double margin = tuning.allowed_looseness / (1 + tuning.allowed_thickness / thickness) +
                          tuning.looseness_slope * next - trial.looseness;
    const double mean_value = std::reduce(values.begin(), values.begin() + k) / (k - 1);
    const double modularity =
        (1 - trial.collision) * std::max(std::max(1.0, values.back()) - mean_value, 0.0);
    return {k, trial.looseness, of_chance, is_beyond_chance,
            margin > 0 ? modularity * margin : margin};
}

// A few slices hardly loosen many clean clusters, so the added vectors are judged by themselves.
bool only_slices(const CountFit& fine, const CountFit& coarse, std::span<const double> values) {
    if (coarse.count >= fine.count || !coarse.is_beyond_chance || !coarse.is_clean()) return false;
    // Among many clusters, one or two more are lost in the noise of that, but not in the gaps.
    if (fine.count - coarse.count <= coarse.count / cluster_tuning.smallness &&
        gap_after(values, fine.count) < gap_after(values, coarse.count))
        return true;
    const double added = fine.looseness * (fine.count - 1) - coarse.looseness * (coarse.count - 1);
    return added > fine.of_chance * (fine.count - coarse.count);
}

}  // namespace

bool CountFit::is_clean() const {
    return looseness < cluster_tuning.clean_looseness;
}

std::vector<CountFit> fit_counts(const Embedding& embedding, Index least, Index most,
                                 const Context& context) {
    context.report("counting clusters");
    const std::vector<double>& values = embedding.spectrum().values;
    const Buffer<double> degrees = degrees_of(embedding.graph(), context);
    const std::vector<Index> counts = counts_to_try(values, std::max(least, 2), most);
    std::vector<CountFit> fits(counts.size());
    context.for_each(Index(counts.size()), [&](Index c) {
        fits[c] = judge(embedding, counts[c], try_count(embedding, degrees, counts[c], context));
    });
    for (CountFit& fine : fits)
        for (const CountFit& coarse : fits)
            if (only_slices(fine, coarse, values)) fine.score = std::min(fine.score, 0.0);
    std::ranges::stable_sort(fits, std::greater(), &CountFit::score);
    return fits;
}

std::vector<Index> sample_vertices(Index n, Index size, const Context& context) {
    const Index run = std::max(1, n / size);
    const Random random(context.seed());
    std::vector<Index> vertices(n / run);
    for (Index i = 0; i < n / run; ++i) vertices[i] = i * run + random.below(i, run);
    return vertices;
}

Index last_gap(std::span<const double> values) {
    // Parts that straddle the clusters' boundaries smear a gap over several values. Without one,
    // the values grow by at most a quarter over the last eighth of their number.
    const auto doubles_before = [&](Index count) {
        return values[count] > 2 * values[count - 1 - count / 8] + rounding_floor;
    };
    auto count = Index(values.size()) - 1;
    while (count > 1 && !doubles_before(count) &&
           !has_gap(values, count, cluster_tuning.usual_counts / 2))
        --count;
    return count;
}

}  // namespace eigencut
