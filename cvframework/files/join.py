"""Lining up the rows of several files: by ID, or else in order."""

from collections.abc import Collection, Sequence
from itertools import combinations, product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cvframework.errors import InputError
from cvframework.files.doubts import is_id_name
from cvframework.files.labels import MISSING, encode
from cvframework.files.table import Table, fold, listed, position, to_numpy

Rows = NDArray[np.intp]


def read_ids(table: Table, column: int) -> pa.Array:
    """A column as trimmed text, so that IDs match across formats."""
    cells = table.cells[column]
    if cells.null_count or not pa.types.is_string(cells.type):
        codes, distinct = encode(cells, f"{table.source}, column {table.names[column]!r}")
        cells = pa.chunked_array([distinct.fill_null("").take(codes)])
    return pc.utf8_trim_whitespace(cells.cast(pa.large_string())).combine_chunks()


def join_by_id(
    tables: Sequence[Table], columns: Sequence[int], *, allow_gaps: bool
) -> tuple[pa.Array, list[Rows]]:
    """All the IDs, the first file's first, and the row of each in each table, or MISSING."""
    ids = [read_ids(table, column) for table, column in zip(tables, columns, strict=True)]
    encoded = pa.concat_arrays(ids).dictionary_encode()
    everyone = encoded.dictionary
    codes = np.split(to_numpy(encoded.indices), np.cumsum([len(own) for own in ids])[:-1])
    joined = []
    for table, column, own, own_codes in zip(tables, columns, ids, codes, strict=True):
        if (empty := to_numpy(pc.binary_length(own)) == 0).any():
            raise InputError(f"{table.place(int(empty.argmax()), column)}: the ID is empty.")
        if len(repeated := np.flatnonzero(np.bincount(own_codes) > 1)):
            row = int(np.flatnonzero(own_codes == repeated[0])[1])
            raise InputError(
                f"{table.place(row, column)}: an ID is repeated. Each must be on one row, but "
                f"{len(repeated):,} are not: {_examples(everyone, repeated)}."
            )
        rows = np.full(len(everyone), MISSING, dtype=np.intp)
        rows[own_codes] = np.arange(len(own_codes))
        joined.append(rows)
    absences = [
        f"{table.source} lacks {len(absent):,} ({_examples(everyone, absent)})"
        for table, rows in zip(tables, joined, strict=True)
        if len(absent := np.flatnonzero(rows == MISSING))
    ]
    if absences and not (np.min(joined, axis=0) != MISSING).any():
        raise InputError(f"the files have no ID in common: {'; '.join(absences)}. Check --id.")
    if absences and not allow_gaps:
        raise InputError(
            f"some IDs are on one side only: {'; '.join(absences)}. Add --missing drop to leave "
            "them out, or --missing singletons to make each a group of its own."
        )
    return everyone, joined


def possible_ids(table: Table, taken: Collection[int]) -> list[int]:
    """The columns that could show that two files are in different orders."""
    named = [i for i, name in enumerate(table.names) if is_id_name(name)]
    return sorted({0, *table.index, *named[:3]}.difference(taken))


def check_same_order(tables: Sequence[Table], keys: Sequence[Sequence[int]]) -> None:
    """Refuse to pair rows in order if the lengths differ, or if IDs say that it is wrong."""
    if len(set(map(len, tables))) > 1:
        lengths = ", ".join(f"{table.source} has {len(table):,}" for table in tables)
        raise InputError(
            f"the files have different numbers of rows: {lengths}. Join them with --id COLUMN, or "
            "if a first row such as '0' is a header, give --header yes, no or auto for each file."
        )
    columns = [[(table, i) for i in own] for table, own in zip(tables, keys, strict=True)]
    for left, right in combinations(columns, 2):
        for (a, i), (b, j) in product(left, right):
            if _disagree(read_ids(a, i), read_ids(b, j), a.names[i], b.names[j]):
                same = fold(a.names[i]) == fold(b.names[j])
                option = f"--id {a.names[i]!r}" + ("" if same else f" --id {b.names[j]!r}")
                raise InputError(
                    f"column {a.names[i]!r} of {a.source} and {b.names[j]!r} of {b.source} look "
                    f"like IDs that are not in the same order. Add {option} to join on them, or "
                    "--by-row to pair the rows as they stand."
                )


def _disagree(first: pa.Array, second: pa.Array, name: str, other_name: str) -> bool:
    if first.equals(second) or any(len(ids.unique()) < len(ids) for ids in (first, second)):
        return False
    same_name = fold(name) == fold(other_name) and not position(name)
    shared = to_numpy(pc.is_in(first, second)).mean()
    # Row numbers from 0 and from 1 overlap, and yet are in order.
    are_numbers = pc.all(pc.utf8_is_digit(first)).as_py()
    return bool(same_name or (shared == 1 if are_numbers else shared > 0.5))


def _examples(ids: pa.Array, positions: Rows) -> str:
    return listed(ids.take(positions[:4]).to_pylist()) + ", ..." * (len(positions) > 4)
