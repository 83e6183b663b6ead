"""Orders several clusterings of the same rows, by a vote of indices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cvframework.arrays import Floats
from cvframework.engine.external import external_problem
from cvframework.engine.internal import internal_problems
from cvframework.engine.problem import solve
from cvframework.engine.run import collect
from cvframework.engine.stability import read_labelings
from cvframework.errors import InputError, UndefinedIndexError
from cvframework.index import ExternalIndex, Index, InternalIndex
from cvframework.inputs.alignment import check_length
from cvframework.inputs.labels import read_labels
from cvframework.inputs.lazy import on_dask
from cvframework.metrics.choice import MetricLike
from cvframework.registry import IndicesLike
from cvframework.scores import Findings, Scores
from cvframework.scoring import DEFAULT_EXTERNAL, DEFAULT_INTERNAL
from cvframework.selection.merit import merit
from cvframework.selection.standings import Ranking, explain
from cvframework.selection.voting import consensus, places, select_among

__all__ = ["Ranking", "rank"]


def rank(
    labelings: Any,
    *,
    data: Any = None,
    truth: Any = None,
    indices: IndicesLike = None,
    metric: MetricLike = "euclidean",
    weights: Any = None,
    noise: object = "auto",
    truth_noise: object = "auto",
) -> Ranking:
    """Order clusterings of the same rows by several indices, each in its own direction.

    Args:
        labelings: a dict from name to labels, a data frame's columns, or a list.
        data, truth: what internal and external indices need. Give either or both.
        indices: names or index objects, "all", or None for the defaults of what was given.
        metric, weights, noise, truth_noise: as for `evaluate` and `compare`.
    """
    named = read_labelings(labelings, "labelings")
    arguments = {f"labelings[{name!r}]": labels for name, labels in named.items()}
    chosen = _select(indices, has_data=data is not None, has_truth=truth is not None)

    options = {"weights": weights, "noise": noise}
    found = [Findings() for _ in named]
    for kind in InternalIndex, ExternalIndex:
        if not (group := [index for index in chosen if isinstance(index, kind)]):
            continue
        if kind is InternalIndex:
            problems = internal_problems(data, arguments, metric=metric, **options)
        else:
            _check_against_truth(arguments, truth)
            problems = [
                external_problem(truth, labels, truth_noise=truth_noise, **options)
                for labels in named.values()
            ]
        solve(problems, [index.recipe for index in group])
        for findings, problem in zip(found, problems, strict=True):
            for field, values in vars(collect(problem, group)).items():
                getattr(findings, field).update(values)
    scores = [Scores(each, problem.coverage) for each, problem in zip(found, problems, strict=True)]
    clusters = [0 if each.cluster_names is None else len(each.cluster_names) for each in problems]
    return _vote(list(named), scores, clusters, chosen)


def _check_against_truth(labelings: dict[str, Any], truth: Any) -> None:
    """Name the labeling that is at fault. Rows on Dask are checked by the workers."""
    if not on_dask(truth, *labelings.values()):
        rows = len(read_labels(truth, "truth").codes)
        for name, labels in labelings.items():
            check_length(name, len(read_labels(labels, name).codes), "truth", rows)


def _select(indices: IndicesLike, *, has_data: bool, has_truth: bool) -> list[Index]:
    if not (has_data or has_truth):
        raise InputError("rank needs something to judge by. Pass data, truth or both.")
    default = DEFAULT_INTERNAL * has_data + DEFAULT_EXTERNAL * has_truth
    kinds = (InternalIndex,) * has_data + (ExternalIndex,) * has_truth
    return select_among(
        indices, kinds, default, "Internal ones need data, and external ones truth."
    )


def _vote(
    names: list[Any], scores: list[Scores], clusters: list[int], indices: Sequence[Index]
) -> Ranking:
    judges = [
        index
        for index in indices
        if index.best and not all(index.name in each.undefined for each in scores)
    ]
    if not any(index.best for index in indices):
        raise InputError("No index in indices has a better direction. Add one that has.")
    if not judges:
        name, reason = next(iter(scores[0].undefined.items()))
        raise UndefinedIndexError(f"No index is defined on any labeling. For {name}: {reason}")

    ranks = {index: places([merit(index, each) for each in scores]) for index in judges}
    mean_places, weights = consensus(ranks, clusters)
    order = np.lexsort((np.sum(list(ranks.values()), axis=0), mean_places.round(9)))

    def by_name(values: Sequence[Any] | Floats) -> dict[Any, Any]:
        return {names[position]: values[position] for position in order}

    ranking = Ranking(
        by_name(scores),
        by_name(clusters),
        by_name(mean_places.tolist()),
        {index.name: by_name(ranks[index].tolist()) for index in judges},
        {index.name: weights.get(index, 0.0) for index in indices},
        notes=[],
    )
    ranking.notes.extend(explain(ranking, indices))
    return ranking
