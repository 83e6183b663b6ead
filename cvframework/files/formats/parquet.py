"""Parquet. Only the columns that are used are read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from cvframework.errors import InputError
from cvframework.files.formats.damage import reading_as
from cvframework.files.options import Source
from cvframework.files.table import Table, listed


def open_table(source: Source, asked: Sequence[str]) -> Table:
    with reading_as("Parquet", source):
        # An open file, since Arrow would take some paths for addresses.
        file = pyarrow.parquet.ParquetFile(pa.OSFile(source.path))
        names = file.schema_arrow.names
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])

    # pandas stores an index of evenly spaced numbers as a description, not as a column.
    ranges = {str(i["name"]): i for i in index if isinstance(i, dict) and i["name"] is not None}
    ranges = {name: each for name, each in ranges.items() if name not in names}
    names += ranges

    def fetch(columns: Sequence[int]) -> list[pa.ChunkedArray]:
        with reading_as("Parquet", source):
            table = file.read([names[i] for i in columns if names[i] not in ranges])
            for name, each in ranges.items():
                numbers = np.arange(each["start"], each["stop"], each["step"])
                table = table.append_column(name, [numbers])
            return [table[names[i]] for i in columns]

    def matrix() -> tuple[Any, list[str]]:
        name = reading["embedding"] = str(source.embedding)
        if name not in names:
            raise InputError(f"--embedding: {source} has no {name!r}. It has {listed(names, 12)}.")
        [lists] = fetch([names.index(name)])
        is_list = hasattr(lists.type, "value_field")
        if not is_list or lists.null_count or len(pc.list_value_length(lists).unique()) > 1:
            raise InputError(f"--embedding: {name!r} must hold lists of numbers of one length.")
        values = pc.list_flatten(lists).to_numpy().reshape(len(lists), -1)
        return values, [f"{name}_{i + 1}" for i in range(values.shape[1])]

    reading = {"format": "Parquet"}
    row_names = [i for i, name in enumerate(names) if name in index or name in ranges]
    return Table(
        source, names, fetch, reading, index=row_names, matrix=matrix if source.embedding else None
    )
