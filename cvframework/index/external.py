"""Indices that compare a clustering with known classes."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Self

from cvframework.engine.external import external_problem
from cvframework.engine.run import score_one
from cvframework.index.record import Index


@dataclass(frozen=True, kw_only=True, repr=False)
class ExternalIndex(Index):
    kind = "external"

    symmetric: bool | None = None  # whether swapping the two partitions leaves it the same
    identical: float | None = None  # its value on identical partitions, where that is constant
    chance_corrected: bool | None = None  # whether its mean over shuffled labels is 0

    def __call__(
        self,
        truth: Any,
        labels: Any,
        *,
        weights: Any = None,
        noise: object = "auto",
        truth_noise: object = "auto",
    ) -> float:
        problem = external_problem(
            truth, labels, weights=weights, noise=noise, truth_noise=truth_noise
        )
        return score_one(problem, self)

    def with_params(self, **params: Hashable) -> Self:
        changed = super().with_params(**params)
        # A parameter often weighs one side against the other, so the claim does not carry over.
        return self if changed is self else replace(changed, symmetric=None)


external_index = ExternalIndex.declare
