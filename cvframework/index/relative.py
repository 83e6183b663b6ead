"""Rules that choose k from a sequence of clusterings."""

from dataclasses import dataclass
from typing import Any

from cvframework.engine.run import score_one
from cvframework.engine.sweep import by_cluster_count, sweep_problem
from cvframework.index.geometric import GeometricIndex


@dataclass(frozen=True, kw_only=True, repr=False)
class RelativeIndex(GeometricIndex):
    kind = "relative"

    def __call__(self, data: Any, labelings: Any, *, noise: object = "auto") -> int:
        """The k that it picks among labelings already made. `choose_k` also makes them."""
        made = by_cluster_count(data, labelings, noise)
        return int(score_one(sweep_problem(data, made, noise=noise), self))


relative_index = RelativeIndex.declare
