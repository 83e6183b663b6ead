"""How well each cluster recurs in reference partitions.

Each index is a mean over the references, and a clustering's score is the size-weighted mean of
its clusters' scores.
"""

from functools import partial

import numpy as np

import cvframework as cvf
from cvframework import stats
from cvframework.stats import Floats

_stability = partial(cvf.stability_index, stats.overlaps, best="max", bounds=(0, 1), identical=1)


@_stability(source="Law, Topchy and Jain, 2004")
def nmi_stability(overlaps: stats.Overlaps) -> cvf.Breakdown:
    """Agreement of a cluster with the union of the reference clusters that lie mostly in it.

    NMI({C, rest}, {C*, rest}), where C* joins the reference clusters with more than half of their
    points in C, and 0 if there is none. It gives a wrongly merged cluster a perfect score.
    """

    def against(r: stats.Overlap) -> Floats:
        positive = 2 * r.shared > r.other
        return _two_way_nmi(r, r.total(r.shared * positive), r.total(r.other * positive))

    return _mean(overlaps, [against(r) for r in overlaps.references])


@_stability(source="Alizadeh, Minaei-Bidgoli and Parvin, 2011")
def max_stability(overlaps: stats.Overlaps) -> cvf.Breakdown:
    """Agreement of a cluster with the largest reference cluster that lies mostly in it.

    As nmi_stability, with C* the largest such cluster alone, so that a merged cluster scores low.
    """

    def against(r: stats.Overlap) -> Floats:
        return _two_way_nmi(r, *r.best(r.other * (2 * r.shared > r.other)))

    return _mean(overlaps, [against(r) for r in overlaps.references])


@_stability(aliases=("aapmm",), source="Alizadeh, Yousefnezhad and Minaei-Bidgoli, 2015")
def apmm(overlaps: stats.Overlaps) -> cvf.Breakdown:
    """How little the references cut a cluster into pieces.

    2L / (2L + H), with L = log(n / cluster size) and H the entropy of the pieces. It cannot see a
    reference absorb the cluster, so a fragment gets a perfect score.
    """

    def against(r: stats.Overlap) -> Floats:
        noise = r.sizes - r.total(r.shared)  # each such point is a piece of its own
        pieces = r.total(_entropy(r.shared / r.sizes[r.cluster])) + noise * _entropy(1 / r.sizes)
        rarity = 2 * np.log(r.n / r.sizes)
        return np.where(r.sizes < r.n, rarity / (rarity + pieces), np.nan)

    return _mean(overlaps, [against(r) for r in overlaps.references])


@_stability(aliases=("bootstrap_jaccard", "clusterboot"), source="Hennig, 2007")
def jaccard_stability(overlaps: stats.Overlaps) -> cvf.Breakdown:
    """Overlap of a cluster with its best match in each reference.

    The largest |C and R| / |C or R| over the reference clusters R. Under 0.6 a cluster is
    untrustworthy; from 0.75 it is stable, and from 0.85 highly stable.
    """

    def against(r: stats.Overlap) -> Floats:
        shared, other = r.closest()
        return shared / (r.sizes + other - shared)

    return _mean(overlaps, [against(r) for r in overlaps.references])


def _mean(overlaps: stats.Overlaps, scores: list[Floats]) -> cvf.Breakdown:
    cvf.require(len(overlaps.sizes), "every point is noise")
    per_cluster = overlaps.mean(scores)
    known = ~np.isnan(per_cluster)
    cvf.require(known.any(), "no reference covers both a cluster and points outside it")
    return cvf.Breakdown(np.average(per_cluster[known], weights=overlaps.sizes[known]), per_cluster)


def _two_way_nmi(r: stats.Overlap, shared: Floats, other: Floats) -> Floats:
    """NMI of {C, rest} and {C*, rest}, where C* has `other` points, `shared` of them in C."""

    def entropy(*counts: Floats) -> Floats:
        return np.asarray(sum(_entropy(count / r.n) for count in counts))

    apart = entropy(r.sizes, r.n - r.sizes) + entropy(other, r.n - other)
    joint = entropy(shared, r.sizes - shared, other - shared, r.n - r.sizes - other + shared)
    information = np.maximum(apart - joint, 0)  # it is negative by rounding only
    return np.where(r.sizes < r.n, 2 * information / apart, np.nan)


def _entropy(shares: Floats) -> Floats:
    return np.where(shares > 0, -shares * np.log(shares), 0)
