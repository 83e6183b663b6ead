"""Draws the sketch of data on Dask. Only its few rows come to the client."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cvframework.arrays import Floats, Ints, Matrix
from cvframework.engine.batches import read_batch
from cvframework.engine.dask.chunks import Chunk
from cvframework.engine.dask.rows import RowsOnDask, cluster_codes, stack
from cvframework.engine.sketching import Sketcher
from cvframework.inputs.partition import Census
from cvframework.metrics.choice import MetricLike, read_points
from cvframework.stats.of_landscape.sketch import Sketch, highest, priorities, sketch_size


class _Drawn(NamedTuple):
    rows: Matrix
    codes: Ints
    weights: Floats
    priority: Floats

    def highest(self, count: int) -> "_Drawn":
        top = highest(self.priority, count)
        return _Drawn(self.rows[top], self.codes[top], self.weights[top], self.priority[top])


def sketch(rows: RowsOnDask, metric: MetricLike) -> Sketch:
    count = sketch_size(rows.census) + 1
    graph, drawn = rows.chunks.each(_draw, rows.census, count)
    found: _Drawn = graph.compute(graph.fold(partial(_merge, count), drawn))
    sketcher = Sketcher(*read_points(found.rows, metric), found.weights, found.priority)
    sketcher.censuses.append(rows.census)
    return sketcher(found.codes, None)


def _draw(chunk: Chunk, census: Census, count: int) -> _Drawn:
    batch = chunk.read(read_batch)
    weights = np.ones(len(batch.points)) if batch.weights is None else batch.weights
    codes = cluster_codes(batch.labels, census)
    priority = priorities(weights, chunk.first)
    return _Drawn(batch.points.matrix, codes, weights, priority).highest(count)


def _merge(count: int, parts: Sequence[Any]) -> _Drawn:
    rows, *others = zip(*parts, strict=True)
    return _Drawn(stack(rows), *map(np.concatenate, others)).highest(count)
