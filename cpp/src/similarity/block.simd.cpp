// Scores a few queries against a panel of points, in the manner of a matrix product.
#include "similarity/kernels.hpp"
#include "similarity/lanes.hpp"

namespace eigencut {
namespace {

using Offset = std::int64_t;

constexpr int strip_registers = 3;
constexpr int most_rows = register_bytes == 64 ? tile_rows : tile_rows / 2;  // 32 registers, or 16.

template <bool Manhattan, int Rows, class Real>
void score_strip(const Real* panel, Offset dimension, int first_row, Offset column,
                 Tile<Real>& tile) {
    using Reals = Vector<Real>;
    constexpr Offset lanes = native_lanes<Real>;
    constexpr bool by_product = !Manhattan && sizeof(Real) == sizeof(float);
    Reals sums[Rows][strip_registers] = {};
    const Real* strip = panel + column;
    for (Offset j = 0; j < dimension; ++j, strip += panel_width) {
#pragma GCC unroll 8
        for (int i = 0; i < Rows; ++i) {
            const Real x = tile.queries[first_row + i][j];
#pragma GCC unroll 3
            for (int r = 0; r < strip_registers; ++r) {
                const auto y = load<Reals>(strip + r * lanes);
                sums[i][r] += by_product ? y * x : term<Manhattan>(y - x);
            }
        }
    }
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
        const int row = first_row + i;
        const Reals cutoff = tile.cutoffs[row] - Reals{};
        std::uint64_t hits = column > 0 ? tile.hits[row] : 0;
#pragma GCC unroll 3
        for (int r = 0; r < strip_registers; ++r) {
            const Reals scores =
                load<Reals>(strip + r * lanes) + Real(by_product ? -2 : 1) * sums[i][r];
            store(tile.scores[row] + column + r * lanes, scores);
            hits |= std::uint64_t(below(scores, cutoff)) << (column + r * lanes);
        }
        tile.hits[row] = hits;
    }
}

template <bool Manhattan, int Rows, class Real>
void score_rows(const Real* panel, Offset dimension, int first_row, Tile<Real>& tile) {
    constexpr Offset lanes = native_lanes<Real>;
    for (; first_row + Rows <= tile.count; first_row += Rows)
        for (Offset column = 0; column < panel_width; column += strip_registers * lanes)
            score_strip<Manhattan, Rows>(panel, dimension, first_row, column, tile);
    if constexpr (Rows > 1)
        if (first_row < tile.count)
            score_rows<Manhattan, Rows / 2>(panel, dimension, first_row, tile);
}

template <class Real>
void score(const Real* panel, std::int32_t dimension, bool manhattan, Tile<Real>& tile) {
    if (manhattan)
        score_rows<true, most_rows>(panel, dimension, 0, tile);
    else
        score_rows<false, most_rows>(panel, dimension, 0, tile);
}

template <bool Manhattan>
double sum_terms(const double* a, const double* b, Offset dimension) {
    constexpr Offset width = native_lanes<double>;
    double total = 0;
    Offset j = 0;
    if (dimension >= 2 * width) {
        Doubles sums[2] = {};
        for (; j + 2 * width <= dimension; j += 2 * width)
            for (int r = 0; r < 2; ++r)
                sums[r] += term<Manhattan>(load<Doubles>(a + j + r * width) -
                                           load<Doubles>(b + j + r * width));
        const Doubles both = sums[0] + sums[1];
        for (int lane = 0; lane < width; ++lane) total += both[lane];
    }
    for (; j < dimension; ++j) total += term<Manhattan>(a[j] - b[j]);
    return total;
}

double reduced(const double* a, const double* b, std::int32_t dimension, bool manhattan) {
    return manhattan ? sum_terms<true>(a, b, dimension) : sum_terms<false>(a, b, dimension);
}

}  // namespace

const BlockKernels EIGENCUT_ISA::block_kernels = {score<float>, score<double>, reduced};

}  // namespace eigencut
