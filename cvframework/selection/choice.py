"""The chosen number of clusters, with its evidence."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from cvframework.selection.columns import Caution
from cvframework.selection.results import Explained, plain


@dataclass(frozen=True, eq=False, repr=False)
class KChoice(Explained):
    """What `choose_k` found. A curve has a value for every k, NaN where it is undefined."""

    k: int
    clusterer: str | None  # the name of the one that won, for `resample`; None for given labelings
    name: Any  # among given labelings, that of the one that won
    ks: list[int]  # all that were tried
    shortlist: list[int]  # k, then the others that an index would choose
    evidence: list[str]  # sentences, the verdict first
    is_clear: bool  # False if it is a best guess, or a different clustering is as good
    is_at_limit: bool  # whether k is the largest that was asked for
    labelings: dict[int, Any]  # by k, from the clusterer that won
    curves: Mapping[str, dict[int, float]]  # by index, as are the rest
    errors: Mapping[str, dict[int, float]]  # the standard errors of curves that have them
    picks: Mapping[str, int]
    clear: Mapping[str, bool]  # False where the pick is only a best guess
    undefined: Mapping[str, str]  # why an index has no pick
    cautions: list[Caution] = field(default_factory=list)  # on columns; also in `evidence`

    @property
    def labels(self) -> Any:
        """The clustering at the chosen k."""
        return self.labelings[self.k]

    def to_dict(self) -> dict[str, Any]:
        """Everything but the labels, in the types of strict JSON."""
        left_out = "labelings", "cautions"
        return dict(
            plain({name: each for name, each in vars(self).items() if name not in left_out})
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
