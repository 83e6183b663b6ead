"""Whether clusters are dense regions with thin ones between them, whatever their shape."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import IN_UNITS, NON_NEGATIVE, UNIT_FREE


@cvf.internal_index(
    stats.density_gaps,
    stats.census,
    best="max",
    bounds=(-1, 1),
    aliases=("density_based_clustering_validation",),
    source="Moulavi, Jaskowiak, Campello, Zimek and Sander, 2014",
    **UNIT_FREE | {"rotation_invariant": None},  # the axes matter, but only in a tie
)
def dbcv(gaps: stats.DensityGaps, census: stats.Census) -> cvf.Breakdown:
    """How much thinner the data is between clusters than anywhere inside them. Noise lowers it.

    The sum over clusters of (m/n) (u - t) / max(u, t), for m of the n points, noise included. A
    point's core is the mean of distance^-p over the rest of its cluster, to the power -1/p, for p
    features, and the reach of two points is the largest of their distance and their cores. In the
    cluster's minimum spanning tree by reach, t is the longest edge between inner points (of all
    edges, if there is none), and u is the smallest reach from those to another cluster's. Ties in
    reach go by the smaller of an edge's two cores, then by distance, then by coordinates. A cluster
    of fewer than 3 points counts as noise.
    """
    is_noise = np.isnan(gaps.sparseness)
    validity = np.where(is_noise, np.nan, stats.silhouette_width(gaps.sparseness, gaps.separation))
    total = census.sizes[~is_noise] @ validity[~is_noise]
    parts = {"": validity, "sparseness": gaps.sparseness, "separation": gaps.separation}
    return cvf.Breakdown(total / (census.sizes.sum() + census.noise), per_cluster=parts)


@cvf.internal_index(
    stats.spanning_trees,
    stats.census,
    best="min",
    bounds=NON_NEGATIVE,
    drifts_with_k=True,
    aliases=("widestgap",),
    source="Hennig, fpc",
    **IN_UNITS,
)
def widest_gap(trees: stats.Forest, census: stats.Census) -> cvf.Breakdown:
    """The widest gap inside a cluster.

    The longest edge in any cluster's minimum spanning tree, which is 0 for a single point.
    """
    gaps = trees.longest(len(census.sizes)).clip(0)
    return cvf.Breakdown(gaps.max(), per_cluster=gaps)


@cvf.internal_index(
    stats.kernel_densities,
    stats.clusters,
    requires=(stats.several_clusters,),
    best="min",
    bounds=(0, 1),
    drifts_with_k=True,
    aliases=("denscut",),
    source="Hennig, fpc",
    **UNIT_FREE,
)
def density_cut(densities: stats.Densities, clusters: stats.Partition) -> cvf.Breakdown:
    """How much the borders between clusters run through dense regions.

    The mean over points of h g / max h², where h sums max(0, 1 - distance/q) over all points and g
    does so over those of other clusters. q is the `quantile` of the distances of all pairs.
    """
    cuts = densities.total * densities.foreign / densities.total.max() ** 2
    totals, sizes = clusters.totals(cuts), clusters.sizes
    return cvf.Breakdown(totals.sum() / sizes.sum(), per_cluster=totals / sizes, per_point=cuts)
