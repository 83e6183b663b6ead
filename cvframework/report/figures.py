"""The plots of a page, as pictures to embed in it."""

import io
import warnings
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cvframework import plots
from cvframework.registry import get
from cvframework.report.study import Study

# The browser draws the text, so any script that the reader has a font for is legible.
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "cvframework", "font.size": 11}


class Picture(NamedTuple):
    caption: str
    source: str  # a data URL
    width: int  # in CSS pixels


def pictures(study: Study) -> dict[str, list[Picture]]:
    """The pictures of each section that has any."""
    found: dict[str, list[Picture]] = {"clusters": [], "choice": [], "ranking": []}
    if study.internal and "silhouette" in study.internal.per_cluster:
        draw = partial(plots.silhouette, study.internal, study.labels, weights=study.weights)
        caption = "Points in red, below 0, are nearer to another cluster than its own."
        found["clusters"].append(_picture(draw, caption))
    if study.stability and study.stability.per_cluster:
        caption = "How well each cluster recurs. The dotted lines divide the four verdicts."
        found["clusters"].append(_picture(partial(plots.stability, study.stability), caption))
    if study.truth is not None:
        caption = "Points by class and cluster. A perfect match fills only the diagonal."
        found["clusters"].append(_picture(partial(plots.contingency, **study.pairing), caption))
    if study.ranking:
        caption = "Each clustering's place overall, and by each index alone."
        found["ranking"].append(_picture(partial(plots.ranking, study.ranking), caption))
    if study.choice and len(study.choice.labelings) > 1:
        for name, curve in study.choice.curves.items():
            if np.isfinite(list(curve.values())).any():
                draw = partial(plots.curves, study.choice, name)
                found["choice"].append(_picture(draw, get(name).summary))
    return found


def _picture(draw: Callable[..., object], caption: str) -> Picture:
    from matplotlib import style
    from matplotlib.figure import Figure

    svg = io.BytesIO()
    with style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing|Matplotlib currently does not")
        figure = Figure()
        draw(ax=figure)
        figure.savefig(svg, format="svg", metadata={"Date": None})
    source = "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()
    return Picture(caption, source, round(96 * figure.get_figwidth()))
