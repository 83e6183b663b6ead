"""Scores a clustering against its data, a batch at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cvframework.accumulators.base import Accumulator, has_no_rows
from cvframework.accumulators.shapes import Shapes
from cvframework.arrays import Bools, Ints, Matrix
from cvframework.engine.batches import Batch, LabelCounts, read_batch
from cvframework.engine.internal import only_noise
from cvframework.engine.problem import Problem
from cvframework.engine.run import score
from cvframework.errors import UndefinedIndexError
from cvframework.index import InternalIndex
from cvframework.inputs.noise import may_be_noise
from cvframework.inputs.partition import Census, read_partition
from cvframework.metrics.choice import fit_metric
from cvframework.metrics.euclidean import Euclidean
from cvframework.passes.reducer import Outcome, Reduction
from cvframework.passes.rows import RowsInMemory
from cvframework.registry import IndicesLike, select
from cvframework.scores import Scores
from cvframework.stats import given
from cvframework.stats.of_centroids.centroid import moments
from cvframework.stats.of_centroids.scatter import cluster_scatters, within_scatter

DEFAULT_ACCUMULATED = ("sse", "calinski_harabasz", "davies_bouldin_rms")


@dataclass(frozen=True, eq=False)
class _Summary:
    """The rows marked as noise are kept apart, since "auto" may yet find them to be a cluster."""

    counts: LabelCounts
    unmarked: Shapes | None
    marked: Shapes | None

    @property
    def size(self) -> int:
        return len(self.counts.names)

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        return cls(
            LabelCounts.merge([part.counts for part in parts]),
            _merged([part.unmarked for part in parts]),
            _merged([part.marked for part in parts]),
        )


class InternalAccumulator(Accumulator[_Summary]):
    """Gives the scores of `evaluate` that need only counts, centroids and scatter.

    It takes batches in any order, and holds each cluster's size, centroid and scatter matrix.
    `scatter=False` leaves out the matrices, whose cost grows with the square of the features. A
    pickle of it is for passing between processes that run the same version: it is not a format
    to store.
    """

    def __init__(self, noise: object = "auto", *, scatter: bool = True) -> None:
        super().__init__(noise=noise, scatter=scatter)

    def update(self, data: Any, labels: Any, *, weights: Any = None) -> Self:
        """Take in some rows. A bad batch raises `InputError` and changes nothing."""
        if has_no_rows(data, labels, weights):
            return self
        batch = read_batch(data, labels, weights)
        is_marked = may_be_noise(batch.labels.names, self._options["noise"])[batch.labels.codes]
        shapes = (self._measure(batch, chosen) for chosen in (~is_marked, is_marked))
        self._add(_Summary(LabelCounts.of(batch), *shapes))
        return self

    def scores(self, indices: IndicesLike = None) -> Scores:
        """The scores so far, by Euclidean distance. Noise is decided here, on all the labels."""
        chosen = select(indices, InternalIndex, DEFAULT_ACCUMULATED)
        total = self._total()
        census = total.counts.census(self._options["noise"])
        shapes = _merged([total.unmarked, None if census.noise else total.marked])
        problem = self._problem(total.counts, census, shapes) if shapes else only_noise()
        return score([problem], chosen)[0]

    def _add(self, new: _Summary) -> None:
        for part in self._parts:
            part.counts.check_features(new.counts)
        super()._add(new)

    def _measure(self, batch: Batch, chosen: Bools) -> Shapes | None:
        weights = np.where(chosen, 1.0 if batch.weights is None else batch.weights, 0.0)
        if not weights.any():
            return None
        clusters, census, kept = read_partition(batch.labels, weights, None)
        points = batch.points.only(kept)
        metric = fit_metric("euclidean", points, clusters.weights)
        rows = RowsInMemory(points, clusters)
        problem = Problem({given.census: census, given.metric: metric, given.rows: rows})
        return Shapes.of(problem, scatter=self._options["scatter"])

    def _problem(self, counts: LabelCounts, census: Census, shapes: Shapes) -> Problem:
        known = shapes.in_order_of(census.names)
        typical = known[moments].anchors if moments in known else np.zeros((1, counts.features))
        known |= {given.census: census, given.metric: Euclidean("euclidean", typical)}
        known[given.rows] = _RowsGone(counts.features)
        gone = given.distances, given.clusters, given.labels, given.data, given.sketch
        known |= dict.fromkeys((*gone, *[given.weights] * counts.weighted), _gone())
        if not self._options["scatter"]:
            reason = UndefinedIndexError("it needs scatter matrices, and scatter=False keeps none")
            known |= dict.fromkeys((within_scatter, cluster_scatters), reason)
        return Problem(known, coverage=census.coverage, cluster_names=census.names)


@dataclass(frozen=True, eq=False)
class _RowsGone:
    """Refuses only when a pass begins, so that a statistic past its limit can say so first."""

    features: int

    def reduce(self, reductions: Sequence[Reduction]) -> list[Outcome]:
        return [_gone() for _ in reductions]

    def pick(self, codes: Ints, ranks: Ints) -> Matrix:
        raise _gone()


def _gone() -> UndefinedIndexError:
    return UndefinedIndexError(
        "it needs another look at the points, and an accumulator keeps only counts, centroids and "
        "scatter; use evaluate(), which also takes Dask collections"
    )


def _merged(parts: Sequence[Shapes | None]) -> Shapes | None:
    present = [part for part in parts if part]
    return Shapes.merge(present) if present else None
