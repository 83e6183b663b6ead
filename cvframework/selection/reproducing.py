"""Tests the stability of labels whose clusterer is not known, by one that reproduces them."""

from typing import Any

from cvframework.engine.stability import read_clusters
from cvframework.inputs.alignment import align
from cvframework.metrics.choice import MetricLike
from cvframework.selection.clusterers import Chosen, read_clusterer
from cvframework.selection.coordinates import coordinates
from cvframework.selection.named import NAMED
from cvframework.selection.verdicts import JUDGE, StabilityScores, stability

CLOSE_ENOUGH = 0.95  # a mean Jaccard overlap after which no other clusterer is tried


def reproduce(
    data: Any, labels: Any, k: int | None, metric: MetricLike, noise: object, seed: int
) -> tuple[Chosen, StabilityScores]:
    """The named clusterer that comes closest to the labels on all rows, and how close it comes."""
    data, labels = align({"data": data, "labels": labels})
    k = k or len(read_clusters(labels, "labels", noise)[1].sizes) or 1
    points, matches = coordinates(data, metric), {}
    for name in NAMED:
        try:
            found = read_clusterer(points, name, seed)[1](points, [k], seed)[k]
        except ValueError:  # too many rows for it, or too few for a mixture
            continue
        matches[name] = match = stability(labels, [found], JUDGE, noise=noise)
        if not match.notes and not match[JUDGE] < CLOSE_ENOUGH:
            break
    name = max(matches, key=lambda name: (-len(matches[name].notes), matches[name][JUDGE]))
    return Chosen.of(name, name, metric, [], k), matches[name]


def withhold(scores: StabilityScores, clusterer: str, match: StabilityScores) -> None:
    """A cluster that the clusterer misses on all the rows is not tested by its subsets."""
    for label in match.notes:
        scores.withhold(
            label,
            f"even on all the rows, {clusterer} does not find it (Jaccard "
            f"{match.per_cluster[JUDGE][label]:.2f}), and no other named clusterer fits the labels "
            "better. Make references with the method that made them.",
        )
