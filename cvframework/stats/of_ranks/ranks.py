"""What follows from the order of all the distances, found without holding them all."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import require
from cvframework.inputs.partition import Census, Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled, compiled_sum
from cvframework.stats import given, guards
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_distances.sums import PairTotals, pairs_by_cluster
from cvframework.stats.of_distances.ties import TIE, TIE_STEPS
from cvframework.stats.of_ranks.pair_bands import can_sort, sort_bins, sort_groups
from cvframework.stats.of_ranks.pair_bins import LAST_KEY, Bins, Pairs, all_bins, bin_number, split

MAX_SORTED_ROWS = 50_000  # both the passes and their length grow with the number of pairs


def distances_at(distances: Distances, clusters: Partition, ranks: Floats) -> Steps[Floats]:
    """The distances that would stand at `ranks`, from 0, if all pairs were sorted."""
    pairs = Pairs(clusters)
    keys = yield from _keys_at(distances, pairs, (yield from all_bins(distances, pairs)), ranks)
    return (keys & LAST_KEY).view(np.float64)


def _keys_at(distances: Distances, pairs: Pairs, bins: Bins, ranks: Floats) -> Steps[Ints]:
    places, inside = _locate(bins.within + bins.between, ranks)
    keys, open_places = bins.lows[places], np.unique(places[~bins.is_tied[places]])
    is_small = can_sort(pairs, bins)[open_places]
    for place in open_places[~is_small]:
        finer = yield from split(distances, pairs, bins, place)
        keys[places == place] = yield from _keys_at(
            distances, pairs, finer, inside[places == place]
        )

    def pick(group: int, in_order: Ints, weights: Floats) -> None:
        mine = places == groups[group][0]
        found = _locate(weights, inside[mine])[0] if len(weights) else inside[mine].astype(np.intp)
        keys[mine] = in_order[found]

    if groups := list(open_places[is_small, None]):
        yield from sort_groups(distances, pairs, bins, groups, pick)
    return keys


def _locate(counts: Floats, ranks: Floats) -> tuple[Ints, Floats]:
    """Which of some runs of `counts` items holds each rank, and the rank within that run."""
    starts = np.concatenate([[0], np.cumsum(counts[:-1])])
    places = np.searchsorted(starts, ranks, "right") - 1
    return places, ranks - starts[places]


@dataclass(frozen=True)
class Concordance:
    """Counts over all comparisons of a pair within a cluster with a pair between two."""

    concordant: float  # the pair within is closer
    discordant: float  # the pair within is farther apart


@statistic(given.census)
def _few_enough_to_sort(census: Census) -> None:
    require(
        census.rows <= MAX_SORTED_ROWS,
        f"it sorts all distances, and its limit is {MAX_SORTED_ROWS:,} rows; "
        "c_index and normalized_hubert_gamma are alike and have no limit",
    )


@statistic(
    given.distances,
    given.clusters,
    requires=(guards.several_clusters, guards.whole_weights, _few_enough_to_sort),
)
def concordance(distances: Distances, clusters: Partition) -> Steps[Concordance]:
    """How often a pair within a cluster is closer than a pair between two, and how often not."""
    pairs = Pairs(clusters)
    return Concordance(
        *(yield from _compare(distances, pairs, (yield from all_bins(distances, pairs))))
    )


def _compare(distances: Distances, pairs: Pairs, bins: Bins) -> Steps[Floats]:
    """Pairs in different bins compare as their bins do. Only a bin of both kinds is opened."""
    within, between = bins.within, bins.between
    counts: Floats = np.array(
        [between[1:] @ within[:-1].cumsum(), within[1:] @ between[:-1].cumsum()]
    )
    is_open, is_small = (within > 0) & (between > 0) & ~bins.is_tied, can_sort(pairs, bins)
    for place in np.flatnonzero(is_open & ~is_small).tolist():
        counts += yield from _compare(
            distances, pairs, (yield from split(distances, pairs, bins, place))
        )

    def digest(_: int, keys: Ints, weights: Floats) -> tuple[float, float]:
        return _compare_in_bins(keys, weights, bins.scale.origin, bins.scale.shift)

    inside = yield from sort_bins(distances, pairs, bins, is_open & is_small, digest)
    return np.asarray(counts + np.sum(inside, axis=0))


@dataclass(frozen=True)
class WithinSumMargins:
    """How far the summed distance within clusters is from the extremes for so many pairs."""

    above_least: float
    below_most: float


class _Margins:
    """Sums terms that are never negative, where the difference of two sums would cancel.

    Against the shortest pairs, which end at `near`, each pair on the wrong side of `near` costs
    its distance from it. The same goes for the longest pairs, which start at `far`.
    """

    def __init__(self, clusters: Partition, near: float, far: float) -> None:
        self.clusters, self.near, self.far = clusters, near, far
        self.sums = np.zeros(2)

    def add(self, tile: Tile) -> None:
        codes, weights = self.clusters.codes, self.clusters.weights
        sides = codes[tile.rows], codes[tile.columns], weights[tile.rows], weights[tile.columns]
        self.sums += _margins(tile.values, *sides, tile.diagonal, self.near, self.far)

    def merge(self, other: Self) -> None:
        self.sums += other.sums


@statistic(given.distances, given.clusters, pairs_by_cluster, requires=(guards.several_clusters,))
def within_sum_margins(
    distances: Distances, clusters: Partition, pairs: PairTotals
) -> Steps[WithinSumMargins]:
    """The summed distance within clusters, against as many of the shortest and longest pairs."""
    ranks = np.array([pairs.within - 1, pairs.between])
    near, far = yield from distances_at(distances, clusters, ranks)
    found: _Margins = yield Reduction(distances, partial(_Margins, clusters, near, far))
    rounding = (TIE - 1) * far * min(pairs.within, pairs.between)
    require(found.sums.sum() > rounding, "all distances are equal")
    return WithinSumMargins(*found.sums)


@compiled
def _compare_in_bins(keys: Ints, weights: Floats, origin: int, shift: int) -> tuple[float, float]:
    """`Concordance` among the sorted keys of each bin."""
    concordant = discordant = 0.0
    within = between = 0.0  # in this bin so far
    within_before = between_before = 0.0  # the same, without the present tie
    number, first = -1, 0
    for step in range(len(keys)):
        key = keys[step]
        if bin_number(key, origin, shift) != number:
            number, first = bin_number(key, origin, shift), key
            within = between = within_before = between_before = 0.0
        elif key - first > TIE_STEPS:
            first, within_before, between_before = key, within, between
        weight = weights[step] if len(weights) else 1.0
        as_within = weight * (key & 1)
        concordant += (weight - as_within) * within_before
        discordant += as_within * between_before
        within += as_within
        between += weight - as_within
    return concordant, discordant


@compiled_sum
def _margins(
    values: Floats,
    codes: Ints,
    column_codes: Ints,
    weights: Floats,
    column_weights: Floats,
    diagonal: bool,
    near: float,
    far: float,
) -> tuple[float, float]:
    above = below = 0.0
    for i in range(len(codes)):
        code, weight, first = codes[i], weights[i], i + 1 if diagonal else 0
        row, their_codes, their_weights = (
            values[i, first:],
            column_codes[first:],
            column_weights[first:],
        )
        row_above, row_below = 0.0, (weight - 1) / 2 * far if diagonal else 0.0  # its own copies
        for j in range(len(row)):
            sign = 1.0 if their_codes[j] == code else -1.0
            row_above += their_weights[j] * max(sign * (row[j] - near), 0.0)
            row_below += their_weights[j] * max(sign * (far - row[j]), 0.0)
        above += weight * row_above
        below += weight * row_below
    return above, below
