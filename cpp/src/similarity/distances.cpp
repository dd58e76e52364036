// The search among distances that the caller has computed: row i holds those of point i. In sparse
// rows, a pair that is not listed is infinitely far apart.
#include "similarity/nearest.hpp"
#include "similarity/search.hpp"

namespace eigencut {

void search_distances(const Cloud& points, const Cloud& queries, const Request& request,
                      const Context& context) {
    constexpr Index rows_per_task = 64;
    const Index n_columns = points.dimension();
    std::vector<Index> point_of(n_columns, -1);
    for (Index point = 0; point < points.size(); ++point) point_of[points.row(point)] = point;
    context.for_chunks(queries.size(), rows_per_task, [&](Index begin, Index end) {
        Nearest nearest;
        std::vector<double> row(queries.is_sparse() ? 0 : n_columns);
        std::vector<Neighbor> found;
        for (Index query = begin; query < end; ++query) {
            const Index own = &points == &queries ? query : -1;
            const auto add = [&](Index column, double reduced) {
                const Index point = point_of[column];
                if (point >= 0 && point != own) nearest.add({point, std::max(reduced, 0.0)});
            };
            nearest.reset(request.k, request.radius);
            if (queries.is_sparse()) {
                for (const auto [column, value] : queries.entries(query))
                    add(column, value * queries.factor(query));
            } else {
                queries.read(query, row.data());
                for (Index column = 0; column < n_columns; ++column) add(column, row[column]);
            }
            const auto listed = nearest.finish();
            found.assign(listed.begin(), listed.end());
            // A short list is filled up with the point itself, which makes no edge.
            if (request.k > 0) found.resize(request.k, {std::max(own, 0), HUGE_VAL});
            request.deliver(query, found);
        }
    });
}

}  // namespace eigencut
