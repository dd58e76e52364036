// Evidence that no eigenvalue was skipped, which does not rest on the preconditioner.
//
// Let B be A - threshold M on the complement of the block's Ritz vectors, and T the preconditioner.
// A random vector e is driven towards 0 by conjugate gradients on B e = 0. Each step multiplies the
// part of e along an eigenvector of T B by a polynomial in its eigenvalue, which is at least 1
// wherever that is negative. By Sylvester's law of inertia, T B has a negative eigenvalue exactly
// if B has, however poor T is. So if e gets far shorter than its part along any one direction was
// likely to be, B has none: no eigenvalue below the threshold lies outside the block.
//
// The same polynomial shows how low the spectrum of T B reaches. That turns preconditioned
// residuals into bounds on the errors of the Ritz values.
//
// A few such vectors are columns of the block, so they cost no pass of their own. This class does
// their arithmetic, on the block's Gram matrices.
#pragma once

#include "spectrum/block/ritz.hpp"

namespace eigencut {

class Probe {
public:
    /// Passes with at most this chance where the block has in fact skipped an eigenvalue. More
    /// vectors pass sooner, since they are less likely all to miss one direction.
    Probe(Index n_vectors, double false_pass_chance);

    Index n_vectors() const { return n_vectors_; }

    /// May fall from step to step, but must not rise.
    double threshold = 0;

    /// Whether it has not begun, or has grown so far along low modes that a fresh start is quicker.
    bool needs_vector() const {
        return std::isinf(length_) || (is_below_threshold_ && length_ > most_length_);
    }
    /// The new vectors are random, with this variance along any direction.
    void restart(Index n_rows, double variance);

    /// The probe's next vectors, as coefficients of the pencil's basis. The probe has the last
    /// columns of each block of the basis, and `ritz` holds the coefficients of the others.
    Eigen::MatrixXd advance(const Pencil& pencil, const Eigen::MatrixXd& ritz, double rounding);

    /// Its length over the length at which the test is passed.
    double excess() const { return length_ / passing_length_; }
    /// Whether it is itself a vector below the threshold, which the block lacks.
    bool is_below_threshold() const { return is_below_threshold_; }
    /// A value below which T B has no eigenvalue, or the probe would be longer.
    double least_eigenvalue() const;

private:
    // The polynomial is followed at the powers of a half's square root.
    using Samples = Eigen::Array<double, 80, 1>;
    static Samples sample_points();

    Index n_vectors_;
    double passing_length_;
    Samples polynomial_;
    Samples last_change_;
    double scale_ = 1;  // The columns are kept at unit length, and this restores them.
    double length_ = HUGE_VAL;
    double most_length_ = 0;
    int n_steps_ = 0;
    bool is_below_threshold_ = false;
};

}  // namespace eigencut
