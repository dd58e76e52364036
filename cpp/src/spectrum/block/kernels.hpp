// The hot loops of the eigen-solvers. A block of vectors is stored row by row, so that one edge is
// one vector instruction. Its width is 4, 8 or a multiple of 16; `apply` and `filter` also take 1.
#pragma once

#include "support/isa.hpp"

namespace eigencut {

/// A = L + diag(ground), and the masses. `weights` and `ground` may be null.
template <class T>
struct OperatorView {
    const int* offsets;
    const int* neighbors;
    const T* weights;
    const T* ground;
    const T* diagonal;
    const T* mass;
    const T* pivots = diagonal;  ///< What the sweeps divide by.
};

/// Rows [begin, end) of blocks of one width.
struct RowRange {
    int begin;
    int end;
    int width;
};

/// One step of a Chebyshev recurrence, with coefficients per column:
/// previous = keep * previous + own * x + gain * (rhs - A x) / mass. `rhs` may be null.
template <class T>
struct FilterStep {
    const T* keep;
    const T* own;
    const T* gain;
};

/// An eliminated vertex. Its value is a weighted sum of the next `n_shares` neighbours' values.
template <class T>
struct Pivot {
    int vertex;
    int n_shares;
    T diagonal;
    T mass;
};

template <class T>
struct Share {
    int neighbor;
    T weight;
};

/// Eliminations in order, and the vertices that stay, which are coarse rows from `first_coarse` on.
template <class T>
struct EliminationView {
    const Pivot<T>* pivots;
    int n_pivots;
    const Share<T>* shares;
    long n_shares;
    const int* kept;
    int n_kept;
    int first_coarse;
};

template <class T>
struct SparseKernels {
    /// out = A x - mass x diag(values) - rhs, where `values` and `rhs` may be null, and `out`
    /// points at the range's first row.
    void (*apply)(OperatorView<T>, RowRange, const T* x, const T* values, const T* rhs, T* out);
    void (*filter)(OperatorView<T>, RowRange, FilterStep<T>, const T* x, const T* rhs, T* previous);
    /// A Gauss-Seidel sweep from x = 0 that sees only the range. Here and below, A is shifted
    /// by each column's shift times the masses.
    void (*sweep_forward)(OperatorView<T>, RowRange, const T* shifts, const T* rhs, T* x);
    /// Its transpose: sweeps the range backwards from x, and writes to `out`.
    void (*sweep_backward)(OperatorView<T>, RowRange, const T* shifts, const T* rhs, const T* x,
                           T* out);
    /// Adds each member's rhs - A x to its group's coarse row. The range is over `members`.
    void (*restrict_residual)(OperatorView<T>, RowRange, const T* shifts, const int* members,
                              const int* group_of, const T* rhs, const T* x, T* coarse);
    /// x += factor * coarse[group_of].
    void (*prolong)(RowRange, const int* group_of, T factor, const T* coarse, T* x);
    /// Passes the right-hand side in x on to the vertices that stay, and copies theirs to `coarse`.
    void (*substitute_forward)(EliminationView<T>, int width, T* x, T* coarse);
    /// Turns that x into the solution, given the coarse one.
    void (*substitute_backward)(EliminationView<T>, int width, const T* shifts, const T* coarse,
                                T* x);
};

/// These work on tiles of a few rows that stay in the cache.
template <class T>
struct DenseKernels {
    /// Adds a^T b to the row-major `out`.
    void (*gram)(int rows, int width, const T* a, const T* b, double* out, long out_stride);
    /// out = start + a * mix, where `mix` is square and row-major. `out` may be `start`.
    void (*combine)(int rows, int width, const T* start, const T* a, const T* mix, T* out);
    /// out = diag(mass) x; adds its column sums to `sums`.
    void (*weigh)(int rows, int width, const T* mass, const T* x, T* out, double* sums);
};

template <template <class> class Kernels>
struct BothPrecisions {
    Kernels<float> single;
    Kernels<double> full;
};

EIGENCUT_KERNEL_TABLE(BothPrecisions<SparseKernels>, sparse_kernel_table)
EIGENCUT_KERNEL_TABLE(BothPrecisions<DenseKernels>, dense_kernel_table)

}  // namespace eigencut
