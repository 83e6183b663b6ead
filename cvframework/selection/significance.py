"""Tests whether a score is better than chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvframework.arrays import Floats
from cvframework.engine.external import external_problem
from cvframework.engine.internal import internal_problems
from cvframework.engine.problem import Problem
from cvframework.engine.run import score
from cvframework.engine.sweep import as_dense
from cvframework.errors import InputError, UndefinedIndexError, whole_number
from cvframework.index import ExternalIndex, Index, InternalIndex
from cvframework.inputs.alignment import align
from cvframework.inputs.labels import Labels, read_labels
from cvframework.registry import get, select
from cvframework.runtime.threads import parallel_map
from cvframework.scores import ByIndex, Scores
from cvframework.selection.clusterers import draw_seed, own_k, read_clusterer
from cvframework.selection.merit import merit
from cvframework.selection.null_models import NULL_MODELS
from cvframework.selection.results import Explained, plain


@dataclass(frozen=True, eq=False, repr=False)
class Significance(Explained):
    """A score beside the scores that chance gives."""

    index: str
    score: float
    p_value: float  # the largest over the kinds of reference
    references: dict[str, Floats]  # the scores of each kind of reference, NaN where undefined

    def to_dict(self) -> dict[str, Any]:
        """Everything, in the types of strict JSON."""
        references = {kind: scores.tolist() for kind, scores in self.references.items()}
        return dict(plain(vars(self) | {"references": references}))

    def _parts(self) -> tuple[str, dict[str, list[Any]], list[str]]:
        defined = [np.sort(each[~np.isnan(each)]).tolist() for each in self.references.values()]
        columns: dict[str, list[Any]] = {
            "reference": list(self.references),
            "runs": [len(each) for each in self.references.values()],
        }
        for heading, share in ("lowest", 0), ("median", 0.5), ("highest", 1):
            columns[heading] = [v[round(share * (len(v) - 1))] if v else math.nan for v in defined]
        verdict = "significant" if self.p_value <= 0.05 else "not significant"
        return (
            f"{self.index} is {self.score:.4g}, p = {self.p_value:.3g}: {verdict} at 5%.",
            columns,
            [],
        )


def external_significance(
    truth: Any,
    labels: Any,
    index: str | Index = "adjusted_rand",
    *,
    runs: int = 999,
    noise: object = "auto",
    truth_noise: object = "auto",
    seed: int = 0,
) -> Significance:
    """Test whether a clustering agrees with the truth more than its shuffled labels do.

    Parameters
    ----------
    truth, labels : array-like
        A class and a cluster for each row.
    index : str or Index
        An external index.
    runs : int
        How many shuffles. The least p-value is 1 / (runs + 1).
    noise, truth_noise : object
        The label that marks noise on each side, as for `compare`.
    seed : int
        Decides the shuffles.

    Returns
    -------
    Significance
        The score, its p-value, and the scores of the shuffles.
    """
    [chosen] = select(get(index), ExternalIndex)
    truth, labels = align({"truth": truth, "labels": labels})
    classes, clusters = read_labels(truth, "truth"), read_labels(labels, "labels")

    def score_of(codes: Any) -> Scores:
        relabelled = Labels(codes, clusters.names)
        problem = external_problem(classes, relabelled, noise=noise, truth_noise=truth_noise)
        return _score(problem, chosen)

    observed = _defined(score_of(clusters.codes), chosen)
    random = np.random.default_rng(whole_number(seed, "seed", 0))
    streams = random.spawn(whole_number(runs, "runs", 1))
    shuffled = parallel_map(
        lambda r: score_of(r.permutation(clusters.codes)), streams, label="Shuffling"
    )
    return _conclude(chosen, observed, {"shuffled labels": shuffled})


def internal_significance(
    data: Any,
    clusterer: Any,
    index: str | Index = "silhouette",
    *,
    k: int | None = None,
    runs: int = 99,
    noise: object = "auto",
    seed: int = 0,
) -> Significance:
    """Test whether the data clusters better than a single cloud of its shape does.

    Four kinds of cloud are fitted to the data, which between them follow its correlations, skew,
    tails and discrete columns. Samples of each are clustered afresh, and the data must beat every
    kind.

    Parameters
    ----------
    data : array-like
        A row of coordinates for each point.
    clusterer : str, estimator or callable
        As for `resample`.
    index : str or Index
        An internal index.
    k : int, optional
        The number of clusters. None leaves an estimator's own.
    runs : int
        How many samples of each kind. The least p-value is 1 / (runs + 1).
    noise : object
        The label that marks noise, or None. "auto" means -1.
    seed : int
        Decides the samples and the clusterer's starts.

    Returns
    -------
    Significance
        The score, the largest p-value over the kinds, and the scores of each kind.
    """
    [chosen] = select(get(index), InternalIndex)
    points, cluster = read_clusterer(data, clusterer, seed)
    k = own_k(clusterer, k)
    if cluster.pairwise:
        raise InputError("Reference data needs coordinates, and the clusterer takes a matrix.")
    points = as_dense(points)
    if len(points) < 2:
        raise InputError("data has 1 row, and a cloud cannot be fitted to fewer than 2.")
    if k is not None and whole_number(k, "k", 1) > len(points):
        raise InputError(f"k is {k}, but data has {len(points)} rows. Lower k.")

    def score_of(sample: Floats, seed: int) -> Scores:
        labels = cluster(sample, [k], seed)[k]
        return _score(internal_problems(sample, {"labels": labels}, noise=noise)[0], chosen)

    observed = _defined(score_of(points, seed), chosen)
    draws = [fit(points) for fit in NULL_MODELS.values()]

    def trial(random: np.random.Generator) -> list[Scores]:
        return [score_of(draw(random), draw_seed(random)) for draw in draws]

    by_kind = zip(*cluster.repeat(trial, runs, seed), strict=True)
    return _conclude(chosen, observed, dict(zip(NULL_MODELS, by_kind, strict=True)))


def _score(problem: Problem, index: Index) -> Scores:
    [scores] = score([problem], [index])
    scores.per_point = ByIndex({}, {})  # every run's scores are kept, so they must be small
    return scores


def _defined(scores: Scores, index: Index) -> Scores:
    if scores.undefined:
        raise UndefinedIndexError(f"{index.name} is undefined: {scores.undefined[index.name]}")
    return scores


def _conclude(
    index: Index, observed: Scores, references: dict[str, Sequence[Scores]]
) -> Significance:
    own = merit(index, observed)

    def p_value(runs: Sequence[Scores]) -> float:
        # The data counts as one more run, which makes the test exact and keeps p above 0.
        merits = [own, *(merit(index, run) for run in runs)]
        as_good = sum(each >= own for each in merits) / len(merits)
        as_bad = sum(each <= own for each in merits) / len(merits)
        return as_good if index.best else min(1.0, 2 * min(as_good, as_bad))

    values = {
        kind: np.array([run[index.name] for run in runs]) for kind, runs in references.items()
    }
    return Significance(
        index.name, observed[index.name], max(map(p_value, references.values())), values
    )
