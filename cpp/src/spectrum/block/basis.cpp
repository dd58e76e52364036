#include "spectrum/block/basis.hpp"

namespace eigencut {
namespace {

// Narrow tiles stay in the first-level cache; wide ones are long enough to pay for their sums.
Index tile_rows(Index width) {
    return std::max(128, 2048 / width);
}

// Runs body(first, rows) on each tile of a task's rows.
template <class Body>
void for_tiles(RowRange task, const Context& context, const Body& body) {
    constexpr Index polled_width = 64;  // A task on a wider block is too long to go without a poll.
    const Index tile = tile_rows(task.width);
    for (Index first = task.begin; first < task.end; first += tile) {
        if (task.width > polled_width) context.poll();
        body(first, std::min(tile, task.end - first));
    }
}

// Column j of each holds the products of basis vector j with the basis from its own block on.
struct Products {
    Eigen::MatrixXd stiffness;
    Eigen::MatrixXd mass;
    Eigen::RowVectorXd sums;

    Products& operator+=(const Products& other) {
        stiffness += other.stiffness;
        mass += other.mass;
        sums += other.sums;
        return *this;
    }
};

}  // namespace

template <class T>
Projection project(const Operator<T>& op, std::span<Block<T>* const> basis,
                   KnownProducts<T> known) {
    const Index width = basis[0]->cols;
    const auto n_blocks = Index(basis.size());
    const Index order = n_blocks * width;
    const Index tile = tile_rows(width);
    const std::vector centres(width, known.centre);
    const T* centre_shifts = known.centre != 0 ? centres.data() : nullptr;
    const auto multiply_rows = [&](Index begin, Index end) {
        Products products{Eigen::MatrixXd::Zero(order, order), Eigen::MatrixXd::Zero(order, order),
                          Eigen::RowVectorXd::Zero(order)};
        Block<T> image(std::min(tile, end - begin), width);
        for_tiles({begin, end, width}, op.context, [&](Index first, Index rows) {
            for (Index b = 0; b < n_blocks; ++b) {
                const auto add_products = [&](const T* left, Eigen::MatrixXd& sums) {
                    for (Index other = b; other < n_blocks; ++other)
                        op.dense.gram(rows, width, left, basis[other]->row(first),
                                      &sums(other * width, b * width), order);
                };
                if (b == 0 && known.residuals != nullptr) {
                    add_products(known.residuals->row(first), products.stiffness);
                } else if (b + 1 < n_blocks || known.last_stiffness == nullptr) {
                    op.sparse.apply(op.view, {first, first + rows, width}, basis[b]->row(0),
                                    b == 0 ? known.values : centre_shifts, nullptr, image.row(0));
                    add_products(image.row(0), products.stiffness);
                }
                op.dense.weigh(rows, width, op.view.mass + first, basis[b]->row(first),
                               image.row(0), &products.sums[b * width]);
                add_products(image.row(0), products.mass);
            }
        });
        return products;
    };
    // Wide blocks have large partial sums, so they get few of them.
    const Index grain = std::max(chunk_count(op.grain(width), tile) * tile, 32 * width);
    Products products = op.context.sum(op.size(), grain, multiply_rows);

    if (known.last_stiffness != nullptr)
        products.stiffness.bottomRightCorner(width, width) = *known.last_stiffness;

    Projection projection;
    projection.centre = known.centre;
    if (known.residuals != nullptr)
        projection.residual_products = products.stiffness.block(width, 0, width, width);
    for (Index j = 0; known.values != nullptr && j < width; ++j)
        products.stiffness.col(j) += (known.values[j] - projection.centre) * products.mass.col(j);
    projection.stiffness = products.stiffness.selfadjointView<Eigen::Lower>();
    projection.mass = products.mass.selfadjointView<Eigen::Lower>();
    projection.squares = products.mass.diagonal();
    projection.means.setZero(order);
    if (op.problem.has_null_vector()) {
        projection.means = products.sums / op.problem.total_mass;
        const Eigen::MatrixXd constant_part = products.sums.transpose() * projection.means;
        projection.mass -= constant_part;
        projection.stiffness += projection.centre * constant_part;
    }
    return projection;
}

template <class T>
void recombine(const Operator<T>& op, std::span<Block<T>* const> basis,
               const Eigen::MatrixXd& coefficients, const Eigen::RowVectorXd& means,
               Block<T>* step) {
    using RowMajor = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const Index width = basis[0]->cols;
    const Index tile = std::min(tile_rows(width), op.size());
    const RowMajor mix = coefficients.cast<T>();
    const RowMajor offsets = (-means * coefficients).cast<T>().replicate(tile, 1);
    op.context.for_chunks(op.size(), 16 * tile, [&](Index begin, Index end) {
        Block<T> total(tile, width);
        for_tiles({begin, end, width}, op.context, [&](Index first, Index rows) {
            const T* start = offsets.data();
            for (auto b = Index(basis.size()); b-- > 0; start = total.row(0)) {
                if (b == 0 && step != nullptr) std::copy_n(start, rows * width, step->row(first));
                op.dense.combine(rows, width, start, basis[b]->row(first), &mix(b * width, 0),
                                 total.row(0));
            }
            std::copy_n(total.row(0), rows * width, basis[0]->row(first));
        });
    });
}

template Projection project(const Operator<float>&, std::span<Block<float>* const>,
                            KnownProducts<float>);
template Projection project(const Operator<double>&, std::span<Block<double>* const>,
                            KnownProducts<double>);
template void recombine(const Operator<float>&, std::span<Block<float>* const>,
                        const Eigen::MatrixXd&, const Eigen::RowVectorXd&, Block<float>*);
template void recombine(const Operator<double>&, std::span<Block<double>* const>,
                        const Eigen::MatrixXd&, const Eigen::RowVectorXd&, Block<double>*);

}  // namespace eigencut
