"""Columns read onto the joined rows, and what becomes of a row that lacks a value."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cvframework.errors import InputError
from cvframework.files.features import Features, candidate_columns, read_features
from cvframework.files.join import Rows, check_same_order, join_by_id, possible_ids, read_ids
from cvframework.files.labels import MISSING, LabelColumn, read_label_column
from cvframework.files.numbers import decimal_mark, read_numbers
from cvframework.files.options import Request
from cvframework.files.roles import Column, Roles
from cvframework.files.table import Table, listed
from cvframework.runtime.threads import parallel_map


class JoinedRows:
    """Reads columns onto the joined rows, and tracks which rows `missing` drops."""

    def __init__(self, tables: Sequence[Table], roles: Roles, request: Request) -> None:
        self.tables, self.roles, self.request = tables, roles, request
        checks_order = len(tables) > 1 and not (roles.ids or request.by_row)
        keys = [possible_ids(t, roles.taken(f)) * checks_order for f, t in enumerate(tables)]
        for f, table in enumerate(tables):
            taken = roles.taken(f)
            data = candidate_columns(table, request, taken) if f == 0 and request.data else []
            table.load([*taken, *keys[f], *data, *table.index * request.precomputed])
        self.ids = None
        self.rows: Sequence[Rows | None] = [None] * len(tables)
        if roles.ids:
            columns = [column.position for column in roles.ids]
            allow_gaps = bool(request.missing or roles.references)
            self.ids, self.rows = join_by_id(tables, columns, allow_gaps=allow_gaps)
        else:
            check_same_order(tables, keys)
        self.dropped = np.zeros(len(tables[0] if self.ids is None else self.ids), dtype=bool)
        self.singletons = 0

    def labels(
        self, columns: Sequence[Column], *, partial: bool = False
    ) -> dict[Column, LabelColumn]:
        """Columns of labels. Only `partial` ones keep their missing labels."""

        def read(column: Column) -> LabelColumn:
            table = self.tables[column.file]
            return read_label_column(table, column.position, self.request.spelling)

        found = zip(columns, parallel_map(read, columns, label="Reading labels"), strict=True)
        return {column: self._joined(labels, column, partial) for column, labels in found}

    def _joined(self, labels: LabelColumn, column: Column, partial: bool) -> LabelColumn:
        table, rows = self.tables[column.file], self.rows[column.file]
        if not (partial or self.request.missing) and (empty := labels.codes == MISSING).any():
            raise InputError(
                f"{table.place(int(empty.argmax()), column.position)}: the label is missing "
                f"({empty.sum():,} in all). Add --missing drop to leave out such rows, or "
                "--missing singletons to make each a group of its own."
            )
        labels = labels if rows is None else labels.take(rows)
        if partial or not (missing := labels.codes == MISSING).any():
            return labels
        if self.request.missing == "singletons":
            self.singletons += int(missing.sum())
            return labels.with_singletons()
        self._drop(missing, table)
        return labels

    def weights(self, column: Column) -> NDArray[np.float64]:
        table, rows = self.tables[column.file], self.rows[column.file]
        mark = decimal_mark(table, [column.position])
        weights = read_numbers(table, column.position, mark, gaps=self.request.missing == "drop")
        if (negative := weights < 0).any():
            place = table.place(int(negative.argmax()), column.position)
            raise InputError(f"{place}: a weight cannot be negative.")
        weights = weights if rows is None else np.append(weights, np.nan)[rows]
        self._drop(np.isnan(weights), table)
        return weights

    def features(self) -> Features:
        table, rows = self.tables[0], self.rows[0]
        features = read_features(table, self.request, self.roles.taken(0))
        gaps = np.zeros(len(table), dtype=bool)
        if self.request.precomputed:
            ids = [column.position for column in self.roles.ids[:1]] or table.index
            features = _square(features, table, ids)
        elif self.request.missing == "drop" and isinstance(features.values, np.ndarray):
            gaps |= np.isnan(features.values).any(axis=1)
        self._drop(gaps if rows is None else np.append(gaps, True)[rows], table)
        return features

    def kept(self) -> Rows | None:
        if self.dropped.all():
            raise InputError("every row has a missing value, so there is nothing to score.")
        return np.flatnonzero(~self.dropped) if self.dropped.any() else None

    def names(self) -> tuple[str, list[Any]]:
        """What tells the remaining rows apart: IDs, the first file's row names, or positions."""
        kept, table, ids = np.flatnonzero(~self.dropped), self.tables[0], self.ids
        if ids is None and len(table.index) == 1:
            table.load(table.index)
            ids = read_ids(table, table.index[0])
        if ids is None:
            return "row", (kept + 1).tolist()
        return "id", ids.take(kept).to_pylist()

    def _drop(self, rows: NDArray[np.bool_], table: Table) -> None:
        if rows.any() and self.request.missing != "drop":
            raise InputError(
                f"{table.source} lacks {rows.sum():,} of the IDs, and they cannot be scored "
                "without it. Add --missing drop to leave them out."
            )
        self.dropped |= rows


def _square(features: Features, table: Table, id_columns: Sequence[int]) -> Features:
    """A distance matrix with its columns in the order of its rows."""
    if len(features.names) != len(table):
        raise InputError(
            f"{table.source} has {len(table):,} rows and {len(features.names):,} columns of "
            f"numbers ({listed(features.names, 3)}), but a distance matrix is square. "
            "Name an ID column with --id, and leave others out with --exclude."
        )
    ids = read_ids(table, id_columns[0]).to_pylist() if id_columns else features.names
    position = {name: i for i, name in enumerate(features.names)}
    if ids == features.names or sorted(ids) != sorted(position):
        return features
    return replace(features, values=features.values[:, [position[i] for i in ids]], names=ids)
