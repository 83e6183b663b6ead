"""The rows that stand for the data: all of them, or a sample that every labeling shares."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cvframework.arrays import Floats, Ints, Matrix
from cvframework.inputs.partition import Census
from cvframework.metrics import Metric
from cvframework.passes.tiles import SIDE
from cvframework.runtime.threads import parallel_map, spans
from cvframework.stats.of_landscape.landscape import Landscape

FEWEST_ROWS, MOST_ROWS, ROWS_PER_CLUSTER = 2000, 5000, 15
GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, and fall in step with no pattern of rows


@dataclass(frozen=True, eq=False)
class Sketch:
    codes: Ints  # each row's cluster, or -1 for noise
    landscape: Callable[[], Landscape]


def sketch_size(*censuses: Census) -> int:
    """Many clusters need more rows, or none would have enough to be seen."""
    clusters = max(1 / np.square(each.sizes / each.sizes.sum()).sum() for each in censuses)
    return int(np.clip(ROWS_PER_CLUSTER * clusters, FEWEST_ROWS, MOST_ROWS))


def priorities(weights: Floats, first: int = 0) -> Floats:
    """Those of Duffield, Lund and Thorup's sampling, which misses no heavy row."""
    draws = np.arange(first + 1, first + len(weights) + 1) * GOLDEN
    return np.asarray(weights / (1 - draws + np.floor(draws)))


def highest(priority: Floats, count: int) -> Ints:
    """The positions of the `count` highest priorities above 0, in rising order of position."""
    top = np.argpartition(priority, max(0, len(priority) - count))[-count:]
    return np.sort(top[priority[top] > 0])


def draw(priority: Floats, weights: Floats, size: int) -> tuple[Ints, Floats]:
    """The sample's positions, and the weight that each of its rows stands for."""
    rows = highest(priority, size + 1)
    if len(rows) <= size:
        return rows, weights[rows]
    threshold = priority[rows].min()
    rows = np.delete(rows, priority[rows].argmin())
    return rows, np.maximum(weights[rows], threshold)


def all_distances(rows: Matrix, metric: Metric) -> Floats:
    count = rows.shape[0]
    blocks = [(span, metric.prepare(rows[span])) for span in spans(count, SIDE)]
    distances = np.empty((count, count))

    def fill(pair: tuple[int, int]) -> None:
        (down, block), (across, other) = blocks[pair[0]], blocks[pair[1]]
        distances[down, across] = tile = metric.between(block, other)
        distances[across, down] = tile.T

    pairs = [(i, j) for i in range(len(blocks)) for j in range(i + 1)]
    parallel_map(fill, pairs, label="Distances")
    np.fill_diagonal(distances, 0)
    return distances
