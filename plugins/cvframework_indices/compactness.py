"""How tightly points gather round their centroids. These are defined for one cluster too."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import BY_FEATURE, IN_UNITS, NON_NEGATIVE, UNIT_FREE

ERROR = IN_UNITS | {"best": "min", "bounds": NON_NEGATIVE, "drifts_with_k": True}


@cvf.internal_index(
    stats.centroids, aliases=("wcss", "inertia", "trace_w"), source="Ward, 1963", **ERROR
)
def sse(centroids: stats.Centroids) -> cvf.Breakdown:
    """The squared error that k-means minimises.

    The sum of the squared distances from each point to its own centroid.
    """
    return cvf.Breakdown(centroids.sse.sum(), per_cluster=centroids.sse)


@cvf.internal_index(stats.centroids, aliases=("mse",), source="Ward, 1963", **ERROR)
def mean_sse(centroids: stats.Centroids) -> cvf.Breakdown:
    """The squared error of an average point.

    sse / n. For one cluster, its own squared error over its size.
    """
    value = centroids.sse.sum() / centroids.sizes.sum()
    return cvf.Breakdown(value, per_cluster=centroids.sse / centroids.sizes)


@cvf.internal_index(stats.centroids, source="Ball and Hall, 1965", **ERROR)
def ball_hall(centroids: stats.Centroids) -> cvf.Breakdown:
    """The variance of an average cluster, whatever its size.

    The mean over clusters of the cluster's squared error over its size.
    """
    variances = centroids.sse / centroids.sizes
    return cvf.Breakdown(variances.mean(), per_cluster=variances)


@cvf.internal_index(stats.centroids, source="NbClust's ball index", **ERROR)
def sse_per_cluster(centroids: stats.Centroids) -> cvf.Breakdown:
    """The squared error of an average cluster.

    sse / k.
    """
    return cvf.Breakdown(centroids.sse.mean(), per_cluster=centroids.sse)


@cvf.internal_index(
    stats.centroids, stats.centroid_distances, aliases=("dindex",), source="NbClust", **ERROR
)
def mean_centroid_distance(
    centroids: stats.Centroids, distances: stats.CentroidDistances
) -> cvf.Breakdown:
    """How far an average point lies from its centroid.

    The mean of the unsquared distances from each point to its own centroid.
    """
    sums, sizes = distances.totals.per_cluster, centroids.sizes
    return cvf.Breakdown(
        sums.sum() / sizes.sum(), per_cluster=sums / sizes, per_point=distances.totals.per_point
    )


@cvf.internal_index(
    stats.centroids,
    best="min",
    drifts_with_k=True,
    aliases=("banfield_raftery",),
    source="Banfield and Raftery, 1993",
    **IN_UNITS,
)
def banfeld_raftery(centroids: stats.Centroids) -> cvf.Breakdown:
    """The fit of round Gaussian clusters, each with a variance of its own.

    The sum over clusters of m ln(w / m), for a cluster of size m and squared error w.
    """
    cvf.require(centroids.sse.all(), "a cluster has no spread, so it has no logarithm")
    terms = centroids.sizes * np.log(centroids.sse / centroids.sizes)
    return cvf.Breakdown(terms.sum(), per_cluster=terms)


@stats.statistic(stats.centroids)
def variance_norms(centroids: stats.Centroids) -> stats.Floats:
    """The length of each cluster's vector of variances by feature."""
    return np.asarray(np.hypot.reduce(centroids.squares / centroids.sizes[:, None], axis=1))


@stats.statistic(variance_norms, stats.centroids, stats.sums_of_squares)
def scattering(
    norms: stats.Floats, centroids: stats.Centroids, squares: stats.SumsOfSquares
) -> stats.Floats:
    """Each cluster's variances, as a share of those of all the data."""
    return np.asarray(norms / np.hypot.reduce(squares.total / centroids.sizes.sum()))


@cvf.internal_index(
    scattering,
    best="min",
    bounds=NON_NEGATIVE,
    drifts_with_k=True,
    aliases=("scat",),
    source="Halkidi, Vazirgiannis and Batistakis, 2000",
    **BY_FEATURE,
)
def sd_scat(scattering: stats.Floats) -> cvf.Breakdown:
    """The variance of an average cluster, as a share of the data's.

    The mean over clusters of |v_j| / |v|, where v_j and v are the vectors of population
    variances by feature in cluster j and in all the data.
    """
    return cvf.Breakdown(scattering.mean(), per_cluster=scattering)


@cvf.internal_index(
    stats.census, bounds=NON_NEGATIVE, drifts_with_k=True, source="fpc's entropy", **UNIT_FREE
)
def cluster_size_entropy(census: stats.Census) -> float:
    """How even the sizes of the clusters are.

    The entropy, in nats, of the clusters' shares of the points. It is ln k for equal sizes.
    """
    shares = census.sizes / census.sizes.sum()
    return float(-shares @ np.log(shares))
