// The settings of `Method::automatic`. docs/clustering.md says what each rule is for.
#pragma once

#include "eigencut/run.hpp"

namespace eigencut {

struct ClusterTuning {
    // Outliers: core.hpp.
    /// A group is small if a typical cluster is this many times larger.
    double smallness = 5;
    /// A small group needs this many vertices to add to a count that was not given.
    Index least_group = 5;
    /// An edge is faint below this share of the heaviest edge at one of its ends.
    double faint = 1e-4;
    /// A small community hangs loosely below this conductance, which a chain of four has.
    double whisker_conductance = 0.15;
    /// A whisker is as large as this many vertices at most, or this share of the graph.
    Index largest_whisker = 20;
    double whisker_share = 0.01;
    /// How often small clusters are set aside and the rest is solved again.
    int most_resolves = 3;

    // Networks: network.hpp.
    /// A graph is a network if this share of its vertices has under half its neighbours'
    /// neighbours.
    double fringe_share = 0.05;
    /// What networks are regularised by, as a fraction of the mean degree.
    double regularization = 0.5;
    /// The modularity by which a network's communities must beat those of a rewired copy.
    double least_modularity_gain = 0.03;
    /// The first choice of two clusterings stands if it has this share of the other's modularity.
    double modularity_share = 0.93;

    // The number of clusters: count.hpp. These were fitted to tables without structure...
    double slice_looseness = 0.16;
    double looseness_slope = 0.2;   ///< Slices are looser by this many times their eigenvalue.
    double chance_thickness = 250;  ///< At this thickness, chance can halve their looseness.
    double planar_width = 7;        ///< Above the second eigenvalue times n, for points in a plane.
    double least_gap = 1.5;
    // ...and these to labelled ones.
    double allowed_looseness = 0.23;
    double allowed_thickness = 600;
    double clean_looseness = 0.05;
    /// The counts that are tried even where no gap points to them.
    Index usual_counts = 24;
    /// No count above this is found, unless `max_clusters` asks for it.
    Index most_counts = 1000;
    /// Beyond this many entries of eigenvectors, a large count is sought on a coarser graph.
    double most_entries = 5e7;

    // Points: chance.hpp and metric.hpp.
    /// A table has structure if shuffling it raises its low eigenvalues by this factor.
    double least_slowdown = 1.5;
    /// A metric is learned in this many leading principal components...
    Index metric_rank = 32;
    /// ...with this share of the mean variance within the clusters added to each.
    double metric_ridge = 0.3;
    /// Both look at about this many rows, and trials at this many for each cluster.
    Index sample_size = 1500;
    Index sample_per_cluster = 30;

    /// A vector's error is then about 1%, which moves next to no labels.
    double tol = 1e-4;
    /// Enough to judge a count by.
    double search_tol = 0.02;
    /// In smaller clusters, single vertices sway the normalized cut more than they should.
    double least_refined_size = 100;
};

inline constexpr ClusterTuning cluster_tuning;

}  // namespace eigencut
