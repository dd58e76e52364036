// Checked points, in the form that the searches work on.
//
// Every metric comes down to a "reduced distance" between scaled rows: the sum of the squared
// differences or, for manhattan, of their magnitudes. The cosine scales rows to unit length.
// Precomputed distances are their own rows, and are only scaled.
#pragma once

#include <cmath>
#include <memory>
#include <span>
#include <utility>

#include "eigencut/similarity.hpp"
#include "similarity/pacer.hpp"

namespace eigencut {

struct Entry {
    Index column;
    double value;
};

/// Some of the rows of a table, in some order. A point is known by its position in that order.
class Cloud {
public:
    Cloud(const Points& points, Metric metric, const Context& context);

    /// Gives two clouds the same scale, so that one can be searched for the other.
    static void match(Cloud& points, Cloud& queries);

    Index size() const { return Index(rows_.size()); }
    /// The cosine adds one to the columns, which may be more than a dense row can hold.
    std::int64_t n_coordinates() const;
    Index dimension() const { return Index(n_coordinates()); }
    /// The non-zero entries of sparse points, or all those of dense ones.
    std::int64_t n_entries() const;
    bool is_sparse() const;
    bool is_manhattan() const { return metric_ == Metric::manhattan; }
    /// Whether reduced distances are squares.
    bool is_squared() const { return !is_manhattan() && metric_ != Metric::precomputed; }
    Metric metric() const { return metric_; }
    /// No scaled coordinate is larger.
    double magnitude() const { return metric_ == Metric::cosine ? 1 : largest_ * scale_; }

    /// The point's row in the caller's table.
    Index row(Index point) const { return rows_[point]; }
    /// The points at these positions, in this order.
    Cloud select(std::span<const Index> points) const;

    /// Writes the point's dimension() scaled coordinates.
    void read(Index point, double* coordinates) const;
    /// A sparse point's non-zero entries by ascending column, still to be multiplied by factor().
    std::span<const Entry> entries(Index point) const;
    double factor(Index point) const;

    /// The distance in the caller's metric and units.
    double distance(double reduced) const;
    double reduced(double distance) const;

private:
    struct Table;

    Cloud() = default;
    void choose_scale(double largest);

    std::shared_ptr<const Table> table_;
    Buffer<Index> rows_;
    Metric metric_ = Metric::euclidean;
    double largest_ = 0;
    double scale_ = 1;
};

/// Measures reduced distances in double precision, from one query at a time.
class Ruler {
public:
    Ruler(const Cloud& queries, const Cloud& points, const Context& context);

    void place(Index query);
    double to(Index point);

private:
    double sparse_distance(Index point);

    const Cloud& queries_;
    const Cloud& points_;
    Pacer pacer_;
    Index query_ = 0;
    DenseMatrix ends_;
};

}  // namespace eigencut
