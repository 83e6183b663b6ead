"""Indices that measure how well clusters recur in reference partitions."""

from dataclasses import dataclass
from typing import Any

from cvframework.engine.run import score_one
from cvframework.engine.stability import stability_problem
from cvframework.index.record import Index


@dataclass(frozen=True, kw_only=True, repr=False)
class StabilityIndex(Index):
    kind = "stability"

    identical: float | None = None  # its value when every reference is the clustering itself

    def __call__(self, labels: Any, references: Any, *, noise: object = "auto") -> float:
        return score_one(stability_problem(labels, references, noise=noise), self)


stability_index = StabilityIndex.declare
