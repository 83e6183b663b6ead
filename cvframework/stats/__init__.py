"""The statistics that formulas are written over, and the means to define new ones."""

from cvframework.arrays import Floats, Ints
from cvframework.inputs.partition import Census, Partition
from cvframework.inputs.tables.contingency import Contingency, Groups, Parts
from cvframework.inputs.tree import Tree
from cvframework.metrics import Metric
from cvframework.passes.reducer import Reduction
from cvframework.passes.rows import Rows, Totals
from cvframework.passes.tiles import Distances, Tile
from cvframework.stats.definition import Statistic, Steps, reducer, statistic
from cvframework.stats.given import (
    census,
    clusters,
    data,
    distances,
    labels,
    metric,
    rows,
    sketch,
    tree,
    truth,
    unsampled,
    weights,
)
from cvframework.stats.guards import euclidean, several_clusters, unweighted, whole_weights
from cvframework.stats.of_centroids.centroid import (
    CentroidGaps,
    Centroids,
    SumsOfSquares,
    centroid_gaps,
    centroids,
    sums_of_squares,
)
from cvframework.stats.of_centroids.residuals import (
    CentroidDistances,
    CentroidMargins,
    centroid_distances,
    centroid_margins,
    distance_to_mean,
    silhouette_width,
)
from cvframework.stats.of_centroids.scatter import (
    Factored,
    cluster_scatters,
    discriminant_values,
    factor,
    factored_scatter,
    within_scatter,
)
from cvframework.stats.of_distances.extremes import (
    diameters,
    distance_range,
    max_diameter,
    min_separation,
)
from cvframework.stats.of_distances.separations import (
    min_complete_separation,
    min_hausdorff_separation,
    min_mean_separation,
    point_separations,
)
from cvframework.stats.of_distances.spread import (
    Spread,
    cophenetic_covariance,
    distance_spread,
    height_spread,
    leaf_distance_spread,
)
from cvframework.stats.of_distances.sums import (
    DistanceSums,
    PairTotals,
    distance_sums,
    mean_diameters,
    pair_distances,
    pairs_by_cluster,
)
from cvframework.stats.of_landscape.borders import Nearness, Paths, leaks, paths, rank_nearness
from cvframework.stats.of_landscape.margins import local_nearness
from cvframework.stats.of_landscape.peaks import second_peaks
from cvframework.stats.of_landscape.territories import Territories, territories
from cvframework.stats.of_neighbors.coordinate_order import coordinate_ranks
from cvframework.stats.of_neighbors.kernel_density import (
    Densities,
    distance_quantile,
    kernel_densities,
)
from cvframework.stats.of_neighbors.neighbors import (
    Neighbors,
    check_count,
    nearest_neighbors,
    own_neighbor_distances,
)
from cvframework.stats.of_neighbors.reach import DensityGaps, core_distances, density_gaps
from cvframework.stats.of_neighbors.spanning import Forest, spanning_trees
from cvframework.stats.of_ranks.ranks import (
    Concordance,
    WithinSumMargins,
    concordance,
    within_sum_margins,
)
from cvframework.stats.of_reclustering.mixture import icl_curve
from cvframework.stats.of_reclustering.stability import Overlap, Overlaps, overlaps
from cvframework.stats.of_reclustering.sweep import (
    Pick,
    Recluster,
    Sweep,
    group_means,
    squared_error,
    sse_curve,
    sweep,
)
from cvframework.stats.of_tables.chance import (
    information_above_chance,
    together_among_all,
    together_among_k,
)
from cvframework.stats.of_tables.entropies import (
    Association,
    Information,
    association,
    information,
    surprise,
)
from cvframework.stats.of_tables.matching import best_matching, matched_cells
from cvframework.stats.of_tables.pairs import PairCounts, disjoint_pairs, pair_counts
from cvframework.stats.of_tables.table import contingency, whole_counts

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
    "Nearness",
    "Neighbors",
    "Overlap",
    "Overlaps",
    "PairCounts",
    "PairTotals",
    "Partition",
    "Parts",
    "Paths",
    "Pick",
    "Recluster",
    "Reduction",
    "Rows",
    "Spread",
    "Statistic",
    "Steps",
    "SumsOfSquares",
    "Sweep",
    "Territories",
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
    "leaks",
    "local_nearness",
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
    "paths",
    "point_separations",
    "rank_nearness",
    "reducer",
    "rows",
    "second_peaks",
    "several_clusters",
    "silhouette_width",
    "sketch",
    "spanning_trees",
    "squared_error",
    "sse_curve",
    "statistic",
    "sums_of_squares",
    "surprise",
    "sweep",
    "territories",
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
