"""Estimates scores from a sample, with the same formulas, and gives each an interval."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from cvframework.arrays import Floats
from cvframework.engine.problem import Problem, solve
from cvframework.engine.run import Runnable, collect, read_score
from cvframework.errors import InputError, UndefinedIndexError, whole_number
from cvframework.scores import Breakdown, Scores
from cvframework.stats import given
from cvframework.stats.definition import Statistic, Steps
from cvframework.stats.of_distances.sample import Sample, sample
from cvframework.stats.of_distances.spread import distance_spread
from cvframework.stats.of_distances.sums import distance_sums

REPLICATES = 200
LEVEL = 0.95
ESTIMATORS: dict[Statistic[Any], Any] = {
    distance_sums: Sample.distance_sums,
    distance_spread: Sample.distance_spread,
}


def restrict_to_sample(problem: Problem, size: int, seed: int) -> Statistic[Sample]:
    """Estimate what rests on sums of distances. What takes one look at each row stays exact."""
    if isinstance(size, bool) or not isinstance(size, Integral) or int(size) < 2:
        raise InputError(f"sample is {size!r}. Give a number of points, 2 or more, such as 2000.")
    drawn = sample.with_params(size=size, seed=whole_number(seed, "seed", 0))

    def estimate(estimator: Any) -> Steps[Any]:
        found: Sample = yield drawn
        return estimator(found, found.weights)

    reason = UndefinedIndexError("no sample can estimate it; leave out sample= for the exact value")
    for statistic in given.distances, given.data, given.unsampled:
        problem.known.setdefault(statistic, reason)
    for statistic, estimator in ESTIMATORS.items():
        problem.deferred[statistic] = partial(estimate, estimator)
    return drawn


def score_sample(problem: Problem, indices: Sequence[Runnable], size: int, seed: int) -> Scores:
    drawn = restrict_to_sample(problem, size, seed)
    solve([problem], [index.recipe for index in indices])
    estimated = [index for index in indices if _is_estimated(index.recipe)]
    for index in estimated:  # their values per point are those of the sample alone
        if isinstance(result := problem.known[index.recipe], Breakdown):
            problem.known[index.recipe] = replace(result, per_point=None)
    found = collect(problem, indices)

    defined = {name: value for name, value in found.values.items() if not math.isnan(value)}
    found.interval = {name: (value, value) for name, value in defined.items()}
    if estimated := [index for index in estimated if index.name in defined]:
        margins = _margins(problem, problem.known[drawn], estimated, seed)
        for index, margin in zip(estimated, margins.tolist(), strict=True):
            (low, high), value = index.bounds, defined[index.name]
            found.interval[index.name] = max(value - margin, low), min(value + margin, high)
    return Scores(found, problem.coverage)


def _is_estimated(statistic: Statistic[Any]) -> bool:
    return statistic in ESTIMATORS or not statistic.closure.isdisjoint(ESTIMATORS)


def _margins(problem: Problem, drawn: Sample, indices: Sequence[Runnable], seed: int) -> Floats:
    """Half the width of each interval, by Rao and Wu's bootstrap for a stratified sample."""
    from scipy.special import stdtrit

    exact = {statistic: v for statistic, v in problem.known.items() if not _is_estimated(statistic)}
    random = np.random.default_rng([seed, 1])
    starts = (np.cumsum(drawn.counts) - drawn.counts)[drawn.codes]
    counts = drawn.counts[drawn.codes]
    redrawn = np.arange(len(counts)) > starts  # one fewer than each cluster has
    unseen = np.sqrt(1 - drawn.counts / drawn.sizes)[drawn.codes]

    values = np.empty((REPLICATES, len(indices)))
    for row in values:
        picks = starts[redrawn] + random.integers(counts[redrawn])
        times = np.bincount(picks, minlength=len(counts)) * counts / np.maximum(counts - 1, 1)
        weights = drawn.weights * (1 + unseen * (times - 1))
        replicate = Problem(exact | {s: each(drawn, weights) for s, each in ESTIMATORS.items()})
        solve([replicate], [index.recipe for index in indices])
        row[:] = [_score_or_nan(replicate, index) for index in indices]

    freedom = max(1, min(REPLICATES - 1, int(np.count_nonzero(redrawn & (unseen > 0)))))
    with np.errstate(all="ignore"):
        deviations = np.where((values == values[0]).all(axis=0), 0.0, values.std(axis=0, ddof=1))
    return np.asarray(stdtrit(freedom, (1 + LEVEL) / 2) * np.nan_to_num(deviations, nan=np.inf))


def _score_or_nan(problem: Problem, index: Runnable) -> float:
    try:
        return read_score(problem, index)
    except UndefinedIndexError:
        return math.nan
