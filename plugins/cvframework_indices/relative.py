"""Rules that choose k from clusterings over a range of k."""

from functools import partial

import numpy as np

import cvframework as cvf
from cvframework import stats

Curve = dict[int, float]

_rule = partial(cvf.relative_index, shift_invariant=True, scale_invariant=True)

STEPS_AFTER = 3  # an elbow is judged by this many steps after it, so the rest cannot move it
CLEAR_LEAD = 3  # in log likelihood: odds of 20 to 1
HALVED_BOX = 3.2  # the sharpness at k=2 of a long box with no clusters in it


@_rule(stats.sweep, stats.sse_curve, source="Thorndike, 1953", rotation_invariant=True)
def elbow(
    sweep: stats.Sweep, sse: Curve, *, sharpness: float = 2.5, negligible: float = 0.05
) -> stats.Pick:
    """The k after which the fall in SSE becomes negligible.

    Without clusters, log SSE falls along a line in log k. A clear elbow is the last k that it
    reaches `sharpness` times as steeply as it takes any of the next three steps (twice that, if
    fewer follow). Those steps must all fall, and the bend must be as sharp between merging two of
    its own clusters and halving one. Failing one, it is the first k whose next step removes less
    than the share `negligible` of the total sum of squares, and the elbow is not clear.
    """
    cvf.require(len(sweep.labelings) > 1, "it needs at least two values of k")
    ks, lowest = np.array(list(sse)), np.minimum.accumulate(list(sse.values()))
    curve = {k: sse[k] for k in sweep.labelings}
    if lowest[-1] == 0 and (k := min(k for k in curve if sse[k] == 0)) < len(sweep.data) / 2:
        return stats.Pick(k, curve, f"at k={k} the points of every cluster are equal")

    slopes = -np.diff(np.log(lowest)) / np.diff(np.log(ks))
    gentlest = 1 / sweep.data.shape[1]  # half the slope of featureless data: below is a poor fit
    for step in reversed(range(len(slopes) - 1)):
        k, after = int(ks[step + 1]), slopes[step + 1 :][:STEPS_AFTER]
        ratio = slopes[step] / max(after.max(), gentlest)
        needed = sharpness if len(after) == STEPS_AFTER else 2 * sharpness
        needed = max(needed, HALVED_BOX if k == 2 else 0)
        is_sharp = ratio >= needed and after.min() > 0  # SSE that rises shows a poor fit
        if is_sharp and _own_sharpness(sweep.data, sweep.labelings[k], sse[k]) >= needed:
            reason = f"SSE has a clear elbow: it falls {ratio:.1f} times as steeply into k={k}"
            return stats.Pick(k, curve, f"{reason} as after it")

    falls = -np.diff(lowest) / np.diff(ks)
    flat = (int(k) for k in ks[:-1][falls < negligible * lowest[0]] if k in curve)
    k = next(flat, int(ks[-1]))
    shape = "is still falling" if k == ks[-1] else "only flattens gradually"
    return stats.Pick(k, curve, f"the elbow is not clear: SSE {shape} at k={k}", clear=False)


def _own_sharpness(data: stats.Floats, codes: stats.Ints, sse: float) -> float:
    """The bend at one labeling, between its cheapest merge and its best halving of a cluster.

    Poor labelings at the neighbouring k put false bends in the curve, but not in this.
    """
    from scipy.spatial.distance import pdist

    data, sizes = data - data[0], np.bincount(codes)
    k, means = len(sizes), stats.group_means(data, codes)
    one, other = np.triu_indices(k, 1)
    merge = (pdist(means, "sqeuclidean") / (1 / sizes[one] + 1 / sizes[other])).min()
    split = 0.0
    for code, mean in enumerate(means):
        points = data[codes == code] - mean
        side = points @ np.linalg.svd(points, full_matrices=False).Vh[0] > 0
        if 0 < side.sum() < len(side):
            split = max(split, np.sum(points[side].sum(axis=0) ** 2) / (len(side) * side.var()))
    into = np.log1p(np.divide(merge, sse)) / np.log(k / (k - 1))
    return float(into / (-np.log1p(-np.divide(split, sse)) / np.log1p(1 / k)))


@_rule(
    stats.sweep,
    stats.icl_curve,
    aliases=("integrated_completed_likelihood",),
    source="Biernacki, Celeux and Govaert, 2000",
)
def icl(sweep: stats.Sweep, likelihood: Curve) -> stats.Pick:
    """The k whose clusters describe the data best as distinct Gaussian groups.

    The integrated completed likelihood: a mixture's log likelihood, less the entropy of its
    memberships, less BIC's charge for its parameters. The mixture is read off each labeling, so
    clusters may differ in size, spread and shape. Cutting one group in two does not pay, which
    lets it answer k=1.
    """
    curve = {k: value for k, value in likelihood.items() if k in sweep.labelings}
    cvf.require(curve, "it needs three points for each cluster")
    k, *others = sorted(curve, key=lambda k: -curve[k])
    if k > 1 and 1 in curve and curve[k] - curve[1] < CLEAR_LEAD:
        reason = f"k={k} describes the data better than k=1 by no more than chance allows"
        return stats.Pick(1, curve, reason, clear=False)
    reason = f"k={k} describes the data best as distinct Gaussian groups"
    lead = curve[k] - curve[others[0]] if others else np.inf
    if others:
        reason += f", {lead:.1f} in log likelihood ahead of k={others[0]}"
    if likelihood[1] > curve[k]:
        reason += ", but k=1, which was not tried, is better still: there may be no clusters"
    return stats.Pick(k, curve, reason, clear=lead >= CLEAR_LEAD and likelihood[1] <= curve[k])


@_rule(
    stats.sweep,
    stats.sse_curve,
    aliases=("gap",),
    source="Tibshirani, Walther and Hastie, 2001",
)
def gap_statistic(sweep: stats.Sweep, sse: Curve, *, runs: int = 20) -> stats.Pick:
    """The first k whose lead over uniform data is within a standard error of the next k's.

    gap = mean log SSE of reference samples - log SSE. The references are uniform in the data's
    bounding box along its principal axes, and are clustered as the data was.
    """
    centred = sweep.data - sweep.data.mean(axis=0)
    sides = np.ptp(centred @ np.linalg.svd(centred, full_matrices=False).Vh.T, axis=0)
    cvf.require(sides.any(), "all the points are equal")

    def log_sse(recluster: stats.Recluster, random: np.random.Generator) -> stats.Floats:
        points = random.random((len(centred), len(sides))) * sides
        return np.log([stats.squared_error(points, codes) for codes in recluster(points).values()])

    ks, reference = list(sweep.labelings), sweep.repeat(log_sse, runs)
    gaps = reference.mean(axis=0) - np.log([sse[k] for k in ks])
    errors = reference.std(axis=0) * np.sqrt(1 + 1 / runs)
    enough = np.flatnonzero(gaps[:-1] >= (gaps - errors)[1:])
    k = ks[enough[0] if len(enough) else -1]
    reason = "stops growing by a standard error" if len(enough) else "is still growing"
    return stats.Pick(
        k,
        dict(zip(ks, gaps, strict=True)),
        f"the lead over uniform data {reason} at k={k}",
        clear=bool(len(enough)),
        errors=dict(zip(ks, errors, strict=True)),
    )


@_rule(stats.sweep, stats.sse_curve, source="Hartigan, 1975", rotation_invariant=True)
def hartigan(sweep: stats.Sweep, sse: Curve, *, threshold: float = 10) -> stats.Pick:
    """The first k at which one more cluster is not worth adding.

    The first k with (SSE(k) / SSE(k+1) - 1)(n - k - 1) at or below `threshold`.
    """
    n, ks = len(sweep.data), [k for k in sweep.labelings if k + 1 in sse and sse[k] > 0]
    cvf.require(ks, "it needs two consecutive values of k, and SSE above zero")
    curve = {k: (np.divide(sse[k], sse[k + 1]) - 1) * (n - k - 1) for k in ks}
    for k in ks:
        if curve[k] <= threshold:
            return stats.Pick(
                k, curve, f"the gain from another cluster falls to {threshold} at k={k}"
            )
    reason = f"the gain from another cluster stays above {threshold} for every k"
    return stats.Pick(ks[-1] + 1, curve, reason, clear=False)


@_rule(
    stats.sweep,
    stats.sse_curve,
    aliases=("kl",),
    source="Krzanowski and Lai, 1988",
    rotation_invariant=True,
)
def krzanowski_lai(sweep: stats.Sweep, sse: Curve) -> stats.Pick:
    """The k that gains most against the next, after allowing for the number of features.

    The largest |D(k) / D(k+1)|, with D(k) = (k-1)^(2/p) SSE(k-1) - k^(2/p) SSE(k).
    """
    scaled = {k: k ** (2 / sweep.data.shape[1]) * value for k, value in sse.items()}
    gains = {k: scaled[k - 1] - scaled[k] for k in scaled if k - 1 in scaled}
    curve = {
        k: abs(np.divide(gains[k], gains[k + 1])) for k in gains if k + 1 in gains and gains[k]
    }
    cvf.require(curve, "it needs three consecutive values of k, and SSE above zero")
    k = max(curve, key=lambda k: curve[k])
    return stats.Pick(k, curve, f"the step to k={k} gains {curve[k]:.3g} times as much as the next")


@_rule(stats.sweep, source="Tibshirani and Walther, 2005")
def prediction_strength(
    sweep: stats.Sweep, *, threshold: float = 0.8, runs: int = 10
) -> stats.Pick:
    """The largest k at which one half of the data predicts the clusters of the other.

    Each half is clustered. The strength is the smallest share, over a half's clusters, of pairs
    that also have the same nearest centroid in the other half. Its mean over random halvings must
    be above `threshold`.
    """
    from scipy.cluster.vq import vq

    ks, centred = list(sweep.labelings), sweep.data - sweep.data.mean(axis=0)
    testable = [k for k in ks if k < len(centred) // 2]
    cvf.require(testable, "half of the points are too few to cluster")
    order = np.lexsort(sweep.data.T)  # so that the halves do not depend on the order of the rows

    def strengths(recluster: stats.Recluster, random: np.random.Generator) -> list[float]:
        train, test = np.array_split(random.permutation(order), 2)
        learnt, found = recluster(sweep.data[train]), recluster(sweep.data[test])
        centroids = {k: stats.group_means(centred[train], learnt[k]) for k in testable}
        return [_weakest(found[k], vq(centred[test], centroids[k])[0]) for k in testable]

    trials = sweep.repeat(strengths, runs)
    curve = dict(zip(testable, trials.mean(axis=0), strict=True))
    errors = dict(
        zip(testable, trials.std(axis=0, ddof=min(1, runs - 1)) / np.sqrt(runs), strict=True)
    )
    if strong := [k for k in curve if curve[k] > threshold]:
        reason = f"k={strong[-1]} is the largest with a prediction strength above {threshold}"
        return stats.Pick(strong[-1], curve, reason, errors=errors)
    reason = f"no k has a prediction strength above {threshold}"
    return stats.Pick(max(curve, key=lambda k: curve[k]), curve, reason, clear=False, errors=errors)


def _weakest(clusters: stats.Ints, predicted: stats.Ints) -> float:
    """The smallest share, over the clusters, of pairs that are also predicted together."""
    table = np.zeros((clusters.max() + 1, predicted.max() + 1))
    np.add.at(table, (clusters, predicted), 1)
    sizes = table.sum(axis=1)
    return float(((table * (table - 1)).sum(axis=1) / (sizes * (sizes - 1)))[sizes > 1].min())
