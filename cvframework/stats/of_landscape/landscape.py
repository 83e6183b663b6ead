"""What is known of the data before any labels: neighbours, density, and the paths between points.

Neighbours are counted by mass, in which the mean distinct row weighs 1. So a weight is the same as
repeating a row, and ties share their places.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.runtime.compiled import compiled
from cvframework.runtime.threads import parallel_map, spans
from cvframework.stats.of_distances.ties import TIE
from cvframework.stats.of_landscape.linkage import Linkage, link

CORE = 3, 7  # a point's core is its mean distance to the neighbours between these ranks
WIDE = 30  # the dimension is read from the growth of distances up to this rank
MOST_DIMENSIONS = 12  # in more, density would vary more than a few neighbours can show
LINK_RANK, LINK_CUTOFF = 12, 4  # a link falls by e over so many ranks, and ends after so many falls
BULK, HORIZON = 0.95, 2  # no reach counts for more than twice the one that joins this share
ROWS_PER_STEP = 128


class Links(NamedTuple):
    """The graph of mutual neighbours, as compressed rows. Each point is its own neighbour too."""

    starts: Ints
    ends: Ints
    strengths: Floats


@dataclass(frozen=True, eq=False)
class Landscape:
    distances: Floats
    masses: Floats
    ranks: Floats  # the worse of two points' places among each other's neighbours
    links: Links
    cores: Floats
    dimension: float
    linkage: Linkage
    horizon: float  # caps a reach or a core in a mean, which one far outlier would swamp

    @cached_property
    def pulls(self) -> Floats:
        """The masses, less for remote points: a way to break ties that reads no label's name."""
        return np.asarray(
            self.masses * np.exp(-(self.ranks @ self.masses) / self.masses.sum() ** 2)
        )

    def volumes(self, radii: Floats) -> Floats:
        """The inverse of the density that each radius stands for."""
        return np.asarray((radii / (self.linkage.levels[-1] or 1)) ** self.dimension)


def survey(distances: Floats, weights: Floats) -> Landscape:
    """The landscape of some weighted points, from all the distances between them."""
    masses = weights * np.sum(weights / _weight_at_zero(distances, weights)) / weights.sum()
    total = masses.sum()
    wide = min(WIDE, total / 2)  # few points have smaller neighbourhoods
    windows = np.array([np.multiply(CORE, min(1, total / WIDE)), (0, wide / 3), (0, wide)])
    ranks, radii = np.empty_like(distances), np.zeros((len(masses), len(windows)))

    def rank(rows: slice) -> None:
        order = distances[rows].argsort(axis=1)
        _rank(distances[rows], order, masses, windows, ranks[rows], radii[rows])

    parallel_map(rank, spans(len(masses), ROWS_PER_STEP), label="Neighbours")
    cores, near, far = radii.T.copy()
    shrinkage = np.average(np.divide(near, far, out=near, where=far > 0), weights=masses)
    dimension = -math.log(3) / math.log(np.clip(shrinkage, 1 / 3, 3 ** (-1 / MOST_DIMENSIONS)))
    _symmetrise(ranks)
    links = Links(*_link(ranks, masses, min(LINK_RANK, 0.5 + total / LINK_RANK)))
    linkage = link(distances, cores, np.zeros(len(masses), np.intp))
    joined = _masses_of_nodes(linkage.children, masses[linkage.order])
    horizon = HORIZON * linkage.levels[joined * TIE >= BULK * total].min() or math.inf
    return Landscape(distances, masses, ranks, links, cores, dimension, linkage, horizon)


@compiled
def _masses_of_nodes(children: Ints, masses: Floats) -> Floats:
    found = np.concatenate((masses, masses[1:]))
    for merge in range(len(children)):
        found[len(masses) + merge] = found[children[merge, 0]] + found[children[merge, 1]]
    return found


@compiled
def _weight_at_zero(distances: Floats, weights: Floats) -> Floats:
    found = np.zeros(len(weights))
    for i in range(len(weights)):
        for j in range(len(weights)):
            if distances[i, j] == 0:
                found[i] += weights[j]
    return found


@compiled
def _rank(
    distances: Floats, order: Ints, masses: Floats, windows: Floats, ranks: Floats, radii: Floats
) -> None:
    """Write each point's mid-rank, and the mean distance over each window of ranks."""
    widest = windows.max()
    for i in range(len(distances)):
        row, nearest, first, below = distances[i], order[i], 0, 0.0
        while first < len(row):
            distance, last, above = row[nearest[first]], first + 1, below + masses[nearest[first]]
            while last < len(row) and row[nearest[last]] <= distance * TIE:
                last, above = last + 1, above + masses[nearest[last]]
            for place in range(first, last):
                ranks[i, nearest[place]] = (below + above) / 2
            if below < widest:
                for w in range(len(windows)):
                    low, high = windows[w, 0], windows[w, 1]
                    overlap = min(above, high) - max(below, low)
                    if overlap > 1e-9 * high:  # less is rounding error
                        radii[i, w] += distance * overlap / (high - low)
            first, below = last, above


@compiled
def _link(ranks: Floats, masses: Floats, scale: float) -> tuple[Ints, Ints, Floats]:
    starts, cutoff = np.zeros(len(ranks) + 1, np.intp), LINK_CUTOFF * scale
    ends, strengths = [], []
    for i in range(len(ranks)):
        for j in range(len(ranks)):
            if ranks[i, j] < cutoff:
                fall = math.exp(-ranks[i, j] / scale) - math.exp(-LINK_CUTOFF)
                ends.append(j)
                strengths.append(masses[i] * masses[j] * fall)
        starts[i + 1] = len(ends)
    return starts, np.array(ends), np.array(strengths)


@compiled
def _symmetrise(ranks: Floats) -> None:
    for first in range(0, len(ranks), 16):  # a strip at a time stays in the cache
        for j in range(first, len(ranks)):
            for i in range(first, min(first + 16, j)):
                ranks[i, j] = ranks[j, i] = max(ranks[i, j], ranks[j, i])
