#include "spectrum/block/probe.hpp"

#include <Eigen/LU>
#include <array>

namespace eigencut {
namespace {

// The multiples of the correction and the last step that minimise the energy. The test needs the
// first to be at most 0 and the second at least 0.
Eigen::Vector2d step_sizes(const Eigen::Matrix3d& energy, double rounding) {
    if (!(energy(1, 1) > 0 && energy(0, 1) > 0)) return {-1, 0};
    const Eigen::Matrix2d curvature = energy.bottomRightCorner<2, 2>();
    if (curvature.determinant() > rounding * energy(1, 1) * std::abs(energy(2, 2))) {
        Eigen::Vector2d sizes = -curvature.inverse() * energy.col(0).tail<2>();
        if (sizes[0] < 0 && sizes[1] >= 0) return sizes;
    }
    return {-energy(0, 1) / energy(1, 1), 0};
}

}  // namespace

Probe::Samples Probe::sample_points() {
    return (Samples::LinSpaced(1 - Samples::SizeAtCompileTime, 0) * (std::log(2.0) / 2)).exp();
}

Probe::Probe(Index n_vectors, double false_pass_chance) : n_vectors_(n_vectors) {
    // The vectors' parts along one direction are a standard normal vector, which falls into a small
    // ball with a chance of about the ball's volume times the density at its centre.
    const double half = n_vectors / 2.0;
    passing_length_ = std::sqrt(2 * std::pow(false_pass_chance * std::tgamma(half + 1), 1 / half));
}

void Probe::restart(Index n_rows, double variance) {
    polynomial_.setOnes();
    last_change_.setZero();
    scale_ = 1 / std::sqrt(variance);
    length_ = std::sqrt(n_rows);
    most_length_ = 4 * length_;
    n_steps_ = 0;
}

Eigen::MatrixXd Probe::advance(const Pencil& pencil, const Eigen::MatrixXd& ritz, double rounding) {
    const Index width = Index(ritz.cols()) + n_vectors_;
    const Index n_blocks = n_steps_++ > 0 ? Index(ritz.rows()) / width : 2;
    // The vectors, their corrections and their last steps, without their parts in the Ritz vectors.
    std::array<Eigen::MatrixXd, 3> own;
    Eigen::Vector3d raw_lengths = Eigen::Vector3d::Zero();
    for (Index b = 0; b < 3; ++b) {
        own[b].setZero(ritz.rows(), n_vectors_);
        if (b >= n_blocks) continue;
        const Index first = (b + 1) * width - n_vectors_;
        raw_lengths[b] = std::sqrt(pencil.squares.segment(first, n_vectors_).maxCoeff());
        own[b].middleRows(first, n_vectors_).setIdentity();
        own[b] -= ritz * (ritz.transpose() * pencil.mass.middleCols(first, n_vectors_));
    }
    Eigen::Matrix3d energy;
    for (Index b = 0; b < 3; ++b) {
        const Eigen::MatrixXd image =
            (pencil.stiffness - (threshold - pencil.centre) * pencil.mass) * own[b];
        for (Index a = 0; a < 3; ++a) energy(a, b) = own[a].cwiseProduct(image).sum();
    }
    is_below_threshold_ = energy(0, 0) < 0;

    Eigen::Vector3d mix(1, 0, 0);
    if (raw_lengths[1] > 0) mix.tail<2>() = step_sizes(energy, rounding);
    last_change_ = mix[1] * sample_points() * polynomial_ + mix[2] * last_change_;
    polynomial_ += last_change_;

    const Eigen::MatrixXd next = own[0] + mix[1] * own[1] + mix[2] * own[2];
    // The largest row sum bounds the norm. Sums cannot show a length that is lost in their
    // rounding.
    const double terms = mix.cwiseAbs().dot(raw_lengths);
    const double length =
        std::sqrt((next.transpose() * (pencil.mass * next)).cwiseAbs().rowwise().sum().maxCoeff() +
                  rounding * terms * terms);
    if (!(raw_lengths[0] > 0 && std::isfinite(length))) {
        length_ = HUGE_VAL;
        return Eigen::MatrixXd::Zero(ritz.rows(), n_vectors_);
    }
    length_ = scale_ = std::max(scale_ * length, 1e-100);
    return next / length;
}

double Probe::least_eigenvalue() const {
    // Random vectors typically have a part of length 1 along each eigenvector.
    const double shown = std::min(0.5, length_);
    Index sample = 0;
    while (sample + 1 < polynomial_.size() && polynomial_[sample + 1] > shown) ++sample;
    return sample_points()[sample];
}

}  // namespace eigencut
