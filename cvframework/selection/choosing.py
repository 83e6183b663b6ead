"""Chooses the number of clusters, and the clusterer."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from cvframework.index import InternalIndex, RelativeIndex
from cvframework.metrics.choice import MetricLike, metric_name
from cvframework.registry import IndicesLike, get
from cvframework.selection.choice import KChoice
from cvframework.selection.clusterers import AUTO, Chosen
from cvframework.selection.columns import Columns
from cvframework.selection.conclusion import by_judge, by_vote
from cvframework.selection.contest import Contest, hold
from cvframework.selection.judging import JUDGE
from cvframework.selection.named import TRIED
from cvframework.selection.sweeping import Sweeper, read_ks
from cvframework.selection.voting import select_among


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
        contest, aside = _hold_fairly(whole, wanted)
        choice = by_judge(contest)
    else:
        steady = (i for i in voters if i.kind == "internal" and i.best and not i.drifts_with_k)
        referee, aside = next(steady, get(JUDGE)), []
        choice = by_vote(hold(whole, wanted, referee, widen=False), voters)
    columns = Columns(whole.data, choice.labels, metric, noise)
    cautions = columns.on_setting_aside(aside) + columns.on_units()
    choice.evidence.extend(caution.text for caution in cautions)
    chosen = None
    if name := choice.clusterer:
        chosen = Chosen.of(name, name if is_auto else clusterer, metric, aside, choice.k)
    return replace(choice, clusterer=chosen, cautions=cautions)


def _hold_fairly(whole: Sweeper, ks: list[int] | None) -> tuple[Contest, list[int]]:
    """Set aside the columns that the winner only restates, until it restates none."""
    aside: list[int] = []
    while True:
        contest = hold(whole.defusing(aside), ks, get(JUDGE), widen=True)
        columns = Columns(whole.data, contest.labelings[contest.winner], whole.metric, whole.noise)
        if not (restated := columns.restated(ignoring=aside)):
            return contest, aside
        aside = sorted(aside + restated)
