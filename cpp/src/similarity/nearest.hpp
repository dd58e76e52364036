// The nearest of a stream of points, in constant time for each, however many are wanted.
//
// Points collect unsorted. When there are too many, a selection cuts them back to k, and the last
// of those turns away all later points that are further. Of two equally near, the lower one wins.
// Selecting and sorting start from buckets of distances, which saves most comparisons.
#pragma once

#include <span>
#include <vector>

#include "similarity/kernels.hpp"

namespace eigencut {

class Nearest {
public:
    /// Starts to collect the k nearest within `radius` or, if k is 0, all within it.
    void reset(std::int32_t k, double radius);

    /// Points from `first` on are only wanted if they are strictly nearer than this.
    double cutoff(std::int32_t first = 0) const {
        return first > last_.point ? last_.reduced : beyond_last_;
    }

    void add(Neighbor near) {
        if (near.reduced >= cutoff(near.point)) return;
        kept_.push_back(near);
        if (kept_.size() == capacity_) trim();
    }

    /// The k nearest in order, or all within the radius as they came.
    std::span<const Neighbor> finish();

private:
    void distribute();
    void trim();
    void set_last(Neighbor last);

    std::size_t k_ = 0;
    std::size_t capacity_ = 0;
    Neighbor last_ = {};
    double beyond_last_ = 0;
    std::vector<Neighbor> kept_;
    std::vector<Neighbor> spare_;
    std::vector<std::uint32_t> ends_;  ///< Of the buckets that distribute() makes.
};

}  // namespace eigencut
