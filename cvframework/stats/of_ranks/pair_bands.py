"""Sorts the pairs of chosen bins, a band of bins at a time, so that memory stays bounded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, TypeVar

import numpy as np

from cvframework.arrays import Array, Bools, Floats, Ints
from cvframework.passes.reducer import Outcome, Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled
from cvframework.runtime.threads import parallel_map
from cvframework.stats.definition import Steps
from cvframework.stats.of_ranks.pair_bins import BINS, FEW_KEYS, Bins, Pairs, Scale, bin_number

T = TypeVar("T")

BAND_BYTES = 640 * 2**20
GROUP_KEYS = 2**17  # sorted within the cache
RUN_KEYS = 2**20


class _Groups:
    """The pairs of some bins, in runs. A run is its keys, their weights and its groups' starts."""

    def __init__(self, pairs: Pairs, scale: Scale, group_of_bin: Ints) -> None:
        self.pairs, self.scale, self.group_of_bin = pairs, scale, group_of_bin
        self.runs: list[tuple[Ints, Floats, Ints]] = []
        self.loose: list[tuple[Ints, Floats]] = []
        self.count = 0

    def add(self, tile: Tile) -> None:
        keys, weights = self.pairs.of(tile, self.scale)
        self.loose.append((keys.copy(), weights.copy()))  # without the unused room behind them
        self.count += len(keys)
        if self.count >= RUN_KEYS:
            self.close_run()

    def merge(self, other: Self) -> None:
        other.close_run()
        self.runs += other.runs

    def close_run(self) -> None:
        if self.loose:
            keys, weights = map(np.concatenate, zip(*self.loose, strict=True))
            origin, shift = self.scale.origin, self.scale.shift
            groups, starts = _find_groups(keys, origin, shift, self.group_of_bin)
            run = np.empty(starts[-1], np.int64), np.empty(min(starts[-1], len(weights)))
            _deal(keys, weights, groups, starts.copy(), *run)
            self.runs.append((*run, starts))
        self.loose, self.count = [], 0

    def in_order(self, group: int) -> tuple[Ints, Floats]:
        keys = np.concatenate([keys[at[group] : at[group + 1]] for keys, _, at in self.runs])
        if not self.pairs.weighted:
            keys.sort()
            return keys, np.empty(0)
        weights = np.concatenate([each[at[group] : at[group + 1]] for _, each, at in self.runs])
        order = keys.argsort()
        return keys[order], weights[order]


@dataclass(frozen=True, eq=False)
class _Unshared:
    """A pass of its own: the bands of several labelings would not fit in memory together."""

    distances: Distances

    def reduce(self, reductions: Sequence[Reduction]) -> list[Outcome]:
        return self.distances.reduce([replace(each, source=self.distances) for each in reductions])


def band_keys(pairs: Pairs) -> int:
    return BAND_BYTES // (20 if pairs.weighted else 8)


def can_sort(pairs: Pairs, bins: Bins) -> Bools:
    """Which bins are small enough. The others must be split."""
    return bins.keys <= band_keys(pairs) // 16


def sort_groups(
    distances: Distances,
    pairs: Pairs,
    bins: Bins,
    groups: Sequence[Ints],
    digest: Callable[[int, Ints, Floats], T],
) -> Steps[list[T]]:
    """In one pass, `digest` of each group's number, sorted keys and weights (none if all are 1).

    A group is some places in `bins`. The groups rise, and fit in one band together.
    """
    group_of_bin = np.full(BINS, -1)
    for number, places in enumerate(groups):
        group_of_bin[bins.numbers[places]] = number
    low, high = int(bins.lows[groups[0][0]]), int(bins.highs[groups[-1][-1]])
    is_small = sum(bins.keys[places].sum() for places in groups) <= FEW_KEYS
    found: _Groups = yield Reduction(
        distances if is_small else _Unshared(distances),
        partial(_Groups, pairs, bins.scale._replace(low=low, high=high), group_of_bin),
        state_bytes=64 * RUN_KEYS,
    )
    found.close_run()
    digests = parallel_map(
        lambda group: digest(group, *found.in_order(group)), range(len(groups)), label="Sorting"
    )
    found.runs.clear()  # the engine still holds the reducer
    return digests


def sort_bins(
    distances: Distances,
    pairs: Pairs,
    bins: Bins,
    chosen: Bools,
    digest: Callable[[int, Ints, Floats], T],
) -> Steps[list[T]]:
    """`sort_groups` of the chosen bins, in as many passes as they need."""
    digests: list[T] = []
    for band in _cut(np.flatnonzero(chosen), bins, band_keys(pairs)):
        groups = _cut(band, bins, GROUP_KEYS)
        digests += yield from sort_groups(distances, pairs, bins, groups, digest)
    return digests


def _cut(places: Ints, bins: Bins, size: int) -> list[Ints]:
    """Stretches of about `size` keys."""
    stretches = np.cumsum(bins.keys[places]) // size
    return np.split(places, np.flatnonzero(np.diff(stretches)) + 1) if len(places) else []


@compiled
def _find_groups(keys: Ints, origin: int, shift: int, group_of_bin: Ints) -> tuple[Array, Ints]:
    """Each key's group, and where each group will start once those of group -1 are dropped."""
    groups, counts = np.empty(len(keys), np.int32), np.zeros(group_of_bin.max() + 2, np.intp)
    for step in range(len(keys)):
        groups[step] = group = group_of_bin[np.uint64(bin_number(keys[step], origin, shift))]
        counts[np.uint64(group + 1)] += 1
    counts[0] = 0
    return groups, np.cumsum(counts)


@compiled
def _deal(
    keys: Ints, weights: Floats, groups: Array, places: Ints, dealt: Ints, dealt_weights: Floats
) -> None:
    for step in range(len(keys)):
        if groups[step] >= 0:
            group = np.uint64(groups[step])
            place = np.uint64(places[group])
            places[group] += 1
            dealt[place] = keys[step]
            if len(weights):
                dealt_weights[place] = weights[step]
