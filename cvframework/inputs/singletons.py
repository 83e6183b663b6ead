"""Turns a tally into a contingency table, in which each noise point is a group of its own."""

import math

import numpy as np

from cvframework.arrays import Array, Bools, Ints
from cvframework.errors import InputError
from cvframework.inputs.cells import Cells, locate
from cvframework.inputs.contingency import Contingency, Groups, Parts
from cvframework.inputs.noise import find_noise
from cvframework.inputs.tally import Pairing, Tally, keep_apart, number_alike


class Singled:
    """A tally with its noise decided. The table has the tally's cells, and then its fractions."""

    def __init__(self, tally: Tally) -> None:
        rows, columns, counts = _all_cells(tally)
        self.classes = _Side(tally.class_names, rows, tally.truth_noise, in_truth=True)
        self.clusters = _Side(tally.cluster_names, columns, tally.noise, in_truth=False)
        if tally.fractions:
            tally = keep_apart(tally, self._is_noise(*tally.fractions.cells[:2]))
            rows, columns, counts = _all_cells(tally)
        self.tally = tally

        cells = Parts(counts, np.ones(len(counts)))
        if self.classes.noise is not None or self.clusters.noise is not None:
            is_noise = self._is_noise(rows, columns)
            cells = Parts(np.where(is_noise, 1.0, counts), np.where(is_noise, counts, 1.0))
            if tally.fractions:
                start = len(tally.cells.counts)
                cells.sizes[start:], cells.copies[start:] = counts[start:], tally.fractions.copies
        points = cells.sizes * cells.copies
        classes = self.classes.groups(rows, cells, points)
        clusters = self.clusters.groups(columns, cells, points)
        n = points.sum()
        if math.isinf(n):
            raise InputError("The weights or counts add up to infinity. Scale them down.")
        self.table = Contingency(cells, classes, clusters, n, tally.whole)

    @property
    def coverage(self) -> float:
        if self.clusters.noise is None:
            return 1.0
        clusters = self.table.clusters
        return float(clusters.mean(np.arange(len(clusters.sizes)) < len(clusters.names)))

    def cell_of_rows(self, rows: Pairing) -> Ints:
        """Each row's cell in the table, for the rows that were tallied."""
        truth, labels, weights, _ = rows
        found = locate(self.tally.cells, truth, labels)
        if self.tally.fractions and weights is not None:
            apart = self._is_noise(truth.codes, labels.codes) & (weights != np.floor(weights))
            places = number_alike(Cells(truth.codes[apart], labels.codes[apart], weights[apart]))
            found[apart] = len(self.tally.cells.counts) + places
        return found

    def _is_noise(self, rows: Ints, columns: Ints) -> Bools:
        return self.classes.is_noise(rows) | self.clusters.is_noise(columns)


class _Side:
    """Which of one side's names are groups, and which one is noise."""

    def __init__(self, names: Array, codes: Ints, marker: object, *, in_truth: bool) -> None:
        self.names = names
        [self.real] = np.bincount(codes).nonzero()
        [found] = find_noise(names[self.real], marker, in_truth=in_truth).nonzero()
        self.noise: int | None = None
        if len(found):
            self.noise, self.real = self.real[found[0]], np.delete(self.real, found)

    def is_noise(self, codes: Ints) -> Bools:
        return np.asarray(codes == (-1 if self.noise is None else self.noise))

    def groups(self, codes: Ints, cells: Parts, points: Array) -> Groups:
        count = len(self.real)
        sizes: Array = np.bincount(codes, points)[self.real]
        copies, of_cell = np.ones(count), codes
        if count < len(self.names):
            numbers = np.zeros(len(self.names), np.intp)
            numbers[self.real] = np.arange(count)
            of_cell = numbers[codes]
        if self.noise is not None:
            [noisy] = self.is_noise(codes).nonzero()
            of_cell[noisy] = count + np.arange(len(noisy))
            sizes = np.append(sizes, cells.sizes[noisy])
            copies = np.append(copies, cells.copies[noisy])
        return Groups(sizes, copies, self.names[self.real], cells, of_cell)


def _all_cells(tally: Tally) -> Cells:
    if not tally.fractions:
        return tally.cells
    return Cells(*map(np.append, tally.cells, tally.fractions.cells))
