#include "similarity/pieces.hpp"

#include <tuple>

namespace eigencut {

DisjointSets find_pieces(const Neighborhoods& near, double longest, const Context& context) {
    DisjointSets pieces(near.size());
    Pacer pacer(context);
    for (Index i = 0; i < near.size() && pieces.count() > 1; ++i) {
        pacer.add(near.k());
        for (Index rank = 0; rank < near.k() && near.reduced(i, rank) <= longest; ++rank)
            pieces.join(i, near.points(i, rank));
    }
    return pieces;
}

// Thinning each piece lets neighbourhoods reach further, until they cross the gaps. A gap is so
// found at a resolution in proportion to its width, for a fraction of the first search's cost.
std::vector<Pair> find_links(const Cloud& points, const Neighborhoods& near,
                             std::span<const Index> position_of, const Context& context) {
    constexpr Index thinning = 6;
    constexpr Index n_neighbors =
        10;  // More than `thinning`, so a piece sees others before it ends.
    DisjointSets pieces = find_pieces(near, std::numeric_limits<double>::infinity(), context);
    std::vector<Pair> links;
    // Lists of neighbours say nothing about the gaps between their pieces.
    if (points.is_sparse() && points.metric() == Metric::precomputed) return links;
    std::vector<Index> sample(pieces.count() > 1 ? points.size() : 0);
    std::iota(sample.begin(), sample.end(), 0);
    std::vector<Index> seen(sample.size());
    while (pieces.count() > 1) {
        for (const Index point : sample) seen[pieces.root(point)] = 0;
        std::erase_if(sample,
                      [&](Index point) { return seen[pieces.root(point)]++ % thinning != 0; });
        Cloud thinned = points.select(sample);
        const Neighborhoods wide = find_neighborhoods(thinned, n_neighbors, false, context);

        std::vector<Pair> crossings;
        for (Index i = 0; i < wide.size(); ++i) sample[i] = position_of[thinned.row(i)];
        for (Index i = 0; i < wide.size(); ++i) {
            const Index own = pieces.root(sample[i]);
            for (Index rank = 0; rank < wide.k(); ++rank) {
                const Index other = sample[wide.points(i, rank)];
                if (pieces.root(other) != own)
                    crossings.push_back({sample[i], other, wide.reduced(i, rank)});
            }
        }
        std::ranges::sort(crossings, {}, [](const Pair& pair) {
            return std::tuple(pair.reduced, pair.first, pair.second);
        });
        for (const Pair& pair : crossings)
            if (pieces.join(pair.first, pair.second)) links.push_back(pair);
    }
    return links;
}

}  // namespace eigencut
