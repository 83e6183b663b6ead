"""What is known of each cluster, and why any is weak."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from cvframework.plots.text import percent
from cvframework.report.study import Study
from cvframework.scores import ByLabel, Scores
from cvframework.selection.judging import SEPARATION
from cvframework.selection.verdicts import JUDGE, UNTESTED

CROWDED = 0.7  # about the border of two Gaussians that are 3 standard deviations apart
LEAST_PURITY = 2 / 3


class Cluster(NamedTuple):
    """A value that was not measured is None."""

    label: Any
    size: float
    border: float | None
    silhouette: float | None
    stability: float | None
    verdict: str | None
    main_class: Any
    purity: float | None
    faults: list[str]


def examine(study: Study) -> list[Cluster]:
    """The clusters: those with most faults first, and then the largest."""
    widths, overlaps = _part(study.internal, "silhouette"), _part(study.stability, JUDGE)
    borders, tested = _part(study.internal, SEPARATION), study.stability
    verdicts, notes = (tested.verdicts, tested.notes) if tested else ({}, {})
    clusters = []
    for label, size in ByLabel(study.census.names, study.census.sizes).items():
        border, width, verdict = borders.get(label), widths.get(label), verdicts.get(label)
        main_class, purity = study.main_classes.get(label, (None, None))
        if purity is not None and main_class is None:
            main_class = "(noise)"
        faults = (
            [f"It is {verdict}: {notes[label]}"] if label in notes and verdict != UNTESTED else []
        )
        if size == 1 and study.census.whole:
            faults.append("It is a single point.")
        elif border is not None and border > CROWDED:
            faults.append(
                f"No gap sets it apart from its neighbours (border density {border:.2f})."
            )
        if purity is not None and purity < LEAST_PURITY:
            faults.append(f"It mixes classes: its commonest makes up {percent(purity)} of it.")
        overlap = overlaps.get(label)
        clusters.append(
            Cluster(label, size, border, width, overlap, verdict, main_class, purity, faults)
        )
    return sorted(clusters, key=lambda cluster: (-len(cluster.faults), -cluster.size))


def _part(scores: Scores | None, index: str) -> Mapping[Any, float]:
    return scores.per_cluster.get(index, {}) if scores else {}
