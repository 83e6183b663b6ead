"""Plots that are tables of shaded cells."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.engine.external import external_problem
from cvframework.inputs.tables.contingency import Groups
from cvframework.plots import canvas
from cvframework.plots.canvas import ORANGE, Target
from cvframework.plots.text import LETTER, amount, annotated, inches, literal, percent, short_names
from cvframework.selection.ranking import Ranking
from cvframework.stats.of_tables.matching import best_matching
from cvframework.stats.of_tables.table import contingency as contingency_table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def contingency(
    truth: Any, labels: Any, *, most: int = 20, ax: Target = None, **options: Any
) -> "Axes":
    """Classes by clusters, in an order that puts the best one-to-one matching on the diagonal.

    It names the `most` largest clusters, matched ones first, and their classes, and adds up the
    rest as "others". `options` are `weights`, `noise` and `truth_noise`, as for `compare`.
    """
    table = external_problem(truth, labels, **options).value(contingency_table)
    classes, clusters = table.classes, table.clusters
    named = (classes.of_cell < len(classes.names)) & (clusters.of_cell < len(clusters.names))
    matched = np.flatnonzero(best_matching(table, table.cells.sizes * named) * named)
    share = table.cells.sizes[matched].sum() / table.n
    # By the cluster's size: to show only the best matches would flatter the clustering.
    matched = matched[np.argsort(-clusters.size_at_cell[matched], kind="stable")]
    matched = matched[: canvas.limit(most)]
    rows, row_names = _arrange(classes, matched, most)
    columns, column_names = _arrange(clusters, matched, most)
    counts = np.zeros((len(row_names), len(column_names)))
    np.add.at(counts, (rows, columns), table.cells.points)

    is_fine = len(clusters.names) > 2 * len(classes.names)  # then no cluster has much of a class
    shares = counts / counts.sum(axis=0 if is_fine else 1, keepdims=True)
    for side, groups in (shares, classes), (shares.T, clusters):
        if len(groups.names) > most + 1:
            side[most] = 0  # a sum over "others" would look like a match
    ax = _grid(ax, row_names, column_names, shares, np.where(counts, counts, np.nan), amount)
    for place in range(len(matched)):
        x, y = place + 0.5 * np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]])
        ax.fill(x, y, fill=False, edgecolor=ORANGE, linewidth=1.8, clip_on=False)
    whole = "cluster" if is_fine else "class"
    ax.set_xlabel(f"Cluster\nShade: share of the {whole}. Frame: matched", size="small")
    ax.set_ylabel("Known class", size="small")
    ax.set_title(f"Points matched: {percent(share)}", loc="left", size="medium")
    return ax


def ranking(ranking: Ranking, *, most: int = 20, ax: Target = None) -> "Axes":
    """The best clusterings' places in the vote and by each index: up to `most` of either."""
    canvas.check_result(ranking, Ranking, "rank")
    order = ranking.order[: canvas.limit(most)]
    indices = sorted(ranking.ranks, key=lambda index: -ranking.votes[index])[:most]
    sources = [ranking.consensus, *(ranking.ranks[index] for index in indices)]
    places = np.array([[source[name] for source in sources] for name in order])
    rows = annotated(order, [f"k={ranking.clusters[name]}" for name in order])
    headings = zip(short_names(indices), indices, strict=True)
    columns = ["mean place", *(text + "*" * (not ranking.votes[i]) for text, i in headings)]

    shades = 1 - (places - 1) / max(1, len(ranking.order) - 1)
    ax = _grid(ax, rows, columns, shades, places, lambda place: f"{round(place, 1):g}")
    ax.axvline(0.5, color="white", linewidth=5)
    ax.get_xticklabels()[0].set_fontweight("bold")
    notes = [
        f"The best {len(order)} of {len(ranking.order):,}" * (len(order) < len(ranking.order)),
        f"{len(indices)} of {len(ranking.ranks)} indices" * (len(indices) < len(ranking.ranks)),
        "* has no vote" * (not all(ranking.votes[index] for index in indices)),
    ]
    ax.set_xlabel(". ".join(filter(None, notes)), size="small")
    ax.set_title("Places: 1 is best", loc="left", size="medium")
    return ax


def _arrange(groups: Groups, matched: Ints, most: int) -> tuple[Ints, list[str]]:
    """Each cell's row or column, and their names: matched, unmatched, the others, and noise."""
    count, first = len(groups.names), groups.of_cell[matched]
    by_size = np.argsort(-groups.sizes[:count], kind="stable")
    order = np.concatenate([first, by_size[~np.isin(by_size, first)]])
    shown = order if count <= most + 1 else order[:most]
    names = short_names(groups.names[shown])
    places = np.full(len(groups.sizes), len(shown))
    places[shown] = np.arange(len(shown))
    if len(shown) < count:
        names.append(f"({count - len(shown):,} others)")
    places[count:] = len(names)
    return places[groups.of_cell], names + ["(noise)"] * (count < len(groups.sizes))


def _grid(
    target: Target,
    rows: Sequence[str],
    columns: Sequence[str],
    shades: Floats,
    values: Array,
    spell: Callable[[float], str],
) -> "Axes":
    """Cells with shades from 0 to 1, and their values written in, unless they are NaN."""
    texts = {cell: spell(value) for cell, value in np.ndenumerate(values) if not np.isnan(value)}
    cell_width = max(canvas.ROW, inches(texts.values()) + LETTER, 3 / len(columns))
    slanted = inches(columns) > cell_width - LETTER / 2
    below = 0.7 * inches(columns) * slanted
    width = 0.5 + max(inches(rows), below) + cell_width * len(columns)
    ax = canvas.open_axes(target, width, 1 + below + canvas.ROW * (len(rows) + min(len(rows), 3)))
    edges = (np.arange(len(each) + 1) - 0.5 for each in (columns, rows))
    ax.pcolormesh(
        *edges, shades, cmap="Blues", vmin=0, vmax=1.15, edgecolors="white", linewidth=0.5
    )
    for (row, column), text in texts.items():
        colour = "white" if shades[row, column] > 0.68 else "black"
        ax.text(
            column, row, text, ha="center", va="center", size="small", c=colour, in_layout=False
        )
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(len(columns)), columns, **literal(columns) | (slant if slanted else {}))
    ax.set_yticks(range(len(rows)), rows, **literal(rows))
    ax.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    ax.tick_params(length=0)
    ax.grid(False)
    ax.spines[:].set_visible(False)
    return ax
