"""Scores each cluster's stability, and says which clusters to trust."""

import math
from typing import Any

import numpy as np

from cvframework.arrays import Floats
from cvframework.engine.problem import solve
from cvframework.engine.run import collect
from cvframework.engine.stability import Reference, read_labelings, stability_problem
from cvframework.index import StabilityIndex
from cvframework.registry import IndicesLike, get, select
from cvframework.scores import Findings, Scores
from cvframework.selection.resampling import Subsample
from cvframework.selection.results import Explained, plain
from cvframework.stats.of_reclustering.stability import Overlaps, overlaps

DEFAULT_STABILITY = ("nmi_stability", "max_stability", "apmm", "jaccard_stability")

# Hennig's thresholds hold for this score only. It sees a cluster both cut up and absorbed.
JUDGE = "jaccard_stability"
VERDICTS = {"highly stable": 0.85, "stable": 0.75, "doubtful": 0.6, "untrustworthy": 0.0}
UNTESTED = "untested"
MOST_SHOWN = 30


class StabilityScores(Explained, Scores):
    """`Scores`, with these mappings from each cluster's label.

    Attributes
    ----------
    verdicts : dict
        "highly stable", "stable", "doubtful", "untrustworthy" or "untested".
    sizes : dict
        Its number of points.
    counted : dict
        How many references cover any of them.
    notes : dict
        For a cluster that is less than stable, what the references do with it, or why it is
        untested.
    """

    def __init__(
        self,
        found: Findings,
        coverage: float,
        judged: dict[Any, float],
        seen: Overlaps,
        refilled: Floats,
    ) -> None:
        super().__init__(found, coverage)
        counts = np.sum([reference.sizes > 0 for reference in seen.references], axis=0)
        self.references = len(seen.references)
        self.sizes = dict(zip(judged, map(int, seen.sizes), strict=True))
        self.counted = dict(zip(judged, map(int, counts), strict=True))
        self._weakest_first = sorted(judged, key=lambda label: np.nan_to_num(judged[label]))
        self.verdicts = {label: _verdict(score) for label, score in judged.items()}
        self.notes = {
            label: note
            for (label, score), note in zip(judged.items(), _diagnoses(seen), strict=True)
            if not round(score, 12) >= VERDICTS["stable"]
        }
        for (label, score), retest in zip(judged.items(), refilled, strict=True):
            # Its size is to blame if restoring it makes up most of what the score lacks.
            if label in self.notes and retest > (1 + score) / 2:
                self.withhold(
                    label,
                    "the subsets leave the clusterer too few points to find it. With their numbers "
                    f"made up by repeats, it scores {retest:.2f}. Try a larger fraction.",
                )

    @property
    def untested(self) -> list[Any]:
        return [label for label, verdict in self.verdicts.items() if verdict == UNTESTED]

    def withhold(self, label: Any, reason: str) -> None:
        """Call a cluster untested, because the references could not have found it."""
        self.verdicts[label], self.notes[label] = UNTESTED, reason

    def details(self) -> dict[str, Any]:
        """Everything, in the types of strict JSON. `to_dict()` has the overall scores alone."""
        clusters = {
            label: {
                "size": self.sizes[label],
                "references": self.counted[label],
                "scores": {name: part[label] for name, part in self.per_cluster.items()},
                "verdict": verdict,
                "note": self.notes.get(label),
            }
            for label, verdict in self.verdicts.items()
        }
        whole = {"scores": self, "undefined": self.undefined, "coverage": self.coverage}
        return dict(plain(whole | {"references": self.references, "clusters": clusters}))

    def _parts(self) -> tuple[str, dict[str, list[Any]], list[str]]:
        count = len(self.verdicts)
        labels = list(self.verdicts) if count <= MOST_SHOWN else self._weakest_first[:MOST_SHOWN]
        columns: dict[str, list[Any]] = {
            "cluster": [*map(str, labels), "(all)"],
            "size": [*map(self.sizes.get, labels), sum(self.sizes.values())],
            "references": [*map(self.counted.get, labels), self.references],
        }
        for name, whole in self.items():
            part = self.per_cluster.get(name, {})
            columns[name] = [
                *(round(part.get(each, math.nan), 3) for each in labels),
                round(whole, 3),
            ]
        columns["verdict"] = [*map(self.verdicts.get, labels), ""]
        notes = [f"Cluster {each}: {self.notes[each]}" for each in labels if each in self.notes]
        notes += [f"{name} is undefined: {why}." for name, why in self.undefined.items()]
        if self.coverage < 1:
            notes.append(f"Coverage is {self.coverage:.1%}: the other points are noise.")
        cut = f" The {MOST_SHOWN} weakest are shown." if count > MOST_SHOWN else ""
        rest = f", and {len(self.untested)} untested" if self.untested else ""
        return f"Stable clusters: {count - len(self.notes)} of {count}{rest}.{cut}", columns, notes


def stability(
    labels: Any, references: Any, indices: IndicesLike = None, *, noise: object = "auto"
) -> StabilityScores:
    """Score how well each cluster recurs in other partitions of the same rows.

    Parameters
    ----------
    labels : array-like
        A cluster for each row.
    references : list, dict or data frame
        What `resample` returns, or label vectors, or `Reference`s of some rows.
    indices : optional
        Names or index objects, "all", or None for the four built-in ones.
    noise : object
        The label that marks noise on either side, or None. "auto" means -1.

    Returns
    -------
    StabilityScores
        The scores, and a verdict on each cluster. It is "untested" if no reference covers the
        cluster, or if the subsets of `resample` leave too few points to find it.
    """
    chosen, judge = select(indices, StabilityIndex, DEFAULT_STABILITY), get(JUDGE)
    references = read_labelings(references, "references")
    problem = stability_problem(labels, references, noise=noise)
    solve([problem], [index.recipe for index in (*chosen, judge)])
    assert problem.cluster_names is not None
    untested = dict.fromkeys(problem.cluster_names.tolist(), math.nan)
    judged = dict(collect(problem, [judge]).per_cluster.get(JUDGE, untested))
    seen = problem.value(overlaps)
    refilled = _at_full_size(labels, list(references.values()), seen.sizes, noise)
    return StabilityScores(collect(problem, chosen), problem.coverage, judged, seen, refilled)


def _at_full_size(labels: Any, references: list[Any], sizes: Floats, noise: object) -> Floats:
    """Each cluster's Jaccard stability in the refilled subsets that drew its share of the rows."""
    subsamples = [each for each in references if isinstance(each, Subsample)]
    refills = [each for each in subsamples if each.refilled is not None]
    if not refills or len(subsamples) < len(references):  # a caller's own always give a verdict
        return np.full(len(sizes), np.nan)
    partitions = [Reference(each.rows, each.refilled) for each in refills]
    seen = stability_problem(labels, partitions, noise=noise).value(overlaps)
    scores = []
    for subsample, overlap in zip(refills, seen.references, strict=True):
        shared, other = overlap.closest()
        has_share = overlap.sizes * subsample.total >= sizes * overlap.n
        scores.append(shared / np.where(has_share, overlap.sizes + other - shared, np.nan))
    return seen.mean(scores)


def _verdict(score: float) -> str:
    rounded = round(score, 12)  # a mean that is exactly on a threshold may fall just short of it
    return next((verdict for verdict, least in VERDICTS.items() if rounded >= least), UNTESTED)


def _diagnoses(seen: Overlaps) -> list[str]:
    """For each cluster, whether it mostly loses points to other clusters or gains theirs."""
    matches = [(reference.sizes, *reference.closest()) for reference in seen.references]
    with np.errstate(invalid="ignore"):
        lost = seen.mean([1 - shared / size for size, shared, _ in matches])
        foreign = seen.mean([1 - shared / other for _, shared, other in matches])

    def diagnose(lost: float, foreign: float) -> str:
        if math.isnan(lost):
            return "no reference covers any of its points."
        if lost > 2 * foreign or math.isnan(foreign):
            return (
                f"the references cut off {lost:.0%} of it on average. It may merge several groups."
            )
        if foreign > 2 * lost:
            return (
                f"the references join it to other points, on average {foreign:.0%} of its match. "
                "It may be a fragment of a larger group."
            )
        return "the references draw its borders elsewhere. It may be an arbitrary cut."

    return list(map(diagnose, lost, foreign))
