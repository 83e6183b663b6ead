"""Each cluster's size, mean and spread, in one pass that is stable far from the origin."""

from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints, Matrix
from cvframework.inputs.data import is_sparse
from cvframework.inputs.partition import Partition
from cvframework.runtime.compiled import compiled


class Moments:
    """A centroid is `anchors + offsets`: one of its points, and the way from there.

    Keeping the two apart keeps the digits that a sum of timestamps would lose, and gives a
    cluster of equal rows a spread of exactly zero.
    """

    def __init__(self, clusters: int, features: int) -> None:
        self.sizes = np.zeros(clusters)
        self.anchors = np.zeros((clusters, features))
        self.offsets = np.zeros((clusters, features))
        self.squares = np.zeros((clusters, features))  # summed squared deviations from the centroid

    def include(self, values: Matrix, clusters: Partition) -> None:
        if is_sparse(values):
            self.merge(self._of_sparse(values, clusters))
        else:
            _include(values, clusters.codes, clusters.weights, *self._parts)

    def merge(self, other: Self) -> None:
        _merge(*other._parts, *self._parts)

    @property
    def _parts(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.sizes, self.anchors, self.offsets, self.squares

    def _of_sparse(self, values: Matrix, clusters: Partition) -> Self:
        """From the stored entries alone: a cluster's zeros in one feature all deviate alike."""
        k, p = self.anchors.shape
        new = type(self)(k, p)
        present, first_rows = np.unique(clusters.codes, return_index=True)
        new.sizes = np.asarray(np.bincount(clusters.codes, clusters.weights, k), float)
        new.anchors[present] = values[first_rows].toarray()
        lengths = np.diff(values.indptr)
        cells = np.repeat(clusters.codes, lengths) * p + values.indices
        weights = np.repeat(clusters.weights, lengths)

        def by_cell(terms: Floats) -> Floats:
            return np.asarray(np.bincount(cells, terms, k * p), float).reshape(k, p)

        zeros = new.sizes[:, None] - by_cell(weights)
        steps = values.data - new.anchors.take(cells)
        sums = by_cell(weights * steps) - zeros * new.anchors
        new.offsets[present] = sums[present] / new.sizes[present, None]
        new.squares = by_cell(weights * (steps - new.offsets.take(cells)) ** 2)
        new.squares += zeros * (new.anchors + new.offsets) ** 2
        return new


@compiled
def _include(
    values: Floats,
    codes: Ints,
    weights: Floats,
    sizes: Floats,
    anchors: Floats,
    offsets: Floats,
    squares: Floats,
) -> None:
    """Welford's update, a row at a time."""
    for i in range(len(values)):
        c, weight = codes[i], weights[i]
        if sizes[c] == 0:
            for f in range(values.shape[1]):
                anchors[c, f] = values[i, f]
        pull = weight / (sizes[c] + weight)
        mass = pull * sizes[c]
        sizes[c] += weight
        for f in range(values.shape[1]):
            step = (values[i, f] - anchors[c, f]) - offsets[c, f]
            offsets[c, f] += pull * step
            squares[c, f] += mass * step * step


@compiled
def _merge(
    new_sizes: Floats,
    new_anchors: Floats,
    new_offsets: Floats,
    new_squares: Floats,
    sizes: Floats,
    anchors: Floats,
    offsets: Floats,
    squares: Floats,
) -> None:
    """Chan's update, a cluster at a time."""
    for c in range(len(sizes)):
        if new_sizes[c] == 0:
            continue
        pull = new_sizes[c] / (sizes[c] + new_sizes[c])
        for f in range(anchors.shape[1]):
            if sizes[c] == 0:
                anchors[c, f] = new_anchors[c, f]
            step = (new_anchors[c, f] - anchors[c, f]) + (new_offsets[c, f] - offsets[c, f])
            offsets[c, f] += pull * step
            squares[c, f] += new_squares[c, f] + pull * sizes[c] * step * step
        sizes[c] += new_sizes[c]
