"""Indices that judge a clustering by its data."""

from dataclasses import dataclass
from typing import Any

from cvframework.engine.internal import internal_problems
from cvframework.engine.run import score_one
from cvframework.engine.sampling import restrict_to_sample
from cvframework.index.geometric import GeometricIndex
from cvframework.metrics.choice import MetricLike


@dataclass(frozen=True, kw_only=True, repr=False)
class InternalIndex(GeometricIndex):
    kind = "internal"

    def __call__(
        self,
        data: Any,
        labels: Any,
        *,
        metric: MetricLike = "euclidean",
        weights: Any = None,
        noise: object = "auto",
        sample: int | None = None,
        seed: int = 0,
    ) -> float:
        [problem] = internal_problems(
            data, {"labels": labels}, metric=metric, weights=weights, noise=noise
        )
        if sample is not None:
            restrict_to_sample(problem, sample, seed)
        return score_one(problem, self)


internal_index = InternalIndex.declare
