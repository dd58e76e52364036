// One query's candidates, known by cheap bounds on their distances until few are left to measure.
//
// The bounds are wide where points lie far from the origin for their spacing, and they cannot break
// ties. The list then gets crowded, and gives up. The search goes over that query again, with
// scores that are as good as distances. Either way, the neighbours are measured in the end.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "similarity/nearest.hpp"
#include "similarity/search.hpp"
#include "support/random.hpp"

namespace eigencut {

class Shortlist {
public:
    /// Measuring `spare` needless candidates costs as much as going over the query again.
    void reset(const Request& request, Index spare) {
        constexpr std::size_t least_spare = 64;
        request_ = &request;
        bound_ = request.radius;
        room_ = least_spare + spare + room_per_neighbor * request.k;
        crowded_ = false;
        uppers_.assign(request.k, request.radius);
        candidates_.clear();
    }

    /// No neighbour is further than this.
    double bound() const { return bound_; }
    bool is_crowded() const { return crowded_; }

    void offer(Index point, double lower, double upper) {
        candidates_.push_back({point, lower});
        if (upper < bound_) {
            if (uppers_.empty())
                room_ += room_per_neighbor;
            else
                replace_largest(upper);
        }
        if (candidates_.size() <= room_) return;
        std::erase_if(candidates_, [&](const Neighbor& near) { return near.reduced > bound_; });
        if (candidates_.size() > room_ / 2) give_up();
    }

    /// Turns away all further offers. Scores go to precise() instead.
    void give_up() {
        constexpr double rounding = 1 + 0x1p-32;  // Even precise scores differ in the last digits.
        crowded_ = true;
        bound_ = -std::numeric_limits<double>::infinity();
        precise_.reset(request_->k, request_->radius * rounding);
    }
    Nearest& precise() { return precise_; }

    /// Measures the candidates that are still in the running, and returns the neighbours.
    std::span<const Neighbor> settle(Index query, Ruler& ruler, Nearest& measured) {
        ruler.place(query);
        measured.reset(request_->k, request_->radius);
        for (const auto [point, lower] : crowded_ ? precise_.finish() : candidates_)
            if (crowded_ || lower <= bound_) measured.add({point, ruler.to(point)});
        return measured.finish();
    }

private:
    static constexpr std::size_t room_per_neighbor = 4;

    void replace_largest(double upper) {
        const std::size_t size = uppers_.size();
        std::size_t hole = 0;
        for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
            child += std::size_t(uppers_[std::min(child + 1, size - 1)] > uppers_[child]);
            if (uppers_[child] <= upper) break;
            uppers_[hole] = uppers_[child];
            hole = child;
        }
        uppers_[hole] = upper;
        bound_ = uppers_[0];
    }

    const Request* request_ = nullptr;
    double bound_ = 0;
    std::size_t room_ = 0;
    bool crowded_ = false;
    std::vector<double> uppers_;  ///< The k smallest upper bounds, as a heap.
    std::vector<Neighbor> candidates_;
    Nearest precise_;
};

}  // namespace eigencut
