// Where k-means starts, and the sample on which starts compete.
#pragma once

#include "kmeans/points.hpp"
#include "support/random.hpp"

namespace eigencut {

/// Greedy k-means++: each centre is the best of a few draws by squared distance.
Centers spread_centers(const TiledPoints& points, Index k, Random random, const Context& context);

/// The rows that QR with pivoting takes: each is the furthest from the span of those before it.
std::vector<Index> pivot_rows(const DenseMatrix& rows, Index count, const Context& context);

/// About `size` weighted points that stand for all. Far points and small clusters are favoured,
/// since a uniform sample would miss them.
TiledPoints representative_sample(const TiledPoints& points, Index k, Index size, Random random,
                                  const Context& context);

}  // namespace eigencut
