#include "spectrum/block/convergence.hpp"

namespace eigencut {
namespace {

// The estimates are not bounds, so they are multiplied by this.
constexpr double safety = 4;
// Rounding a vector to single precision moves its value by about this share of the floor.
constexpr double noise_share = 0.03;
// A guard has settled when it moves by this share of its distance from the wanted values.
constexpr double settled_share = 0.05;
// A cluster that fills the block is probed this much finer than the tolerance, since one lower
// eigenvector may hide among many.
constexpr double cluster_share = 0.01;
// A preconditioner may overstate an error by this factor.
constexpr double overshoot = 3;
// A step that left some corrections out is trusted to shrink the errors by no more than this.
constexpr double partial_rate = 0.5;
// The series is cut off at this rate.
constexpr double slowest_rate = 0.99;
// An iteration has stalled when this many steps have moved no value beyond rounding.
constexpr int idle_patience = 12;

double series(double rate) {
    return rate / (1 - rate);
}

}  // namespace

void Convergence::record(const Observation& step, const Strength& strength) {
    strength_ = strength;
    if (step.is_partial) strength_.best_rate = partial_rate;
    const Eigen::ArrayXd larger = step.falls.cwiseMax(step.promised_falls());
    distances_.emplace_back((larger - noise_share * goal_.floor).max(0.0));
    idle_steps_ = distances_.back().head(goal_.n_exact() + 1).isZero(0) ? idle_steps_ + 1 : 0;
    if (distances_.size() < 3) return;
    excess_ = std::max(wanted_excess(step), guard_excess(step));
    headway_.record(excess_);
}

// Neighbouring vectors trade places, so the rate of some columns is that of the worst of them.
double Convergence::rate(const Eigen::VectorXd& allowed, Index first) const {
    const auto worst = [&](long steps_ago) {
        return distances_.end()[-1 - steps_ago]
            .segment(first, allowed.size())
            .cwiseQuotient(allowed)
            .maxCoeff();
    };
    if (worst(0) == 0) return slowest_rate;
    return std::clamp(std::max(worst(0) / worst(1), std::sqrt(worst(0) / worst(2))),
                      strength_.best_rate, slowest_rate);
}

double Convergence::wanted_excess(const Observation& step) const {
    Eigen::VectorXd allowed(goal_.n_exact());
    for (Index j = 0; j < goal_.n_exact(); ++j) allowed[j] = goal_.allowed_error(j, step.values[j]);
    const double shrinkage = rate(allowed, 0);
    double excess = 0;
    for (Index j = 0; j < goal_.n_exact(); ++j) {
        const double gap = std::max(step.last_value() - step.values[j], cluster_share * allowed[j]);
        // What the residual promised and the step did not deliver is still there.
        const double promised = std::abs(step.residual_products(j, j));
        const double left =
            std::max(promised * shrinkage, (promised - overshoot * step.falls[j]) / 2);
        const double by_residual = left * std::max(1.0, strength_.resolution / gap);
        const double by_falls = distances_.back()[j] * series(shrinkage);
        // No eigenvalue is negative, so a value is also a bound on its own error.
        const double error = std::min(safety * std::max(by_residual, by_falls),
                                      2 * (step.values[j] + step.falls[j]));
        excess = std::max(excess, error / allowed[j]);
    }
    return excess;
}

double Convergence::guard_excess(const Observation& step) const {
    const Index count = goal_.n_exact();
    const double last = step.values[count - 1];
    const double allowed = goal_.allowed_error(count - 1, last);
    if (2 * (last + step.falls[count - 1]) <= allowed) return 0;
    const Eigen::VectorXd limits =
        (settled_share * (step.values.tail(step.values.size() - count).array() - last))
            .max(allowed / safety);
    // Guards also seem settled where the preconditioner is too blunt to move them. A block that
    // lies within the tolerance is left to the wanted vectors' own test.
    const double spread = step.last_value() - last;
    const double bluntness = spread > allowed ? strength_.resolution / spread : 0;
    const Eigen::VectorXd distances =
        distances_.back().cwiseMax(bluntness / overshoot * step.promised_falls());
    Eigen::VectorXd excesses = distances.tail(limits.size()).cwiseQuotient(limits);
    excesses[0] *= series(rate(limits.head(1), count));
    return excesses.maxCoeff();
}

bool Convergence::stalled() const {
    return idle_steps_ >= idle_patience || headway_.stalled();
}

}  // namespace eigencut
