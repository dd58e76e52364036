// Exact search among sparse rows. Two rows are as far apart as their norms add up to, less what
// their shared columns take off, and an index by column finds those without touching a zero.
//
// That subtraction cancels where two rows share huge entries, such as timestamps. Precise scores
// therefore take a query's entries from the largest down. Whenever those so far are a point's
// largest too, its score starts afresh, from their differences and the norms of the smaller
// entries.
#include <bit>
#include <numeric>

#include "graph/adjacency.hpp"
#include "similarity/shortlist.hpp"

namespace eigencut {
namespace {

double term(bool manhattan, double difference) {
    return manhattan ? std::abs(difference) : difference * difference;
}

// What a shared column takes off the sum of two norms.
double overlap(bool manhattan, double x, double y) {
    return manhattan ? std::abs(x) + std::abs(y) - std::abs(x - y) : 2 * x * y;
}

double norm(const Cloud& cloud, Index point) {
    const double factor = cloud.factor(point);
    const bool manhattan = cloud.is_manhattan();
    double total = 0;
    for (const Entry& entry : cloud.entries(point)) total += term(manhattan, entry.value * factor);
    return total;
}

struct RankedEntry {
    Index column;
    double value;
    double tail;  ///< The norm of the entries after this one.
};

std::vector<RankedEntry> largest_first(const Cloud& cloud, Index point) {
    std::vector<RankedEntry> ranked;
    for (const auto [column, value] : cloud.entries(point))
        ranked.push_back({column, value * cloud.factor(point), 0});
    std::ranges::sort(ranked, {}, [](const RankedEntry& entry) { return -std::abs(entry.value); });
    for (std::size_t i = ranked.size(); i-- > 1;)
        ranked[i - 1].tail = ranked[i].tail + term(cloud.is_manhattan(), ranked[i].value);
    return ranked;
}

// The entries of each column, by ascending point. Columns are hashed, so empty ones take no room.
struct ColumnIndex {
    static constexpr Index unused = -1;

    ColumnIndex(const Cloud& cloud, const Context& context) : norms(cloud.size()) {
        const std::int64_t n_entries = cloud.n_entries();
        const std::int64_t n_used = std::min(n_entries, cloud.n_coordinates());
        columns.assign(std::bit_ceil(std::size_t(n_used + n_used / 2 + 1)), unused);
        starts.assign(columns.size() + 1, 0);
        Pacer pacer(context);
        for (Index i = 0; i < cloud.size(); ++i) {
            pacer.add(std::ssize(cloud.entries(i)));
            norms[i] = norm(cloud, i);
            longest_row = std::max(longest_row, cloud.entries(i).size());
            for (const Entry& entry : cloud.entries(i)) {
                const std::size_t at = slot(entry.column);
                columns[at] = entry.column;
                ++starts[at];
            }
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        points.resize(n_entries);
        values.resize(n_entries);
        for (Index i = cloud.size(); i-- > 0;) {
            pacer.add(std::ssize(cloud.entries(i)));
            const double factor = cloud.factor(i);
            for (const auto [column, value] : cloud.entries(i)) {
                const std::int64_t e = --starts[slot(column)];
                points[e] = i;
                values[e] = value * factor;
            }
        }
    }

    // The column's place in the hash table, or else an empty one.
    std::size_t slot(Index column) const {
        constexpr std::uint32_t golden_section = 0x9e3779b9;
        std::size_t at = (std::uint32_t(column) * golden_section) * columns.size() >> 32;
        while (columns[at] != column && columns[at] != unused) at = (at + 1) & (columns.size() - 1);
        return at;
    }

    std::pair<std::int64_t, std::int64_t> range(Index column) const {
        const std::size_t at = slot(column);
        return {starts[at], starts[at + 1]};
    }

    void rank_entries(const Cloud& cloud, const Context& context) {
        row_starts.assign(1, 0);
        for (Index i = 0; i < cloud.size(); ++i)
            row_starts.push_back(row_starts.back() + std::ssize(cloud.entries(i)));
        ranks.resize(points.size());
        tails.resize(points.size());
        const Index grain = Adjacency::rows_per_task(cloud.size(), std::ssize(points));
        context.for_chunks(cloud.size(), grain, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                Index rank = 0;
                for (const RankedEntry& entry : largest_first(cloud, i)) {
                    const auto [first, last] = range(entry.column);
                    const Index* all = points.data();
                    ranks[std::lower_bound(all + first, all + last, i) - all] = rank;
                    tails[row_starts[i] + rank++] = entry.tail;
                }
            }
        });
    }

    Buffer<Index> columns;
    Buffer<std::int64_t> starts;
    Buffer<Index> points;
    Buffer<double> values;
    Buffer<double> norms;
    std::size_t longest_row = 0;
    // For precise scores: each entry's place in largest_first(), and the tails there, row by row.
    Buffer<Index> ranks;
    Buffer<double> tails;
    std::vector<std::int64_t> row_starts;
};

// One thread's way to answer queries.
class Searcher {
public:
    Searcher(const ColumnIndex& index, const Cloud& points, const Cloud& queries,
             const Request& request, const Context& context)
        : index_(index),
          queries_(queries),
          request_(request),
          among_themselves_(&points == &queries),
          pacer_(context),
          ruler_(queries, points, context),
          scores_(points.size()) {}

    // Answers the query, unless the bounds on rounding leave too many candidates.
    bool screen(Index query) {
        constexpr Index scores_per_measurement = 256;
        const bool manhattan = queries_.is_manhattan();
        const double* norms = index_.norms.data();
        double* scores = scores_.data();
        // A bound on the rounding of the sums, as a share of the two norms.
        const auto n_terms = double(index_.longest_row + queries_.entries(query).size());
        const double error = 4 * (n_terms + 4) * std::numeric_limits<double>::epsilon();
        std::ranges::transform(index_.norms, scores, [=](double own) { return own * (1 - error); });
        for (const auto [column, value] : queries_.entries(query)) {
            const double x = value * queries_.factor(query);
            for (auto [e, end] = entries_in(column); e < end; ++e)
                scores[index_.points[e]] -= overlap(manhattan, x, index_.values[e]);
        }
        const double own = norm(queries_, query);
        const double offset = own * (1 - error);
        shortlist_.reset(request_, Index(scores_.size()) / scores_per_measurement);
        for_blocks([&](Index begin, Index end) {
            double bound = shortlist_.bound();
            for (Index i = begin; i < end; ++i) {
                const double lower = scores[i] + offset;
                if (lower > bound || (among_themselves_ && i == query)) continue;
                shortlist_.offer(i, lower, lower + 2 * error * (own + norms[i]));
                bound = shortlist_.bound();
            }
            return !shortlist_.is_crowded();
        });
        if (!shortlist_.is_crowded()) deliver(query);
        return !shortlist_.is_crowded();
    }

    void answer_precisely(Index query) {
        score_precisely(query);
        shortlist_.reset(request_, 0);
        shortlist_.give_up();
        Nearest& nearest = shortlist_.precise();
        for_blocks([&](Index begin, Index end) {
            const double cutoff = nearest.cutoff(begin);
            for (Index i = begin; i < end; ++i)
                if (scores_[i] < cutoff && !(among_themselves_ && i == query))
                    nearest.add({i, scores_[i]});
            return true;
        });
        deliver(query);
    }

private:
    // Sums over the columns that a point has shared with the query so far.
    struct Match {
        double differences;
        // Larger entries earn more, so only a point's largest ones earn all that so many can.
        std::int64_t credit;
    };

    void score_precisely(Index query) {
        constexpr double harmless_cancellation = 16;
        const bool manhattan = queries_.is_manhattan();
        const double own = norm(queries_, query);
        std::ranges::transform(index_.norms, scores_.begin(),
                               [=](double other) { return own + other; });
        matches_.assign(scores_.size(), {});
        const auto top_credit =
            std::int64_t(std::max(index_.longest_row, queries_.entries(query).size()));
        std::int64_t full_credit = 0;
        Index rank = 0;
        for (const auto [column, x, tail] : largest_first(queries_, query)) {
            full_credit += top_credit - rank;
            const std::int64_t wanted = tail * harmless_cancellation < own ? full_credit : -1;
            for (auto [e, end] = entries_in(column); e < end; ++e) {
                const Index point = index_.points[e];
                const double y = index_.values[e];
                Match& match = matches_[point];
                match.differences += term(manhattan, x - y);
                match.credit += top_credit - index_.ranks[e];
                scores_[point] =
                    match.credit == wanted
                        ? match.differences + (index_.tails[index_.row_starts[point] + rank] + tail)
                        : scores_[point] - overlap(manhattan, x, y);
            }
            ++rank;
        }
    }

    std::pair<std::int64_t, std::int64_t> entries_in(Index column) {
        const auto range = index_.range(column);
        pacer_.add(range.second - range.first);
        return range;
    }

    template <class Visit>
    void for_blocks(const Visit& visit) const {
        constexpr Index block_size = 64;
        const auto n = Index(scores_.size());
        for_scattered(chunk_count(n, block_size), [&](Index block) {
            const Index begin = block * block_size;
            return visit(begin, begin + std::min(block_size, n - begin));
        });
    }

    void deliver(Index query) {
        request_.deliver(query, shortlist_.settle(query, ruler_, measured_));
    }

    const ColumnIndex& index_;
    const Cloud& queries_;
    const Request& request_;
    bool among_themselves_;
    Pacer pacer_;
    Ruler ruler_;
    Shortlist shortlist_;
    Nearest measured_;
    Buffer<double> scores_;
    std::vector<Match> matches_;
};

}  // namespace

void search_columns(const Cloud& points, const Cloud& queries, const Request& request,
                    const Context& context) {
    ColumnIndex index(points, context);
    std::vector<std::optional<Searcher>> searchers(context.n_threads());
    std::vector<std::uint8_t> answered(queries.size());
    const auto for_unanswered = [&](const auto& answer) {
        constexpr Index queries_per_task = 16;
        context.for_chunks(queries.size(), queries_per_task, [&](Index begin, Index end) {
            auto& searcher = searchers[context.worker()];
            if (!searcher) searcher.emplace(index, points, queries, request, context);
            for (Index query = begin; query < end; ++query) {
                if (answered[query]) continue;
                context.report(search_stage, double(query) / queries.size());
                answer(*searcher, query);
            }
        });
    };
    for_unanswered([&](Searcher& own, Index query) { answered[query] = own.screen(query); });
    if (std::ranges::count(answered, 0) == 0) return;
    index.rank_entries(points, context);
    for_unanswered([](Searcher& own, Index query) { own.answer_precisely(query); });
}

}  // namespace eigencut
