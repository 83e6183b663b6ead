import io
import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager, pyplot
from matplotlib.figure import Figure
from sklearn.metrics import silhouette_samples, silhouette_score

import cvframework as cvf
from cvframework import plots
from cvframework.plots.text import amount, literal, percent, short_names


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def cells(ax):
    rows, columns = ticks(ax.yaxis), ticks(ax.xaxis)
    return {
        (rows[t.get_position()[1]], columns[t.get_position()[0]]): t.get_text() for t in ax.texts
    }


def drawn_texts(ax):
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg, format="svg")
    return [
        each.text or "" for each in ElementTree.fromstring(svg.getvalue()).iterfind(".//{*}text")
    ]


def test_importing_the_package_leaves_matplotlib_and_jinja_alone():
    code = "import sys, cvframework.plots; print({'matplotlib', 'jinja2'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_one_curve_has_its_own_values_and_errors(blobs):
    data, _ = blobs
    choice = cvf.choose_k(data, "ward", range(1, 6), indices=["silhouette", "gap_statistic"])
    curve, chosen = plots.curves(choice, "asw").lines
    expected = [silhouette_score(data, choice.labelings[k]) for k in range(2, 6)]
    np.testing.assert_allclose(curve.get_xydata().T, [range(1, 6), [np.nan, *expected]])
    assert chosen.get_xdata()[0] == 3
    bars = plots.curves(choice, "gap_statistic").collections[0].get_segments()
    halves = [np.ptp(bar[:, 1]) / 2 for bar in bars]
    assert halves == pytest.approx(list(choice.errors["gap_statistic"].values()))
    with pytest.raises(cvf.InputError, match="no curve for 'dunn'"):
        plots.curves(choice, "dunn")


def test_several_curves_share_a_scale_and_a_legend(blobs):
    hidden = cvf.internal_index(cvf.stats.labels, best="min", name="_a $b$")(np.max)
    ax = plots.curves(cvf.choose_k(blobs[0], ks=range(2, 6), indices=["silhouette", hidden]))
    assert {"silhouette: k = 3", "_a $b$: k = 2"} <= set(drawn_texts(ax))
    assert [(min(c.get_ydata()), max(c.get_ydata())) for c in ax.lines[:2]] == [(0, 1)] * 2


def test_silhouettes_are_scikit_learns_weakest_first_and_without_noise(blobs):
    data, groups = blobs
    labels = np.where(np.arange(120) < 10, 7, groups)
    labels[-3:] = -1
    widths = silhouette_samples(data[:-3], labels[:-3])
    parts = sorted(((widths[labels[:-3] == c], c) for c in (0, 1, 2, 7)), key=lambda p: p[0].mean())
    ax = plots.silhouette(data, labels)
    assert ticks(ax.yaxis) == [f"{label} ({len(own)})" for own, label in parts]
    *shapes, dots = ax.collections
    assert dots.get_offsets()[:, 0].tolist() == pytest.approx([own.mean() for own, _ in parts])
    outline = np.concatenate([shape.get_paths()[0].vertices[:, 0] for shape in shapes])
    assert (outline.min(), outline.max()) == pytest.approx((widths.min(), widths.max()))


def test_a_weight_draws_as_repeated_rows(blobs):
    data, groups = blobs
    weights = np.arange(120) % 3
    weighted = plots.silhouette(data, groups, weights=weights)
    repeated = plots.silhouette(data.repeat(weights, axis=0), groups.repeat(weights))
    assert ticks(weighted.yaxis) == ticks(repeated.yaxis)
    for one, other in zip(weighted.collections, repeated.collections, strict=True):
        np.testing.assert_allclose(one.get_paths()[0].vertices, other.get_paths()[0].vertices)


def test_scores_of_other_labels_are_refused(blobs):
    data, groups = blobs
    scores = cvf.evaluate(data, groups)
    for labels in groups[::-1], groups + 5, groups[1:]:
        with pytest.raises(cvf.InputError):
            plots.silhouette(scores, labels)
    with pytest.raises(cvf.InputError, match="no silhouette"):
        plots.silhouette(cvf.evaluate(data, groups, "dunn"), groups)
    with pytest.raises(cvf.UndefinedIndexError, match="one cluster"):
        plots.silhouette(data, groups * 0)


def test_pandas_rows_pair_by_key_and_dates_are_labels(blobs):
    data, groups = blobs
    keys = [f"row {i}" for i in range(120)]
    days = pd.Series(groups.astype("M8[D]").astype("M8[ns]"), keys)[::-1]
    dots = plots.silhouette(pd.DataFrame(data, keys), days).collections[-1].get_offsets()
    assert dots[:, 0].min() > 0.8


def test_many_points_are_sampled_and_many_clusters_cut_short():
    labels = np.arange(60_000) % 300
    ax = plots.silhouette(np.random.default_rng(0).normal(labels)[:, None], labels)
    assert len(ticks(ax.yaxis)) == 30
    assert "lowest 30 of 300" in ax.get_title("left")
    assert "sample" in ax.get_xlabel()


def test_the_best_matching_is_on_the_diagonal_though_a_greedy_one_differs():
    counts = {("a", "x"): 5, ("a", "y"): 4, ("b", "x"): 4, ("b", "z"): 1, ("b", -1): 2}
    truth, labels = zip(*(pair for pair, n in counts.items() for _ in range(n)), strict=True)
    ax = plots.contingency(truth, labels)
    assert (ticks(ax.yaxis), ticks(ax.xaxis)) == (["b", "a"], ["x", "y", "z", "(noise)"])
    assert cells(ax) == {(t, "(noise)" if c == -1 else c): str(n) for (t, c), n in counts.items()}
    assert len(ax.patches) == 2
    assert "50%" in ax.get_title("left")


def test_a_large_table_keeps_every_point():
    truth, labels = np.random.default_rng(0).integers(0, 400, (2, 5000))
    ax = plots.contingency(truth, labels, most=5)
    assert ticks(ax.xaxis)[5:] == ticks(ax.yaxis)[5:] == ["(395 others)"]
    assert sum(map(int, cells(ax).values())) == 5000


def test_stability_bars():
    labels = ["whole"] * 4 + ["halved"] * 4
    scores = cvf.stability(labels, [[0, 0, 0, 0, 1, 1, 2, 2]])
    ax = plots.stability(scores)
    assert ticks(ax.yaxis) == ["halved (4)", "whole (4)"]
    assert [bar.get_width() for bar in ax.patches] == [0.5, 1]
    assert [text.get_text() for text in ax.texts] == ["untrustworthy", "highly stable"]
    assert (len(ax.lines), len(plots.stability(scores, "apmm").lines)) == (3, 0)


def test_ranking_places(blobs):
    _, groups = blobs
    labelings = {"merged": groups.clip(max=1), "right": groups}
    ax = plots.ranking(cvf.rank(labelings, truth=groups, indices=["adjusted_rand", "purity"]))
    columns = "mean place", "adjusted_rand", "purity*"
    places = {"right (k=3)": "1", "merged (k=2)": "2"}
    assert cells(ax) == {(row, column): p for row, p in places.items() for column in columns}


@pytest.mark.filterwarnings("ignore:Glyph")
def test_labels_stay_text_in_every_plot(blobs, odd_names):
    data, groups = blobs
    labels = odd_names[np.arange(120) % 5]
    for ax in [
        plots.silhouette(data, labels),
        plots.stability(cvf.stability(labels, [groups])),
        plots.contingency(labels, groups),
        plots.contingency(groups, labels),
        plots.ranking(cvf.rank(dict.fromkeys(odd_names, groups), data=data)),
    ]:
        assert set(odd_names) <= {text.partition(" (")[0] for text in drawn_texts(ax)}


def test_a_letter_that_the_font_lacks_comes_from_another():
    letter = "\N{SCRIPT SMALL G}"  # in the STIX fonts that Matplotlib ships, and not in DejaVu Sans
    first, fallback = (
        font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        for family in literal([letter])["fontfamily"]
    )
    assert not first.get_char_index(ord(letter))
    assert fallback.get_char_index(ord(letter))


def test_long_labels_keep_what_tells_them_apart():
    names = short_names(
        f"KMeans(algorithm='lloyd', n_clusters={k}, n_init=10, tol=0)" for k in (3, 7)
    )
    assert "clusters=3" in names[0]
    assert "clusters=7" in names[1]
    names = short_names(["a" * 99, "a" * 100, "b" * 99, "東" * 99, 1, "1", "new\nline"])
    assert len(set(names)) == 7
    assert max(map(len, names)) < 30
    assert names[-1] == "new\\nline"


def test_numbers_in_few_characters():
    counts = 0.25, 12, 9999, 12_345, 999_499, 999_500, 2.5e9
    assert list(map(amount, counts)) == ["0.25", "12", "9999", "12.3k", "999k", "1M", "2.5G"]
    assert list(map(percent, [0, 0.001, 0.999, 1])) == ["0%", "under 1%", "over 99%", "100%"]


def test_where_a_plot_is_drawn(blobs):
    _, groups = blobs
    figure = Figure(figsize=(3, 2))
    left, right = figure.subplots(1, 2)
    assert plots.contingency(groups, groups, ax=right) is right
    assert (left.has_data(), *figure.get_size_inches()) == (False, 3, 2)
    assert plots.contingency(groups, groups, ax=Figure()).has_data()
    assert not pyplot.get_fignums()
    for wrong in {"ax": figure}, {"ax": [left]}, {"most": 0}:
        with pytest.raises(cvf.InputError):
            plots.contingency(groups, groups, **wrong)
    with pytest.raises(cvf.InputError, match=r"rank\(\) returns"):
        plots.ranking({})
