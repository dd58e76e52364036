#include "spectrum/block/kernels.hpp"
#include "support/simd.hpp"

namespace eigencut {
namespace {

// `Width` adjacent columns of one row, in as many registers as that takes.
template <class T, int Width>
struct Pack {
    static constexpr int lanes = Width < native_lanes<T> ? Width : native_lanes<T>;
    static constexpr int count = Width / lanes;
    static constexpr int width = Width;
    Vector<T, lanes> parts[count];

    template <class OfPart>
    [[gnu::always_inline]] static Pack make(const OfPart& of_part) {
        Pack pack;
#pragma GCC unroll 8
        for (int p = 0; p < count; ++p) pack.parts[p] = of_part(p);
        return pack;
    }
    static Pack at(const T* source) {
        return make([&](int p) { return load<Vector<T, lanes>>(source + long(p) * lanes); });
    }
    void put(T* target) const {
#pragma GCC unroll 8
        for (int p = 0; p < count; ++p) store(target + long(p) * lanes, parts[p]);
    }
    Pack operator+(const Pack& b) const {
        return make([&](int p) { return parts[p] + b.parts[p]; });
    }
    Pack operator-(const Pack& b) const {
        return make([&](int p) { return parts[p] - b.parts[p]; });
    }
    Pack operator*(const Pack& b) const {
        return make([&](int p) { return parts[p] * b.parts[p]; });
    }
    /// 1 / (diagonal + this * mass).
    Pack inverse_diagonal(T diagonal, T mass) const {
        return make([&](int p) { return 1 / (diagonal + parts[p] * mass); });
    }
    Pack operator*(T factor) const {
        return make([&](int p) { return parts[p] * factor; });
    }
};

// How a kernel is specialised: its pack, whether a row is a single pack, and whether edges weigh.
template <class T, int Width, bool Whole, bool Weighted>
struct Shape {
    using Row = Pack<T, Width>;
    int runtime_width;

    long stride() const { return Whole ? Width : runtime_width; }

    // The sum over the edges of row i of weight * term(neighbour).
    template <class Term>
    Row sum_edges(const OperatorView<T>& a, int i, const Term& term) const {
        const auto edge = [&](int e) {
            if constexpr (Weighted)
                return term(a.neighbors[e]) * a.weights[e];
            else
                return term(a.neighbors[e]);
        };
        Row total{};
        int e = a.offsets[i];
        const int last = a.offsets[i + 1];
        // Four at a time, so that a long row is not one chain of additions, and in runs, so that a
        // hub's rounding errors do not grow with its degree.
        constexpr int run = 512;
        while (last - e >= 16) {
            Row part{};
            for (const int end = (last - e > run ? e + run : last) - 3; e < end; e += 4)
                part = part + ((edge(e) + edge(e + 1)) + (edge(e + 2) + edge(e + 3)));
            total = total + part;
        }
        for (; e < last; ++e) total = total + edge(e);
        return total;
    }

    // Row i of A x. Summing differences keeps smooth vectors accurate even in single precision. But
    // not at a hub of an adjacency matrix, whose ground would cancel nearly all of that sum.
    template <class Locate>
    Row product(const OperatorView<T>& a, int i, const Row& own, const Locate& locate) const {
        const bool cancels = a.ground != nullptr && a.ground[i] < -a.diagonal[i];
        const Row base = cancels ? Row{} : own;
        const Row total = sum_edges(a, i, [&](int j) { return base - Row::at(locate(j)); });
        return a.ground != nullptr ? total + own * (cancels ? a.diagonal : a.ground)[i] : total;
    }

    Row product(const OperatorView<T>& a, int i, const T* x) const {
        return product(a, i, Row::at(x + i * stride()), [&](int j) { return x + j * stride(); });
    }

    // Calls body(column, position in the block) for each pack of row i.
    template <class Body>
    void for_packs(int i, const Body& body) const {
        for (long column = 0; column < stride(); column += Width)
            body(column, i * stride() + column);
    }
};

template <class Body, class S>
[[gnu::flatten, gnu::noinline]] void run_with(Body body, S shape) {
    body(shape, typename S::Row{});
}

template <class T, bool Weighted, class Body>
void by_width(int width, const Body& body) {
    if constexpr (sizeof(T) == sizeof(double))
        if (width == 1) return run_with(body, Shape<T, 1, true, Weighted>{width});
    if (width == 4) return run_with(body, Shape<T, 4, true, Weighted>{width});
    if (width == 8) return run_with(body, Shape<T, 8, true, Weighted>{width});
    if (width == 16) return run_with(body, Shape<T, 16, true, Weighted>{width});
    run_with(body, Shape<T, 16, false, Weighted>{width});
}

template <class T, class Body>
void specialise(const OperatorView<T>& a, RowRange rows, const Body& body) {
    if (a.weights != nullptr) return by_width<T, true>(rows.width, body);
    by_width<T, false>(rows.width, body);
}

template <class T>
void apply(OperatorView<T> a, RowRange rows, const T* x, const T* values, const T* rhs, T* out) {
    specialise(a, rows, [=]<class Row>(auto shape, Row) {
        for (int i = rows.begin; i < rows.end; ++i)
            shape.for_packs(i, [&](long column, long at) {
                Row result = shape.product(a, i, x + column);
                if (values != nullptr)
                    result = result - Row::at(values + column) * Row::at(x + at) * a.mass[i];
                if (rhs != nullptr) result = result - Row::at(rhs + at);
                result.put(out + (at - rows.begin * shape.stride()));
            });
    });
}

template <class T>
void filter(OperatorView<T> a, RowRange rows, FilterStep<T> step, const T* x, const T* rhs,
            T* previous) {
    specialise(a, rows, [=]<class Row>(auto shape, Row) {
        for (int i = rows.begin; i < rows.end; ++i)
            shape.for_packs(i, [&](long column, long at) {
                const Row target = rhs != nullptr ? Row::at(rhs + at) : Row{};
                const Row residual = (target - shape.product(a, i, x + column)) * (1 / a.mass[i]);
                (Row::at(step.keep + column) * Row::at(previous + at) +
                 Row::at(step.own + column) * Row::at(x + at) +
                 Row::at(step.gain + column) * residual)
                    .put(previous + at);
            });
    });
}

// Whether first <= j < last, in one comparison.
inline bool within(int j, int first, int last) {
    return unsigned(j - first) < unsigned(last - first);
}

template <class T>
void sweep_forward(OperatorView<T> a, RowRange rows, const T* shifts, const T* rhs, T* x) {
    specialise(a, rows, [=]<class Row>(auto shape, Row) {
        for (int i = rows.begin; i < rows.end; ++i)
            shape.for_packs(i, [&](long column, long at) {
                Row{}.put(x + at);  // Stands in for the rows not yet swept, to spare a branch.
                const Row swept = shape.sum_edges(a, i, [&](int j) {
                    const int known = i + ((j - i) & -int(within(j, rows.begin, i)));
                    return Row::at(x + known * shape.stride() + column);
                });
                ((Row::at(rhs + at) + swept) *
                 Row::at(shifts + column).inverse_diagonal(a.pivots[i], a.mass[i]))
                    .put(x + at);
            });
    });
}

template <class T>
void sweep_backward(OperatorView<T> a, RowRange rows, const T* shifts, const T* rhs, const T* x,
                    T* out) {
    specialise(a, rows, [=]<class Row>(auto shape, Row) {
        const T* const sources[] = {x, out};
        for (int i = rows.end - 1; i >= rows.begin; --i)
            shape.for_packs(i, [&](long column, long at) {
                const Row own = Row::at(x + at);
                const Row residual =
                    Row::at(rhs + at) - own * (Row::at(shifts + column) * a.mass[i]) -
                    shape.product(a, i, own, [&](int j) {
                        return sources[within(j, i + 1, rows.end)] + j * shape.stride() + column;
                    });
                (own + residual * Row::at(shifts + column).inverse_diagonal(a.pivots[i], a.mass[i]))
                    .put(out + at);
            });
    });
}

template <class T>
void restrict_residual(OperatorView<T> a, RowRange rows, const T* shifts, const int* members,
                       const int* group_of, const T* rhs, const T* x, T* coarse) {
    specialise(a, rows, [=]<class Row>(auto shape, Row) {
        for (int place = rows.begin; place < rows.end; ++place) {
            const int i = members[place];
            shape.for_packs(i, [&](long column, long at) {
                T* sum = coarse + group_of[i] * shape.stride() + column;
                const Row target =
                    Row::at(rhs + at) - Row::at(x + at) * (Row::at(shifts + column) * a.mass[i]);
                (Row::at(sum) + (target - shape.product(a, i, x + column))).put(sum);
            });
        }
    });
}

template <class T>
void prolong(RowRange rows, const int* group_of, T factor, const T* coarse, T* x) {
    by_width<T, false>(rows.width, [=]<class Row>(auto shape, Row) {
        for (int i = rows.begin; i < rows.end; ++i)
            shape.for_packs(i, [&](long column, long at) {
                const Row correction = Row::at(coarse + group_of[i] * shape.stride() + column);
                (Row::at(x + at) + correction * factor).put(x + at);
            });
    });
}

template <class T>
void substitute_forward(EliminationView<T> steps, int width, T* x, T* coarse) {
    by_width<T, false>(width, [=]<class Row>(auto shape, Row) {
        const Share<T>* shares = steps.shares;
        for (int p = 0; p < steps.n_pivots; ++p) {
            const Pivot<T> pivot = steps.pivots[p];
            shape.for_packs(pivot.vertex, [&](long column, long at) {
                const Row own = Row::at(x + at);
                for (int s = 0; s < pivot.n_shares; ++s) {
                    T* target = x + shares[s].neighbor * shape.stride() + column;
                    (Row::at(target) + own * shares[s].weight).put(target);
                }
            });
            shares += pivot.n_shares;
        }
        for (int c = 0; c < steps.n_kept; ++c)
            shape.for_packs(steps.first_coarse + c, [&](long column, long at) {
                Row::at(x + steps.kept[c] * shape.stride() + column).put(coarse + at);
            });
    });
}

template <class T>
void substitute_backward(EliminationView<T> steps, int width, const T* shifts, const T* coarse,
                         T* x) {
    by_width<T, false>(width, [=]<class Row>(auto shape, Row) {
        for (int c = 0; c < steps.n_kept; ++c)
            shape.for_packs(steps.first_coarse + c, [&](long column, long at) {
                Row::at(coarse + at).put(x + steps.kept[c] * shape.stride() + column);
            });
        const Share<T>* shares = steps.shares + steps.n_shares;
        for (int p = steps.n_pivots - 1; p >= 0; --p) {
            const Pivot<T> pivot = steps.pivots[p];
            shares -= pivot.n_shares;
            shape.for_packs(pivot.vertex, [&](long column, long at) {
                Row value = Row::at(x + at) *
                            Row::at(shifts + column).inverse_diagonal(pivot.diagonal, pivot.mass);
                for (int s = 0; s < pivot.n_shares; ++s)
                    value = value + Row::at(x + shares[s].neighbor * shape.stride() + column) *
                                        shares[s].weight;
                value.put(x + at);
            });
        }
    });
}

template <class T>
constexpr SparseKernels<T> kernels{apply<T>,
                                   filter<T>,
                                   sweep_forward<T>,
                                   sweep_backward<T>,
                                   restrict_residual<T>,
                                   prolong<T>,
                                   substitute_forward<T>,
                                   substitute_backward<T>};

}  // namespace

const BothPrecisions<SparseKernels> EIGENCUT_ISA::sparse_kernel_table{kernels<float>,
                                                                      kernels<double>};

}  // namespace eigencut
