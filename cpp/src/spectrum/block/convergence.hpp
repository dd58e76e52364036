// When the iteration with a polynomial may stop.
//
// Ritz values only fall, and a value's error is what it has still to fall. That is estimated twice,
// and the larger counts: from its last falls, as a geometric series; and from its residual, which
// sees an iteration that merely crawls.
//
// The whole block starts at random, and holds guard vectors beyond the wanted ones. A polynomial of
// the operator favours no eigenvector but by its value, so a skipped one would have grown faster
// than theirs, and guards that have settled confirm there is none.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "spectrum/block/headway.hpp"
#include "spectrum/block/lobpcg.hpp"

namespace eigencut {

/// What one polynomial can be trusted with.
struct Strength {
    double resolution;  ///< It cannot tell apart values that are closer than this.
    double best_rate;   ///< One step shrinks the errors by no more than this factor.
};

class Convergence {
public:
    explicit Convergence(const Goal& goal) : goal_(goal) {}

    void record(const Observation& step, const Strength& strength);

    /// The estimated error over the allowed error, at worst. The goal is met at 1.
    double excess() const { return excess_; }
    bool reached() const { return excess_ <= 1; }
    bool stalled() const;
    double fraction_done() const { return headway_.fraction_done(); }

private:
    double rate(const Eigen::VectorXd& allowed, Index first) const;
    double wanted_excess(const Observation& step) const;
    double guard_excess(const Observation& step) const;

    Goal goal_;
    Strength strength_{};
    std::vector<Eigen::VectorXd> distances_;  // The larger of each fall and residual product.
    Headway headway_;
    double excess_ = HUGE_VAL;
    int idle_steps_ = 0;
};

}  // namespace eigencut
