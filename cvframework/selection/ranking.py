"""Orders several clusterings of the same rows, by one judge or by a vote of indices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cvframework.arrays import Floats
from cvframework.engine.external import external_problem
from cvframework.engine.internal import internal_problems
from cvframework.engine.problem import solve
from cvframework.engine.run import collect, score
from cvframework.engine.stability import read_labelings
from cvframework.errors import InputError, UndefinedIndexError
from cvframework.index import ExternalIndex, Index, InternalIndex
from cvframework.inputs.alignment import check_length
from cvframework.inputs.labels import read_labels
from cvframework.inputs.lazy import on_dask
from cvframework.metrics.choice import MetricLike
from cvframework.registry import IndicesLike, get
from cvframework.scores import Findings, Scores
from cvframework.scoring import DEFAULT_EXTERNAL, DEFAULT_INTERNAL
from cvframework.selection.columns import Columns
from cvframework.selection.judging import AGREEMENT, JUDGE, judge_parts, too_close, unseen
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
    """Order clusterings of the same rows, from best to worst.

    Parameters
    ----------
    labelings : dict, data frame or list
        The clusterings, each a label for every row.
    data, truth : array-like, optional
        What to judge by. Give either or both.
    indices : optional
        Names or index objects, or "all", which then vote. With None, `adjusted_rand` decides if
        there is a truth, and otherwise `plausibility`. The other default indices are only shown.
    metric, weights, noise, truth_noise
        As for `evaluate` and `compare`.

    Returns
    -------
    Ranking
        The order, the scores, and the reasons in words.

    Examples
    --------
    >>> rank({"halves": [0, 0, 1, 1], "mixed": [0, 1, 0, 1]}, data=[[0], [1], [8], [9]]).best
    'halves'
    """
    named = read_labelings(labelings, "labelings")
    chosen = select_scores(indices, has_data=data is not None, has_truth=truth is not None)
    options = {"weights": weights, "noise": noise}
    return rank_by(chosen, indices is not None, named, data, truth, metric, truth_noise, **options)


def rank_by(
    chosen: list[Index],
    by_vote: bool,
    named: dict[Any, Any],
    data: Any,
    truth: Any,
    metric: MetricLike,
    truth_noise: object,
    **options: Any,
) -> Ranking:
    """`rank`, once the indices are known. `options` are `weights` and `noise`."""
    arguments = {f"labelings[{name!r}]": labels for name, labels in named.items()}
    found, judged = [Findings() for _ in named], {}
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
        if get(JUDGE) in group:
            judged = dict(zip(named, problems, strict=True))
    scores = [Scores(each, problem.coverage) for each, problem in zip(found, problems, strict=True)]
    clusters = [0 if each.cluster_names is None else len(each.cluster_names) for each in problems]

    ranking = _order(list(named), scores, clusters, chosen, by_vote=by_vote)
    if ranking.judge == JUDGE:
        values = {name: each[JUDGE] for name, each in ranking.scores.items()}
        ranking.close.update(too_close(values, named, ranking.best, options["weights"]))
        ranking.notes.extend(unseen(values, judged, ranking.best))
    if judged:
        parts = score([judged[name] for name in ranking.order], judge_parts())
        ranking.parts.update(zip(ranking.order, parts, strict=True))
        cautions = Columns(data, named[ranking.best], metric, options["noise"]).cautions()
        ranking.notes.extend(caution.text for caution in cautions)
    ranking.notes.extend(explain(ranking, chosen))
    return ranking


def _check_against_truth(labelings: dict[str, Any], truth: Any) -> None:
    """Name the labeling that is at fault. Rows on Dask are checked by the workers."""
    if not on_dask(truth, *labelings.values()):
        rows = len(read_labels(truth, "truth").codes)
        for name, labels in labelings.items():
            check_length(name, len(read_labels(labels, name).codes), "truth", rows)


def select_scores(indices: IndicesLike, *, has_data: bool, has_truth: bool) -> list[Index]:
    """The indices that `indices=` stands for, in a call that takes data, a truth or both."""
    if not (has_data or has_truth):
        raise InputError("There is nothing to judge by. Pass data, truth or both.")
    default = DEFAULT_INTERNAL * has_data + DEFAULT_EXTERNAL * has_truth
    kinds = (InternalIndex,) * has_data + (ExternalIndex,) * has_truth
    return select_among(
        indices, kinds, default, "Internal ones need data, and external ones truth."
    )


def _order(
    names: list[Any],
    scores: list[Scores],
    clusters: list[int],
    indices: Sequence[Index],
    *,
    by_vote: bool,
) -> Ranking:
    usable = [
        index
        for index in indices
        if index.best and not all(index.name in each.undefined for each in scores)
    ]
    if not any(index.best for index in indices):
        raise InputError("No index in indices has a better direction. Add one that has.")
    if not usable:
        name, reason = next(iter(scores[0].undefined.items()))
        raise UndefinedIndexError(f"No index is defined on any labeling. For {name}: {reason}")

    ranks = {index: places([merit(index, each) for each in scores]) for index in usable}
    judges = [] if by_vote else [i for i in map(get, (AGREEMENT, JUDGE)) if i in ranks]
    mean_places, weights = consensus({i: ranks[i] for i in judges[:1] or ranks}, clusters)
    tie_breaks = np.sum(list(ranks.values()), axis=0), *(ranks[index] for index in judges[1:])
    order = np.lexsort((*tie_breaks, mean_places.round(9)))

    def by_name(values: Sequence[Any] | Floats) -> dict[Any, Any]:
        return {names[position]: values[position] for position in order}

    return Ranking(
        by_name(scores),
        by_name(clusters),
        by_name(mean_places.tolist()),
        {index.name: by_name(ranks[index].tolist()) for index in usable},
        {index.name: weights.get(index, 0.0) for index in indices},
    )
