"""Indices that judge a hierarchy by its data."""

from dataclasses import dataclass
from typing import Any

from cvframework.engine.internal import hierarchy_problem
from cvframework.engine.run import score_one
from cvframework.index.geometric import GeometricIndex
from cvframework.metrics.choice import MetricLike


@dataclass(frozen=True, kw_only=True, repr=False)
class HierarchicalIndex(GeometricIndex):
    kind = "hierarchical"

    def __call__(self, data: Any, linkage: Any, *, metric: MetricLike = "euclidean") -> float:
        return score_one(hierarchy_problem(data, linkage, metric=metric), self)


hierarchical_index = HierarchicalIndex.declare
