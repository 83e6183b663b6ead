"""Poses the problem of comparing a clustering with classes."""

from functools import cached_property
from typing import Any

import numpy as np

from cvframework.arrays import Ints, read_only
from cvframework.engine.batches import TableCounts, check_all_names
from cvframework.engine.problem import Problem
from cvframework.errors import require
from cvframework.inputs.lazy import on_dask
from cvframework.inputs.tables.contingency import Groups
from cvframework.inputs.tables.singletons import Singled
from cvframework.inputs.tables.table import read_table
from cvframework.inputs.tables.tally import Pairing, Tally, count_pairing, read_pairing
from cvframework.stats import given
from cvframework.stats.of_tables.table import contingency


def external_problem(
    truth: Any,
    labels: Any,
    *,
    weights: Any = None,
    noise: object = "auto",
    truth_noise: object = "auto",
) -> Problem:
    if on_dask(truth, labels, weights):
        from cvframework.engine.dask import count_table

        return counted_problem(count_table(truth, labels, weights, noise, truth_noise))
    pairing = read_pairing(truth, labels, weights)
    singled = Singled(count_pairing(pairing, noise, truth_noise))
    problem, rows = _problem(singled), _Rows(pairing, singled)
    problem.kept, problem.point_cells = pairing.kept, lambda: rows.cells
    problem.deferred = {
        given.truth: lambda: rows.codes(singled.table.classes),
        given.labels: lambda: rows.codes(singled.table.clusters),
        given.weights: lambda: None if pairing.weights is None else read_only(pairing.weights),
    }
    return problem


def table_problem(table: Any) -> Problem:
    return tally_problem(read_table(table))


def tally_problem(tally: Tally) -> Problem:
    """The problem of rows that were counted elsewhere. Noise is decided here, on all of them."""
    return _problem(Singled(tally))


def counted_problem(counts: TableCounts) -> Problem:
    """The problem of rows that came in batches."""
    check_all_names(counts.tally.class_names, "truth")
    check_all_names(counts.tally.cluster_names, "labels")
    problem = tally_problem(counts.tally)
    if counts.weighted:
        problem.known[given.weights] = given.absent("each row's weight")
    return problem


def _problem(singled: Singled) -> Problem:
    table = singled.table
    return Problem(
        {contingency: table},
        coverage=singled.coverage,
        cluster_names=table.clusters.names,
        class_names=table.classes.names,
        is_identical=table.is_identical,
    )


class _Rows:
    """What is known of each row. Most indices need none of it, so it is worked out on demand."""

    def __init__(self, pairing: Pairing, singled: Singled) -> None:
        self.pairing, self.singled = pairing, singled

    @cached_property
    def cells(self) -> Ints:
        return self.singled.cell_of_rows(self.pairing)

    def codes(self, groups: Groups) -> Ints:
        codes, named = groups.of_cell[self.cells], len(groups.names)
        noise = np.flatnonzero(codes >= named)
        require(
            len(noise) == groups.copies[named:].sum(),
            "it needs a label for each row, and a weighted row of noise stands for several groups",
        )
        codes[noise] = named + np.arange(len(noise))
        return read_only(codes)
