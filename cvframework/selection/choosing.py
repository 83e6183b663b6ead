"""Chooses the number of clusters, and the clusterer."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cvframework.engine.sweep import as_groups
from cvframework.errors import UndefinedIndexError
from cvframework.index import Index, InternalIndex, RelativeIndex
from cvframework.metrics.choice import MetricLike, metric_name
from cvframework.registry import IndicesLike, get
from cvframework.scores import ByIndex
from cvframework.selection.choice import KChoice
from cvframework.selection.clusterers import AUTO, Chosen
from cvframework.selection.columns import Caution, Columns
from cvframework.selection.contest import Contest, hold
from cvframework.selection.judging import JUDGE, too_close
from cvframework.selection.named import TRIED
from cvframework.selection.one_cloud import is_one_cloud
from cvframework.selection.results import listed
from cvframework.selection.rules import elect, find_picks
from cvframework.selection.sweeping import Candidate, Sweeper, read_ks
from cvframework.selection.voting import select_among
from cvframework.stats.of_reclustering.sweep import Pick

# These are shown and shortlisted. The first two vote where the points are too few for the judge.
SECOND_OPINIONS = ("elbow", "icl", "silhouette", "calinski_harabasz")
MOST_POINTS_FOR_PAIRS = 20_000  # past this, a second opinion must not need all the distances


def choose_k(
    data: Any,
    clusterer: Any = AUTO,
    ks: Iterable[int] | None = None,
    *,
    metric: MetricLike | None = None,
    indices: IndicesLike = None,
    noise: object = "auto",
    seed: int = 0,
) -> KChoice:
    """Find how many clusters the data has, which may be 1, and a clusterer that finds them.

    Parameters
    ----------
    data : array-like
        A row for each point, dense or sparse, or precomputed distances.
    clusterer : str, estimator, callable, list or dict
        "auto" tries "kmeans", "spectral" and "hdbscan". Or one of those, "ward" or "gmm"; a
        scikit-learn style estimator; a function of (data, k) that returns labels; or labelings
        that are already made, which may have equal k.
    ks : iterable of int, optional
        The numbers of clusters to try. None is 1 to 20, and more if a named clusterer finds more.
    metric : str or callable, optional
        As for `evaluate`. None is Euclidean.
    indices : optional
        Relative or internal indices, which vote; a tie goes to the first listed. With None,
        `plausibility` decides, unless the data is one cloud.
    noise : object
        The label that marks noise, or None. "auto" means -1.
    seed : int
        Decides the clusterer's starts, and any rule's random draws.

    Returns
    -------
    KChoice
        The number, the labels, the clusterer, and the evidence.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> choice = choose_k(make_moons(300, noise=0.05, random_state=0)[0])
    >>> choice.k, choice.clusterer
    (2, 'spectral')
    """
    metric = metric if callable(metric) else metric_name(metric or "euclidean")
    kinds, hint = (RelativeIndex, InternalIndex), "choose_k takes relative and internal ones."
    voters = select_among(indices, kinds, [JUDGE], hint)
    wanted = None if ks is None else read_ks(ks)
    is_auto = isinstance(clusterer, str) and clusterer == AUTO
    if (
        isinstance(clusterer, str)
        or hasattr(clusterer, "fit")
        or not isinstance(clusterer, Iterable)
    ):
        # The relative rules are made for round clusters.
        tried = TRIED[:1] if any(isinstance(index, RelativeIndex) for index in voters) else TRIED
        clusterers = list(tried) if is_auto else [clusterer]
        whole = Sweeper.of_clusterers(data, clusterers, metric, noise, seed)
    else:
        whole = Sweeper.of_labelings(data, clusterer, metric, noise)

    if indices is None:
        contest, aside, cautions = _hold_fairly(whole, wanted)
        choice = _by_judge(contest)
    else:
        steady = (i for i in voters if i.kind == "internal" and i.best and not i.drifts_with_k)
        contest, aside, cautions = (
            hold(whole, wanted, next(steady, get(JUDGE)), widen=False),
            [],
            [],
        )
        first, *others = whole.clusterers or [None]
        choice = _by_vote(contest, contest.winner.source if others else first, voters, voters)
    cautions += Columns(whole.data, choice.labels, metric, noise).on_units()
    choice.evidence.extend(caution.text for caution in cautions)
    chosen = None
    if name := choice.clusterer:
        chosen = Chosen.of(name, name if is_auto else clusterer, metric, aside, choice.k)
    return replace(choice, clusterer=chosen, cautions=cautions)


def _hold_fairly(whole: Sweeper, ks: list[int] | None) -> tuple[Contest, list[int], list[Caution]]:
    """Set aside the columns that the winner only restates, until it restates none."""
    aside: list[int] = []
    while True:
        contest = hold(whole.without(aside), ks, get(JUDGE), widen=True)
        columns = Columns(whole.data, contest.labelings[contest.winner], whole.metric, whole.noise)
        if not (restated := columns.restated(ignoring=aside)):
            break
        aside = sorted(aside + restated)
    if not aside:
        return contest, [], []
    note = f"The best clusters only restated {columns.named(aside)}, which no other column follows."
    return contest, aside, [Caution(f"{note} The result is that of the other columns.")]


def _by_judge(contest: Contest) -> KChoice:
    sweeper, winner = contest.sweeper, contest.winner
    first = next(iter(sweeper.clusterers), None)
    is_small = len(sweeper.points) <= MOST_POINTS_FOR_PAIRS
    opinions = [i for i in map(get, SECOND_OPINIONS) if is_small or i.cost != "quadratic"]
    shown = [contest.referee, *opinions]
    if JUDGE in contest.scores[winner].undefined:
        return _by_vote(contest, first, opinions[:2], shown)

    values = {key: scores[JUDGE] for key, scores in contest.scores.items()}
    witnesses = dict.fromkeys([winner, *contest.sweep(first).values()])
    groups = (as_groups(contest.labelings[key], sweeper.noise) for key in witnesses if key.k > 1)
    reason = f"it is best at k={winner.k}, with {values[winner]:.3f}"
    if is_one_cloud(sweeper.points, groups):
        cloud = "one cloud, which may be skewed or heavy-tailed, describes the data as well"
        if 1 in contest.sweep(first):
            pick = Pick(1, {}, f"{cloud} as any clusters")
            return _by_vote(contest, first, shown[:1], shown, pick)
        pick = Pick(winner.k, {}, f"{reason}, but {cloud}: there may be no clusters", clear=False)
        return _by_vote(contest, winner.source, shown[:1], shown, pick)

    rivals = too_close(values, contest.labelings, winner)
    pick = Pick(winner.k, {}, reason, clear=not rivals)
    choice = _by_vote(contest, winner.source, shown[:1], shown, pick)
    choice.evidence[2:2] = [
        f"{_title(key)} is too close to call: it scores {values[key]:.3f}, and is a different "
        f"clustering (adjusted Rand {agreement:.2f})."
        for key, agreement in rivals.items()
    ]
    choice.shortlist[:] = dict.fromkeys([winner.k, *(key.k for key in rivals), *choice.shortlist])
    if len(sweeper.clusterers) > 1:
        bests = (contest.best_of(name) for name in sweeper.clusterers)
        scored = [f"{_title(key)} {values[key]:.3f}" for key in bests if key and values[key] >= 0]
        choice.evidence.insert(2, f"Each clusterer at its best: {listed(scored)}.")
    return choice


def _by_vote(
    contest: Contest,
    source: Any,
    voters: Sequence[Index],
    shown: Sequence[Index],
    ruling: Pick | None = None,
) -> KChoice:
    """The choice along one sweep. `ruling` replaces the pick of the first index."""
    sweep = contest.sweep(source)
    tried = {key: contest.labelings[key] for key in sweep.values()}
    found, curves = find_picks(contest.sweeper, tried, shown)
    if ruling:
        found[shown[0].name] = ruling
    picks = {name: pick for name, pick in found.items() if isinstance(pick, Pick)}
    undefined = {name: why for name, why in found.items() if isinstance(why, str)}

    ballots = {index: picks[index.name] for index in voters if index.name in picks}
    if not ballots and len(sweep) > 1:
        reasons = "; ".join(f"{index.name}: {undefined[index.name]}" for index in voters[:3])
        raise UndefinedIndexError(f"No index can choose k. {reasons}.")
    k, backers = elect(ballots) if ballots else (next(iter(sweep)), [])
    rivals = Counter(pick.k for pick in picks.values() if pick.clear and pick.k != k)
    gaps = contest.gaps(source)
    evidence = [_verdict(sweep[k], backers, picks, len(contest.labelings))]
    is_at_limit = len(sweep) > 1 and k == max(contest.ks or sweep)
    if is_at_limit:
        evidence[0] += " That is the largest k tried: try larger ones too."
    evidence += [f"{name}: {p.reason or f'it picks k={p.k}'}." for name, p in picks.items()]
    evidence += [f"{name} has no pick: {why}." for name, why in undefined.items()]

    def by_index(items: Mapping[str, Any]) -> ByIndex[Any]:
        return ByIndex(items, {index.name: index.aliases for index in shown})

    def at_every_k(curve: Mapping[int, float]) -> dict[int, float]:
        return {k: float(curve.get(k, math.nan)) for k in sweep}

    is_given = bool(contest.sweeper.given)
    return KChoice(
        k,
        clusterer=None if is_given else source,
        name=sweep[k].source if is_given else None,
        shortlist=[k, *(rival for rival, _ in rivals.most_common())],
        evidence=evidence + gaps,
        is_clear=all(picks[name].clear for name in backers),
        is_at_limit=is_at_limit,
        labelings={key.k: labels for key, labels in tried.items()},
        curves=by_index({i.name: at_every_k(curves[i.name]) for i in shown if i.name in curves}),
        errors=by_index({name: at_every_k(p.errors) for name, p in picks.items() if p.errors}),
        picks=by_index({name: int(pick.k) for name, pick in picks.items()}),
        clear=by_index({name: pick.clear for name, pick in picks.items()}),
        undefined=by_index(undefined),
    )


def _title(key: Candidate) -> str:
    return f"{key.source} (k = {key.k})"


def _verdict(key: Candidate, backers: list[str], picks: Mapping[str, Pick], tried: int) -> str:
    if tried == 1 or not backers:
        return f"k = {key.k}, the only value that could be tried."
    verdict = f"The evidence points to {key.k} clusters"
    if key.k == 1:
        verdict = "The evidence shows no distinct clusters"
    if not picks[backers[0]].clear:
        verdict += ", but that is not clear"
    by = listed(backers) if len(backers) <= 4 else f"{len(backers)} of the indices"
    source = f", from {key.source}" if key.k > 1 else ""
    return f"{verdict} (k = {key.k}{source}, by {by})."
