"""One judge for clusterings of any shape and any k, and the measures that it is made of.

All of them give noise, and clusters of three points or fewer, to the nearest cluster first. Most
are a mean over the clusters by size.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import NON_NEGATIVE, UNIT_FREE

OURS: dict[str, Any] = {"source": "cvframework", **UNIT_FREE}
OUTLYING = 0.05  # noise that is less typical of its nearest cluster than this is rightly noise

# A cluster's score is the product of three logistic curves. These are the weights in each.
# benchmarks/fit_plausibility.py finds them.
WEIGHTS = (
    {
        "base": 0.57,
        "leak": -3.37,
        "valleys": -0.61,
        "paths": 0.51,
        "share": 2.67,
        "log share": 0.49,
        "share x dimensions": -2.59,
        "ranks x dimensions": 1.02,
    },
    {
        "base": 2.17,
        "paths": 3.45,
        "peak": -1.25,
        "strays": -1.33,
        "sprawl": 14.24,
        "share x depth": -5.88,
    },
    {"base": 2.26, "noise": -7.13},
)


def mean_over_clusters(land: stats.Territories, values: stats.Floats) -> cvf.Breakdown:
    return cvf.Breakdown(land.shares @ values, per_cluster=land.by_cluster(values))


def part(*needs: stats.Statistic[Any], **traits: Any) -> Callable[..., cvf.InternalIndex]:
    return cvf.internal_index(stats.territories, *needs, **OURS | traits)


@part(stats.leaks, best="min", bounds=(0, 1), drifts_with_k=True)
def neighbor_leak(land: stats.Territories, leaks: stats.Floats) -> cvf.Breakdown:
    """How much of a cluster's links to mutual neighbours lead into other clusters.

    Two points are linked by exp(-r/12) - exp(-4), for the worse r of their ranks among each other's
    neighbours. A cluster's leak is the strength of the links that leave it, over that of all its
    links, or of all the other clusters' links if that is less.
    """
    return mean_over_clusters(land, leaks)


@part(stats.paths, best="min", bounds=NON_NEGATIVE, drifts_with_k=True)
def inner_valleys(land: stats.Territories, paths: stats.Paths) -> cvf.Breakdown:
    """How deep the valleys of density are inside a cluster, against those in the whole data.

    The depth between two points is the product of the shares of their density that each loses at
    the thinnest place on the best path between them. This is its mean over a cluster's pairs,
    divided by its mean over all pairs.
    """
    return mean_over_clusters(land, paths.depth.clip(0) / (max(paths.mean_depth, 0) + 1e-4))


@part(stats.paths, best="max", bounds=(-1, 1))
def path_silhouette(land: stats.Territories, paths: stats.Paths) -> cvf.Breakdown:
    """The silhouette along paths through the data, which follows clusters of any shape.

    The distance between two points is the longest reach on the path where that is least. The reach
    of two points is the largest of their distance and their cores, and a core is the mean distance
    to the third to sixth neighbours. No distance counts for more than twice the reach that joins
    95% of the points.
    """
    return mean_over_clusters(land, land.means(stats.silhouette_width(*paths.reach)))


@part(stats.second_peaks, best="min", bounds=NON_NEGATIVE, drifts_with_k=True)
def hidden_peak(land: stats.Territories, peaks: stats.Floats) -> cvf.Breakdown:
    """How clearly a cluster holds a second peak of density, in standard errors.

    The parts of a cluster merge as the reach rises. A part's excess is its mass above the density
    at which it merges, over the root of its mass. This is the largest excess of the lesser part.
    """
    return mean_over_clusters(land, peaks)


@part(stats.rank_nearness, best="max", bounds=(-1, 1))
def rank_silhouette(land: stats.Territories, ranks: stats.Nearness) -> cvf.Breakdown:
    """The silhouette by rank, which does not fade as the dimensions grow.

    The distance between two points is the worse of their ranks among each other's neighbours.
    """
    return mean_over_clusters(land, land.means(stats.silhouette_width(*ranks)))


@part(stats.rank_nearness, best="min", bounds=(0, 1))
def stray_share(land: stats.Territories, ranks: stats.Nearness) -> cvf.Breakdown:
    """The share of a cluster's points that are nearer to another cluster, by rank.

    A point strays if, by the distance of `rank_silhouette`, it is on average nearer to the points
    of some other cluster than to those of its own.
    """
    return mean_over_clusters(land, land.means(ranks.own > ranks.other * (1 + 1e-9)))


@part(stats.rank_nearness, best=None, bounds=(0, 1), drifts_with_k=True)
def sprawl(land: stats.Territories, ranks: stats.Nearness) -> cvf.Breakdown:
    """How far a cluster is from a ball. Clean borders round such a shape seldom come by chance.

    The mean distance of `rank_silhouette` between its points, as a share of all points, less half
    of its own share, which is the least that it could be.
    """
    return mean_over_clusters(land, (land.means(ranks.own) - land.shares / 2).clip(0))


@part(best="min", bounds=(-OUTLYING, 1))
def needless_noise(land: stats.Territories) -> cvf.Breakdown:
    """How much of a cluster was called noise, or split off in crumbs, though it is typical of it.

    Each such point counts min(1, mean core of the cluster / its own core)², and a noise point 0.05
    less, so that calling a far outlier noise lowers the value.
    """
    cores = land.landscape.cores
    usual = land.means(np.minimum(cores, land.landscape.horizon))[land.partition.codes]
    typical = np.where(cores > usual, usual / cores, 1) ** 2
    return mean_over_clusters(
        land, land.means(land.is_annexed * typical - OUTLYING * land.is_noise)
    )


@stats.statistic(
    stats.territories,
    stats.paths,
    neighbor_leak.recipe,
    inner_valleys.recipe,
    path_silhouette.recipe,
    rank_silhouette.recipe,
    hidden_peak.recipe,
    stray_share.recipe,
    sprawl.recipe,
    needless_noise.recipe,
)
def terms(
    land: stats.Territories, paths: stats.Paths, *parts: cvf.Breakdown
) -> dict[str, stats.Floats]:
    """What the weights multiply, for each cluster."""
    leak, valleys, by_path, by_rank, peak, strays, spread, noise = (
        np.asarray(each.per_cluster)[land.is_judged] for each in parts
    )
    dimensions = np.log(land.landscape.dimension)
    return {
        "base": np.ones(len(leak)),
        "leak": _root(leak),
        "valleys": np.log(valleys + 0.02),
        "paths": by_path,
        "peak": np.log1p(peak),
        "strays": _root(strays),
        "sprawl": spread,
        "noise": noise,
        "share": land.shares,
        "log share": np.log(land.shares),
        # In many dimensions density shows little: a large cluster may hide groups, and ranks tell.
        "share x dimensions": land.shares * dimensions,
        "ranks x dimensions": by_rank * dimensions,
        # Where the data has deep valleys, a large cluster is more likely to span one.
        "share x depth": land.shares * _root(max(paths.mean_depth, 0)),
    }


@part(terms, best="max", bounds=(0, 1))
def plausibility(land: stats.Territories, terms: dict[str, stats.Floats]) -> cvf.Breakdown:
    """How likely the clusters are to be the data's own groups, whatever their shape and number.

    The mean over clusters, by size, of a product of three logistic curves: for a cluster's borders,
    its body and its noise. They read the other indices of this family, the cluster's share of the
    points and the data's dimension. Their weights are fitted so that it follows the adjusted Rand
    index against known classes. Past 2,000 rows it reads a sample.
    """
    odds = np.array([sum(w * terms[name] for name, w in curve.items()) for curve in WEIGHTS])
    return mean_over_clusters(land, 1 / np.prod(1 + np.exp(-odds), axis=0))


@part(stats.local_nearness, best="min", bounds=(0, 1))
def border_density(land: stats.Territories, near: stats.Nearness) -> cvf.Breakdown:
    """How crowded the clusters' borders are: 0 with a gap between them, and 1 for an arbitrary cut.

    A point's margin is its mean distance to its nearest few in another cluster, less that in its
    own. With t the lesser of a third of a cluster's mean margin m, and twice its mean own distance,
    this is the share of its points with a margin under t, over the t / 2m of evenly spread margins,
    up to 1. Every cluster counts alike, whatever its size, shape or dimension.
    """
    margins = near.other - near.own
    mean = land.means(margins.clip(0))
    band = np.minimum(mean / 3, 2 * land.means(near.own))
    share = land.means(near.other <= (near.own + band[land.partition.codes]) * (1 + 1e-9))
    crowding = np.where(share > 0, np.fmin(share * 2 * mean / band, 1), 0)
    return cvf.Breakdown(crowding.mean(), per_cluster=land.by_cluster(crowding))


def _root(shares: stats.Floats | float) -> Any:
    """Rounding error near 0 would be large after a bare square root."""
    return np.sqrt(shares + 1e-6)
