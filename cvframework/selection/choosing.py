"""Chooses the number of clusters."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from cvframework.arrays import Floats
from cvframework.engine.internal import internal_problems
from cvframework.engine.problem import Problem, solve
from cvframework.engine.run import collect, score
from cvframework.errors import UndefinedIndexError
from cvframework.index import Index, InternalIndex, RelativeIndex
from cvframework.registry import IndicesLike
from cvframework.scores import ByIndex
from cvframework.selection.choice import KChoice
from cvframework.selection.merit import merit
from cvframework.selection.results import listed
from cvframework.selection.sweeping import run_sweep
from cvframework.selection.voting import select_among, vote_shares
from cvframework.stats.of_reclustering.sweep import Pick, sweep

# The elbow abstains unless it is clear, and wins a tie. So: a clear elbow, or else the ICL.
DEFAULT_RULES = ("elbow", "icl")
SECOND_OPINIONS = ("silhouette", "calinski_harabasz")  # shown and shortlisted, without a vote
MOST_POINTS_FOR_PAIRS = 20_000  # past this, a second opinion must not need all the distances


def choose_k(
    data: Any,
    clusterer: Any = "kmeans",
    ks: Iterable[int] | None = None,
    *,
    indices: IndicesLike = None,
    noise: object = "auto",
    seed: int = 0,
) -> KChoice:
    """Find how many clusters the data has, which may be 1.

    Args:
        data: a row of coordinates for each point.
        clusterer: "kmeans", "ward", "gmm", a scikit-learn style estimator, a function of
            (data, k) that returns labels, or a list or dict of labelings already made.
        ks: the numbers of clusters to try. None is 1 to 20, or all the labelings given.
        indices: relative or internal indices, which vote; a tie goes to the first listed. With
            None, a clear elbow decides, and otherwise the integrated completed likelihood.
        noise: the label that marks noise, or None. "auto" means -1.
        seed: decides the clusterer's starts, and any rule's random draws.
    """
    kinds, hint = (RelativeIndex, InternalIndex), "choose_k takes relative and internal ones."
    voters = select_among(indices, kinds, DEFAULT_RULES, hint)
    problem, labelings, notes = run_sweep(data, clusterer, ks, noise, seed)
    points = problem.value(sweep).data
    shown = list(voters)
    if indices is None:
        others = select_among(SECOND_OPINIONS, kinds, (), hint)
        shown += [
            i for i in others if i.cost != "quadratic" or len(points) <= MOST_POINTS_FOR_PAIRS
        ]

    curves: dict[str, Mapping[int, float]] = {}
    found = _apply_rules(problem, [i for i in shown if isinstance(i, RelativeIndex)])
    if internal := [index for index in shown if isinstance(index, InternalIndex)]:
        found |= _find_peaks(points, labelings, internal, noise, curves)
    picks = {index.name: pick for index in shown if isinstance(pick := found[index.name], Pick)}
    undefined = {name: why for name, why in found.items() if isinstance(why, str)}
    curves |= {name: pick.curve for name, pick in picks.items()}

    ballots = {index: picks[index.name] for index in voters if index.name in picks}
    if not ballots and len(labelings) > 1:
        reasons = "; ".join(f"{index.name}: {undefined[index.name]}" for index in voters[:3])
        raise UndefinedIndexError(f"No index can choose k. {reasons}.")
    k, backers = _elect(ballots) if ballots else (next(iter(labelings)), [])
    rivals = Counter(pick.k for pick in picks.values() if pick.clear and pick.k != k)
    evidence = [_verdict(k, backers, picks, list(labelings))]
    if len(labelings) > 1 and k == max(labelings) and not notes:
        evidence[0] += " That is the largest k tried: try larger ones too."
    evidence += [
        f"{name}: {pick.reason or f'it picks k={pick.k}'}." for name, pick in picks.items()
    ]
    evidence += [f"{name} has no pick: {why}." for name, why in undefined.items()]

    def by_index(items: Mapping[str, Any]) -> ByIndex[Any]:
        return ByIndex(items, {index.name: index.aliases for index in shown})

    def at_every_k(curve: Mapping[int, float]) -> dict[int, float]:
        return {k: float(curve.get(k, math.nan)) for k in labelings}

    return KChoice(
        k,
        [k, *(rival for rival, _ in rivals.most_common())],
        evidence + notes,
        labelings,
        curves=by_index({i.name: at_every_k(curves[i.name]) for i in shown if i.name in curves}),
        errors=by_index({name: at_every_k(p.errors) for name, p in picks.items() if p.errors}),
        picks=by_index({name: int(pick.k) for name, pick in picks.items()}),
        clear=by_index({name: pick.clear for name, pick in picks.items()}),
        undefined=by_index(undefined),
    )


def _apply_rules(problem: Problem, rules: Sequence[Index]) -> dict[str, Pick | str]:
    """Each rule's pick, or the reason that it has none."""
    solve([problem], [rule.recipe for rule in rules])
    findings, ks = collect(problem, rules), problem.value(sweep).labelings
    found: dict[str, Pick | str] = dict(findings.undefined)
    for rule in rules:
        result, k = problem.known[rule.recipe], findings.values[rule.name]
        if k in ks:
            found[rule.name] = result if isinstance(result, Pick) else Pick(int(k), {})
        else:
            found.setdefault(rule.name, f"it returned {k:g}, which is not a k that was tried")
    return found


def _find_peaks(
    points: Floats,
    labelings: dict[int, Any],
    indices: Sequence[Index],
    noise: object,
    curves: dict[str, Mapping[int, float]],
) -> dict[str, Pick | str]:
    """Each index's best k, or the reason that it has none. Its curve is added to `curves`."""
    named = {f"labelings[{k}]": labels for k, labels in labelings.items()}
    problems = internal_problems(points, named, noise=noise)
    scores = dict(zip(labelings, score(problems, indices), strict=True))
    found: dict[str, Pick | str] = {}
    for index in indices:
        name = index.name
        curves[name] = curve = {k: each[name] for k, each in scores.items()}
        k = max(scores, key=lambda k: merit(index, scores[k]))
        if name in scores[k].undefined:
            found[name] = scores[max(scores)].undefined[name]
        elif not index.best:
            found[name] = "it has no better direction"
        elif index.drifts_with_k:
            found[name] = "it drifts with k, so only a bend in its curve counts, as in the elbow"
        else:
            reason = f"it is best at k={k}, with {curve[k]:.4g}"
            if 1 in scores and name in scores[1].undefined:
                reason += " (it cannot judge k=1)"
            found[name] = Pick(k, curve, reason)
    return found


def _elect(ballots: Mapping[Index, Pick]) -> tuple[int, list[str]]:
    """The k with most votes, and its backers. If no pick is clear, the last guess stands."""
    clear = {index: pick for index, pick in ballots.items() if pick.clear}
    ballots = clear or dict(list(ballots.items())[-1:])
    shares = vote_shares({i: pick.k for i, pick in ballots.items() if isinstance(i, InternalIndex)})
    tally: dict[int, float] = {}
    for index, pick in ballots.items():
        tally[pick.k] = tally.get(pick.k, 0) + shares.get(index, 1)
    k = max(tally, key=lambda k: np.round(tally[k], 9))
    return int(k), [index.name for index, pick in ballots.items() if pick.k == k]


def _verdict(k: int, backers: list[str], picks: Mapping[str, Pick], ks: list[int]) -> str:
    if len(ks) == 1:
        return f"k = {k}, the only value that could be tried."
    verdict = (
        f"The evidence points to {k} clusters"
        if k > 1
        else "The evidence shows no distinct clusters"
    )
    if not picks[backers[0]].clear:
        verdict += ", but that is not clear"
    by = listed(backers) if len(backers) <= 4 else f"{len(backers)} of the indices"
    return f"{verdict} (k = {k}, by {by})."
