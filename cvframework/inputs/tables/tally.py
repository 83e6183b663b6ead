"""The raw table of classes by clusters, in which noise is still a label like any other.

Tallies of any parts of the rows merge into the tally of them all, and they can be pickled.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from cvframework.arrays import Array, Bools, Floats, Ints
from cvframework.errors import InputError
from cvframework.inputs import encoding
from cvframework.inputs.alignment import align, check_length
from cvframework.inputs.labels import Keys, read_keys
from cvframework.inputs.noise import may_be_noise
from cvframework.inputs.tables.cells import Cells, count_cells
from cvframework.inputs.weights import are_whole, read_weights
from cvframework.runtime.threads import parallel_map


class Pairing(NamedTuple):
    """Each row's class, cluster and weight, without the rows of weight zero."""

    truth: Keys
    labels: Keys
    weights: Floats | None
    kept: tuple[Ints, int] | None = None  # if any was dropped: the others, and how many there were


class Fractions(NamedTuple):
    """Rows of fractional weight that may be noise. Each would be a group, so none is summed."""

    cells: Cells  # here a count is the weight of one row
    copies: Floats  # how many rows are just like it


class Tally(NamedTuple):
    class_names: Array  # some names may have no cell
    cluster_names: Array
    cells: Cells
    whole: bool  # whether every weight was a whole number
    noise: object = None
    truth_noise: object = None
    fractions: Fractions | None = None

    def all_cells(self) -> Cells:
        """The cells, and after them each of the fractions with the total weight of its copies."""
        if not self.fractions:
            return self.cells
        (rows, columns, weights), copies = self.fractions
        return Cells._make(map(np.append, self.cells, (rows, columns, weights * copies)))


def read_pairing(truth: Any, labels: Any, weights: Any = None, *, batch: bool = False) -> Pairing:
    """Check and encode the rows. A `batch` is only some of the rows to be scored."""
    truth, labels, weights = align({"truth": truth, "labels": labels, "weights": weights})

    def read(side: tuple[Any, str]) -> Keys:
        return read_keys(*side, batch=batch)

    sides = [(truth, "truth"), (labels, "labels")]
    shape: Any = (len(truth),) if isinstance(truth, list | tuple) else getattr(truth, "shape", ())
    is_long = len(shape) == 1 and shape[0] > encoding.BLOCK
    classes, clusters = parallel_map(read, sides, label="Reading") if is_long else map(read, sides)
    length = len(classes.values)
    check_length("labels", len(clusters.values), "truth", length)
    weights = read_weights(weights, length, batch=batch)
    if weights is None or weights.all():
        return Pairing(classes, clusters, weights)
    kept = np.flatnonzero(weights)
    return Pairing(classes.take(kept), clusters.take(kept), weights[kept], (kept, length))


def count_pairing(rows: Pairing, noise: object = "auto", truth_noise: object = "auto") -> Tally:
    truth, labels, weights, _ = rows
    whole, fractions = are_whole(weights), None
    if weights is not None and not whole:
        apart = (weights != np.floor(weights)) & (
            may_be_noise(truth.names, truth_noise)[truth.codes]
            | may_be_noise(labels.names, noise)[labels.codes]
        )
        if apart.any():
            cells = Cells(truth.codes[apart], labels.codes[apart], weights[apart])
            fractions = _gather(cells, np.ones(len(cells.rows)))
            truth, labels, weights = truth.take(~apart), labels.take(~apart), weights[~apart]
    cells = count_cells(truth, labels, weights)
    return Tally(truth.names, labels.names, cells, whole, noise, truth_noise, fractions)


def merge_tallies(tallies: Sequence[Tally]) -> Tally:
    """The tally of all their rows, with only the names that occur. Of one, a compact copy."""
    noise, truth_noise = markers = tallies[0].noise, tallies[0].truth_noise
    if any((each.noise, each.truth_noise) != markers for each in tallies):
        raise InputError("The tables have different noise markers. Count all with the same ones.")
    apart = [(each, each.fractions) for each in tallies if each.fractions]
    parts = [(each, each.cells) for each in tallies] + [(each, f.cells) for each, f in apart]
    truth = _in_common([(each.class_names, cells.rows) for each, cells in parts])
    labels = _in_common([(each.cluster_names, cells.columns) for each, cells in parts])
    counts = np.concatenate([cells.counts for _, cells in parts])

    end = sum(len(each.cells.counts) for each in tallies)
    cells = count_cells(truth.take(slice(end)), labels.take(slice(end)), counts[:end])
    fractions = None
    if apart:
        loose = Cells(truth.codes[end:], labels.codes[end:], counts[end:])
        fractions = _gather(loose, np.concatenate([each.copies for _, each in apart]))
    whole = all(each.whole for each in tallies)
    return Tally(truth.names, labels.names, cells, whole, noise, truth_noise, fractions)


def keep_apart(tally: Tally, is_noise: Bools) -> Tally:
    """The tally with those of its fractions that are not noise after all added to their cells."""
    assert tally.fractions
    loose, copies = tally.fractions
    summed = np.append(np.ones(len(tally.cells.counts), bool), ~is_noise)
    rows, columns, counts = tally.all_cells().take(summed)
    truth, labels = Keys(rows, 0, tally.class_names), Keys(columns, 0, tally.cluster_names)
    fractions = Fractions(loose.take(is_noise), copies[is_noise])
    return tally._replace(cells=count_cells(truth, labels, counts), fractions=fractions)


def number_alike(cells: Cells) -> Ints:
    """For each entry, its place among the distinct ones, by row, column and count."""
    order = np.lexsort(cells[::-1])
    differs = np.any([np.diff(each[order], prepend=-1) != 0 for each in cells], axis=0)
    places = np.empty(len(order), np.intp)
    places[order] = np.cumsum(differs) - 1
    return places


def _gather(cells: Cells, copies: Floats) -> Fractions:
    places = number_alike(cells)
    examples = np.empty(places.max() + 1, np.intp)
    examples[places] = np.arange(len(places))
    totals = np.asarray(np.bincount(places, copies), np.float64)
    return Fractions(cells.take(examples), totals)


def _in_common(parts: list[tuple[Array, Ints]]) -> Keys:
    """The codes of all parts, one part after another, into one list of the names that occur."""
    used = [np.bincount(codes, minlength=len(names)) > 0 for names, codes in parts]
    names, places = encoding.unite([each[0][u] for each, u in zip(parts, used, strict=True)])
    recoded = [
        place[np.cumsum(u)[codes] - 1]
        for (_, codes), u, place in zip(parts, used, places, strict=True)
    ]
    return Keys(np.concatenate(recoded), 0, names)
