"""What the user asked for: which files, how to read each, and what their columns are for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Source:
    """A file, or "-" for standard input, and the choices that override what is detected."""

    path: str
    id: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    skip_footer: int | None = None
    sheet: str | None = None
    embedding: str | None = None

    def __str__(self) -> str:
        return "standard input" if self.path == "-" else self.path


@dataclass(frozen=True)
class Request:
    """The columns to load. A column is a name, a position from 1, or a pattern such as "k*".

    The path of one of the sources stands for all its columns but the IDs.
    """

    sources: Sequence[Source]
    data: bool = False
    data_optional: bool = False  # whether to go on if the first file has none
    labels: Sequence[str] = ()
    several: bool = False  # whether `labels` may come to more than one column
    truth: str | None = None
    references: Sequence[str] = ()
    weights: str | None = None
    features: Sequence[str] = ()
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    standardize: bool = False
    precomputed: bool = False
    missing: Literal["drop", "singletons"] | None = None
    spelling: Literal["exact", "merge"] | None = None
    by_row: bool = False

    def column_names(self) -> list[str]:
        """Every column that was named. They help to find the header row."""
        single = [self.truth, self.weights, *(source.id for source in self.sources)]
        several = [*self.labels, *self.references, *self.features, *self.include, *self.exclude]
        return [name for name in (*single, *several) if name]
