"""Turns a tally into a contingency table, in which each noise point is a group of its own."""

import numpy as np

from cvframework.arrays import Array, Bools, Floats, Ints
from cvframework.inputs.noise import find_noise
from cvframework.inputs.tables.cells import Cells, locate
from cvframework.inputs.tables.contingency import Contingency, Groups, Parts
from cvframework.inputs.tables.tally import Pairing, Tally, keep_apart, number_alike


class Singled:
    """A tally with its noise decided. The table has the tally's cells, and then its fractions."""

    def __init__(self, tally: Tally) -> None:
        rows, columns, points = self._read_sides(tally)
        if tally.fractions:
            tally = keep_apart(tally, self._is_noise(*tally.fractions.cells[:2]))
            rows, columns, points = self._read_sides(tally)
        self.tally = tally

        sizes, copies = points, np.ones(len(points))
        if self.classes.noise is not None or self.clusters.noise is not None:
            is_noise = self._is_noise(rows, columns)
            sizes, copies = np.where(is_noise, 1.0, points), np.where(is_noise, points, 1.0)
            if tally.fractions:
                start = len(tally.cells.counts)
                sizes[start:], copies[start:] = tally.fractions.cells.counts, tally.fractions.copies
        cells = Parts(sizes, copies, points)
        classes, clusters = self.classes.groups(rows, cells), self.clusters.groups(columns, cells)
        self.table = Contingency(cells, classes, clusters, np.add.reduce(points), tally.whole)

    def _read_sides(self, tally: Tally) -> Cells:
        rows, columns, points = cells = tally.all_cells()
        self.classes = _Side(tally.class_names, rows, points, tally.truth_noise, in_truth=True)
        self.clusters = _Side(tally.cluster_names, columns, points, tally.noise, in_truth=False)
        return cells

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

    def __init__(
        self, names: Array, codes: Ints, points: Floats, marker: object, *, in_truth: bool
    ) -> None:
        totals: Array = np.bincount(codes, points)
        [real] = totals.nonzero()
        [found] = find_noise(names[real], marker, in_truth=in_truth).nonzero()
        self.noise: int | None = None
        if len(found):
            self.noise, real = real[found[0]], real[real != real[found[0]]]
        self.real, self.names, self.sizes, self.length = real, names[real], totals[real], len(names)

    def is_noise(self, codes: Ints) -> Bools:
        return np.asarray(codes == (-1 if self.noise is None else self.noise))

    def groups(self, codes: Ints, cells: Parts) -> Groups:
        count = len(self.names)
        sizes, copies, points, of_cell = self.sizes, np.ones(count), self.sizes, codes
        if count < self.length:
            numbers = np.zeros(self.length, np.intp)
            numbers[self.real] = np.arange(count)
            of_cell = numbers[codes]
        if self.noise is not None:
            [noisy] = self.is_noise(codes).nonzero()
            of_cell[noisy] = count + np.arange(len(noisy))
            sizes = np.concatenate([sizes, cells.sizes[noisy]])
            copies = np.concatenate([copies, cells.copies[noisy]])
            points = sizes * copies
        return Groups(sizes, copies, points, self.names, cells, of_cell)
