"""Which columns are the data. A row number, an ID or another clustering never is by default."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cvframework.errors import InputError, suggest
from cvframework.files.doubts import ID, counts_rows, doubts
from cvframework.files.labels import encode
from cvframework.files.numbers import decimal_mark, is_numeric, read_numbers
from cvframework.files.options import Request
from cvframework.files.table import Table, find, listed


@dataclass
class Features:
    values: Any  # an array, or a sparse matrix
    names: list[str]
    left_out: dict[str, str] = field(default_factory=dict)  # with the reasons


def candidate_columns(table: Table, request: Request, taken: Collection[int]) -> list[int]:
    """The columns to load in order to choose the features."""
    if table.matrix:
        return []
    return _select(table, table.names, request, {*taken, *table.index})


def read_features(table: Table, request: Request, taken: Collection[int]) -> Features:
    """The data in a table, where the `taken` columns have other uses."""
    features = (_from_matrix if table.matrix else _from_columns)(table, request, taken)
    if not (features.names or request.data_optional):
        raise InputError(
            f"{table.source} has no column of numbers to use as data, among "
            f"{listed(table.names)}. Give the data file first, and check --separator."
        )
    return features


def standardized(values: Any) -> Any:
    """Each column with mean 0 and standard deviation 1. A constant column becomes 0."""
    if not isinstance(values, np.ndarray):
        raise InputError("--standardize would make sparse data dense. Choose an --embedding.")
    centred = values - values.mean(axis=0, dtype=np.float64)
    varies = values.max(axis=0) > values.min(axis=0)
    return np.divide(centred, centred.std(axis=0), out=np.zeros_like(centred), where=varies)


def _from_columns(table: Table, request: Request, taken: Collection[int]) -> Features:
    candidates = candidate_columns(table, request, taken)
    vouched = _matches(table, table.names, "--include", [*request.features, *request.include])
    named = _named(table, table.names, request)
    columns = [i for i in candidates if i in named or is_numeric(table.cells[i])]
    unused = sorted(set(table.index).union(candidates).difference(columns, taken))
    left_out = {table.names[i]: "row names" if i in table.index else "no numbers" for i in unused}
    mark = table.reading["decimal"] = decimal_mark(table, columns)
    values = np.empty((len(columns), len(table)))
    for row, i in zip(values, columns, strict=True):
        row[:] = read_numbers(table, i, mark, gaps=request.missing == "drop")
    names = [table.names[i] for i in columns]
    if not (request.precomputed or vouched.issuperset(columns)):
        groupings = [encode(table.cells[i], str(table.source))[0] for i in taken]
        found = doubts(names, values, groupings, may_lack_data=request.data_optional)
        _refuse(
            table,
            {table.names[i]: d for i, d in zip(columns, found, strict=True) if i not in vouched},
        )
    return Features(np.ascontiguousarray(values.T), names, left_out)


def _from_matrix(table: Table, request: Request, taken: Collection[int]) -> Features:
    assert table.matrix
    values, names = table.matrix()
    is_whole_table = names == table.names
    columns = _select(table, names, request, taken if is_whole_table else ())
    if is_whole_table and not request.precomputed:
        vouched = _matches(table, names, "--include", [*request.features, *request.include])
        edges = {0, len(names) - 1}.intersection(columns).difference(vouched)
        _refuse(table, {names[i]: ID for i in edges if counts_rows(values[:, i])})
    if columns != list(range(len(names))):
        values = values[:, columns]
    return Features(values, [names[i] for i in columns])


def _select(
    table: Table, names: Sequence[str], request: Request, barred: Collection[int]
) -> list[int]:
    chosen = _matches(table, names, "--features", request.features)
    usual = chosen if request.features else range(len(names))
    columns = {i for i in usual if i not in barred} | _named(table, names, request)
    return sorted(columns - _matches(table, names, "--exclude", request.exclude))


def _named(table: Table, names: Sequence[str], request: Request) -> set[int]:
    """The columns asked for one by one. A pattern passes over labels, row names and text."""
    wanted = [name for name in [*request.features, *request.include] if "*" not in name]
    return _matches(table, names, "--include", wanted)


def _matches(table: Table, names: Sequence[str], option: str, wanted: Sequence[str]) -> set[int]:
    columns: set[int] = set()
    for name in wanted:
        # "a,b" is a list, unless a column has that name.
        for part in [name] if find(names, name, table.source) else name.split(","):
            if not (found := find(names, part, table.source)):
                raise InputError(
                    f"{option}: no column {part!r}.{suggest(part, names)} "
                    f"{table.source} has {listed(names, 12)}."
                )
            columns.update(found)
    return columns


def _refuse(table: Table, found: dict[str, str | None]) -> None:
    named = [(name, doubt) for name, doubt in found.items() if doubt]
    if named:
        findings = ", ".join(f"column {name!r} looks like {doubt}" for name, doubt in named[:6])
        more = f", as do {len(named) - 6} more" if len(named) > 6 else ""
        choice = repr(",".join(name for name, _ in named)) if len(named) <= 6 else "COLUMN"
        raise InputError(
            f"{table.source}: {findings}{more}. Add --exclude {choice} to leave out, or "
            f"--include {choice} to use as data (--include '*' uses every such column)."
        )
