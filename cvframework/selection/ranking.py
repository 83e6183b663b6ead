"""Orders several clusterings of the same rows, by a vote of indices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvframework.arrays import Floats
from cvframework.engine.external import external_problem
from cvframework.engine.internal import internal_problems
from cvframework.engine.problem import solve
from cvframework.engine.run import collect
from cvframework.engine.stability import read_clusters, read_labelings
from cvframework.errors import InputError, UndefinedIndexError
from cvframework.index import ExternalIndex, Index, InternalIndex
from cvframework.metrics.choice import MetricLike
from cvframework.registry import IndicesLike
from cvframework.scores import Findings, Scores
from cvframework.scoring import DEFAULT_EXTERNAL, DEFAULT_INTERNAL
from cvframework.selection.merit import LEAST_COVERAGE, merit
from cvframework.selection.results import Explained, listed, plain
from cvframework.selection.voting import consensus, places, select_among


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Explained):
    """Clusterings from best to worst. Each mapping from a clustering's name is in that order."""

    scores: dict[Any, Scores]
    clusters: dict[Any, int]  # how many each has, not counting noise
    consensus: dict[Any, float]  # its mean place in the vote, from 1
    ranks: dict[str, dict[Any, float]]  # by index: each one's place, with ties sharing the mean
    votes: dict[str, float]  # by index: its weight, 0 if it had no say
    notes: list[str]  # who disagrees, who did not vote, and what noise changed

    @property
    def order(self) -> list[Any]:
        return list(self.consensus)

    @property
    def best(self) -> Any:
        return self.order[0]

    @property
    def winners(self) -> dict[str, Any]:
        """Each index's own first choice. Of equal ones, the highest in the consensus."""
        return {index: min(ranks, key=ranks.__getitem__) for index, ranks in self.ranks.items()}

    @property
    def disagreements(self) -> dict[str, Any]:
        """The winners that are not `best`, of the indices that voted."""
        return {i: name for i, name in self.winners.items() if self.votes[i] and name != self.best}

    def to_dict(self) -> dict[str, Any]:
        """Everything, in the types of strict JSON."""
        fields = "best order consensus scores clusters ranks votes winners disagreements notes"
        found = {name: getattr(self, name) for name in fields.split()}
        found["coverage"] = {name: scores.coverage for name, scores in self.scores.items()}
        found["undefined"] = {name: scores.undefined for name, scores in self.scores.items()}
        return dict(plain(found))

    def _parts(self) -> tuple[str, dict[str, list[Any]], list[str]]:
        rows = list(self.scores.values())
        columns: dict[str, list[Any]] = {
            "clustering": list(map(str, self.order)),
            "k": list(self.clusters.values()),
            "mean place": [round(place, 2) for place in self.consensus.values()],
        }
        if any(scores.coverage < 1 for scores in rows):
            columns["coverage"] = [f"{scores.coverage:.1%}" for scores in rows]
        for index, best in rows[0].best.items():
            heading = f"{index} ({best})" if best else index
            columns[heading] = [scores[index] for scores in rows]
        return f"Best: {self.best}.", columns, self.notes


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
    clusters = [
        len(read_clusters(labels, name, noise)[1].sizes) for name, labels in arguments.items()
    ]
    chosen = _select(indices, has_data=data is not None, has_truth=truth is not None)

    options = {"weights": weights, "noise": noise}
    found, coverages = [Findings() for _ in named], [1.0] * len(named)
    for kind in InternalIndex, ExternalIndex:
        if not (group := [index for index in chosen if isinstance(index, kind)]):
            continue
        if kind is InternalIndex:
            problems = internal_problems(data, arguments, metric=metric, **options)
        else:
            problems = [
                external_problem(truth, labels, truth_noise=truth_noise, **options)
                for labels in named.values()
            ]
        solve(problems, [index.recipe for index in group])
        coverages = [problem.coverage for problem in problems]
        for findings, problem in zip(found, problems, strict=True):
            for field, values in vars(collect(problem, group)).items():
                getattr(findings, field).update(values)
    return _vote(list(named), list(map(Scores, found, coverages)), clusters, chosen)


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
    order = np.lexsort((sum(ranks.values()), mean_places.round(9)))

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
    ranking.notes.extend(_notes(ranking, indices))
    return ranking


def _notes(ranking: Ranking, indices: Sequence[Index]) -> list[str]:
    first = ranking.consensus[ranking.best]
    tied = [name for name, place in ranking.consensus.items() if place - first < 1e-9]
    notes = [f"The vote is a tie between {listed(tied)}."] if len(tied) > 1 else []
    for rival in dict.fromkeys(ranking.disagreements.values()):
        backers = [index for index, name in ranking.disagreements.items() if name == rival]
        notes.append(f"{rival} comes first by {listed(backers)}.")

    drifting = [i.name for i in indices if i.drifts_with_k and i.name in ranking.ranks]
    if drifting and len(set(ranking.clusters.values())) > 1:
        if len(drifting) < len(ranking.ranks):
            notes.append(f"No vote across different k, for drifting with k: {listed(drifting)}.")
        else:
            notes.append(
                f"This order may only reflect k, since every index here drifts with it: "
                f"{listed(drifting)}. Add one that does not, or use choose_k."
            )
    if silent := [index.name for index in indices if index.name not in ranking.ranks]:
        notes.append(f"No vote, for having no direction or no value: {listed(silent)}.")

    for name, scores in ranking.scores.items():
        if scores.coverage < 1:
            cost = (
                "puts it after the others"
                if scores.coverage < LEAST_COVERAGE
                else "counts against it"
            )
            notes.append(
                f"{name} calls {1 - scores.coverage:.1%} of the points noise, which {cost}."
            )
        if missing := [index for index in scores.undefined if index in ranking.ranks]:
            why = scores.undefined[missing[0]]
            notes.append(f"{name} is last where it has no score: {listed(missing)} ({why}).")
    return notes
