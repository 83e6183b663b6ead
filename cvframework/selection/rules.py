"""Each index's own pick of k along one sweep, and the vote between them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cvframework.engine.problem import Problem, solve
from cvframework.engine.run import collect
from cvframework.engine.sweep import sweep_problem
from cvframework.index import Index, InternalIndex, RelativeIndex
from cvframework.scores import Scores
from cvframework.selection.contest import Contest
from cvframework.selection.merit import merit
from cvframework.selection.sweeping import Candidate
from cvframework.selection.voting import vote_shares
from cvframework.stats.of_reclustering.sweep import Pick, sweep

Curves = dict[str, Mapping[int, float]]


class Opinions(NamedTuple):
    sweep: dict[int, Candidate]
    indices: Sequence[Index]
    picks: dict[str, Pick]  # by index, as are the rest
    undefined: dict[str, str]  # why an index has no pick
    curves: Curves


def consult(contest: Contest, source: Any, indices: Sequence[Index]) -> Opinions:
    sweeper, sweep = contest.sweeper, contest.sweep(source)
    labelings = {k: contest.labelings[key] for k, key in sweep.items()}
    found: dict[str, Pick | str] = {}
    curves: Curves = {}
    if rules := [index for index in indices if isinstance(index, RelativeIndex)]:
        trials = sweeper.trials(list(sweep.values()))
        problem = sweep_problem(sweeper.points, labelings, noise=sweeper.noise, run_trials=trials)
        found |= _apply_rules(problem, rules)
    if internal := [index for index in indices if isinstance(index, InternalIndex)]:
        scores = dict(zip(sweep, contest.score(list(sweep.values()), internal), strict=True))
        found |= _find_peaks(scores, internal, curves)
    names = [index.name for index in indices]
    picks = {name: pick for name in names if isinstance(pick := found[name], Pick)}
    undefined = {name: why for name in names if isinstance(why := found[name], str)}
    curves |= {name: pick.curve for name, pick in picks.items()}
    return Opinions(sweep, indices, picks, undefined, {n: curves[n] for n in names if n in curves})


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
    scores: dict[int, Scores], indices: Sequence[Index], curves: Curves
) -> dict[str, Pick | str]:
    """Each index's best k, or the reason that it has none. Its curve is added to `curves`."""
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


def elect(ballots: Mapping[Index, Pick]) -> tuple[int, list[str]]:
    """The k with most votes, and its backers. If no pick is clear, the last guess stands."""
    clear = {index: pick for index, pick in ballots.items() if pick.clear}
    ballots = clear or dict(list(ballots.items())[-1:])
    shares = vote_shares({i: pick.k for i, pick in ballots.items() if isinstance(i, InternalIndex)})
    tally: dict[int, float] = {}
    for index, pick in ballots.items():
        tally[pick.k] = tally.get(pick.k, 0) + shares.get(index, 1)
    k = max(tally, key=lambda k: np.round(tally[k], 9))
    return int(k), [index.name for index, pick in ballots.items() if pick.k == k]
