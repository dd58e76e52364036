// A problem in the kernels' terms, in single or double precision.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <type_traits>

#include "spectrum/block/kernels.hpp"
#include "spectrum/problem.hpp"
#include "support/random.hpp"

namespace eigencut {

template <class T>
using Block = RowMatrix<T>;

/// The narrowest block that holds `columns` vectors.
inline Index block_width(Index columns) {
    if (columns <= 8) return columns <= 4 ? 4 : 8;
    return chunk_count(columns, 16) * 16;
}

template <class T, template <class> class Kernels>
const Kernels<T>& in_precision(const BothPrecisions<Kernels>& table) {
    if constexpr (std::is_same_v<T, float>)
        return table.single;
    else
        return table.full;
}

/// Borrows the problem, which must outlive it.
template <class T>
class Operator {
public:
    Operator(const Problem& source, const Context& call)
        : problem(source),
          context(call),
          view{source.graph.offsets.data(), source.graph.neighbors.data(),
               adopt(source.graph.weights), adopt(source.ground),
               adopt(source.diagonal),      adopt(source.mass)} {}
    Operator(const Operator&) = delete;

    Index size() const { return problem.size(); }

    /// Runs body(rows) over all rows of a block, in parallel.
    template <class Body>
    void for_rows(Index width, const Body& body) const {
        context.for_chunks(size(), grain(width),
                           [&](Index begin, Index end) { body(RowRange{begin, end, width}); });
    }

    Index grain(Index width) const {
        return std::max(1, problem.graph.grain() / chunk_count(width, 16));
    }

    /// out = A x - mass x diag(values) - rhs, where `values` and `rhs` may be null.
    void apply(const Block<T>& x, const T* values, const T* rhs, Block<T>& out) const {
        for_rows(x.cols, [&](RowRange rows) {
            sparse.apply(view, rows, x.row(0), values, rhs, out.row(rows.begin));
        });
    }

    /// Of a random vector along any direction.
    static constexpr double random_variance = 1.0 / 3;

    /// Fills a block with vectors that are equally likely to point anywhere, in the masses' norm.
    void randomize(Block<T>& block, Random random) const {
        for_rows(block.cols, [&](RowRange rows) {
            for (Index i = rows.begin; i < rows.end; ++i) {
                const T scale = T(0x1p-15) / std::sqrt(view.mass[i]);
                for (Index j = 0; j < block.cols; j += 4) {
                    const auto draws = std::bit_cast<std::array<std::int16_t, 4>>(
                        random.bits(std::uint64_t(i) * block.cols + j));
                    for (Index d = 0; d < 4; ++d) block(i, j + d) = (T(draws[d]) + T(0.5)) * scale;
                }
            }
        });
    }

private:
    const T* adopt(const Buffer<double>& values) {
        if (values.empty()) return nullptr;
        if constexpr (std::is_same_v<T, double>) {
            return values.data();
        } else {
            T* copy = copies_.emplace_back(values.size()).data();
            context.for_items(Index(values.size()), [&](Index i) { copy[i] = T(values[i]); });
            return copy;
        }
    }

    std::vector<Buffer<T>> copies_;

public:
    const Problem& problem;
    const Context& context;
    const SparseKernels<T>& sparse = in_precision<T>(sparse_kernel_table());
    const DenseKernels<T>& dense = in_precision<T>(dense_kernel_table());
    const OperatorView<T> view;
};

}  // namespace eigencut
