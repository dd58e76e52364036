// The steps of block LOBPCG (Knyazev, 2001): correct each vector by its preconditioned residual,
// and take the Ritz vectors of the vectors, their corrections and their last step. The caller
// supplies the preconditioner, and decides when to stop.
#pragma once

#include <functional>
#include <optional>

#include "spectrum/block/basis.hpp"
#include "spectrum/block/probe.hpp"

namespace eigencut {

/// What one step shows.
struct Observation {
    Eigen::VectorXd values;
    Eigen::VectorXd falls;
    /// R^T T R before the step, for the residuals R and the preconditioner T. Only its diagonal
    /// after `subtract`.
    Eigen::MatrixXd residual_products;
    /// Whether rounding kept the step from using all of its corrections.
    bool is_partial = false;

    double last_value() const { return values[values.size() - 1]; }
    /// About what each value could fall by, as the preconditioner sees it.
    Eigen::VectorXd promised_falls() const { return residual_products.diagonal().cwiseAbs(); }
};

/// P^T A P for a block P, worked out from earlier sums.
struct DerivedStiffness {
    Eigen::MatrixXd sums;
    Eigen::VectorXd terms;  ///< The size of what was added up for each diagonal entry.
};

/// Writes corrections for the residuals, and may use `scratch`.
template <class T>
using Preconditioner =
    std::function<void(const Block<T>& residuals, Block<T>& scratch, Block<T>& corrections)>;

/// A row of this many columns is one cache line in single precision.
inline constexpr Index cheap_width = 16;

/// The width of the block for the wanted vectors and their guards. Rough pairs serve as guards.
Index guarded_width(const Goal& goal);

/// Each step returns nothing if rounding has made the vectors dependent.
template <class T>
class Lobpcg {
public:
    /// Takes the vectors of `start`, and fills the block with random ones. The problem must have
    /// more vertices than the block has columns.
    Lobpcg(const Operator<T>& op, Index width, Pairs start = {});

    const Operator<T>& op() const { return op_; }
    Index width() const { return vectors_.cols; }
    int n_steps() const { return iterations_; }
    /// The Ritz values, ascending.
    const Eigen::VectorXd& values() const { return values_; }

    /// From its first step with a probe on, the block's last columns belong to that.
    std::optional<Observation> search(const Preconditioner<T>& precondition,
                                      Probe* probe = nullptr);
    /// A cheaper step, for corrections that are the right size already.
    std::optional<Observation> subtract(const Preconditioner<T>& precondition);
    /// Forgets the last step, which is of no use with another preconditioner.
    void restart() { has_step_ = false; }

    /// Whether the values near the last wanted one are too close together for this precision.
    bool is_too_coarse(const Goal& goal) const;

    /// A block that ends inside a cluster of eigenvalues converges slowly. Adds random columns if
    /// this one seems to, as seen from `origin`, and returns whether it did.
    bool widen_if_flat(const Goal& goal, const Observation& step, double origin);

    /// Gives up the blocks for the first `count` pairs.
    Pairs finish(Index count, Solver solver) &&;

private:
    template <class Source>
    void fill(Index width, const RowMatrix<Source>& kept);
    void draw_probe(Probe& probe);
    Eigen::Vector<T, Eigen::Dynamic> correct(const Preconditioner<T>& precondition,
                                             const Probe* probe);

    const Operator<T>& op_;
    Block<T> vectors_;
    Block<T> residuals_;
    Block<T> corrections_;
    Block<T> step_;
    Block<T> scratch_;
    Eigen::VectorXd values_;
    std::optional<DerivedStiffness> step_stiffness_;
    double last_fall_ = 0;
    int iterations_ = 0;
    bool has_step_ = false;
    Index first_random_ = 0;  // The columns from here on are as they were drawn.
};

}  // namespace eigencut
