"""Tests the stability of labels whose clusterer is not known, by one that reproduces them."""

from typing import Any

from cvframework.engine.stability import read_clusters
from cvframework.inputs.alignment import align
from cvframework.metrics.choice import MetricLike
from cvframework.selection.clusterers import AUTO, Chosen, read_clusterer
from cvframework.selection.coordinates import coordinates
from cvframework.selection.named import NAMED
from cvframework.selection.verdicts import JUDGE, StabilityScores, stability

CLOSE_ENOUGH = 0.95  # a mean Jaccard overlap after which no other clusterer is tried


def for_labels(
    data: Any,
    labels: Any,
    clusterer: Any,
    k: int | None,
    metric: MetricLike,
    noise: object,
    seed: int,
) -> tuple[Any, StabilityScores | None]:
    """The clusterer to resample with and, if it had to be found, how well it matches the labels.

    A plain name gets the labels' k and the metric. "auto" is the one that matches best on all rows.
    """
    if type(clusterer) is not str:
        return clusterer, None
    data, labels = align({"data": data, "labels": labels})
    k = k or len(read_clusters(labels, "labels", noise)[1].sizes) or 1
    if clusterer != AUTO:
        return Chosen.of(clusterer, clusterer, metric, [], k), None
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


def withhold(scores: StabilityScores, clusterer: str, match: StabilityScores | None) -> None:
    """A cluster that the clusterer misses on all the rows is not tested by its subsets."""
    if match is None:
        return
    for label in match.notes:
        scores.withhold(
            label,
            f"even on all the rows, {clusterer} does not find it (Jaccard "
            f"{match.per_cluster[JUDGE][label]:.2f}), and no other named clusterer fits the labels "
            "better. Make references with the method that made them.",
        )
