"""The chosen number of clusters, with its evidence."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cvframework.selection.results import Explained, plain


@dataclass(frozen=True, eq=False, repr=False)
class KChoice(Explained):
    """What `choose_k` found. A curve has a value for every k, NaN where it is undefined."""

    k: int
    shortlist: list[int]  # k, then the others that an index would choose
    evidence: list[str]  # sentences, the verdict first
    labelings: dict[int, Any]
    curves: Mapping[str, dict[int, float]]  # by index, as are the rest
    errors: Mapping[str, dict[int, float]]  # the standard errors of curves that have them
    picks: Mapping[str, int]
    clear: Mapping[str, bool]  # False where the pick is only a best guess
    undefined: Mapping[str, str]  # why an index has no pick

    @property
    def labels(self) -> Any:
        """The clustering at the chosen k."""
        return self.labelings[self.k]

    def to_dict(self) -> dict[str, Any]:
        """Everything but the labels, in the types of strict JSON."""
        return dict(
            plain({name: value for name, value in vars(self).items() if name != "labelings"})
        )

    def _parts(self) -> tuple[str, dict[str, list[Any]], list[str]]:
        columns: dict[str, list[Any]] = {"k": list(self.labelings)}
        for name, curve in self.curves.items():
            columns[name] = [None if math.isnan(value) else value for value in curve.values()]
        columns["picked by"] = [
            ", ".join(name for name, pick in self.picks.items() if pick == k)
            for k in self.labelings
        ]
        return self.evidence[0], columns, self.evidence[1:]
