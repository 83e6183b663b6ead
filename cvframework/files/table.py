"""A table in any format: its column names at once, and its cells when they are asked for."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cvframework.errors import InputError, suggest
from cvframework.files.options import Source

MAX_COLUMNS = 200_000
# What pandas and readr call row names that were saved and read back.
_INDEX_NAME = re.compile(r"(?i)unnamed: 0(\.\d+)*|\.\.\.1|__index_level_\d+__")
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff"))


@dataclass
class Table:
    """Columns are known by position, since names may repeat or be absent."""

    source: Source
    names: list[str]
    fetch: Callable[[Sequence[int]], list[pa.ChunkedArray]]
    reading: dict[str, Any]  # how the file was read, to tell the user
    row_number: Callable[[int], int] = lambda row: row + 1  # as the user's editor shows it
    index: list[int] = field(default_factory=list)  # columns of row names
    matrix: Callable[[], tuple[Any, list[str]]] | None = None  # data held as an array, and names
    cells: dict[int, pa.ChunkedArray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        check_width(self.source, len(self.names))
        if len(self.names) > 1:
            saved = [i for i, name in enumerate(self.names) if _INDEX_NAME.fullmatch(name.strip())]
            self.index = sorted({*self.index, *saved, *[0] * (not fold(self.names[0]))})
        self.names = [name.strip() or f"column {i + 1}" for i, name in enumerate(self.names)]

    def load(self, columns: Iterable[int]) -> None:
        """Read these columns into `cells`, in one pass."""
        wanted = sorted(set(columns)) or [0]
        self.cells = dict(zip(wanted, self.fetch(wanted), strict=True))
        if not len(self):
            raise InputError(f"{self.source} has no rows of data.")

    def __len__(self) -> int:
        return len(next(iter(self.cells.values())))

    def find(self, wanted: str) -> list[int]:
        """The columns that a name, a position or a pattern stands for, if any."""
        found = find(self.names, wanted, self.source)
        return [i for i in found if i not in self.index] if "*" in wanted else found

    def place(self, row: int, column: int) -> str:
        """Where a cell is, for a message."""
        return f"{self.source}, row {self.row_number(row)}, column {self.names[column]!r}"


def find(names: Sequence[str], wanted: str, source: Source) -> list[int]:
    """Match exactly, then ignoring case and spacing, then as a position, then as a pattern."""
    key = fold(wanted)
    found = [i for i, name in enumerate(names) if name == wanted]
    found = found or [i for i, name in enumerate(names) if fold(name) == key]
    if len(found) > 1:
        raise InputError(
            f"{source} has {len(found)} columns named {wanted!r}. "
            f"Choose one by its position: {listed(f'column {i + 1}' for i in found)}."
        )
    if not found and 0 < position(key) <= len(names):
        return [position(key) - 1]
    return found or [i for i, name in enumerate(names) if fnmatchcase(fold(name), key)]


def position(name: str) -> int:
    """The position from 1 that "3" or "column 3" stands for, and 0 for any other name."""
    digits = name.removeprefix("column ")
    return int(digits) if digits.isdecimal() else 0


def no_such_column(option: str, wanted: str, *tables: Table) -> InputError:
    """The error for a column that none of the tables has."""
    names = [name for table in tables for name in table.names]
    contents = " ".join(f"{table.source} has {listed(table.names, 12)}." for table in tables)
    hint = " If spaces separate the columns, add --separator space." * (
        len(names) == 1 and " " in names[0]
    )
    return InputError(f"{option}: no column {wanted!r}.{suggest(wanted, names)} {contents}{hint}")


def check_width(source: Source, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"{source} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Each row should be one point."
        )


def fold(text: str) -> str:
    """Text without its differences of letter case, spacing and character width."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().translate(_INVISIBLE).split())


def listed(values: Iterable[object], most: int = 6) -> str:
    """The first few values, quoted, for a message."""
    items = [value[:60] if isinstance(value, str) else value for value in values]
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(repr, items[:most])) + rest


def to_numpy(column: pa.ChunkedArray | pa.Array) -> NDArray[Any]:
    """Numbers or booleans without nulls. Arrow's own `to_numpy` would import pandas."""
    if pa.types.is_boolean(column.type):
        return to_numpy(column.cast(pa.uint8())).view(bool)
    whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    return np.from_dlpack(whole)
