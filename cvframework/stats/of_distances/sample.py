"""A sample from every cluster, with each sampled point measured exactly against all the points."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from cvframework.arrays import Floats, Ints, Matrix
from cvframework.errors import require
from cvframework.inputs.partition import Census, Partition
from cvframework.metrics import Metric
from cvframework.metrics.generic import Generic
from cvframework.passes.reducer import Reduction
from cvframework.passes.rows import Rows, RowSource
from cvframework.passes.tiles import SIDE
from cvframework.runtime.settings import thread_limit
from cvframework.runtime.threads import spans
from cvframework.stats import given, guards
from cvframework.stats.definition import Steps, statistic
from cvframework.stats.of_distances.cluster_table import TABLE_VALUES, Fold, fold_rows
from cvframework.stats.of_distances.spread import Spread
from cvframework.stats.of_distances.summary import Summary
from cvframework.stats.of_distances.sums import DistanceSums


@dataclass(frozen=True, eq=False)
class Sample:
    codes: Ints  # in order
    counts: Ints  # how many were drawn from each cluster
    sizes: Floats
    summary: Floats  # the values of `DistanceSums`
    squares: Floats  # each point's summed squared distance to all points

    @property
    def weights(self) -> Floats:
        """How many points each sampled one stands for."""
        return np.asarray((self.sizes / self.counts)[self.codes])

    def distance_sums(self, weights: Floats) -> DistanceSums:
        return DistanceSums(Partition(self.codes, weights, self.sizes), *self.summary)

    def distance_spread(self, weights: Floats) -> Spread:
        pairs = self.sizes.sum() * (self.sizes.sum() - 1) / 2
        mean = weights @ self.summary[:2].sum(axis=0) / 2 / pairs
        squares = weights @ self.squares / 2
        deviations = squares - pairs * mean**2
        return Spread(pairs, mean, deviations if deviations > 1e-12 * squares else 0.0)


class _Probes:
    """The distances from some sampled points to each cluster."""

    def __init__(self, metric: Metric, probes: Matrix, clusters: int) -> None:
        count = probes.shape[0]
        self.metric = metric
        self.blocks = [(some, metric.prepare(probes[some])) for some in spans(count, SIDE)]
        self.sums, self.squares = np.zeros((clusters, count)), np.zeros(count)

    def add(self, rows: Rows) -> None:
        codes, weights = rows.clusters.codes, rows.clusters.weights
        for span in spans(len(codes), SIDE):
            block, places = self.metric.prepare(rows.values[span]), np.arange(span.start, span.stop)
            for some, probes in self.blocks:
                values = self.metric.between(block, probes)
                fold_rows(values, places, codes, weights, self.sums, 0, some.start, int(Fold.SUM))
                self.squares[some] += weights[span] @ np.square(values, out=values)

    def merge(self, other: Self) -> None:
        self.sums += other.sums
        self.squares += other.squares


@statistic(given.rows, given.census, given.metric, requires=(guards.whole_weights,))
def sample(
    rows: RowSource, census: Census, metric: Metric, *, size: int = 1000, seed: int = 0
) -> Steps[Sample]:
    """About `size` points, drawn from each cluster in proportion, and at least a few from each."""
    sizes, k = census.sizes, len(census.sizes)
    require(sizes.sum() <= 2**53, "a sample's limit is 9e15 points; leave out sample=")
    fewest = np.clip(size // (2 * k), 2, 30)
    counts = np.minimum(np.maximum(np.round(size * sizes / sizes.sum()), fewest), sizes).astype(int)
    random = np.random.default_rng(seed)
    codes = np.repeat(np.arange(k), counts)
    ranks = [random.choice(int(n), m, replace=False) for n, m in zip(sizes, counts, strict=True)]
    probes = rows.pick(codes, np.concatenate(ranks))

    summaries, squares = [], []
    for some in spans(len(codes), max(1, TABLE_VALUES // thread_limit() // k)):
        found: _Probes = yield Reduction(rows, partial(_Probes, metric, probes[some], k))
        if isinstance(metric, Generic):  # a point is no neighbour of its own
            to_itself = metric.to_itself(probes[some])
            found.sums[codes[some], np.arange(len(to_itself))] -= to_itself
            found.squares -= to_itself**2
        summary = Summary(codes[some], sizes)
        summary.digest(slice(0, k), found.sums)
        summaries.append(summary.values)
        squares.append(found.squares)
    return Sample(codes, counts, sizes, np.hstack(summaries), np.concatenate(squares))
