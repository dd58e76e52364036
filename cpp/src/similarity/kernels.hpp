// The vector kernels of the neighbour searches. Distances are reduced ones: see cloud.hpp.
#pragma once

#include <cstdint>

#include "support/isa.hpp"

namespace eigencut {

/// Queries that walk the kd-tree together: a register of doubles, at the widest.
inline constexpr int packet_size = 8;

/// The points under a node of the kd-tree. The children of node i are 2i + 1 and 2i + 2.
struct TreeNode {
    std::int32_t begin;
    std::int32_t end;
};

struct TreeView {
    const TreeNode* nodes;
    const double* boxes;   ///< For each node, the lowest coordinates and then the highest.
    const double* points;  ///< Rows, padded to a whole packet with infinities.
    std::int32_t dimension;
    std::int32_t leaf_size;
    bool manhattan;
};

struct Packet {
    const double* queries;  ///< `count` rows.
    int count;
    std::int32_t position;  ///< The first query's own position in the tree, or far below 0.
    double* scratch;        ///< Room for packet_size * (dimension + 2 k) numbers.
};

struct Neighbor {
    std::int32_t point;
    double reduced;
};

struct TreeKernels {
    /// Writes k neighbours for each query, nearest first. Returns the mean of points measured.
    double (*nearest)(const TreeView& tree, const Packet& packet, int k, Neighbor* found);
    /// Calls report(sink, query, neighbor) for each point that is closer than the query's bound,
    /// which is `bound` at first, and then what `report` returns. Its own result is as above.
    double (*within)(const TreeView& tree, const Packet& packet, double bound, void* sink,
                     double (*report)(void*, int, Neighbor));
};

EIGENCUT_KERNEL_TABLE(TreeKernels, tree_kernels)

/// A tile of 8 queries by 48 points keeps 24 of the 32 widest registers summing.
inline constexpr int tile_rows = 8;
inline constexpr int panel_width = 48;

template <class Real>
struct Tile {
    int count;
    const Real* queries[tile_rows];
    Real cutoffs[tile_rows];
    Real scores[tile_rows][panel_width];
    std::uint64_t hits[tile_rows];  ///< A bit for each score below its query's cutoff.
};

/// A panel has a row of panel_width numbers for each coordinate, and then a row of offsets.
template <class Real>
using ScoreKernel = void (*)(const Real* panel, std::int32_t dimension, bool manhattan,
                             Tile<Real>& tile);

struct BlockKernels {
    /// Scores are the point's offset, less twice the dot product or plus the manhattan distance.
    ScoreKernel<float> screen;
    /// Scores are the point's offset plus the distance, which is summed from differences.
    ScoreKernel<double> measure;
    double (*reduced)(const double* a, const double* b, std::int32_t dimension, bool manhattan);
};

EIGENCUT_KERNEL_TABLE(BlockKernels, block_kernels)

}  // namespace eigencut
