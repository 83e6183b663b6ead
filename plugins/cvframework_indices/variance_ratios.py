"""The squared deviations between clusters, set against those within them."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import BY_FEATURE, NON_NEGATIVE, UNIT_FREE

COMPARES = (stats.several_clusters,)


@cvf.internal_index(
    stats.sums_of_squares,
    stats.census,
    requires=COMPARES,
    best="max",
    bounds=NON_NEGATIVE,
    drifts_with_k=False,
    aliases=("ch", "variance_ratio", "pseudo_f", "calinski_harabasz_score"),
    source="Caliński and Harabasz, 1974",
    **UNIT_FREE,
)
def calinski_harabasz(squares: stats.SumsOfSquares, census: stats.Census) -> float:
    """The variance between clusters over the variance within them.

    (bss / (k - 1)) / (sse / (n - k)), where bss is the sum of squares between clusters.
    """
    n, k = census.sizes.sum(), len(census.sizes)
    cvf.require(n > k, "the weights add up to no more than the number of clusters")
    return float(squares.between.sum() / squares.within.sum() * (n - k) / (k - 1))


@cvf.internal_index(
    stats.sums_of_squares,
    requires=COMPARES,
    best="max",
    bounds=(0, 1),
    drifts_with_k=True,
    aliases=("rs", "explained_variance"),
    source="Sharma, 1996",
    **UNIT_FREE,
)
def r_squared(squares: stats.SumsOfSquares) -> float:
    """The share of the data's variance that the clusters explain.

    bss / (bss + sse), where bss is the sum of squares between clusters.
    """
    return float(squares.between.sum() / squares.total.sum())


@cvf.internal_index(
    stats.sums_of_squares,
    stats.census,
    requires=COMPARES,
    best="min",
    bounds=NON_NEGATIVE,
    aliases=("wb",),
    source="Zhao, Xu and Fränti, 2009",
    **UNIT_FREE,
)
def wb_index(squares: stats.SumsOfSquares, census: stats.Census) -> float:
    """The error within clusters over the spread between them, with a penalty for k.

    k sse / bss, where bss is the sum of squares between clusters.
    """
    return float(len(census.sizes) * squares.within.sum() / squares.between.sum())


@cvf.internal_index(
    stats.sums_of_squares,
    requires=COMPARES,
    best="max",
    drifts_with_k=True,
    source="Hartigan, 1975",
    **UNIT_FREE,
)
def log_ss_ratio(squares: stats.SumsOfSquares) -> float:
    """The spread between clusters over the error within them, on a log scale.

    ln(bss / sse), where bss is the sum of squares between clusters.
    """
    return float(np.log(squares.between.sum() / squares.within.sum()))


@stats.statistic(stats.sums_of_squares, stats.census, requires=COMPARES)
def feature_shares(squares: stats.SumsOfSquares, census: stats.Census) -> stats.Floats:
    """The share of each feature's variance that the clusters explain, over k."""
    cvf.require(squares.total.all(), "a feature is constant, so it has no variance to explain")
    return squares.between / squares.total / len(census.sizes)


RATKOWSKY = BY_FEATURE | {
    "best": "max",
    "bounds": (0, 0.5**0.5),
    "drifts_with_k": True,
    "source": "Ratkowsky and Lance, 1978",
}


@cvf.internal_index(feature_shares, **RATKOWSKY)
def ratkowsky_lance(shares: stats.Floats) -> float:
    """The explained share of an average feature, with a penalty for k.

    sqrt(mean(B_f / T_f) / k), with B_f and T_f a feature's between and total sums of squares.
    """
    return float(np.sqrt(shares.mean()))


@cvf.internal_index(feature_shares, **RATKOWSKY)
def ratkowsky_lance_mean_root(shares: stats.Floats) -> float:
    """Ratkowsky and Lance's index, with the root taken before the mean.

    mean(sqrt(B_f / T_f)) / sqrt(k), with B_f and T_f a feature's between and total sums of squares.
    """
    return float(np.sqrt(shares).mean())
