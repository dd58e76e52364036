// Neighbour search: what is asked, the routes, and the choice among them.
#pragma once

#include <functional>
#include <limits>
#include <span>

#include "similarity/cloud.hpp"
#include "similarity/kernels.hpp"

namespace eigencut {

inline constexpr const char* search_stage = "finding neighbours";

/// Where the queries are the points themselves, none is its own neighbour.
struct Request {
    /// How many neighbours, nearest first; there must be that many. With 0, all within `radius`.
    Index k = 0;
    double radius = std::numeric_limits<double>::infinity();  ///< A reduced distance.
    bool exact = true;
    /// Called once for each query, on any thread.
    std::function<void(Index query, std::span<const Neighbor> found)> deliver;
};

/// May first reorder the clouds, to put close points side by side. Results use the new positions.
void search(Cloud& points, Cloud& queries, const Request& request, const Context& context);

/// Compares each query with every point.
void search_blocks(const Cloud& points, const Cloud& queries, const Request& request,
                   const Context& context);
/// Compares each point with those of the cells around it, so it may miss a few neighbours.
void search_cells(const Cloud& points, const Request& request, const Context& context);
/// Follows each sparse query's columns to the points that share them.
void search_columns(const Cloud& points, const Cloud& queries, const Request& request,
                    const Context& context);
/// Reads each query's row of distances.
void search_distances(const Cloud& points, const Cloud& queries, const Request& request,
                      const Context& context);

/// Each point's nearest others, nearest first.
struct Neighborhoods {
    RowMatrix<Index> points;
    DenseMatrix reduced;

    Index size() const { return points.rows; }
    Index k() const { return points.cols; }
    std::span<const Index> of(Index point) const { return {points.row(point), std::size_t(k())}; }
    /// Each point's reduced distance to its neighbour of this rank, or to its last if it has fewer.
    std::vector<double> widths(Index rank) const;
};

/// Takes all other points if there are fewer than k, and reorders the cloud as search() does.
Neighborhoods find_neighborhoods(Cloud& points, Index k, bool exact, const Context& context);

struct Pair {
    Index first;
    Index second;
    double reduced;
};

/// Each pair no further apart than the reduced `radius`: once, or as often as it was given.
/// Reorders the cloud as search() does.
Buffer<Pair> find_pairs(Cloud& points, double radius, const Context& context);

}  // namespace eigencut
