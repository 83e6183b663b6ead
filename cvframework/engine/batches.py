"""Reads rows that come in batches, into counts that merge. Accumulators and Dask share this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from cvframework.arrays import Array, Floats
from cvframework.errors import InputError
from cvframework.inputs.alignment import align, check_length
from cvframework.inputs.data import check_magnitude, column_names, largest_magnitude, read_matrix
from cvframework.inputs.encoding import unite
from cvframework.inputs.labels import Labels, read_keys
from cvframework.inputs.partition import Census, read_partition
from cvframework.inputs.tables.tally import Tally, count_pairing, merge_tallies, read_pairing
from cvframework.inputs.weights import read_weights
from cvframework.metrics import Points


@dataclass(frozen=True, eq=False)
class Batch:
    points: Points
    labels: Labels
    weights: Floats | None
    largest: float
    columns: tuple[Any, ...]  # their names, if the data has any


def read_batch(data: Any, labels: Any, weights: Any = None) -> Batch:
    data, labels, weights = align({"data": data, "labels": labels, "weights": weights})
    matrix = read_matrix(data)
    largest = largest_magnitude(matrix)
    check_magnitude(max(largest, 1.0))  # only all the rows can show that the values are too small
    points, keys = Points(matrix), read_keys(labels, "labels", batch=True)
    check_length("labels", len(keys.values), "data", len(points))
    frequencies = read_weights(weights, len(points), batch=True)
    columns = column_names(data)
    return Batch(points, Labels(keys.codes, keys.names), frequencies, largest, columns)


@dataclass(frozen=True, eq=False)
class LabelCounts:
    """What a census is made of, with noise still a label like any other."""

    names: Array
    counts: Floats  # for each name: its weight, its rows, and its rows of fractional weight
    features: int
    weighted: bool
    largest: float
    columns: tuple[Any, ...]

    @classmethod
    def of(cls, batch: Batch) -> Self:
        codes, names, weights = batch.labels.codes, batch.labels.names, batch.weights
        counts = np.zeros((len(names), 3))
        if weights is None:
            counts[:, :2] = np.bincount(codes, minlength=len(names))[:, None]
        else:
            for column, terms in enumerate([weights, weights > 0, weights != np.floor(weights)]):
                counts[:, column] = np.bincount(codes, terms, len(names))
        occur = counts[:, 1] > 0
        features, weighted = batch.points.features, weights is not None
        return cls(names[occur], counts[occur], features, weighted, batch.largest, batch.columns)

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        names, places = unite([part.names for part in parts])
        counts = np.zeros((len(names), 3))
        named = max(parts, key=lambda part: len(part.columns))
        for part, place in zip(parts, places, strict=True):
            named.check_features(part)
            counts[place] += part.counts
        weighted, largest = any(p.weighted for p in parts), max(p.largest for p in parts)
        return cls(names, counts, named.features, weighted, largest, named.columns)

    def check_features(self, other: Self) -> None:
        if other.features != self.features:
            raise InputError(
                f"data has {other.features:,} columns, but earlier rows have {self.features:,}. "
                "Give the same features for all rows."
            )
        for own, others in zip(self.columns, other.columns, strict=False):
            if own != others:
                raise InputError(
                    f"data has the column {others!r} where earlier rows have {own!r}. Give the "
                    "same columns in the same order, or arrays to pair them by position."
                )

    def census(self, noise: object) -> Census:
        check_all_names(self.names, "labels")
        check_magnitude(self.largest)
        groups = Labels(np.arange(len(self.names)), self.names)
        _, census, kept = read_partition(groups, self.counts[:, 0], noise)
        _, rows, fractional = (self.counts if kept is None else self.counts[kept]).sum(axis=0)
        return replace(census, rows=int(rows), whole=not fractional)


@dataclass(frozen=True, eq=False)
class TableCounts:
    tally: Tally
    weighted: bool

    @classmethod
    def of(cls, truth: Any, labels: Any, weights: Any, noise: object, truth_noise: object) -> Self:
        rows = read_pairing(truth, labels, weights, batch=True)
        counts = cls(count_pairing(rows, noise, truth_noise), rows.weights is not None)
        return cls.merge([counts])  # which drops the names that have no row

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        tally = merge_tallies([part.tally for part in parts])
        return cls(tally, any(part.weighted for part in parts))

    @property
    def size(self) -> int:
        cells, fractions = self.tally.cells, self.tally.fractions
        return len(cells.counts) + (len(fractions.copies) if fractions else 0)


def check_all_names(names: Array, argument: str) -> None:
    """Refuse what no single batch can show: that no row counts, or that labels are continuous."""
    if not len(names):
        raise InputError("weights are all zero, which leaves no rows. Give some row a weight.")
    read_keys(names, argument, batch=True)
