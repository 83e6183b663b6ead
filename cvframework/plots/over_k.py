"""Curves over the number of clusters."""

from typing import TYPE_CHECKING, Any

import numpy as np

from cvframework.errors import InputError
from cvframework.plots.canvas import BLUE, GREY, WIDTH, Target, check_result, open_axes
from cvframework.plots.text import literal, short_names
from cvframework.selection.choice import KChoice

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MARKERS = "os^Dv<>p"  # one for each curve on the same axes


def curves(choice: KChoice, index: str | None = None, *, ax: Target = None) -> "Axes":
    """What `choose_k` saw at each k, with a line at the chosen k and a ring at each index's pick.

    One `index` is drawn in its own units, with any standard errors. With None, the first eight
    curves share the axes, each scaled to its own range.
    """
    check_result(choice, KChoice, "choose_k")
    drawable = [name for name, c in choice.curves.items() if np.isfinite(list(c.values())).any()]
    names = [n for n in drawable if index is None or choice.curves[n] is choice.curves.get(index)]
    if not names:
        wanted = "no curve" if index is None else f"no curve for {index!r}"
        raise InputError(f"There is {wanted}. This choice has: {', '.join(drawable) or 'none'}.")
    shown, several = names[: len(MARKERS)], len(names) > 1
    ax = open_axes(ax, *(WIDTH + 1.8, 3.4) if several else (WIDTH, 2.6))

    ks, lines = np.array(list(choice.labelings)), []
    for name, marker in zip(shown, MARKERS, strict=False):
        values = np.array([choice.curves[name][k] for k in ks])
        values[np.isinf(values)] = np.nan
        low, span = np.nanmin(values), np.nanmax(values) - np.nanmin(values) or 1
        values, unit = ((values - low) / span, span) if several else (values, 1)
        dots = marker if len(ks) <= 50 else ""
        [line] = ax.plot(ks, values, marker=dots, markersize=3.5, color=None if several else BLUE)
        lines.append(line)
        if name in choice.errors:
            errors = np.array([choice.errors[name][k] for k in ks]) / unit
            ax.vlines(ks, values - errors, values + errors, color=line.get_color(), linewidth=1)
        if name in choice.picks:
            picked = ks == choice.picks[name]
            ring: dict[str, Any] = {
                "facecolors": "none",
                "linestyles": "-" if choice.clear[name] else ":",
            }
            ax.scatter(ks[picked], values[picked], 130, edgecolors=line.get_color(), **ring)

    ax.axvline(choice.k, color=GREY, linestyle="--", linewidth=1, zorder=0)
    ax.locator_params(axis="x", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
    ax.margins(y=0.1)
    ax.set_xlim(ks.min() - 0.7, ks.max() + 0.7)
    ax.set_xlabel(f"Number of clusters (dashed: the chosen k = {choice.k})", size="small")
    texts = [name + _pick(choice, n) for name, n in zip(short_names(shown), shown, strict=True)]
    if several:
        legend = ax.legend(lines, texts, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        for text in legend.get_texts():
            text.set(size="small", **literal(texts))
        ax.set_yticks([0, 1], ["lowest", "highest"])
        part = f": the first {len(shown)} of {len(names)}" if shown != names else ""
        ax.set_title(f"Curves over k{part}", loc="left", size="medium")
    else:
        ax.set_title(texts[0], loc="left", size="medium", **literal(texts))
    return ax


def _pick(choice: KChoice, name: str) -> str:
    if name not in choice.picks:
        return ": no pick"
    return f": k = {choice.picks[name]}" + ("" if choice.clear[name] else ", not clear")
