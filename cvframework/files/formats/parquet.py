"""Parquet. Only the columns that are used are read."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from cvframework.files.formats.damage import reading_as
from cvframework.files.options import Source
from cvframework.files.table import Table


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

    row_names = [i for i, name in enumerate(names) if name in index or name in ranges]
    return Table(source, names, fetch, {"format": "Parquet"}, index=row_names)
