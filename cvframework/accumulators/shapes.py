"""The centroids and scatter of some clusters, in a form that merges."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.engine.problem import Problem
from cvframework.errors import UndefinedIndexError
from cvframework.inputs.encoding import unite
from cvframework.stats import given
from cvframework.stats.definition import Statistic
from cvframework.stats.of_centroids.centroid import MAX_CENTROID_VALUES, moments
from cvframework.stats.of_centroids.moments import Moments
from cvframework.stats.of_centroids.scatter import (
    MAX_SCATTER_VALUES,
    cluster_scatters,
    within_scatter,
)


@dataclass(frozen=True, eq=False)
class Shapes:
    """A statistic is None once it has passed its limit. More rows cannot bring it back under."""

    names: Array
    moments: Moments | None
    within: Floats | None
    scatters: Floats | None

    @classmethod
    def of(cls, problem: Problem, *, scatter: bool) -> Self:
        def value(statistic: Statistic[Any]) -> Any:
            try:
                return problem.value(statistic)
            except UndefinedIndexError:
                return None

        scatters = value(cluster_scatters) if scatter else None
        within = scatters.sum(axis=0) if scatters is not None else None
        if scatter and within is None:
            within = value(within_scatter)
        return cls(problem.value(given.census).names, value(moments), within, scatters)

    @classmethod
    def merge(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        names, places = unite([part.names for part in parts])
        known = [part.moments for part in parts if part.moments]
        k, p = len(names), known[0].anchors.shape[1] if known else 0
        if len(known) < len(parts) or k * p > MAX_CENTROID_VALUES:
            return cls(names, None, None, None)

        total = Moments(k, p)
        for own, place in zip(known, places, strict=True):
            total.merge(_placed(own, place, k))
        if any(part.within is None for part in parts):
            return cls(names, total, None, None)

        keeps_each = k * p * p <= MAX_SCATTER_VALUES
        within, scatters = np.zeros((p, p)), np.zeros((k, p, p)) if keeps_each else None
        for part, own, place in zip(parts, known, places, strict=True):
            # A part's scatter is about its own centroids. This moves it to those of the whole.
            steps = (own.anchors - total.anchors[place]) + (own.offsets - total.offsets[place])
            steps *= np.sqrt(own.sizes)[:, None]
            assert part.within is not None
            within += part.within + steps.T @ steps
            if scatters is not None:
                assert part.scatters is not None  # it has no more clusters than the whole
                scatters[place] += part.scatters + steps[:, :, None] * steps[:, None, :]
        return cls(names, total, within, scatters)

    def in_order_of(self, names: Array) -> dict[Statistic[Any], Any]:
        """The statistics that it has, for a census of the same clusters."""
        _, (own, wanted) = unite([self.names, names])
        place = np.argsort(wanted)[own]
        known = {
            moments: self.moments and _placed(self.moments, place, len(place)),
            within_scatter: None if self.within is None else self.within.copy(),
            cluster_scatters: None if self.scatters is None else self.scatters[np.argsort(place)],
        }
        return {statistic: value for statistic, value in known.items() if value is not None}


def _placed(own: Moments, place: Ints, clusters: int) -> Moments:
    new = Moments(clusters, own.anchors.shape[1])
    new.sizes[place], new.squares[place] = own.sizes, own.squares
    new.anchors[place], new.offsets[place] = own.anchors, own.offsets
    return new
