"""From files and a request to arrays whose rows line up, with a record of what was used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cvframework.errors import InputError
from cvframework.files.features import Features, standardized
from cvframework.files.formats import open_table
from cvframework.files.join import Rows
from cvframework.files.labels import LabelColumn
from cvframework.files.options import Request
from cvframework.files.roles import Column, Roles, assign_roles
from cvframework.files.rows import JoinedRows
from cvframework.files.table import Table


class _NamedColumns(np.ndarray[Any, Any]):
    columns: list[str]


@dataclass(frozen=True)
class Dataset:
    data: Any  # None unless it was requested
    labelings: dict[str, LabelColumn]
    truth: LabelColumn | None
    references: dict[str, LabelColumn]  # these may have missing labels
    weights: NDArray[np.float64] | None
    row_names: Callable[[], tuple[str, list[Any]]]  # "id" and the IDs, or "row" and 1, 2, ...
    used: dict[str, Any]  # the files, rows and columns, as plain values

    @property
    def named_data(self) -> Any:
        """The data, which knows its columns' names if it is a plain array that has them."""
        names = self.used["columns"].get("features", [])
        if type(self.data) is not np.ndarray or self.data.shape[1:] != (len(names),):
            return self.data
        named = self.data.view(_NamedColumns)
        named.columns = names
        return named

    @property
    def labels(self) -> LabelColumn:
        return next(iter(self.labelings.values()))


def load(request: Request) -> Dataset:
    """Read what a command needs. The data, if it is wanted, is in the first file."""
    if sum(source.path == "-" for source in request.sources) > 1:
        raise InputError("standard input can stand for only one of the files.")
    tables = [open_table(source, request.column_names()) for source in request.sources]
    roles = assign_roles(tables, request)
    rows = JoinedRows(tables, roles, request)

    groupings = rows.labels(roles.labels + roles.truth)
    references = rows.labels(roles.references, partial=True)
    weights = rows.weights(*roles.weights) if roles.weights else None
    features = rows.features() if request.data else None
    kept = rows.kept()
    if kept is not None:
        groupings = {column: labels.take(kept) for column, labels in groupings.items()}
        references = {column: labels.take(kept) for column, labels in references.items()}
        weights = None if weights is None else weights[kept]
    # The joined rows begin with the first file's, in its order, so `kept` applies to the data.
    data = _data(features, kept, request) if features and features.names else None

    names = _names(tables, roles)
    dropped = int(rows.dropped.sum())
    used = {
        "files": [{"path": t.source.path, "rows": len(t), **t.reading} for t in tables],
        "rows": len(rows.dropped) - dropped,
        "rows_dropped": dropped,
        "singletons": rows.singletons,
        "columns": {role: [names[c] for c in columns] for role, columns in vars(roles).items()}
        | {"features": features.names if features else []},
        "left_out": features.left_out if features else {},
        "standardized": request.standardize,
    }
    return Dataset(
        data,
        {names[column]: groupings[column] for column in roles.labels},
        groupings[roles.truth[0]] if roles.truth else None,
        {names[column]: labels for column, labels in references.items()},
        weights,
        rows.names,
        used,
    )


def _data(features: Features, kept: Rows | None, request: Request) -> Any:
    values = features.values
    if kept is not None:
        values = values[np.ix_(kept, kept)] if request.precomputed else values[kept]
    return standardized(values) if request.standardize else values


def _names(tables: Sequence[Table], roles: Roles) -> dict[Column, str]:
    """A name for each column, with its file if the name alone would not tell."""
    plain = {c: tables[c.file].names[c.position] for role in vars(roles).values() for c in role}
    names = {}
    for column, name in plain.items():
        table = tables[column.file]
        twins = [c for c, other in plain.items() if other == name and c != column]
        if column in roles.ids or not (twins or (name.isdecimal() and len(tables) > 1)):
            names[column] = name
        elif len(table.names) == 1:
            names[column] = str(table.source)
        else:
            repeated = table.names.count(name) > 1
            names[column] = f"{table.source}:{column.position + 1 if repeated else name}"
    return names
