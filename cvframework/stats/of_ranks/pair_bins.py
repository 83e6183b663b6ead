"""A histogram of the distances of all pairs, whose bins can be split again.

A pair is a key: the bits of its distance, which sort as distances do, with the last bit set
if the pair is within a cluster.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from cvframework.arrays import Bools, Floats, Ints
from cvframework.inputs.partition import Partition
from cvframework.passes.reducer import Reduction
from cvframework.passes.tiles import Distances, Tile
from cvframework.runtime.compiled import compiled
from cvframework.stats.definition import Steps
from cvframework.stats.of_distances.ties import TIE_STEPS

BINS = 2**15
FEW_KEYS = 2**20  # so many are quicker to sort than to count first
LAST_KEY = 2**63 - 2  # also the mask that leaves a key's distance
OCTAVE = 2**52


class Scale(NamedTuple):
    """Takes the distances `low..high` into bins of equal width. The two end bins are open."""

    low: int
    high: int
    origin: int
    shift: int

    @classmethod
    def over(cls, low: int, high: int, start: int, stop: int) -> Self:
        """A scale whose bins are spread from `start` to `stop`."""
        shift = max(TIE_STEPS - 1, (stop - start) // (BINS - 3)).bit_length()
        # Edges keep away from `start` and from round numbers, where ties gather.
        return cls(low, high, max(0, start - int(1.382 * 2**shift)), shift)


@dataclass(frozen=True, eq=False)
class Bins:
    """The bins of a scale that hold a pair, in rising order."""

    scale: Scale
    numbers: Ints
    keys: Ints  # how many pairs of rows each holds
    lows: Ints
    highs: Ints
    between: Floats  # how many pairs of points, by weight
    within: Floats

    @property
    def is_tied(self) -> Bools:
        return self.highs - self.lows <= TIE_STEPS


class Pairs:
    """Turns tiles into keys."""

    def __init__(self, clusters: Partition) -> None:
        self.clusters = clusters
        self.weighted = bool((clusters.weights != 1).any())

    def of(self, tile: Tile, scale: Scale) -> tuple[Ints, Floats]:
        """The keys that the scale takes, and their weights unless all are 1."""
        codes, weights, rows, columns = (
            self.clusters.codes, self.clusters.weights, tile.rows, tile.columns
        )  # fmt: skip
        sides = codes[rows], codes[columns], weights[rows], weights[columns]
        bits = tile.values.view(np.int64)
        return _keys(bits, *sides, tile.diagonal, self.weighted, scale.low, scale.high)


class _Histogram:
    def __init__(self, pairs: Pairs, scale: Scale) -> None:
        self.pairs, self.scale = pairs, scale
        self.marks = np.zeros((BINS, 3), np.int64)  # the count, the lowest and the highest
        self.marks[:, 1] = LAST_KEY
        self.weights = np.zeros((BINS, 2))

    def add(self, tile: Tile) -> None:
        scale = self.scale
        _count(*self.pairs.of(tile, scale), scale.origin, scale.shift, self.marks, self.weights)

    def merge(self, other: Self) -> None:
        self.weights += other.weights
        for part, combine in enumerate((np.add, np.minimum, np.maximum)):
            self.marks[:, part] = combine(self.marks[:, part], other.marks[:, part])


def all_bins(distances: Distances, pairs: Pairs) -> Steps[Bins]:
    """Bins of all the pairs."""
    rows, sizes = len(distances.order), pairs.clusters.sizes
    keys = rows * (rows + 1) // 2
    if keys <= FEW_KEYS:
        marks = np.array([[0], [keys], [0], [LAST_KEY]])
        counts = np.array([[sizes @ (sizes.sum() - sizes)], [sizes @ (sizes - 1)]]) / 2
        return Bins(Scale(0, LAST_KEY, 0, 63), *marks, *counts)
    # The first block's distances show where most lie: few can be more than twice the longest.
    first_block = np.zeros((len(distances.blocks),) * 2, bool)
    first_block[0] = True
    seen = yield from _bins(distances, pairs, Scale.over(0, LAST_KEY, 0, LAST_KEY), first_block)
    start = int(seen.lows[np.argmax(seen.lows > 0)])
    scale = Scale.over(0, LAST_KEY, start, int(seen.highs[-1]) + OCTAVE)
    return (yield from _bins(distances, pairs, scale))


def split(distances: Distances, pairs: Pairs, bins: Bins, place: int) -> Steps[Bins]:
    """Finer bins of the pairs in one bin."""
    low, high = int(bins.lows[place]), int(bins.highs[place])
    return (yield from _bins(distances, pairs, Scale.over(low, high, low, high)))


def _bins(
    distances: Distances, pairs: Pairs, scale: Scale, tiles: Bools | None = None
) -> Steps[Bins]:
    start = partial(_Histogram, pairs, scale)
    found: _Histogram = yield Reduction(distances, start, tiles, 40 * BINS)
    numbers = np.flatnonzero(found.marks[:, 0])
    return Bins(scale, numbers, *found.marks[numbers].T, *found.weights[numbers].T)


@compiled
def bin_number(key: int, origin: int, shift: int) -> int:
    return min(max(((key & LAST_KEY) - origin) >> shift, 0), BINS - 1)


@compiled
def _keys(
    bits: Ints,
    codes: Ints,
    column_codes: Ints,
    weights: Floats,
    column_weights: Floats,
    diagonal: bool,
    weighted: bool,
    low: int,
    high: int,
) -> tuple[Ints, Floats]:
    keys = np.empty(bits.size + 1, np.int64)
    counts, made = np.empty(len(keys) if weighted else 0), np.uint64(0)
    for i in range(len(codes)):
        code, weight, first = codes[i], weights[i], i + 1 if diagonal else 0
        if diagonal and weight > 1 and low == 0:  # the pairs among a row's copies
            keys[made], counts[made] = 1, weight * (weight - 1) / 2
            made += np.uint64(1)
        row, their_codes, their_weights = (
            bits[i, first:],
            column_codes[first:],
            column_weights[first:],
        )
        for j in range(len(row)):
            distance = row[j] & LAST_KEY
            keys[made] = distance | (their_codes[j] == code)
            if weighted:
                counts[made] = weight * their_weights[j]
            made += np.uint64((distance >= low) & (distance <= high))
    return keys[:made], counts[:made]


@compiled
def _count(
    keys: Ints, counts: Floats, origin: int, shift: int, marks: Ints, weights: Floats
) -> None:
    for step in range(len(keys)):
        key = keys[step]
        number, distance = bin_number(key, origin, shift), key & LAST_KEY
        marks[number, 0] += 1
        marks[number, 1] = min(marks[number, 1], distance)
        marks[number, 2] = max(marks[number, 2], distance)
        weights[number, key & 1] += counts[step] if len(counts) else 1.0
