"""Clusterings of one data set over a range of k, and the curves that rules read off them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import require
from cvframework.stats.definition import statistic
from cvframework.stats.given import absent

# Clusters any points for each k of the sweep.
Recluster: TypeAlias = Callable[[Floats], dict[int, Ints]]
Trial: TypeAlias = Callable[[Recluster, np.random.Generator], Any]


@dataclass(frozen=True, eq=False)
class Sweep:
    """`labelings[k]` numbers each row's cluster from 0, for rising k.

    Any noise is one more group, so that no rule can reward a labeling for leaving points out.
    """

    data: Floats
    labelings: dict[int, Ints]
    run_trials: Callable[[Trial, int], list[Any]] | None = None

    def repeat(self, trial: Trial, runs: int) -> Floats:
        """The results of `trial(recluster, random)`, stacked. The runs are seeded and parallel."""
        require(self.run_trials, "it clusters new data, so it needs a clusterer, not labelings")
        assert self.run_trials
        return np.array(self.run_trials(trial, runs))


@dataclass(frozen=True, eq=False)
class Pick:
    """What a rule returns: its k, the curve that it read, and the reason in plain words."""

    k: int
    curve: Mapping[int, float]
    reason: str = ""
    clear: bool = True  # False for a best guess, which yields to any clear pick
    errors: Mapping[int, float] = field(default_factory=dict)  # the curve's standard errors

    def __float__(self) -> float:
        return float(self.k)


@statistic()
def sweep() -> Sweep:
    """The data, its labeling for each k, and a way to cluster other data alike."""
    raise absent("clusterings over a range of k")


@statistic(sweep)
def sse_curve(sweep: Sweep) -> dict[int, float]:
    """The sum of squared distances to the own centroid, for k=1 and each k of the sweep."""
    labelings = {1: np.zeros(len(sweep.data), np.intp)} | sweep.labelings
    return {k: squared_error(sweep.data, codes) for k, codes in labelings.items()}


def group_means(points: Floats, codes: Ints) -> Floats:
    sums = np.column_stack([np.bincount(codes, column) for column in points.T])
    return np.asarray(sums / np.bincount(codes)[:, None])


def squared_error(points: Floats, codes: Ints) -> float:
    """The sum of squared distances from the points to the means of their groups."""
    members = np.empty(codes.max() + 1, np.intp)
    members[codes] = np.arange(len(codes))
    offsets = points - points[members][codes]  # so that a group of equal points gives exactly 0
    return float(np.square(offsets - group_means(offsets, codes)[codes]).sum())
