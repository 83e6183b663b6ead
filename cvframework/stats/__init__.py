"""The statistics that formulas are written over, and the means to define new ones."""

from cvframework.arrays import Floats, Ints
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
from cvframework.stats.mixture import icl_curve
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

__all__ = [
    "Census",
    "CentroidDistances",
    "CentroidGaps",
    "CentroidMargins",
    "Centroids",
    "DistanceSums",
    "Distances",
    "Factored",
    "Floats",
    "Ints",
    "Metric",
    "Overlap",
    "Overlaps",
    "PairTotals",
    "Partition",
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
    "census",
    "centroid_distances",
    "centroid_gaps",
    "centroid_margins",
    "centroids",
    "cluster_scatters",
    "clusters",
    "cophenetic_covariance",
    "data",
    "diameters",
    "discriminant_values",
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
    "labels",
    "leaf_distance_spread",
    "max_diameter",
    "mean_diameters",
    "metric",
    "min_complete_separation",
    "min_hausdorff_separation",
    "min_mean_separation",
    "min_separation",
    "overlaps",
    "pair_distances",
    "pairs_by_cluster",
    "point_separations",
    "reducer",
    "rows",
    "several_clusters",
    "silhouette_width",
    "squared_error",
    "sse_curve",
    "statistic",
    "sums_of_squares",
    "sweep",
    "tree",
    "truth",
    "unsampled",
    "unweighted",
    "weights",
    "whole_weights",
    "within_scatter",
]
