#include "spectrum/block/lobpcg.hpp"

#include <array>

#include "support/memory.hpp"

namespace eigencut {
namespace {

// Gram matrices are accurate to about this share of their terms.
template <class T>
constexpr double rounding = 10 * std::numeric_limits<T>::epsilon();
// Directions this close to dependent are noise.
template <class T>
constexpr double dependence = std::max(10 * rounding<T>, 1e-11);

// Whether nearly dependent directions have cancelled so far that some value's fall is their
// rounding.
template <class T>
bool is_noise(const Pencil& pencil, const Eigensystem& before, const Eigensystem& after) {
    const auto n_later = pencil.mass.rows() - before.values.size();
    const Eigen::VectorXd sizes = (pencil.stiffness.diagonal().cwiseAbs() +
                                   pencil.centre * (pencil.squares - pencil.mass.diagonal()))
                                      .tail(n_later);
    const Eigen::ArrayXd noise =
        rounding<T> * (after.vectors.bottomRows(n_later).cwiseAbs2().transpose() * sizes);
    const Eigen::ArrayXd resolved = rounding<T> * rounding<T> * before.values.array().abs();
    // While some value still falls far, later steps will mend a little noise in the others.
    const Eigen::ArrayXd falls = before.values - after.values;
    return (noise > resolved.max(falls / 4).max(falls.maxCoeff() / 1000)).any();
}

// The new step is a combination of the later blocks, so its stiffness follows from theirs. Returns
// nothing where their rounding errors would add up to much more than those of fresh sums.
std::optional<DerivedStiffness> stiffness_of_step(const Pencil& pencil,
                                                  const Eigen::MatrixXd& coefficients,
                                                  const std::optional<DerivedStiffness>& last) {
    constexpr double most_cancellation = 10;
    if (pencil.centre != 0) return std::nullopt;
    const auto n_later = coefficients.rows() - coefficients.cols();
    const auto mix = coefficients.bottomRows(n_later);
    const auto stiffness = pencil.stiffness.bottomRightCorner(n_later, n_later);
    Eigen::VectorXd terms = stiffness.diagonal().cwiseAbs();
    if (last) terms.tail(last->terms.size()) = last->terms;
    DerivedStiffness step{mix.transpose() * (stiffness * mix), mix.cwiseAbs2().transpose() * terms};
    if ((step.terms.array() <= most_cancellation * step.sums.diagonal().array()).all()) return step;
    return std::nullopt;
}

}  // namespace

Index guarded_width(const Goal& goal) {
    // Convergence goes by the gap to the end of the block, so guards grow with the count.
    const Index count = goal.n_exact();
    return block_width(std::max(goal.count, count + std::max(2, count / 4)));
}

template <class T>
Lobpcg<T>::Lobpcg(const Operator<T>& op, Index width, Pairs start)
    : op_(op),
      values_(Eigen::Map<Eigen::VectorXd>(start.values.data(), std::ssize(start.values))),
      iterations_(start.iterations) {
    fill(width, start.vectors);
}

// Keeps the columns that have values, and draws the others.
template <class T>
template <class Source>
void Lobpcg<T>::fill(Index width, const RowMatrix<Source>& kept) {
    const Index n = op_.size();
    const auto n_kept = Index(values_.size());
    const auto others = {&residuals_, &corrections_, &step_, &scratch_};
    for (Block<T>* block : others) *block = Block<T>();
    require_memory((double(others.size()) + 2) * sizeof(T) * n * width, "the blocks of vectors");
    for (Block<T>* block : others) *block = Block<T>(n, width);
    vectors_ = Block<T>(n, width);
    op_.randomize(vectors_, Random(op_.context.seed()).stream(width).stream(iterations_));
    op_.context.for_items(kept.rows,
                          [&](Index i) { std::copy_n(kept.row(i), n_kept, vectors_.row(i)); });
    // Every random vector has about the mean eigenvalue.
    values_.conservativeResize(width);
    values_.tail(width - n_kept)
        .setConstant(std::max(op_.problem.mean_value, n_kept > 0 ? values_[n_kept - 1] : 0));
    has_step_ = false;
    first_random_ = n_kept;
}

template <class T>
void Lobpcg<T>::draw_probe(Probe& probe) {
    const Index first = width() - probe.n_vectors();
    const bool is_drawn = first >= first_random_;
    values_.conservativeResize(first);
    probe.restart(op_.size(), Operator<T>::random_variance);
    if (is_drawn) return;
    Block<T> drawn(op_.size(), block_width(probe.n_vectors()));
    op_.randomize(drawn, Random(op_.context.seed()).stream(0).stream(iterations_));
    op_.context.for_items(op_.size(), [&](Index i) {
        std::copy_n(drawn.row(i), probe.n_vectors(), vectors_.row(i) + first);
    });
}

// Returns the shifts that the residuals were taken with.
template <class T>
Eigen::Vector<T, Eigen::Dynamic> Lobpcg<T>::correct(const Preconditioner<T>& precondition,
                                                    const Probe* probe) {
    Eigen::Vector<T, Eigen::Dynamic> shifts(width());
    shifts.head(values_.size()) = values_.cast<T>();
    if (probe != nullptr) shifts.tail(probe->n_vectors()).setConstant(T(probe->threshold));
    op_.apply(vectors_, shifts.data(), nullptr, residuals_);
    precondition(residuals_, scratch_, corrections_);
    first_random_ = width();
    ++iterations_;
    return shifts;
}

template <class T>
std::optional<Observation> Lobpcg<T>::search(const Preconditioner<T>& precondition, Probe* probe) {
    if (probe != nullptr && probe->needs_vector()) draw_probe(*probe);
    const auto shifts = correct(precondition, probe);
    const std::array blocks{&vectors_, &corrections_, &step_};
    const auto basis = std::span<Block<T>* const>(blocks).first(has_step_ ? 3 : 2);
    const auto count = Index(values_.size());
    const bool is_crowded = values_[(count - 1) / 2] > 0.9 * values_[count - 1];
    const T centre = is_crowded ? shifts[count - 1] : 0;
    if (!has_step_ || centre != 0) step_stiffness_.reset();
    const Projection projection = project(
        op_, basis,
        {&residuals_, shifts.data(), centre, step_stiffness_ ? &step_stiffness_->sums : nullptr});

    // The Ritz vectors take nothing from the probe, or it would not be an independent test of them.
    // Nor do they take corrections that are only rounding errors, which could only spoil them.
    const double noise = 10 * rounding<double> * rounding<double> * op_.problem.norm;
    std::vector<Index> columns;
    for (Index column = 0; column < projection.mass.cols(); ++column) {
        const Index j = column % width();
        if (j < count && (column == j || std::abs(projection.residual_products(j, j)) > noise))
            columns.push_back(column);
    }
    const Pencil pencil = projection.select(columns);
    // The old values come from the same sums as the new, so that their rounding errors cancel.
    const auto before = ritz_pairs(pencil.head(count), count, dependence<T>, op_.context);
    auto after = ritz_pairs(pencil, count, dependence<T>, op_.context);
    double angle = dependence<T>;
    while (before && after && angle < 0.005 && is_noise<T>(pencil, *before, *after))
        after = ritz_pairs(pencil, count, angle *= 100, op_.context);
    if (!before || !after) return std::nullopt;
    // Values rise only if rounding had lowered them. It must not account for most of their fall.
    const double most_rise =
        dependence<T> * values_[count - 1] + last_fall_ / 2 + op_.problem.floor;
    if (has_step_ && (before->values - values_).maxCoeff() > most_rise) return std::nullopt;
    last_fall_ = (before->values - after->values).maxCoeff();

    Eigen::MatrixXd coefficients = Eigen::MatrixXd::Zero(projection.mass.cols(), width());
    coefficients(columns, Eigen::seqN(0, count)) = after->vectors;
    if (probe != nullptr)
        coefficients.rightCols(probe->n_vectors()) =
            probe->advance(projection, coefficients.leftCols(count), rounding<T>);
    recombine(op_, basis, coefficients, projection.means, &step_);
    has_step_ = true;
    step_stiffness_ = stiffness_of_step(projection, coefficients, step_stiffness_);
    values_ = after->values.cwiseMax(0.0);
    return Observation{values_, before->values - after->values,
                       projection.residual_products.topLeftCorner(count, count),
                       angle > dependence<T>};
}

template <class T>
std::optional<Observation> Lobpcg<T>::subtract(const Preconditioner<T>& precondition) {
    using Row = Eigen::Map<Eigen::Array<T, Eigen::Dynamic, 1>>;
    correct(precondition, nullptr);
    const Index count = width();
    const Eigen::VectorXd products =
        op_.context.sum(op_.size(), op_.grain(count), [&](Index begin, Index end) {
            typename Row::PlainObject total = Row::PlainObject::Zero(count);
            for (Index i = begin; i < end; ++i) {
                total += Row(residuals_.row(i), count) * Row(corrections_.row(i), count);
                Row(vectors_.row(i), count) -= Row(corrections_.row(i), count);
            }
            return Eigen::VectorXd(total.template cast<double>());
        });
    const std::array basis{&vectors_};
    const Projection projection = project<T>(op_, basis);
    const auto pairs = ritz_pairs(projection, count, dependence<T>, op_.context);
    if (!pairs) return std::nullopt;
    recombine<T>(op_, basis, pairs->vectors, projection.means);
    has_step_ = false;
    // The old values come from other sums, whose rounding is no fall.
    const Eigen::VectorXd falls = values_ * (1 - std::numeric_limits<T>::epsilon()) - pairs->values;
    values_ = pairs->values.cwiseMax(0.0);
    return Observation{values_, falls.cwiseMax(0.0), products.asDiagonal()};
}

template <class T>
bool Lobpcg<T>::is_too_coarse(const Goal& goal) const {
    constexpr double least_single_gap = 1e-5;
    const double wanted = values_[goal.n_exact() - 1];
    const double gap =
        values_.tail<1>()[0] - wanted + goal.allowed_error(goal.n_exact() - 1, wanted);
    return std::is_same_v<T, float> && gap < least_single_gap * wanted;
}

template <class T>
bool Lobpcg<T>::widen_if_flat(const Goal& goal, const Observation& step, double origin) {
    const Index wider = std::max(cheap_width, 2 * width());
    const double height = step.last_value() - origin;
    // Random vectors all look alike at first, so values that still fall fast must be flatter.
    const bool has_slowed = step.falls.tail<1>()[0] < 0.1 * height;
    const Index last = goal.n_exact() - 1;
    const double per_guard = has_slowed ? 0.016 : 0.0016;
    const double flatness =
        width() >= cheap_width ? 1e-4 : per_guard * std::min(3, Index(values_.size()) - 1 - last);
    const double gap = step.last_value() - values_[last];
    // Many values that agree to the tolerance are one repeated value, which may fill any block.
    const bool is_repeated =
        width() >= cheap_width && gap < goal.allowed_error(last, values_[last]);
    const bool is_flat = gap < flatness * height && !is_repeated;
    const bool has_room =
        2 * wider < op_.size() && wider <= 2 * std::max(cheap_width, guarded_width(goal));
    if (!is_flat || !has_room || !fits_in_memory(12.0 * sizeof(T) * op_.size() * wider))
        return false;
    fill(wider, std::exchange(vectors_, {}));
    return true;
}

template <class T>
Pairs Lobpcg<T>::finish(Index count, Solver solver) && {
    for (Block<T>* block : {&residuals_, &corrections_, &step_, &scratch_}) *block = Block<T>();
    DenseMatrix wanted(op_.size(), block_width(count));
    op_.context.for_items(op_.size(), [&](Index i) {
        for (Index j = 0; j < wanted.cols; ++j) wanted(i, j) = j < count ? vectors_(i, j) : 0;
    });
    vectors_ = Block<T>();
    return {std::move(wanted), {values_.data(), values_.data() + count}, solver, iterations_};
}

template class Lobpcg<float>;
template class Lobpcg<double>;

}  // namespace eigencut
