"""The statistics that formulas are written over, and the means to define new ones."""

from cvframework.arrays import Floats, Ints
from cvframework.inputs.contingency import Contingency, Groups, Parts
from cvframework.inputs.partition import Census, Partition
from cvframework.inputs.tree import Tree
from cvframework.metrics import Metric
from cvframework.passes.reducer import Reduction
from cvframework.passes.rows import Rows, Totals
from cvframework.passes.tiles import Distances, Tile
from cvframework.stats.centroid import (
    CentroidGaps,
    Centroids,
    SumsOfSquares,
    centroid_gaps,
    centroids,
    sums_of_squares,
)
from cvframework.stats.chance import information_above_chance, together_among_all, together_among_k
from cvframework.stats.coordinate_order import coordinate_ranks
from cvframework.stats.entropies import Association, Information, association, information, surprise
from cvframework.stats.extremes import diameters, distance_range, max_diameter, min_separation
from cvframework.stats.given import (
    census,
    clusters,
    data,
    distances,
    labels,
    metric,
    rows,
    tree,
    truth,
    unsampled,
    weights,
)
from cvframework.stats.guards import euclidean, several_clusters, unweighted, whole_weights
from cvframework.stats.kernel_density import Densities, distance_quantile, kernel_densities
from cvframework.stats.matching import best_matching, matched_cells
from cvframework.stats.mixture import icl_curve
from cvframework.stats.neighbors import (
    Neighbors,
    check_count,
    nearest_neighbors,
    own_neighbor_distances,
)
from cvframework.stats.pairs import PairCounts, disjoint_pairs, pair_counts
from cvframework.stats.ranks import Concordance, WithinSumMargins, concordance, within_sum_margins
from cvframework.stats.reach import DensityGaps, core_distances, density_gaps
from cvframework.stats.residuals import (
    CentroidDistances,
    CentroidMargins,
    centroid_distances,
    centroid_margins,
    distance_to_mean,
    silhouette_width,
)
from cvframework.stats.scatter import (
    Factored,
    cluster_scatters,
    discriminant_values,
    factor,
    factored_scatter,
    within_scatter,
)
from cvframework.stats.separations import (
    min_complete_separation,
    min_hausdorff_separation,
    min_mean_separation,
    point_separations,
)
from cvframework.stats.spanning import Forest, spanning_trees
from cvframework.stats.spread import (
    Spread,
    cophenetic_covariance,
    distance_spread,
    height_spread,
    leaf_distance_spread,
)
from cvframework.stats.stability import Overlap, Overlaps, overlaps
from cvframework.stats.statistic import Statistic, Steps, reducer, statistic
from cvframework.stats.sums import (
    DistanceSums,
    PairTotals,
    distance_sums,
    mean_diameters,
    pair_distances,
    pairs_by_cluster,
)
from cvframework.stats.sweep import (
    Pick,
    Recluster,
    Sweep,
    group_means,
    squared_error,
    sse_curve,
    sweep,
)
from cvframework.stats.table import contingency, whole_counts

__all__ = [
    "Association",
    "Census",
    "CentroidDistances",
    "CentroidGaps",
    "CentroidMargins",
    "Centroids",
    "Concordance",
    "Contingency",
    "Densities",
    "DensityGaps",
    "DistanceSums",
    "Distances",
    "Factored",
    "Floats",
    "Forest",
    "Groups",
    "Information",
    "Ints",
    "Metric",
    "Neighbors",
    "Overlap",
    "Overlaps",
    "PairCounts",
    "PairTotals",
    "Partition",
    "Parts",
    "Pick",
    "Recluster",
    "Reduction",
    "Rows",
    "Spread",
    "Statistic",
    "Steps",
    "SumsOfSquares",
    "Sweep",
    "Tile",
    "Totals",
    "Tree",
    "WithinSumMargins",
    "association",
    "best_matching",
    "census",
    "centroid_distances",
    "centroid_gaps",
    "centroid_margins",
    "centroids",
    "check_count",
    "cluster_scatters",
    "clusters",
    "concordance",
    "contingency",
    "coordinate_ranks",
    "cophenetic_covariance",
    "core_distances",
    "data",
    "density_gaps",
    "diameters",
    "discriminant_values",
    "disjoint_pairs",
    "distance_quantile",
    "distance_range",
    "distance_spread",
    "distance_sums",
    "distance_to_mean",
    "distances",
    "euclidean",
    "factor",
    "factored_scatter",
    "group_means",
    "height_spread",
    "icl_curve",
    "information",
    "information_above_chance",
    "kernel_densities",
    "labels",
    "leaf_distance_spread",
    "matched_cells",
    "max_diameter",
    "mean_diameters",
    "metric",
    "min_complete_separation",
    "min_hausdorff_separation",
    "min_mean_separation",
    "min_separation",
    "nearest_neighbors",
    "overlaps",
    "own_neighbor_distances",
    "pair_counts",
    "pair_distances",
    "pairs_by_cluster",
    "point_separations",
    "reducer",
    "rows",
    "several_clusters",
    "silhouette_width",
    "spanning_trees",
    "squared_error",
    "sse_curve",
    "statistic",
    "sums_of_squares",
    "surprise",
    "sweep",
    "together_among_all",
    "together_among_k",
    "tree",
    "truth",
    "unsampled",
    "unweighted",
    "weights",
    "whole_counts",
    "whole_weights",
    "within_scatter",
    "within_sum_margins",
]
