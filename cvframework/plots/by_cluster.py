"""Plots with a row for each cluster, the weakest at the top."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from cvframework.arrays import Floats
from cvframework.errors import InputError, UndefinedIndexError
from cvframework.inputs.alignment import align, check_length
from cvframework.inputs.labels import read_labels
from cvframework.inputs.weights import read_weights
from cvframework.plots import canvas
from cvframework.plots.canvas import BLUE, GREY, ORANGE, PALE, RED, Target
from cvframework.plots.text import amount, annotated, inches, literal
from cvframework.scores import Scores
from cvframework.scoring import evaluate
from cvframework.selection.verdicts import JUDGE, VERDICTS, StabilityScores

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_EXACT_POINTS = 50_000  # past this, all the pairs take more than a few seconds
SAMPLE = 2000
STEPS = 100  # in the outline of a cluster, however many points it has
VERDICT_COLOURS = dict(zip(VERDICTS, (BLUE, PALE, ORANGE, RED), strict=True))


def automatic_sample(rows: int, metric: object) -> int | None:
    """The size of sample that keeps the silhouette quick, or None if the exact one is."""
    return SAMPLE if rows > MOST_EXACT_POINTS and metric != "precomputed" else None


def silhouette(
    data: Any,
    labels: Any,
    *,
    weights: Any = None,
    most: int = 30,
    ax: Target = None,
    **options: Any,
) -> "Axes":
    """Each cluster's silhouettes in order, with a dot at their mean and a line at the score.

    Args:
        data: the points, or `Scores` that hold the silhouette of these labels.
        labels, weights: as for `evaluate`.
        most: how many clusters to show, from the weakest.
        options: for `evaluate`. Past 50,000 points `sample` is 2000 unless it is given, and a
            sample gives only a bar for each cluster's mean.
    """
    data, labels, weights = align({"data": data, "labels": labels, "weights": weights})
    labels = read_labels(labels, "labels")
    options.setdefault("sample", automatic_sample(len(labels.codes), options.get("metric")))
    is_scored = isinstance(data, Scores)
    scores = data if is_scored else evaluate(data, labels, "silhouette", weights=weights, **options)
    means = _per_cluster(scores, "silhouette")
    weights = read_weights(weights, len(labels.codes))
    totals = np.bincount(labels.codes, weights, len(labels.names))
    codes = {name: code for code, name in enumerate(labels.names.tolist())}
    codes |= {name: code for code, name in enumerate(labels.names)}  # dates stay NumPy's
    mismatch = InputError("These scores are of other labels or weights. Pass the data instead.")
    if not means.keys() <= codes.keys():
        raise mismatch
    ax, shown = _rows(ax, means, {name: totals[codes[name]] for name in means}, most, "Silhouette")

    widths = scores.per_point.get("silhouette")
    for row, name in enumerate(shown):
        outline = np.full(2, means[name])
        if widths is not None:
            check_length("labels", len(labels.codes), "the scored data", len(widths))
            counts = (labels.codes == codes[name]) * (1 if weights is None else weights)
            own, counts = widths[counts > 0], counts[counts > 0]
            if not (len(own) and np.isclose(np.average(own, weights=counts), means[name])):
                raise mismatch
            outline = _outline(own, counts)
        heights = row + np.linspace(-0.42, 0.42, len(outline))
        for side, colour in (outline.clip(min=0), PALE), (outline.clip(max=0), RED):
            if side.any():
                ax.fill_betweenx(heights, side, color=colour, linewidth=0)
    ax.scatter([means[name] for name in shown], range(len(shown)), 14, color=BLUE, zorder=3)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.axvline(scores["silhouette"], color=GREY, linestyle="--", linewidth=1)
    ax.set_xlim(min(-0.1, ax.dataLim.x0 - 0.05), 1.02)
    how = "Mean silhouette, from a sample" if widths is None else "Silhouette (dot: the mean)"
    ax.set_xlabel(f"{how}\nDashed: {scores['silhouette']:.2f} over all clusters", size="small")
    return ax


def stability(
    scores: StabilityScores, index: str | None = None, *, most: int = 30, ax: Target = None
) -> "Axes":
    """A bar for each of the `most` least stable clusters, with its verdict.

    `index` is by default `jaccard_stability`, whose thresholds are drawn, or else the first.
    """
    canvas.check_result(scores, StabilityScores, "stability")
    index = index or (JUDGE if JUDGE in scores else next(iter(scores)))
    values = _per_cluster(scores, index)
    ax, shown = _rows(ax, values, scores.sizes, most, "Stability")
    verdicts = [scores.verdicts[name] for name in shown]
    colours = [VERDICT_COLOURS.get(verdict, GREY) for verdict in verdicts]
    ax.barh(range(len(shown)), np.nan_to_num([values[n] for n in shown]), 0.7, color=colours)
    beside = ax.get_yaxis_transform()
    for row, verdict in enumerate(verdicts):
        ax.text(1.02, row, verdict, transform=beside, va="center", size="small")
    if values is scores.per_cluster.get(JUDGE):
        for least in filter(None, VERDICTS.values()):
            ax.axvline(least, color="black", linestyle=":", linewidth=0.8)
    ax.set_xlim(min(0, ax.dataLim.x0), max(1, ax.dataLim.x1))
    text = f"{index}, over {scores.references} references"
    ax.set_xlabel(text, size="small", **literal([text]))
    return ax


def _per_cluster(scores: Scores, index: str) -> Mapping[Any, float]:
    if index in scores.undefined:
        raise UndefinedIndexError(f"{index} is undefined: {scores.undefined[index]}")
    if index not in scores.per_cluster:
        raise InputError(f"These scores have no {index} for each cluster. Add it to indices.")
    return scores.per_cluster[index]


def _rows(
    target: Target, values: Mapping[Any, float], sizes: Mapping[Any, float], most: int, title: str
) -> tuple["Axes", list[Any]]:
    """Axes with a named row for each of the lowest values, and those rows' labels."""
    labels = list(values)
    order = np.argsort(np.nan_to_num(list(values.values()), nan=-np.inf), kind="stable")
    shown = [labels[i] for i in order[: canvas.limit(most)]]
    texts = annotated(shown, [amount(sizes[label]) for label in shown])
    height = 1.2 + canvas.ROW * (len(shown) + min(len(shown), 4))
    ax = canvas.open_axes(target, 3.2 + inches(texts), height)
    ax.set_yticks(range(len(shown)), texts, **literal(texts))
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.set_ylabel("Cluster (size)", size="small")
    title += (
        f": lowest {len(shown)} of {len(labels):,}" if len(shown) < len(labels) else " by cluster"
    )
    ax.set_title(title, loc="left", size="medium")
    return ax, shown


def _outline(values: Floats, weights: Floats) -> Floats:
    return np.quantile(values, np.linspace(0, 1, STEPS), weights=weights, method="inverted_cdf")
