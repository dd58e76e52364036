// Screening in single precision, at the speed of a matrix product.
//
// Rounding is bounded, so a score gives an interval that holds the true distance. Whatever the
// intervals cannot rule out is measured in double precision, and the result is exact. The intervals
// widen with the distance from one centre. A query for which they are too wide has all its points
// scored again in double precision, from differences, which is two to four times as slow.
#pragma once

#include <vector>

#include "similarity/shortlist.hpp"
#include "support/labels.hpp"

namespace eigencut {

/// Moves points near the origin and into the range of single precision.
class Frame {
public:
    Frame(const Cloud& points, const Context& context);

    struct Margins {
        float offset;  ///< The point's part in a lower bound on a distance.
        float width;   ///< Its part in the gap to the upper bound.
    };

    /// Writes the point in single precision, and spoils `coordinates`.
    Margins convert(double* coordinates, float* converted) const;

    Index dimension() const { return Index(center_.size()); }
    bool is_manhattan() const { return manhattan_; }
    /// The reduced distance of one unit of score.
    double unit() const { return manhattan_ ? 1 / scale_ : 1 / scale_ / scale_; }

private:
    std::vector<double> center_;
    double scale_ = 1;
    bool manhattan_;
};

/// Groups of points, each stored as whole panels for BlockKernels::screen.
struct Panels {
    using Read = std::function<void(Index point, double* coordinates)>;

    Panels(Read reader, const Groups& groups, const Frame& frame, const Context& context);
    Panels(const Cloud& cloud, const Groups& groups, const Frame& frame, const Context& context)
        : Panels(std::bind_front(&Cloud::read, &cloud), groups, frame, context) {}

    Index count(Index group) const { return starts[group + 1] - starts[group]; }
    const float* panel(Index number) const { return &values[number * panel_size]; }

    Read read;
    std::size_t panel_size;
    std::vector<Index> starts;  ///< Each group's first panel.
    Buffer<float> values;
    RowMatrix<Index> points;  ///< A row for each panel; -1 pads it.
    RowMatrix<float> widths;
};

/// Queries that stay in the cache while panels stream past. A query's slot is its place here.
class Batch {
public:
    Batch(const Cloud& queries, const Cloud& points, const Frame& frame, const Context& context);

    /// A group of points, and the queries that are to be compared with it.
    struct Visit {
        Index group;
        std::span<const Index> slots;
    };

    void load(std::span<const Index> queries);
    std::span<const Index> all_slots() const { return all_slots_; }

    /// Seeks each query's neighbours in the groups that it visits.
    void search(const Panels& panels, std::span<const Visit> visits, const Request& request);
    /// Valid until the next call.
    std::span<const Neighbor> neighbors(Index slot) {
        return shortlists_[slot].settle(loaded_[slot], ruler_, measured_);
    }

    /// For each slot, rough distances to the points of a single group: positive, in its own unit.
    RowMatrix<float> estimate(const Panels& panels);

private:
    template <class Real, class Cutoff, class Use>
    void score(ScoreKernel<Real> kernel, const Real* panel, const RowMatrix<Real>& rows,
               std::span<const Index> slots, const Cutoff& cutoff, const Use& use);
    void screen(const Panels& panels, const Visit& visit);
    void load_precisely(Index slot);
    template <class Cutoff, class Use>
    void measure(const Panels& panels, const Visit& visit, const Cutoff& cutoff, const Use& use);
    bool is_own(Index slot, Index point) const {
        return among_themselves_ && point == loaded_[slot];
    }

    const Cloud& queries_;
    const Frame& frame_;
    bool among_themselves_;
    Pacer pacer_;
    Ruler ruler_;
    Nearest measured_;
    std::span<const Index> loaded_;
    std::vector<Index> all_slots_;
    RowMatrix<float> rows_;
    std::vector<Frame::Margins> margins_;
    std::vector<float> cutoffs_;
    std::vector<Shortlist> shortlists_;
    DenseMatrix precise_rows_;
    DenseMatrix precise_points_;
    Buffer<double> precise_panel_;
};

/// The positions from 0 to n - 1 as one group.
Groups single_group(Index n);

/// Where each batch of the groups' members starts, and where the last ends. None spans two groups.
std::vector<Index> batch_starts(const Groups& asked, Index dimension);

/// Loads `asked` batch by batch, and calls use(batch, the place among the members of its first).
template <class Use>
void for_batches(const Cloud& queries, const Groups& asked, const Cloud& points, const Frame& frame,
                 const Context& context, const Use& use) {
    const std::vector<Index> starts = batch_starts(asked, frame.dimension());
    std::vector<std::optional<Batch>> batches(context.n_threads());
    context.for_each(Index(starts.size()) - 1, [&](Index i) {
        auto& batch = batches[context.worker()];
        if (!batch) batch.emplace(queries, points, frame, context);
        batch->load(std::span(asked.members).subspan(starts[i], starts[i + 1] - starts[i]));
        use(*batch, starts[i]);
    });
}

}  // namespace eigencut
