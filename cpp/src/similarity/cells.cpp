// Approximate search. A rough k-means divides the points into cells, and each point is compared
// with the cells whose centres are at most `reach` times as far as the nearest centre. The reach
// is raised until a sample of points would find enough of their true neighbours.
#include <cmath>

#include "similarity/panels.hpp"
#include "support/random.hpp"

namespace eigencut {
namespace {

constexpr double promised_recall = 0.95;
// The sample must clear the promise by this many standard errors.
constexpr double standard_errors = 3;
constexpr Index recall_sample = 512;
// Better centres than these save less in the search than they cost.
constexpr Index training_points_per_cell = 24;
constexpr int training_rounds = 4;

// One point from each of `count` equal stretches of the positions, as a single group.
Groups spread_sample(Index n, Index count, const Random& random) {
    Groups sample = single_group(std::min(n, count));
    for (std::int64_t i = 0, size = sample.size(0); i < size; ++i) {
        const auto begin = Index(i * n / size);
        sample.members[i] = begin + random.below(i, Index((i + 1) * n / size) - begin);
    }
    return sample;
}

// The share of a sampled point's true neighbours that one cell holds, and the reach that finds it.
struct Need {
    float reach;
    Index sampled;
    double share;
};

float least_reach(std::vector<Need> needs, Index n_sampled) {
    std::ranges::sort(needs, {}, &Need::reach);
    std::vector<double> recalls(n_sampled);
    double sum = 0;
    double squares = 0;
    for (const auto [reach, sampled, share] : needs) {
        squares += (2 * recalls[sampled] + share) * share;
        recalls[sampled] += share;
        sum += share;
        const double mean = sum / n_sampled;
        const double variance = std::max(0.0, squares / n_sampled - mean * mean);
        if (mean - standard_errors * std::sqrt(variance / n_sampled) >= promised_recall)
            return reach;
    }
    return needs.back().reach;
}

class Cells {
public:
    Cells(const Cloud& points, const Request& request, const Context& context)
        : points_(points),
          request_(request),
          context_(context),
          random_(context.seed()),
          frame_(points, context),
          count_(Index(std::sqrt(points.size()))),
          centers_(train_centers()),
          cell_of_(nearest_centers(centers_, single_group(points.size()))),
          cells_(group_by_label(cell_of_, count_)),
          panels_(points, cells_, frame_, context) {}

    float calibrate() const {
        const Groups sample = spread_sample(points_.size(), recall_sample, random_.stream(2));
        std::vector<std::vector<Need>> needs(sample.size(0));
        batches(sample, [&](Batch& batch, Index first) {
            const RowMatrix<float> distances = batch.estimate(centers_);
            std::vector<Batch::Visit> visits;
            for (Index cell = 0; cell < count_; ++cell) visits.push_back({cell, batch.all_slots()});
            batch.search(panels_, visits, request_);
            for (const Index slot : batch.all_slots()) {
                const float home = distances(slot, cell_of_[sample.members[first + slot]]);
                std::vector<double> held(count_);
                for (const Neighbor& near : batch.neighbors(slot)) ++held[cell_of_[near.point]];
                for (Index cell = 0; cell < count_; ++cell)
                    if (held[cell] > 0)
                        needs[first + slot].push_back(
                            {distances(slot, cell) / home, first + slot, held[cell] / request_.k});
            }
        });
        std::vector<Need> all;
        for (const auto& own : needs) all.insert(all.end(), own.begin(), own.end());
        return least_reach(std::move(all), sample.size(0));
    }

    void search(float reach) const {
        batches(cells_, [&](Batch& batch, Index first) {
            context_.report(search_stage, double(first) / points_.size());
            const Index* queries = &cells_.members[first];
            const RowMatrix<float> distances = batch.estimate(centers_);
            std::vector<std::vector<Index>> visitors(count_);
            for (const Index slot : batch.all_slots())
                for (const Index cell : cells_to_visit(queries[slot], distances.row(slot), reach))
                    visitors[cell].push_back(slot);
            // Starting at home tightens the bounds early.
            std::vector<Batch::Visit> visits;
            for (Index step = 0; step < count_; ++step) {
                const Index cell = (cell_of_[queries[0]] + step) % count_;
                if (!visitors[cell].empty()) visits.push_back({cell, visitors[cell]});
            }
            batch.search(panels_, visits, request_);
            for (const Index slot : batch.all_slots())
                request_.deliver(queries[slot], batch.neighbors(slot));
        });
    }

private:
    template <class Use>
    void batches(const Groups& asked, const Use& use) const {
        for_batches(points_, asked, points_, frame_, context_, use);
    }

    std::vector<Index> cells_to_visit(Index point, const float* distances, float reach) const {
        const float home = distances[cell_of_[point]];
        std::vector<Index> visited;
        Index n_points = 0;
        for (Index cell = 0; cell < count_; ++cell) {
            if (distances[cell] / home > std::max(reach, 1.0F)) continue;
            visited.push_back(cell);
            n_points += cells_.size(cell);
        }
        if (n_points > request_.k) return visited;
        visited.resize(count_);
        std::iota(visited.begin(), visited.end(), 0);
        return visited;
    }

    std::vector<Index> nearest_centers(const Panels& centers, const Groups& asked) const {
        std::vector<Index> nearest(asked.members.size());
        batches(asked, [&](Batch& batch, Index first) {
            const RowMatrix<float> distances = batch.estimate(centers);
            for (const Index slot : batch.all_slots()) {
                const float* row = distances.row(slot);
                nearest[first + slot] = Index(std::min_element(row, row + count_) - row);
            }
        });
        return nearest;
    }

    Panels packed(const std::shared_ptr<const DenseMatrix>& centers) const {
        const auto read = [centers](Index cell, double* to) {
            std::copy_n(centers->row(cell), centers->cols, to);
        };
        return {read, single_group(count_), frame_, context_};
    }

    Panels train_centers() const {
        const auto shared = std::make_shared<DenseMatrix>(count_, points_.dimension());
        DenseMatrix& centers = *shared;
        const Groups seeds = spread_sample(points_.size(), count_, random_.stream(0));
        context_.for_each(
            count_, [&](Index cell) { points_.read(seeds.members[cell], centers.row(cell)); });
        const Groups sample =
            spread_sample(points_.size(), count_ * training_points_per_cell, random_.stream(1));
        for (int round = 0; round < training_rounds; ++round) {
            const Groups members = group_by_label(nearest_centers(packed(shared), sample), count_);
            context_.for_each(count_, [&](Index cell) {
                Buffer<double> point(centers.cols);
                double* mean = centers.row(cell);
                double seen = 0;
                Pacer pacer(context_);
                for (const Index member : members[cell]) {
                    pacer.add(centers.cols);
                    points_.read(sample.members[member], point.data());
                    // The mean of equal coordinates must be exact, or huge ones would drown the
                    // rest.
                    if (seen == 0) std::ranges::copy(point, mean);
                    const double share = 1 / ++seen;
                    for (Index j = 0; j < centers.cols; ++j)
                        mean[j] += (point[j] - mean[j]) * share;
                }
            });
        }
        return packed(shared);
    }

    const Cloud& points_;
    const Request& request_;
    const Context& context_;
    Random random_;
    Frame frame_;
    Index count_;
    Panels centers_;
    std::vector<Index> cell_of_;
    Groups cells_;
    Panels panels_;
};

}  // namespace

void search_cells(const Cloud& points, const Request& request, const Context& context) {
    const Cells cells(points, request, context);
    cells.search(cells.calibrate());
}

}  // namespace eigencut
