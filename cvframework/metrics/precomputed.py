"""Distances that the caller has worked out. A point's only coordinate is its row number."""

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.metrics.metric import Metric
from cvframework.runtime.compiled import compiled


class Precomputed(Metric):
    name = "precomputed"
    has_coordinates = False

    def __init__(self, matrix: Array, points: int) -> None:
        self.matrix, self.points = matrix, points

    def prepare(self, rows: Floats) -> Ints:
        return rows[:, 0].astype(np.intp)

    def between(self, block: Ints, other: Ints) -> Floats:
        if self.matrix.ndim == 2:
            values = self.matrix[block[:, None], other]
        else:
            values = self.matrix.take(_condensed_places(block, other, self.points))
        distances: Floats = np.maximum(values, 0, dtype=np.float64)  # the check allows for rounding
        distances[block[:, None] == other] = 0
        return distances


@compiled
def _condensed_places(rows: Ints, columns: Ints, points: int) -> Ints:
    places = np.empty((len(rows), len(columns)), np.intp)
    for i in range(len(rows)):
        for j in range(len(columns)):
            low, high = min(rows[i], columns[j]), max(rows[i], columns[j])
            places[i, j] = max(0, low * (2 * points - low - 3) // 2 + high - 1)
    return places
