"""The cases that are tried whatever the seed: the smallest, and the most extreme."""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.testing.case import Case, Labels

SMALL = 5  # every pair of partitions of up to this many points is tried
SIZES = (8, 36)  # of the extreme cases


def corners(kind: str) -> list[Case]:
    if kind in ("external", "stability"):
        pairs = (pair for n in SIZES for pair in product(_shapes(n), repeat=2))
        return small_pairs() + [Case.of(*pair) for pair in pairs]
    if kind == "internal":
        shapes = (labels for n in SIZES for labels in _shapes(n))
        return [Case.of(labels, data=data) for labels in shapes for data in _layouts(labels)]
    return []


def _shapes(n: int) -> list[Ints]:
    """One cluster, singletons, a step from either, and two partitions that cross evenly."""
    rows, side = np.arange(n), int(n**0.5)
    return [0 * rows, rows, np.minimum(rows, 1), np.maximum(rows, 1), rows // side, rows % side]


def _layouts(labels: Ints) -> list[Floats]:
    """All points in one place, each cluster in one, a regular grid, and two far places."""
    rows = np.arange(len(labels))
    columns = (0 * rows, 0 * rows), (labels, -labels), (rows // 3, rows % 3), (rows % 2 * 64,)
    return [np.column_stack(each).astype(np.float64) for each in columns]


@cache
def every_partition(n: int) -> list[Labels]:
    if n == 1:
        return [(0,)]
    return [(*rest, last) for rest in every_partition(n - 1) for last in range(max(rest) + 2)]


def table_shape(truth: Labels, labels: Labels) -> Labels:
    """Tells small contingency tables apart, whatever the order of their rows and columns."""
    cells, rows, columns = Counter(zip(truth, labels, strict=True)), Counter(truth), Counter(labels)
    return tuple(sorted((size, rows[i], columns[j]) for (i, j), size in cells.items()))


@cache
def small_pairs() -> list[Case]:
    pairs = (pair for n in range(1, SMALL + 1) for pair in product(every_partition(n), repeat=2))
    return [Case(pair) for pair in {table_shape(*pair): pair for pair in pairs}.values()]
