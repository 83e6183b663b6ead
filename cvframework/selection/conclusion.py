"""Turns a contest into a choice of k: by the judge, or by a vote of indices."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from cvframework.engine.sweep import as_groups
from cvframework.errors import UndefinedIndexError
from cvframework.index import Index
from cvframework.registry import get
from cvframework.scores import ByIndex
from cvframework.selection.choice import KChoice
from cvframework.selection.contest import Contest
from cvframework.selection.judging import GAP, JUDGE, SEPARATION, too_close
from cvframework.selection.one_cloud import is_one_cloud
from cvframework.selection.results import listed
from cvframework.selection.rules import Opinions, consult, elect
from cvframework.selection.sweeping import Candidate
from cvframework.stats.of_reclustering.sweep import Pick

# These count round clusters more finely than the judge. The first with a clear pick may settle a
# near thing, and they decide where the points are too few for the judge.
RULES, NEAR = ("elbow", "icl"), 0.04
SECOND_OPINIONS = ("silhouette", "calinski_harabasz")  # only shown and shortlisted
MOST_POINTS_FOR_PAIRS = 20_000  # past this, a second opinion must not need all the distances
ONE_CLOUD = "one cloud, which may be skewed or heavy-tailed, describes the data as well"


def by_vote(contest: Contest, voters: Sequence[Index]) -> KChoice:
    first, *others = contest.sweeper.clusterers or [None]
    source = contest.winner.source if others else first
    return _conclude(contest, consult(contest, source, voters), voters)


def by_judge(contest: Contest) -> KChoice:
    sweeper, winner, judge = contest.sweeper, contest.winner, contest.referee
    first = next(iter(sweeper.clusterers), None)
    is_small = len(sweeper.points) <= MOST_POINTS_FOR_PAIRS
    others = map(get, RULES + SECOND_OPINIONS)
    shown = [judge, *(index for index in others if is_small or index.cost != "quadratic")]
    if JUDGE in contest.scores[winner].undefined:
        return _conclude(contest, consult(contest, first, shown), list(map(get, RULES)))

    witnesses = dict.fromkeys([winner, *contest.sweep(first).values()])
    groups = (as_groups(contest.labelings[key], sweeper.noise) for key in witnesses if key.k > 1)
    is_cloud = is_one_cloud(sweeper.points, groups)
    if is_cloud and 1 in contest.sweep(first):
        opinions = consult(contest, first, shown)
        opinions.picks[JUDGE] = Pick(1, {}, f"{ONE_CLOUD} as any clusters")
        return _conclude(contest, opinions, [judge])

    opinions = consult(contest, winner.source, shown)
    values = {key: scores[JUDGE] for key, scores in contest.scores.items()}
    reason = f"it is best at k={winner.k}, with {values[winner]:.3f}"
    if rule := next((r for r in RULES if r in opinions.picks and opinions.picks[r].clear), None):
        settled = opinions.sweep[opinions.picks[rule].k]
        if values[settled] >= values[winner] - NEAR and _may_replace(contest, winner, settled):
            reason += f", and nearly as high at k={settled.k}, where {rule} settles it"
            winner = settled
    if is_cloud:
        reason += f", but {ONE_CLOUD}: there may be no clusters"
    rivals = too_close(values, contest.labelings, winner)
    opinions.picks[JUDGE] = Pick(winner.k, {}, reason, clear=not (rivals or is_cloud))

    choice = _conclude(contest, opinions, [judge])
    choice.shortlist[:] = dict.fromkeys([winner.k, *(key.k for key in rivals), *choice.shortlist])
    choice.evidence[2:2] = _on_rivals(contest, values, rivals)
    return choice


def _may_replace(contest: Contest, winner: Candidate, other: Candidate) -> bool:
    """A rule may neither add a cluster of outliers, nor merge clusters that gaps set apart."""
    if other.k >= winner.k:
        return other.k > winner.k and not contest.has_crumbs(other)
    [borders] = contest.score([winner], [get(SEPARATION)])
    return not all(each <= GAP for each in borders.per_cluster[SEPARATION].values())


def _on_rivals(
    contest: Contest, values: Mapping[Candidate, float], rivals: Mapping[Candidate, float]
) -> list[str]:
    sentences = [
        f"{key} is too close to call: it scores {values[key]:.3f}, and is a different clustering "
        f"(adjusted Rand {agreement:.2f})."
        for key, agreement in rivals.items()
    ]
    if len(contest.sweeper.clusterers) > 1:
        bests = map(contest.best_of, contest.sweeper.clusterers)
        scored = [f"{key} {values[key]:.3f}" for key in bests if key and values[key] >= 0]
        sentences.append(f"Each clusterer at its best: {listed(scored)}.")
    return sentences


def _conclude(contest: Contest, opinions: Opinions, voters: Sequence[Index]) -> KChoice:
    sweep, picks, undefined = opinions.sweep, opinions.picks, opinions.undefined
    ballots = {index: picks[index.name] for index in voters if index.name in picks}
    if not ballots and len(sweep) > 1:
        reasons = "; ".join(f"{index.name}: {undefined[index.name]}" for index in voters[:3])
        raise UndefinedIndexError(f"No index can choose k. {reasons}.")
    k, backers = elect(ballots) if ballots else (next(iter(sweep)), [])
    rivals = Counter(pick.k for pick in picks.values() if pick.clear and pick.k != k)
    is_clear = all(picks[name].clear for name in backers)
    is_at_limit = len(contest.tried) > 1 and k == max(contest.ks or sweep)

    evidence = [_verdict(sweep[k], backers if len(contest.tried) > 1 else [], is_clear)]
    if is_at_limit:
        evidence[0] += " That is the largest k tried: try larger ones too."
    elif len(contest.tried) > 1 and k == contest.tried[0] > 2:
        evidence[0] += " That is the smallest k tried: try smaller ones too."
    evidence += [f"{name}: {p.reason or f'it picks k={p.k}'}." for name, p in picks.items()]
    evidence += [f"{name} has no pick: {why}." for name, why in undefined.items()]

    def by_index(items: Mapping[str, Any]) -> ByIndex[Any]:
        return ByIndex(items, {index.name: index.aliases for index in opinions.indices})

    def at_every_k(curve: Mapping[int, float]) -> dict[int, float]:
        return {k: float(curve.get(k, math.nan)) for k in sweep}

    is_given = bool(contest.sweeper.given)
    return KChoice(
        k,
        clusterer=None if is_given else sweep[k].source,
        name=sweep[k].source if is_given else None,
        ks=contest.tried,
        shortlist=[k, *(rival for rival, _ in rivals.most_common())],
        evidence=evidence + contest.gaps(),
        is_clear=is_clear,
        is_at_limit=is_at_limit,
        labelings={k: contest.labelings[key] for k, key in sweep.items()},
        curves=by_index({name: at_every_k(curve) for name, curve in opinions.curves.items()}),
        errors=by_index({name: at_every_k(p.errors) for name, p in picks.items() if p.errors}),
        picks=by_index({name: int(pick.k) for name, pick in picks.items()}),
        clear=by_index({name: pick.clear for name, pick in picks.items()}),
        undefined=by_index(undefined),
    )


def _verdict(key: Candidate, backers: list[str], is_clear: bool) -> str:
    if not backers:
        return f"k = {key.k}, the only value that could be tried (from {key.source})."
    verdict, source = f"The evidence points to {key.k} clusters", f", from {key.source}"
    if key.k == 1:
        verdict, source = "The evidence shows no distinct clusters", ""
    if not is_clear:
        verdict += ", but that is not clear"
    by = listed(backers) if len(backers) <= 4 else f"{len(backers)} of the indices"
    return f"{verdict} (k = {key.k}{source}, by {by})."
