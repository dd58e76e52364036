#include "similarity/cloud.hpp"

#include <bit>
#include <limits>
#include <numeric>

#include "graph/adjacency.hpp"
#include "similarity/kernels.hpp"
#include "support/errors.hpp"
#include "support/memory.hpp"

namespace eigencut {

struct Cloud::Table {
    Index n_rows = 0;
    Index n_columns = 0;
    bool holds_distances = false;
    RealArray dense;
    /// Sparse rows, which may end before the next one starts.
    Buffer<Entry> entries;
    std::vector<std::span<Entry>> sparse;
    /// For the cosine, the inverse of each row's length, or 0 for a zero row.
    Buffer<double> inverse_lengths;

    void borrow_dense(const RealArray& values);
    template <class Offsets, class Columns, class Values>
    void copy_sparse(Offsets offsets, Columns columns, Values values, const Context& context);
    template <class Visit>
    void for_entries(Index row, const Visit& visit) const;
    double largest_in(Index row) const;
    double inverse_length(Index row, double largest) const;
};

namespace {

// Sorts the entries, and adds up those of one column.
std::span<Entry> tidied(std::span<Entry> row, bool keep_zeros) {
    if (!std::ranges::is_sorted(row, {}, &Entry::column))
        std::ranges::stable_sort(row, {}, &Entry::column);
    std::size_t kept = 0;
    for (std::size_t e = 0; e < row.size();) {
        Entry total = row[e++];
        while (e < row.size() && row[e].column == total.column) total.value += row[e++].value;
        if (total.value != 0 || keep_zeros) row[kept++] = total;
    }
    return row.first(kept);
}

}  // namespace

void Cloud::Table::borrow_dense(const RealArray& values) {
    const auto count = std::visit([](auto given) { return std::ssize(given); }, values);
    require(count % n_columns == 0, count, " coordinates do not fill rows of ", n_columns);
    require_indexable(count / n_columns, "points");
    n_rows = Index(count / n_columns);
    dense = values;
}

template <class Offsets, class Columns, class Values>
void Cloud::Table::copy_sparse(Offsets offsets, Columns columns, Values values,
                               const Context& context) {
    require(!offsets.empty() && offsets[0] == 0 && std::ranges::is_sorted(offsets) &&
                std::size_t(offsets.back()) <= std::min(columns.size(), values.size()),
            "broken CSR arrays: the row offsets must ascend from 0 to the number of entries");
    require_indexable(std::ssize(offsets), "points");
    n_rows = Index(offsets.size() - 1);
    const auto n_entries = std::size_t(offsets.back());
    // A zero row has no direction, so the cosine gives it one of its own: see read().
    entries.resize(n_entries + 1);
    entries.back() = {n_columns, 1};
    sparse.resize(n_rows);
    const auto copy_row = [&](Index i) {
        for (auto e = offsets[i]; e < offsets[i + 1]; ++e) {
            require(columns[e] >= 0 && columns[e] < n_columns, "broken CSR arrays: row ", i,
                    " has column ", columns[e], ", and there are ", n_columns);
            entries[e] = {Index(columns[e]), double(values[e])};
        }
        sparse[i] = tidied(std::span(entries).subspan(offsets[i], offsets[i + 1] - offsets[i]),
                           holds_distances);
    };
    const Index grain = Adjacency::rows_per_task(n_rows, offsets.back());
    context.for_chunks(n_rows, grain, [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) copy_row(i);
    });
}

template <class Visit>
void Cloud::Table::for_entries(Index row, const Visit& visit) const {
    if (!sparse.empty()) {
        for (const Entry& entry : sparse[row]) visit(entry.column, entry.value);
        return;
    }
    std::visit(
        [&](auto values) {
            const auto* first = values.data() + std::ptrdiff_t(row) * n_columns;
            for (Index j = 0, end = n_columns; j < end; ++j) visit(j, double(first[j]));
        },
        dense);
}

double Cloud::Table::largest_in(Index row) const {
    // As integers, magnitudes keep their order and NaN comes last.
    std::int64_t bits = 0;
    for_entries(row, [&](Index, double value) {
        bits = std::max(bits, std::bit_cast<std::int64_t>(std::abs(value)));
    });
    const auto largest = std::bit_cast<double>(bits);
    if (!std::isfinite(largest))
        for_entries(row, [&](Index column, double value) {
            require(std::isfinite(value), holds_distances ? "the distance" : "the coordinate",
                    " at row ", row, ", column ", column,
                    std::isnan(value) ? " is NaN" : " is infinite");
        });
    if (holds_distances)
        for_entries(row, [&](Index column, double value) {
            constexpr double rounding = 1e-4;  // 1 less a cosine in single precision has less.
            require(value >= -rounding * largest, "the distance at row ", row, ", column ", column,
                    " is negative (", value,
                    "); if these are similarities, they are already a graph");
        });
    return largest;
}

double Cloud::Table::inverse_length(Index row, double largest) const {
    if (largest < std::numeric_limits<double>::min()) return 0;
    const double shrink = 1 / largest;
    double squares = 0;
    for_entries(row, [&](Index, double value) { squares += (value * shrink) * (value * shrink); });
    return shrink / std::sqrt(squares);
}

Cloud::Cloud(const Points& points, Metric metric, const Context& context) : metric_(metric) {
    require(points.dimension > 0, "points need at least one coordinate");
    const auto table = std::make_shared<Table>();
    table->n_columns = points.dimension;
    table->holds_distances = metric == Metric::precomputed;
    if (points.pattern)
        std::visit([&](auto... arrays) { table->copy_sparse(arrays..., context); },
                   points.pattern->offsets, points.pattern->columns, points.values);
    else
        table->borrow_dense(points.values);
    const Index n = table->n_rows;
    require(n > 0, "there must be at least one point");

    if (metric == Metric::cosine) table->inverse_lengths.resize(n);
    const auto check = [&](Index begin, Index end) {
        double largest = 0;
        for (Index i = begin; i < end; ++i) {
            const double own = table->largest_in(i);
            if (metric == Metric::cosine) table->inverse_lengths[i] = table->inverse_length(i, own);
            largest = std::max(largest, own);
        }
        return largest;
    };
    const auto count = std::visit([](auto given) { return std::ssize(given); }, points.values);
    choose_scale(
        std::ranges::max(context.map_chunks(n, Adjacency::rows_per_task(n, count), check)));
    table_ = table;
    if (!is_sparse()) require_indexable(n_coordinates(), "coordinates");
    rows_.resize(n);
    std::iota(rows_.begin(), rows_.end(), 0);
}

void Cloud::choose_scale(double largest) {
    // A power of two changes no digit. At this size, squares neither overflow nor underflow early.
    constexpr int working_exponent = 256;
    constexpr int most_growth = 1000;  // Keeps the scale itself finite.
    largest_ = largest;
    if (largest > 0)
        scale_ = std::ldexp(1, std::min(working_exponent - std::ilogb(largest), most_growth));
}

void Cloud::match(Cloud& points, Cloud& queries) {
    require(queries.n_coordinates() == points.n_coordinates(), "the queries have ",
            queries.table_->n_columns, " columns, and the points ", points.table_->n_columns);
    require(queries.is_sparse() == points.is_sparse() || points.metric() == Metric::precomputed,
            "points and queries must both be dense, or both sparse");
    const double largest = std::max(points.largest_, queries.largest_);
    points.choose_scale(largest);
    queries.choose_scale(largest);
}

std::int64_t Cloud::n_coordinates() const {
    return table_->n_columns + std::int64_t(metric_ == Metric::cosine);
}

std::int64_t Cloud::n_entries() const {
    if (!is_sparse()) return size() * n_coordinates();
    std::int64_t count = 0;
    for (Index i = 0; i < size(); ++i) count += std::ssize(entries(i));
    return count;
}

bool Cloud::is_sparse() const {
    return !table_->sparse.empty();
}

Cloud Cloud::select(std::span<const Index> points) const {
    Cloud part;
    part.table_ = table_;
    part.metric_ = metric_;
    part.largest_ = largest_;
    part.scale_ = scale_;
    part.rows_.resize(points.size());
    std::ranges::transform(points, part.rows_.begin(), [&](Index point) { return rows_[point]; });
    return part;
}

double Cloud::factor(Index point) const {
    if (metric_ != Metric::cosine) return scale_;
    const double inverse = table_->inverse_lengths[rows_[point]];
    return inverse > 0 ? inverse : 1;
}

std::span<const Entry> Cloud::entries(Index point) const {
    if (metric_ == Metric::cosine && table_->inverse_lengths[rows_[point]] == 0)
        return std::span(table_->entries).last(1);
    return table_->sparse[rows_[point]];
}

void Cloud::read(Index point, double* coordinates) const {
    const Index row = rows_[point];
    const double times = factor(point);
    if (is_sparse()) std::fill_n(coordinates, table_->n_columns, 0.0);
    table_->for_entries(row, [=](Index j, double value) { coordinates[j] = value * times; });
    // An extra coordinate sets zero rows at a right angle to all others.
    if (metric_ == Metric::cosine)
        coordinates[table_->n_columns] = double(table_->inverse_lengths[row] == 0);
}

double Cloud::distance(double reduced) const {
    if (metric_ == Metric::cosine) return reduced / 2;
    if (metric_ == Metric::sqeuclidean) return reduced / scale_ / scale_;
    return (is_squared() ? std::sqrt(reduced) : reduced) / scale_;
}

double Cloud::reduced(double distance) const {
    if (metric_ == Metric::cosine) return distance * 2;
    const double scaled = distance * scale_;
    if (metric_ == Metric::sqeuclidean) return scaled * scale_;
    return is_squared() ? scaled * scaled : scaled;
}

Ruler::Ruler(const Cloud& queries, const Cloud& points, const Context& context)
    : queries_(queries),
      points_(points),
      pacer_(context),
      ends_(2, points.is_sparse() ? 0 : points.dimension()) {}

void Ruler::place(Index query) {
    query_ = query;
    if (!queries_.is_sparse()) queries_.read(query, ends_.row(0));
}

double Ruler::to(Index point) {
    if (points_.is_sparse()) return sparse_distance(point);
    pacer_.add(ends_.cols);
    points_.read(point, ends_.row(1));
    return block_kernels().reduced(ends_.row(0), ends_.row(1), ends_.cols, points_.is_manhattan());
}

double Ruler::sparse_distance(Index point) {
    const auto first = queries_.entries(query_);
    const auto second = points_.entries(point);
    pacer_.add(std::ssize(first) + std::ssize(second));
    const double first_factor = queries_.factor(query_);
    const double second_factor = points_.factor(point);
    double total = 0;
    for (auto a = first.begin(), b = second.begin(); a != first.end() || b != second.end();) {
        const Index column = std::min(a != first.end() ? a->column : Index(index_limit),
                                      b != second.end() ? b->column : Index(index_limit));
        const double x = a != first.end() && a->column == column ? a++->value * first_factor : 0;
        const double y = b != second.end() && b->column == column ? b++->value * second_factor : 0;
        total += points_.is_manhattan() ? std::abs(x - y) : (x - y) * (x - y);
    }
    return total;
}

}  // namespace eigencut
