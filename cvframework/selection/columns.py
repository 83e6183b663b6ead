"""Finds the columns that decide a clustering by their form: by few values, or by their units."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.engine.stability import read_clusters
from cvframework.inputs.alignment import align
from cvframework.inputs.data import column_names, is_sparse, read_data
from cvframework.inputs.lazy import on_dask
from cvframework.metrics.choice import MetricLike, metric_name
from cvframework.selection.coordinates import WIDE, sample_rows
from cvframework.selection.results import listed
from cvframework.stats.of_reclustering.sweep import group_means

IN_UNITS = {"chebyshev", "cityblock", "euclidean", "sqeuclidean"}
MOST_LEVELS = 50
RESTATED = 0.7  # the share of a column's variance that the clusters must explain
UNMIXED = 0.1  # the most variance, in squared steps, that it may keep within them
BACKED = 0.4  # how far short of that the other columns may fall, and still back it up
NEIGHBOURS, FEWEST_ROWS = 10, 20
DOMINANT, DOMINANT_WITHIN = 0.9, 0.75  # shares of the variance


class Caution(NamedTuple):
    text: str
    phrase: str = ""  # for a headline, if the result rests on it


class Columns:
    """A sample of the data's columns beside a clustering. It is empty if they mean nothing."""

    def __init__(self, data: Any, labels: Any, metric: MetricLike, noise: object) -> None:
        self.names = column_names(data)
        self.metric = None if callable(metric) else metric_name(metric)
        self.total = self.within = np.zeros(0)
        if self.metric == "precomputed" or on_dask(data, labels):
            return
        data, labels = align({"data": data, "labels": labels})
        matrix = read_data(data)
        if is_sparse(matrix) and matrix.shape[1] > WIDE:
            return
        codes = read_clusters(labels, "labels", noise)[0]
        clustered = np.flatnonzero(codes >= 0)
        if len(clustered) < FEWEST_ROWS:
            return
        rows = clustered[sample_rows(len(clustered))]
        values = matrix[rows].toarray() if is_sparse(matrix) else matrix[rows].astype(float)
        codes = np.unique(codes[rows], return_inverse=True)[1]
        self.values: Floats = values - values[0]
        self.total = self.values.var(axis=0)
        self.within = np.square(self.values - group_means(self.values, codes)[codes]).mean(axis=0)

    def named(self, positions: Sequence[int]) -> str:
        noun = "column" if len(positions) == 1 else "columns"
        return f"{noun} {listed([self.names[i] if self.names else i for i in positions])}"

    def restated(self, ignoring: Sequence[int] = ()) -> list[int]:
        """Those of few values that the clusters follow, though the other columns do not."""
        followed = [int(i) for i in np.flatnonzero(self.within < (1 - RESTATED) * self.total)]
        followed = [i for i in followed if i not in ignoring and self._is_unmixed(i)]
        others = np.setdiff1d(np.flatnonzero(self.total), [*followed, *ignoring])
        if not (followed and len(others)):
            return []
        lead = (self._errors(followed, others) - self.within[followed]) / self.total[followed]
        return [i for i, each in zip(followed, lead, strict=True) if each > BACKED]

    def cautions(self) -> list[Caution]:
        if not (restated := self.restated()):
            return self.on_units()
        phrase = f"they restate {self.named(restated)}"
        text = f"The clusters restate {self.named(restated)}, which no other column follows."
        return [Caution(text, phrase), *self.on_units()]

    def on_setting_aside(self, positions: list[int]) -> list[Caution]:
        if not positions:
            return []
        text = (
            f"The best clusters only restated {self.named(positions)}, which no other column "
            "follows. The result is without such flags, and with the steps of such counts blurred."
        )
        return [Caution(text)]

    def on_units(self) -> list[Caution]:
        """A caution if one column's spread leaves the others no say."""
        if self.metric not in IN_UNITS or np.count_nonzero(self.total) < 2:
            return []
        widest = int(self.total.argmax())
        share = self.total[widest] / self.total.sum()
        # Clusters that lie along one axis make it wide too, but not within themselves.
        if share < DOMINANT or self.within[widest] <= DOMINANT_WITHIN * self.within.sum():
            return []
        phrase = f"units of {self.named([widest])} decide the distances"
        text = f"The {phrase}: it has {share:.2%} of the variance. Unless that is meant, scale "
        return [Caution(text + "the columns first.", f"but the {phrase}")]

    def _is_unmixed(self, column: int) -> bool:
        steps = np.diff(np.unique(self.values[:, column]))
        is_few = len(steps) < min(MOST_LEVELS, len(self.values) / 4)
        return bool(is_few and self.within[column] < UNMIXED * steps.min() ** 2)

    def _errors(self, targets: list[int], others: Ints) -> Floats:
        """The mean squared error of each target, guessed from the nearest rows by the others."""
        from sklearn.neighbors import KNeighborsRegressor

        # Rows that tie go by their order, which in a sorted table would give the target away.
        values = np.random.default_rng(0).permutation(self.values)
        model = KNeighborsRegressor(min(NEIGHBOURS, len(values) // 4))
        model.fit(values[:, others] / np.sqrt(self.total[others]), values[:, targets])
        return np.asarray(np.square(model.predict(None) - values[:, targets]).mean(axis=0))
