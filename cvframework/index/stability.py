"""Indices that measure how well clusters recur in reference partitions."""

from dataclasses import dataclass

from cvframework.index.record import Index


@dataclass(frozen=True, kw_only=True, repr=False)
class StabilityIndex(Index):
    kind = "stability"

    identical: float | None = None  # its value when every reference is the clustering itself


stability_index = StabilityIndex.declare
