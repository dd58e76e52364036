// Elimination comes first, for as long as it pays. What it leaves is solved by a W-cycle over
// aggregation levels. Elimination only approximates the shift, so inside a W-cycle it could
// diverge.
#include "spectrum/multigrid/cycle.hpp"

#include <memory>

#include "spectrum/multigrid/affinity.hpp"
#include "spectrum/multigrid/aggregation.hpp"
#include "spectrum/multigrid/elimination.hpp"

namespace eigencut {
namespace {

// A step of coarsening that keeps more than this share of the vertices is not taken.
constexpr double stagnation = 0.85;
// A level is visited twice if it costs this many times less, which keeps the cycle linear.
constexpr double twice_shrinkage = 2.5;
// Piecewise constant corrections are too stiff, so they are stretched.
constexpr double overcorrection = 1.8;

double cost_of(const Problem& problem) {
    return problem.graph.n_entries() + 4.0 * problem.size();
}

// Sweeps see nothing of each other's blocks, so both ends of a heavy edge between blocks would
// overshoot for ever. Adding half of such edges' weights to the diagonal damps them (Baker,
// Falgout, Kolev and Yang, 2011).
template <class T>
Buffer<T> smoothing_diagonal(const Problem& problem, Index block, const Context& context) {
    const Adjacency& graph = problem.graph;
    Buffer<T> diagonal(problem.size());
    context.for_chunks(problem.size(), block, [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
            double outward = 0;
            for (Index e = graph.offsets[i]; e < graph.offsets[i + 1]; ++e)
                if (unsigned(graph.neighbors[e] - begin) >= unsigned(end - begin))
                    outward += graph.weight(e);
            diagonal[i] = T(problem.diagonal[i] + outward / 2);
        }
    });
    return diagonal;
}

// A level, with the way down to the next: by elimination, by aggregation, or none at the bottom.
template <class T>
class Level {
public:
    // `budget` is the cost of the nearest level above that is smoothed, or else of an iteration.
    Level(const Operator<T>& op, double budget, bool may_eliminate) : op_(op) {
        if (op.size() == 1) return;
        const auto shrinks = [&](const Problem& coarse) {
            return coarse.size() <= stagnation * op.size();
        };
        if (may_eliminate && elimination_pays(op.problem.graph, op.context)) {
            elimination_ = eliminate<T>(op.problem, op.context);
            if (shrinks(elimination_->coarse)) {
                next_ = std::make_unique<Coarser>(elimination_->coarse, op.context, budget, true);
                return;
            }
            elimination_.reset();
        }
        diagonal_ = smoothing_diagonal<T>(op.problem, block_, op.context);
        smoothed_.pivots = diagonal_.data();
        // A second visit could make the cycle of an indefinite problem indefinite too.
        repeats_ = !op.problem.is_indefinite && budget > twice_shrinkage * cost_of(op.problem);
        const Adjacency& graph = op.problem.graph;
        aggregation_ = may_hide_bridges(graph, op.context)
                           ? aggregate(op.problem, lighten_bridges(op, block_), op.context)
                           : aggregate(op.problem, graph, op.context);
        if (shrinks(aggregation_->coarse))
            next_ = std::make_unique<Coarser>(aggregation_->coarse, op.context, cost_of(op.problem),
                                              false);
    }

    double most_shift() const {
        if (!elimination_) return HUGE_VAL;
        double most = next_->level.most_shift();
        for (const auto& block : elimination_->blocks) most = std::min(most, block.most_shift);
        return most;
    }

    // Approximates the solution of (A + shift M) solution = rhs.
    void cycle(const T* shifts, const Block<T>& rhs, Block<T>& scratch, Block<T>& solution) {
        if (next_ && next_->rhs.cols != rhs.cols) next_->allocate(rhs.cols);
        if (elimination_) return substitute(shifts, rhs, solution);
        const Index width = rhs.cols;
        // The null vector is of no use, and its rounding errors would drown the rest.
        if (op_.size() == 1 && op_.problem.has_null_vector())
            return void(std::ranges::fill(solution.values, T(0)));
        op_.context.for_chunks(op_.size(), block_, [&](Index begin, Index end) {
            op_.sparse.sweep_forward(smoothed_, {begin, end, width}, shifts, rhs.row(0),
                                     scratch.row(0));
        });
        if (next_) correct(shifts, rhs, scratch);
        op_.context.for_chunks(op_.size(), block_, [&](Index begin, Index end) {
            op_.sparse.sweep_backward(smoothed_, {begin, end, width}, shifts, rhs.row(0),
                                      scratch.row(0), solution.row(0));
        });
    }

private:
    struct Coarser;

    void substitute(const T* shifts, const Block<T>& rhs, Block<T>& solution) {
        const auto& blocks = elimination_->blocks;
        op_.context.for_each(Index(blocks.size()), [&](Index b) {
            std::copy(rhs.row(blocks[b].begin), rhs.row(blocks[b].end),
                      solution.row(blocks[b].begin));
            op_.sparse.substitute_forward(blocks[b].view(), rhs.cols, solution.row(0),
                                          next_->rhs.row(0));
        });
        next_->solve(shifts);
        op_.context.for_each(Index(blocks.size()), [&](Index b) {
            op_.sparse.substitute_backward(blocks[b].view(), rhs.cols, shifts,
                                           next_->solution.row(0), solution.row(0));
        });
    }

    void correct(const T* shifts, const Block<T>& rhs, Block<T>& x) {
        const Groups& tasks = aggregation_->tasks;
        const Index* group_of = aggregation_->group_of.data();
        const Index grain = aggregation_->groups_per_task;
        op_.context.for_chunks(next_->op.size(), grain, [&](Index begin, Index end) {
            std::fill(next_->rhs.row(begin), next_->rhs.row(end), T(0));
            const RowRange members{tasks.starts[begin / grain], tasks.starts[begin / grain + 1],
                                   rhs.cols};
            op_.sparse.restrict_residual(op_.view, members, shifts, tasks.members.data(), group_of,
                                         rhs.row(0), x.row(0), next_->rhs.row(0));
        });
        next_->solve(shifts);
        // Two visits never overshoot. One may, and stretching that would compound until the cycle
        // is indefinite.
        const T factor = next_->level.repeats_ ? T(overcorrection) : T(1);
        op_.for_rows(rhs.cols, [&](RowRange rows) {
            op_.sparse.prolong(rows, group_of, factor, next_->solution.row(0), x.row(0));
        });
    }

    const Operator<T>& op_;
    Index block_ = independent_rows(op_.problem.graph, 4);
    Buffer<T> diagonal_;
    OperatorView<T> smoothed_ = op_.view;
    bool repeats_ = false;
    std::optional<Elimination<T>> elimination_;
    std::optional<Aggregation> aggregation_;
    std::unique_ptr<Coarser> next_;
};

// A level below the finest, which owns its operator and its vectors.
template <class T>
struct Level<T>::Coarser {
    Coarser(const Problem& problem, const Context& context, double budget, bool may_eliminate)
        : op(problem, context), level(op, budget, may_eliminate) {}

    void allocate(Index width) {
        rhs = Block<T>(op.size(), width);
        solution = Block<T>(op.size(), width);
        scratch = Block<T>(level.elimination_ ? 0 : op.size(), width);
        second = Block<T>(level.repeats_ ? op.size() : 0, width);
        values.resize(width);
    }

    void solve(const T* shifts) {
        level.cycle(shifts, rhs, scratch, solution);
        if (!level.repeats_) return;
        std::transform(shifts, shifts + rhs.cols, values.begin(), std::negate<T>());
        op.apply(solution, values.data(), rhs.row(0), rhs);
        level.cycle(shifts, rhs, scratch, second);
        op.for_rows(rhs.cols, [&](RowRange rows) {
            std::transform(solution.row(rows.begin), solution.row(rows.end), second.row(rows.begin),
                           solution.row(rows.begin), std::minus<T>());
        });
    }

    Operator<T> op;
    Level level;
    Block<T> rhs;
    Block<T> solution;
    Block<T> scratch;
    Block<T> second;
    std::vector<T> values;
};

}  // namespace

template <class T>
Cycle<T> make_cycle(const Operator<T>& op) {
    // An iteration's own products and sums cost about two cycles, which a better solve may spare.
    const auto finest = std::make_shared<Level<T>>(op, 2 * cost_of(op.problem), true);
    return {std::bind_front(&Level<T>::cycle, finest), finest->most_shift()};
}

template Cycle<float> make_cycle(const Operator<float>&);
template Cycle<double> make_cycle(const Operator<double>&);

}  // namespace eigencut
