"""Functions of the scatter matrices within clusters (W), between them (B) and in total (T)."""

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework_indices._traits import BY_FEATURE_IN_UNITS, IN_UNITS, NON_NEGATIVE, UNIT_FREE

DISCRIMINANT = UNIT_FREE | {"best": "max", "bounds": NON_NEGATIVE, "drifts_with_k": True}
FRIEDMAN_RUBIN = "Friedman and Rubin, 1967"
MAX_RCIP_VALUES = 25_000


def _exp(logarithm: float) -> float:
    cvf.require(abs(logarithm) < 708, f"its value, e^{logarithm:.0f}, is beyond a float's range")
    return float(np.exp(logarithm))


@cvf.internal_index(
    stats.discriminant_values,
    aliases=("friedman_rubin",),
    source=FRIEDMAN_RUBIN,
    **DISCRIMINANT | {"bounds": (1, np.inf)},
)
def det_ratio(values: stats.Floats) -> float:
    """The volume of the data over the volume within clusters: 1 over Wilks' lambda.

    det T / det W, for the total and within-cluster scatter matrices.
    """
    return _exp(np.log1p(values).sum())


@cvf.internal_index(
    stats.discriminant_values, stats.census, source="Scott and Symons, 1971", **DISCRIMINANT
)
def log_det_ratio(values: stats.Floats, census: stats.Census) -> float:
    """The gain in likelihood of Gaussian clusters of one shape over a single Gaussian.

    n ln(det T / det W), for the total and within-cluster scatter matrices.
    """
    return float(census.sizes.sum() * np.log1p(values).sum())


@cvf.internal_index(
    stats.discriminant_values, aliases=("hotelling_lawley",), source=FRIEDMAN_RUBIN, **DISCRIMINANT
)
def trace_wib(values: stats.Floats) -> float:
    """The spread between clusters, in units of the spread within them.

    trace(inverse(W) B), for the within-cluster and between-cluster scatter matrices.
    """
    return float(values.sum())


@cvf.internal_index(
    stats.factored_scatter,
    stats.census,
    best="min",
    bounds=NON_NEGATIVE,
    drifts_with_k=False,
    aliases=("marriott",),
    source="Marriott, 1971",
    **IN_UNITS,
)
def ksq_det_w(within: stats.Factored, census: stats.Census) -> float:
    """The volume within clusters, with a penalty for k.

    k² det W, for the within-cluster scatter matrix. It is 0 where W is singular.
    """
    return 0.0 if within.singular else _exp(2 * np.log(len(census.sizes)) + within.log_determinant)


@cvf.internal_index(
    stats.within_scatter,
    best="min",
    bounds=NON_NEGATIVE,
    drifts_with_k=True,
    aliases=("trcovw",),
    source="Milligan and Cooper, 1985",
    **BY_FEATURE_IN_UNITS,
)
def trace_cov_w(within: stats.Floats) -> float:
    """How much the entries of the within-cluster scatter matrix vary.

    The sum over the columns of W of the sample variance of the column's entries.
    """
    cvf.require(len(within) > 1, "it needs two features or more")
    unit = within.max() or 1.0
    variance = (within / unit).var(axis=0, ddof=1).sum()
    return _exp(np.log(variance) + 2 * np.log(unit)) if variance else 0.0


@cvf.internal_index(
    stats.cluster_scatters,
    stats.census,
    best="min",
    drifts_with_k=True,
    source="Scott and Symons, 1971",
    **IN_UNITS,
)
def scott_symons(scatters: stats.Floats, census: stats.Census) -> cvf.Breakdown:
    """The fit of Gaussian clusters, each with a shape of its own.

    The sum over clusters of m ln det(W_j / m), for a cluster of size m and scatter matrix W_j.
    """
    covariances = stats.factor(scatters / census.sizes[:, None, None])
    cvf.require(
        not covariances.singular, "a cluster's scatter is singular: it is flat or too small"
    )
    terms = census.sizes * covariances.log_determinant
    return cvf.Breakdown(terms.sum(), per_cluster=terms)


def _added_roots(roots: stats.Floats, other: stats.Floats) -> stats.Floats:
    """For each root A, and the other one B, the triangular R with R'R = A'A + B'B."""
    stacked = np.concatenate(np.broadcast_arrays(roots, other), axis=-2)
    return np.asarray(np.linalg.qr(stacked, mode="r"))


def _ridged_root(covariance: stats.Floats) -> stats.Floats:
    """Unlike a covariance, its root keeps a tiny variance beside a huge one."""
    p, factored = len(covariance), stats.factor(covariance)
    variances = np.where(factored.eigenvalues > 1e-14 * p, factored.eigenvalues, 0)
    root = np.sqrt(variances)[:, None] * factored.axes.T * factored.spreads
    return _added_roots(root, 10 ** (-6 / p) * np.eye(p))


@stats.statistic(stats.centroids)
def few_covariance_pairs(centroids: stats.Centroids) -> None:
    cvf.require(
        centroids.anchors.size <= MAX_RCIP_VALUES,
        f"it factors a matrix for each pair of clusters, and its limit is {MAX_RCIP_VALUES:,} "
        "clusters times features",
    )


@cvf.internal_index(
    stats.cluster_scatters,
    stats.centroids,
    stats.sums_of_squares,
    requires=(stats.several_clusters, few_covariance_pairs),
    cost="groups",
    best="min",
    bounds=NON_NEGATIVE,
    drifts_with_k=True,
    source="Araújo, Neto and Martins, 2013",
    **IN_UNITS,
)
def rcip(scatters: stats.Floats, centroids: stats.Centroids, squares: stats.SumsOfSquares) -> float:
    """The representative cross information potential: how much Gaussian clusters overlap.

    The sum over pairs of clusters of the normal density at c_i - c_j, with mean 0 and covariance
    S_i + S_j. S is a cluster's sample covariance plus 10^(-12/p) times the identity.
    """
    sizes, places = centroids.sizes, squares.deviations
    cvf.require(
        ((sizes > 1) | (centroids.sse == 0)).all(), "a cluster's weights add up to 1 or less"
    )
    roots = np.empty_like(scatters)
    for root, scatter, size in zip(roots, scatters, sizes, strict=True):
        root[:] = _ridged_root(scatter / (size - 1 if size > 1 else 1))
    total, batch = 0.0, 1 + 2**20 // roots[0].size
    for i in range(1, len(sizes)):
        for first in range(0, i, batch):
            some = slice(first, min(first + batch, i))
            # Turned round, each root is upper triangular and is solved without pivoting.
            pairs = _added_roots(roots[some], roots[i]).mT[:, ::-1, ::-1]
            steps = np.linalg.solve(pairs, (places[i] - places[some])[:, ::-1, None])[..., 0]
            widths = np.sqrt(2 * np.pi) * np.abs(np.linalg.diagonal(pairs))
            total += np.exp(-(steps**2 / 2 + np.log(widths)).sum(1)).sum()
    return total


@cvf.internal_index(
    stats.within_scatter,
    stats.sums_of_squares,
    stats.census,
    requires=(stats.several_clusters,),
    best="max",
    drifts_with_k=False,
    aliases=("ccc",),
    source="Sarle, 1983",
    **UNIT_FREE,
)
def cubic_clustering_criterion(
    within: stats.Floats, squares: stats.SumsOfSquares, census: stats.Census
) -> float:
    """The explained variance, against what k cubes explain of a uniform box of the same shape.

    ln((1 - E) / (1 - r_squared)) sqrt(n q / 2) / (0.001 + E)^1.2. E is Sarle's expected r_squared,
    and q the number of the box's edges that are at least as long as a cube's.
    """
    n, k = census.sizes.sum(), len(census.sizes)
    cvf.require(n > k and squares.total.any(), "it needs more distinct points than clusters")
    total = within + squares.deviations.T * census.sizes @ squares.deviations
    edges = np.sqrt(np.maximum(np.linalg.eigvalsh(total)[::-1], 0))
    cubes = np.exp((np.log(edges).cumsum() - np.log(k)) / np.arange(1, len(edges) + 1))
    q = np.flatnonzero((edges / cubes >= 1 - 1e-9)[: k - 1])[-1] + 1
    u = edges / cubes[q - 1]
    terms = np.where(np.arange(len(u)) < q, 1, u**2) / (n + u)
    unexplained = terms.sum() / (u @ u) * (n - k) ** 2 / n * (1 + 4 / n)
    gain = np.log(unexplained * squares.total.sum() / squares.within.sum())
    return float(gain * np.sqrt(n * q / 2) / (1.001 - unexplained) ** 1.2)
