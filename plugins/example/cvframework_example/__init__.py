"""An example plugin: an index over a built-in statistic, and one with a statistic of its own."""

import math

import numpy as np

import cvframework as cvf
from cvframework import stats


@cvf.external_index(
    stats.pair_counts,
    best="max",
    bounds=(0, 1),
    symmetric=True,
    identical=1,
    chance_corrected=False,
    drifts_with_k=True,
    source="Braun-Blanquet, 1932",
)
def braun_blanquet(pairs: stats.PairCounts) -> float:
    """Pairs together in both partitions, over the larger side's pairs."""
    return pairs.both / max(pairs.in_class, pairs.in_cluster)


@stats.reducer(stats.distances, stats.clusters, combine=np.maximum)
def farthest_companions(tile: stats.Tile, clusters: stats.Partition) -> stats.Floats | None:
    """Each point's distance to the farthest point of its own cluster."""
    together = clusters.codes[tile.rows, None] == clusters.codes[tile.columns]
    if not together.any():
        return None
    within = np.where(together, tile.values, 0)
    farthest = np.zeros(len(clusters.codes))
    farthest[tile.rows] = within.max(axis=1)
    farthest[tile.columns] = within.max(axis=0)  # a pair is in one tile only, so credit both ends
    return farthest


@cvf.internal_index(
    stats.centroid_gaps,
    farthest_companions,
    stats.clusters,
    best="min",
    bounds=(0, math.inf),
    shift_invariant=True,
    scale_invariant=True,
    rotation_invariant=True,
    source="Chou, Su and Lai, 2004",
)
def cs_index(gaps: stats.CentroidGaps, farthest: stats.Floats, clusters: stats.Partition) -> float:
    """The width of the clusters as their points see it, against the gaps between centroids.

    The sum over clusters of their points' mean distance to their farthest companion, over the sum
    of each centroid's distance to the nearest other one.
    """
    return float((clusters.totals(farthest) / clusters.sizes).sum() / gaps.nearest.sum())


@cvf.hookimpl
def cvframework_external_indices() -> list[cvf.ExternalIndex]:
    return [braun_blanquet]


@cvf.hookimpl
def cvframework_internal_indices() -> list[cvf.InternalIndex]:
    return [cs_index]
