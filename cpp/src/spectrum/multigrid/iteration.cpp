// With X the Ritz vectors, R their residuals and B the rest of A - threshold M, the eigenvalues
// below the threshold are no lower than those of diag(values) - R^T B^-1 R, once B is known to be
// positive definite. The probe shows that it is, and gives a mu with B^-1 <= T / mu. So each true
// eigenvalue lies between a Ritz value and an eigenvalue of diag(values) - R^T T R / mu, and the
// iteration stops when those agree.
#include "spectrum/multigrid/iteration.hpp"

#include "spectrum/block/headway.hpp"

namespace eigencut {
namespace {

constexpr int most_steps = 1000;
constexpr int most_moves = 12;
constexpr int shapeless_steps = 8;
constexpr int most_waiting_steps = 40;
// A probe that keeps this share of its length in a step is held up by values close to the block's.
constexpr double slow_probe = 0.7;
// A probe that stays below a value that has settled for this many steps has found what the cycle
// cannot.
constexpr int most_misses = 5;
// A new origin costs a few steps, so it must be this many times nearer to the block's last value.
constexpr double least_approach = 8;

// Whether the bounds are within half of the allowed errors. The other half is for rounding.
bool is_confirmed(const Goal& goal, const Observation& step, const Probe& probe,
                  const Context& context) {
    const Index count = goal.n_exact();
    const Eigen::VectorXd before = step.values + step.falls;
    // No eigenvalue is negative, so a value is also a bound on its own error.
    if (2 * before[count - 1] <= goal.floor) return true;
    if (probe.excess() > 1) return false;

    const Eigen::MatrixXd& products = step.residual_products;
    Eigen::MatrixXd lowered = (products + products.transpose()) / (-2 * probe.least_eigenvalue());
    lowered.diagonal() = before - lowered.diagonal().cwiseAbs();
    const Eigen::VectorXd bounds = lowest_of_symmetric(lowered, count, context).values;
    for (Index j = 0; j < count; ++j) {
        // A fall that seems to close the whole gap is partly rounding.
        const double error = std::max(step.values[j] - bounds[j], (before[j] - bounds[j]) / 4);
        if (!(2 * std::min(error, before[j]) <= goal.allowed_error(j, step.values[j])))
            return false;
    }
    return true;
}

// The cluster that holds the last wanted value.
Target find_cluster(const Goal& goal, const Observation& step, int n_steps) {
    constexpr double cluster_reach = 10;  // Times the spread of the guards.
    const Index last = goal.n_exact() - 1;
    const double gap = step.last_value() - step.values[last];
    Index first = last;
    while (first > 0 && step.values[last] - step.values[first - 1] < cluster_reach * gap) --first;
    // Within a cluster, errors shrink as a power of the steps taken.
    const double margin =
        std::max({step.last_value() - step.values[first], n_steps * step.falls[first],
                  goal.allowed_error(last, step.values[last])});
    return {step.values[first], std::min(margin, 0.9 * step.values[first]),
            first > 0 ? step.values[first - 1] : -HUGE_VAL};
}

// The columns that no wanted vector needs are shared between the guards and the probe.
Index probe_size(const Goal& goal, Index width) {
    constexpr Index most_vectors = 3;
    return std::min({most_vectors, width - goal.count, (width - goal.n_exact() + 1) / 2});
}

// A wrong value takes both a cycle that is blind to a mode and a probe that misses it. Weights are
// what can blind a cycle, so they get the stricter probe. A tighter tolerance leaves time for one
// too.
double false_pass_chance(const Problem& problem, const Goal& goal) {
    return std::clamp(goal.tol * (problem.graph.weights.empty() ? 1e4 : 1e2), 1e-6, 1e-2);
}

template <class T>
class Iteration {
public:
    Iteration(Lobpcg<T>& block, const Goal& goal, Target& target, const CycleMaker<T>& make)
        : block_(block), goal_(goal), target_(target), make_(make) {
        if (target.value > 0)
            adopt(move_origin(block.op().problem, target, context_));
        else
            cycle_ = make(block.op());
    }

    bool run() {
        Outcome outcome = Outcome::changed;
        while (outcome == Outcome::changed) outcome = run_probe();
        return outcome == Outcome::reached;
    }

private:
    // A new origin or a wider block needs a new probe.
    enum class Outcome : std::uint8_t { reached, stalled, changed };

    Outcome run_probe() {
        Probe probe(probe_size(goal_, block_.width()),
                    false_pass_chance(block_.op().problem, goal_));
        // The probe may rest while the block is still changing, and the other way round.
        Headway of_probe;
        Headway of_block;
        double last_fall = HUGE_VAL;
        int n_misses = 0;
        block_.restart();
        for (int n_steps = 1; n_steps <= most_steps && block_.n_steps() < goal_.most_steps;
             ++n_steps) {
            context_.report("finding eigenvectors", of_probe.fraction_done());
            const double last_excess = probe.excess();
            const auto step = take_step(probe, last_fall);
            if (!step) break;
            last_fall = step->falls[last_];
            of_probe.record(std::max(1.0, probe.excess()));
            of_block.record(step->promised_falls().sum() + goal_.floor / 100);
            if (n_steps == 1) continue;  // It may not have begun with Ritz vectors.

            if (is_confirmed(goal_, *step, probe, context_)) return Outcome::reached;
            const bool has_settled =
                step->promised_falls()[last_] < goal_.allowed_error(last_, step->values[last_]);
            n_misses += int(has_settled && probe.is_below_threshold());
            if (n_misses > most_misses || (of_probe.stalled() && of_block.stalled())) break;
            // Random vectors all look alike at first, and a quick probe shows a gap beyond the
            // block.
            if (n_steps == 2 || probe.excess() < slow_probe * last_excess) continue;

            if (block_.is_too_coarse(goal_)) break;
            // A narrow block cannot tell a cluster from one repeated value.
            const auto widen = [&] { return block_.widen_if_flat(goal_, *step, moved_.origin); };
            if ((block_.width() < cheap_width && widen()) || move_if_nearer(*step, n_steps) ||
                widen())
                return Outcome::changed;
        }
        return Outcome::stalled;
    }

    std::optional<Observation> take_step(Probe& probe, double last_fall) {
        const double wanted = block_.values()[last_];
        probe.threshold = wanted - goal_.allowed_error(last_, wanted) / 2;
        std::vector<T> shifts(block_.width(), 0);
        const double last_value = block_.values().template tail<1>()[0];
        if (moved_.origin > 0) {
            // From this far below the origin, the diagonal is the better preconditioner.
            const double far =
                std::sqrt(std::abs(last_value - moved_.origin) * moved_.stand_in.mean_value);
            for (Index j = 0; j < last_; ++j)
                if (const double depth = moved_.origin - block_.values()[j]; depth > far)
                    shifts[j] = T(depth);
        } else {
            const double shift = cycle_.shift_for(last_value, goal_.floor);
            std::ranges::fill(shifts, T(shift));
            // Modes that the block has yet to take in would grow in a probe with a small shift.
            std::fill(shifts.end() - probe.n_vectors(), shifts.end(),
                      T(std::max(shift, std::min(last_fall, wanted))));
        }
        return block_.search(std::bind_front(cycle_.apply, shifts.data()), &probe);
    }

    bool move_if_nearer(const Observation& step, int n_steps) {
        const bool is_overshot =
            step.values[last_] < moved_.origin - goal_.allowed_error(last_, moved_.origin);
        // The first move also shapes the cycle to the ground, which may be all that it lacks.
        const bool lacks_shape = moved_.origin == 0 && n_steps >= shapeless_steps &&
                                 !block_.op().problem.has_null_vector();
        const auto is_better = [&](double origin) {
            const double distance = step.last_value() - origin;
            return origin > 0 && (is_overshot || lacks_shape ||
                                  least_approach * distance < step.last_value() - moved_.origin);
        };
        const Target target = find_cluster(goal_, step, n_steps);
        // Pairs below the cluster would hardly improve after the move, so they must settle first.
        for (Index j = 0; step.values[j] <= target.previous && n_steps < most_waiting_steps; ++j)
            if (step.promised_falls()[j] > goal_.allowed_error(j, step.values[j]) / 100)
                return false;
        if (n_moves_left_ == 0 || !is_better(target.value - target.margin)) return false;
        MovedProblem moved = move_origin(block_.op().problem, target, context_);
        n_moves_left_ = moved.is_highest ? 0 : n_moves_left_ - 1;
        if (!is_better(moved.origin)) return false;
        target_ = target;
        adopt(std::move(moved));
        return true;
    }

    void adopt(MovedProblem moved) {
        cycle_ = {};
        moved_ = std::move(moved);
        cycle_ = moved_cycle(make_(moved_op_.emplace(moved_.stand_in, context_)),
                             block_.op().problem, moved_, context_);
    }

    Lobpcg<T>& block_;
    const Goal& goal_;
    Target& target_;
    const CycleMaker<T>& make_;
    const Context& context_ = block_.op().context;
    Index last_ = goal_.n_exact() - 1;
    int n_moves_left_ = most_moves;
    MovedProblem moved_;
    std::optional<Operator<T>> moved_op_;
    Cycle<T> cycle_;
};

}  // namespace

Index probed_width(const Goal& goal) {
    return std::max(guarded_width(goal), block_width(goal.count + 1));
}

template <class T>
bool iterate_with_multigrid(Lobpcg<T>& block, const Goal& goal, Target& target,
                            const CycleMaker<T>& make) {
    return Iteration<T>(block, goal, target, make).run();
}

template bool iterate_with_multigrid(Lobpcg<float>&, const Goal&, Target&,
                                     const CycleMaker<float>&);
template bool iterate_with_multigrid(Lobpcg<double>&, const Goal&, Target&,
                                     const CycleMaker<double>&);

}  // namespace eigencut
