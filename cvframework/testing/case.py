"""One input for an index of any kind, as a hashable value that can be changed and printed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

import numpy as np

from cvframework.arrays import Floats
from cvframework.engine.stability import Reference

NOISE = -1
Labels: TypeAlias = tuple[Any, ...]
Table: TypeAlias = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Case:
    """`partitions` holds what the kind takes: the truth and the labels; the labels; the labels
    and their references, with None for a row left out; or a labeling for each k.
    """

    partitions: tuple[Labels, ...] = ()
    data: Table = ()
    linkage: Table = ()
    weights: tuple[float, ...] = ()
    float32: bool = False
    tiled: bool = False  # whether to cut the distances into many small tiles
    salt: int = field(default=0, compare=False)  # decides which shuffle, shift etc. is tried

    @classmethod
    def of(cls, *partitions: Any, data: Any = (), linkage: Any = ()) -> Self:
        labels = tuple(tuple(np.asarray(each).tolist()) for each in partitions)
        return cls(labels, as_table(data), as_table(linkage))

    def __len__(self) -> int:
        return len(self.data or self.partitions[0])

    @property
    def points(self) -> Floats:
        return np.array(self.data, np.float32 if self.float32 else np.float64)

    def with_points(self, points: Any) -> Self:
        return replace(self, data=as_table(points))

    def with_partitions(self, *partitions: Iterable[Any]) -> Self:
        return replace(self, partitions=tuple(map(tuple, partitions)))

    def take(self, rows: Sequence[int]) -> Self:
        """These rows alone, in this order."""

        def pick(column: tuple[Any, ...]) -> tuple[Any, ...]:
            return tuple(column[row] for row in rows) if column else ()

        return replace(
            self,
            partitions=tuple(map(pick, self.partitions)),
            data=pick(self.data),
            weights=pick(self.weights),
            linkage=_pruned(self.linkage, rows),
        )

    def arguments(self, kind: str) -> dict[str, Any]:
        """The arguments of a call to an index of this kind."""
        found: dict[str, Any] = {"data": self.points} if self.data else {}
        partitions = [list(each) for each in self.partitions]
        match kind:
            case "external":
                found["truth"], found["labels"] = partitions
            case "internal":
                [found["labels"]] = partitions
            case "hierarchical":
                found["linkage"] = np.array(self.linkage)
            case "stability":
                found["labels"] = partitions[0]
                found["references"] = [_reference(each) for each in partitions[1:]]
            case "relative" if partitions:
                found["labelings"] = {len(set(each)): each for each in partitions}
        if self.weights:
            found["weights"] = list(self.weights)
        if NOISE in found.get("labels", ()):
            found["noise"] = NOISE
        return found


def as_table(values: Any) -> Table:
    return tuple(map(tuple, np.asarray(values, np.float64).tolist()))


def numbered(labels: Iterable[Any]) -> Labels:
    """The same partition, with its clusters numbered as they first appear."""
    numbers: dict[Any, int] = {}
    return tuple(numbers.setdefault(label, len(numbers)) for label in labels)


def _reference(labels: list[Any]) -> list[Any] | Reference:
    rows = [row for row, label in enumerate(labels) if label is not None]
    return labels if len(rows) == len(labels) else Reference(rows, [labels[row] for row in rows])


def _pruned(linkage: Table, rows: Sequence[int]) -> Table:
    """The same tree over some of its leaves, renumbered."""
    node = {old: new for new, old in enumerate(rows)}
    sizes = [1] * len(rows)
    merges = []
    for old, (left, right, height, _) in enumerate(linkage, start=len(linkage) + 1):
        kept = [node[int(child)] for child in (left, right) if child in node]
        if len(kept) == 2:
            node[old] = len(sizes)
            sizes.append(sizes[kept[0]] + sizes[kept[1]])
            merges.append((min(kept), max(kept), height, sizes[-1]))
        elif kept:
            node[old] = kept[0]
    return tuple(merges)
