// Walks a kd-tree with one query in each lane. Queries that lie close together visit nearly the
// same nodes, so they share each branch, and their sorted lists are updated without any.
#include "similarity/kernels.hpp"
#include "similarity/lanes.hpp"

namespace eigencut {
namespace {

using Offset = std::int64_t;
using Positions = Vector<std::int64_t>;

constexpr Offset lanes = native_lanes<double>;
constexpr double infinity = __builtin_inf();
constexpr int most_depth = 32;  // The tree is balanced, and holds fewer than 2^31 points.
constexpr int stride = 4;       // Points measured at once, to hide the latency of each sum.

// A register's worth of a packet. Spare lanes repeat the last query.
struct Queries {
    double* coordinates;
    Positions own;
    int count;

    Queries(const Packet& packet, int first, Offset dimension)
        : coordinates(packet.scratch),
          own(),
          count(packet.count - first < lanes ? packet.count - first : int(lanes)) {
        for (int lane = 0; lane < lanes; ++lane) {
            const int query = first + (lane < count ? lane : count - 1);
            own[lane] = packet.position + query;
            for (Offset j = 0; j < dimension; ++j)
                coordinates[j * lanes + lane] = packet.queries[query * dimension + j];
        }
    }

    Doubles coordinate(Offset j) const { return load<Doubles>(coordinates + j * lanes); }
};

template <bool Manhattan>
Doubles box_distance(const TreeView& tree, const Queries& queries, Offset node) {
    const double* low = tree.boxes + 2 * node * tree.dimension;
    const double* high = low + tree.dimension;
    Doubles total = {};
    for (Offset j = 0; j < tree.dimension; ++j) {
        const Doubles x = queries.coordinate(j);
        total += term<Manhattan>(larger(larger(low[j] - x, x - high[j]), Doubles{}));
    }
    return total;
}

template <bool Manhattan, class Accept>
void scan_leaf(const TreeView& tree, const Queries& queries, TreeNode leaf, const Doubles& bound,
               const Accept& accept) {
    const Offset dimension = tree.dimension;
    for (Offset first = leaf.begin; first < leaf.end; first += stride) {
        const double* rows = tree.points + first * dimension;
        Doubles totals[stride] = {};
        for (Offset j = 0; j < dimension; ++j) {
            const Doubles x = queries.coordinate(j);
            for (int i = 0; i < stride; ++i)
                totals[i] += term<Manhattan>(x - rows[i * dimension + j]);
        }
        unsigned close = 0;
        for (int i = 0; i < stride; ++i) close |= unsigned(below(totals[i], bound) != 0) << i;
        for (; close != 0; close &= close - 1) {
            const Offset point = first + __builtin_ctz(close);
            accept(point, queries.own == point ? Doubles{} + infinity : totals[point - first]);
        }
    }
}

// Calls accept(point, distances) wherever a lane may be below its bound, which accept may lower.
// Returns the number of points measured.
template <bool Manhattan, class Accept>
Offset walk(const TreeView& tree, const Queries& queries, const Doubles& bound,
            const Accept& accept) {
    Offset waiting[most_depth];
    Doubles waiting_distances[most_depth];
    int depth = 0;
    Offset measured = 0;
    waiting[depth] = 0;
    waiting_distances[depth++] = Doubles{};
    while (depth > 0) {
        Offset node = waiting[--depth];
        unsigned active = below(waiting_distances[depth], bound);
        while (active != 0 && tree.nodes[node].end - tree.nodes[node].begin > tree.leaf_size) {
            const Doubles distances[2] = {box_distance<Manhattan>(tree, queries, 2 * node + 1),
                                          box_distance<Manhattan>(tree, queries, 2 * node + 2)};
            // The first lane that still needs this node chooses where to go first.
            const unsigned near = below(distances[1], distances[0]) >> __builtin_ctz(active) & 1;
            waiting[depth] = 2 * node + 2 - near;
            waiting_distances[depth] = distances[1 - near];
            depth += int(below(distances[1 - near], bound) != 0);
            node = 2 * node + 1 + near;
            active = below(distances[near], bound);
        }
        if (active == 0) continue;
        scan_leaf<Manhattan>(tree, queries, tree.nodes[node], bound, accept);
        measured += tree.nodes[node].end - tree.nodes[node].begin;
    }
    return measured;
}

template <class Accept>
Offset walk(const TreeView& tree, const Queries& queries, const Doubles& bound,
            const Accept& accept) {
    return tree.manhattan ? walk<true>(tree, queries, bound, accept)
                          : walk<false>(tree, queries, bound, accept);
}

double nearest(const TreeView& tree, const Packet& packet, int k, Neighbor* found) {
    double* best = packet.scratch + tree.dimension * lanes;
    double* points = best + k * lanes;
    Offset measured = 0;
    for (int first = 0; first < packet.count; first += lanes) {
        const Queries queries(packet, first, tree.dimension);
        Doubles bound = Doubles{} + infinity;
        for (int rank = 0; rank < k; ++rank) {
            store(best + rank * lanes, bound);
            store(points + rank * lanes, Doubles{});
        }
        const auto insert = [&](Offset point, Doubles distances) {
            // From the back, a rank takes the one before it, or the new point, or stays.
            const Doubles added = Doubles{} + double(point);
            Doubles here = bound;
            Doubles here_point = load<Doubles>(points + (k - 1) * lanes);
            for (Offset at = (k - 1) * lanes; at > 0; at -= lanes) {
                const auto before = load<Doubles>(best + at - lanes);
                const auto before_point = load<Doubles>(points + at - lanes);
                store(best + at, larger(before, distances < here ? distances : here));
                store(points + at,
                      distances < before ? before_point : (distances < here ? added : here_point));
                here = before;
                here_point = before_point;
            }
            store(best, distances < here ? distances : here);
            store(points, distances < here ? added : here_point);
            bound = load<Doubles>(best + (k - 1) * lanes);
        };
        measured += queries.count * walk(tree, queries, bound, insert);
        for (Offset lane = 0; lane < queries.count; ++lane)
            for (int rank = 0; rank < k; ++rank)
                found[(first + lane) * k + rank] = {std::int32_t(points[rank * lanes + lane]),
                                                    best[rank * lanes + lane]};
    }
    return double(measured) / packet.count;
}

double within(const TreeView& tree, const Packet& packet, double bound, void* sink,
              double (*report)(void*, int, Neighbor)) {
    Offset measured = 0;
    for (int first = 0; first < packet.count; first += lanes) {
        const Queries queries(packet, first, tree.dimension);
        Doubles bounds = {};  // Spare lanes want nothing.
        for (int lane = 0; lane < queries.count; ++lane) bounds[lane] = bound;
        const auto offer = [&](Offset point, Doubles distances) {
            for (unsigned close = below(distances, bounds); close != 0; close &= close - 1) {
                const int lane = __builtin_ctz(close);
                bounds[lane] = report(sink, first + lane, {std::int32_t(point), distances[lane]});
            }
        };
        measured += queries.count * walk(tree, queries, bounds, offer);
    }
    return double(measured) / packet.count;
}

}  // namespace

const TreeKernels EIGENCUT_ISA::tree_kernels = {nearest, within};

}  // namespace eigencut
