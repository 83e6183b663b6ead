"""What scoring returns."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from cvframework.arrays import Array, Floats
from cvframework.display import html_table, text_table
from cvframework.errors import import_optional, suggest

T = TypeVar("T")

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, eq=False)
class Breakdown:
    """A score with its parts, for a formula to return in place of a bare number.

    Each part is an array in the order of the statistics' clusters, classes, points or cells. A
    dict of arrays gives several: the key "" is the score's own, and "recall" is "name.recall".
    """

    value: Any
    per_cluster: Array | Mapping[str, Array] | None = None
    per_class: Array | Mapping[str, Array] | None = None
    per_point: Floats | None = None
    per_cell: Floats | None = None  # the same for every point in a cell of the contingency table


class ByLabel(Mapping[Any, Any]):
    """A read-only mapping from label to value, which is not built until it is read."""

    def __init__(self, names: Array, values: Array) -> None:
        self._names, self._values = names, values

    @cached_property
    def _items(self) -> dict[Any, Any]:
        names = self._names.tolist() if self._names.dtype.kind not in "mM" else self._names
        return dict(zip(names, self._values.tolist(), strict=True))

    def __getitem__(self, label: Any) -> Any:
        return self._items[label]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return repr(self._items)


class ByIndex(Mapping[str, T], Generic[T]):
    """A read-only mapping from index name, which also answers to the indices' aliases."""

    def __init__(self, items: Mapping[str, T], aliases: Mapping[str, Sequence[str]]) -> None:
        self._items, self._aliases = items, aliases

    def __getitem__(self, name: str) -> T:
        if name in self._items:
            return self._items[name]
        meant = [each for each in self._items if name in self._aliases.get(each, ())]
        if len(meant) != 1:
            raise KeyError(f"{name!r} is not here.{suggest(str(name), self._items)}")
        return self._items[meant[0]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)


@dataclass
class Findings:
    """All that was found about some indices, each field by index name."""

    values: dict[str, float] = field(default_factory=dict)
    best: dict[str, str | None] = field(default_factory=dict)
    aliases: dict[str, Sequence[str]] = field(default_factory=dict)
    undefined: dict[str, str] = field(default_factory=dict)
    interval: dict[str, tuple[float, float]] = field(default_factory=dict)
    per_cluster: dict[str, Mapping[Any, Any]] = field(default_factory=dict)
    per_class: dict[str, Mapping[Any, Any]] = field(default_factory=dict)
    per_point: dict[str, Floats] = field(default_factory=dict)


class Scores(ByIndex[float]):
    """A read-only mapping from index name to score, which prints as a table.

    Attributes:
        undefined: the reason for each score that is NaN.
        best: "max", "min" or None for each index.
        interval: the 95% interval of each score that was estimated from a sample.
        per_cluster, per_class: for each index that decomposes, a mapping from label to value.
        per_point: likewise an array with a value for each row, NaN for a row that was left out.
        coverage: the share of the points that are in a cluster, and so are not noise.
    """

    def __init__(self, found: Findings, coverage: float = 1.0) -> None:
        super().__init__(found.values, found.aliases)
        self.coverage = coverage
        self.undefined = ByIndex(found.undefined, found.aliases)
        self.best = ByIndex(found.best, found.aliases)
        self.interval = ByIndex(found.interval, found.aliases)
        self.per_cluster = ByIndex(found.per_cluster, found.aliases)
        self.per_class = ByIndex(found.per_class, found.aliases)
        self.per_point = ByIndex(found.per_point, found.aliases)

    def to_dict(self) -> dict[str, float]:
        return dict(self._items)

    def to_frame(self) -> "pandas.DataFrame":
        """A pandas table with a row for each index."""
        pandas = import_optional("pandas", package="pandas", purpose="to_frame()")
        columns: dict[str, Iterable[object] | float] = {
            "score": list(self.values()),
            "best": list(self.best.values()),
        }
        if self.interval:
            ends = [self.interval.get(name, (math.nan, math.nan)) for name in self]
            columns["low"], columns["high"] = zip(*ends, strict=True)
        columns["coverage"] = self.coverage
        columns["undefined"] = [self.undefined.get(name) for name in self]
        return pandas.DataFrame(columns, index=pandas.Index(list(self), name="index"))

    def _columns(self) -> dict[str, list[Any]]:
        better = {"max": "higher", "min": "lower", None: ""}
        columns: dict[str, list[Any]] = {
            "index": list(self),
            "score": list(self.values()),
            "better": [better[self.best.get(name)] for name in self],
        }
        if self.interval:
            texts = {
                name: "exact" if low == high else f"{low:.4g} to {high:.4g}"
                for name, (low, high) in self.interval.items()
            }
            columns["95% interval"] = [texts.get(name) for name in self]
        if self.coverage < 1:
            columns["coverage"] = [f"{math.floor(self.coverage * 1000 + 1e-9) / 10}%"] * len(self)
        if self.undefined:
            columns["why undefined"] = [self.undefined.get(name, "") for name in self]
        return columns

    def __repr__(self) -> str:
        return text_table(self._columns())

    def _repr_html_(self) -> str:
        return html_table(self._columns())
