// How well each number of clusters fits a graph.
//
// If a graph has k clusters, its k lowest eigenvectors are nearly constant on each. If it has
// fewer, the further vectors vary smoothly, and k-means can only slice them. The looseness of k
// clusters is the share of the vectors' variance that lies within the clusters: near 0 for true
// clusters, and 0.19 or more for slices, whatever the dimension.
//
// Chance makes slices tighter where few vertices lie along their boundary. That shows in their
// thickness: the square of a cluster's size, times the eigenvalue that tells how fast a walk mixes
// within it. It is about 10 along a curve, and grows with the size in two dimensions or more. A
// second eigenvalue above any in the plane shows more dimensions, and counts as more thickness.
#pragma once

#include "cluster/embedding.hpp"

namespace eigencut {

struct CountFit {
    Index count = 1;
    double looseness = 0;
    /// Slices of a graph without structure are hardly ever tighter than this.
    double of_chance = 0;
    /// Whether slices of a graph without structure are hardly ever this tight.
    bool is_beyond_chance = false;
    /// The modularity that the eigenvalues predict, times the margin by which it is tight.
    double score = 0;

    /// Whether the clusters are so tight that more could only be slices, or else must be tight too.
    bool is_clean() const;
};

/// The counts in [least, most] that are worth a trial, best first. None is below 2.
std::vector<CountFit> fit_counts(const Embedding& embedding, Index least, Index most,
                                 const Context& context);

/// From `size` to twice as many of n vertices, or all: one at random from each run of equal length.
std::vector<Index> sample_vertices(Index n, Index size, const Context& context);

/// The last count after which the values jump, or else 1.
Index last_gap(std::span<const double> values);

}  // namespace eigencut
