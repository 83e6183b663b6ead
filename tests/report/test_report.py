import html
import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.cluster import DBSCAN, KMeans
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

import cvframework as cvf
from cvframework.report.wording import number


def sections(report):
    found = re.findall(r'<section id="(\w+)">(.*?)</section>', report.html, re.DOTALL)
    return {name: " ".join(html.unescape(re.sub("<.*?>", " ", s)).split()) for name, s in found}


def test_data_alone_gets_a_k_and_a_test_of_stability(blobs):
    report = cvf.report(blobs[0], ks=range(1, 7), runs=5, seed=4)
    assert report.verdict == "3 clusters: all stable; well separated."
    page = sections(report)
    assert list(page) == ["verdict", "scores", "weak", "plots", "choice", "settings"]
    assert "None." in page["weak"]
    for setting in "ks 1-6", "clusterer kmeans", "runs 5", "seed 4", f"numpy {np.__version__}":
        assert setting in page["settings"]


def test_data_without_clusters_gets_no_praise():
    data = np.random.default_rng(0).random((300, 2))
    report = cvf.report(data, ks=range(1, 7))
    assert report.verdict == "No distinct clusters were found."
    assert list(sections(report)) == ["verdict", "choice", "settings"]
    forced = cvf.report(data, k=4, runs=3)
    assert forced.findings["Number of clusters"] == "Only k = 4 was tried."


def test_a_k_at_the_edge_of_those_tried_is_hedged(blobs):
    finding = cvf.report(blobs[0], ks=[2, 3], runs=2).findings["Number of clusters"]
    assert "there may be more" in finding
    assert "(k = 1) was not tested" in finding


def test_a_close_call_is_in_the_headline():
    corners = np.repeat([[0, 0], [0, 9], [9, 0], [9, 9]], 50, axis=0)
    data = corners + np.tile(np.random.default_rng(0).normal(size=(50, 2)), (4, 1))
    report = cvf.report(data, {"across": corners[:, 0], "down": corners[:, 1]})
    assert "narrowly ranks first" in report.verdict
    assert "too close to call" in report.findings["Ranking"]
    assert "k is a best guess" in cvf.report(data[:50], ks=[2, 3], runs=2).verdict


def test_scores_come_with_direction_and_meaning(blobs):
    data, groups = blobs
    labels = groups.clip(max=1)
    report = cvf.report(data, labels, truth=groups)
    page = sections(report)["scores"]
    assert f"silhouette {metrics.silhouette_score(data, labels):.3g} ↑ higher" in page
    assert f"davies_bouldin {metrics.davies_bouldin_score(data, labels):.3g} ↓ lower" in page
    assert f"adjusted_rand {metrics.adjusted_rand_score(groups, labels):.3g} ↑ higher" in page
    assert cvf.get("dunn").summary in page
    assert "Not tested" in report.findings["Stability"]
    assert "stable" not in report.verdict


def test_random_labels_are_called_poor(blobs):
    data, groups = blobs
    report = cvf.report(data, np.arange(120) % 3, truth=groups, clusterer="ward", runs=3)
    assert report.verdict == (
        "3 clusters: none stable; not clearly separated; a poor match to the known classes."
    )
    assert [len(faults) for faults in report.weak.values()] == [3, 3, 3]


def test_only_the_weak_clusters_are_named(blobs):
    data, groups = blobs
    labels = np.array(["left", "b", "c", "right", "alone"])[np.r_[[0, 3] * 30, groups[60:-1], 4]]
    report = cvf.report(data, labels, references=[groups])
    assert {"left", "right", "alone"} <= set(report.weak)
    assert "b" not in report.weak
    assert "It is a single point." in report.weak["alone"]
    assert "Cluster left size 30 It is untrustworthy" in sections(report)["weak"]


def test_the_best_of_several_is_examined(blobs):
    data, groups = blobs
    labelings = {"merged": groups.clip(max=1), "right": groups, "noisy": groups - 1}
    report = cvf.report(data, pd.DataFrame(labelings))
    assert report.verdict == "“right” ranks first of 3. It has 3 clusters: well separated."
    assert "noisy 2 " in sections(report)["ranking"]
    assert " 50% " in sections(report)["ranking"]
    assert "ties for first" in cvf.report(data, [groups, 2 - groups]).verdict


def test_much_noise_is_in_the_headline(blobs):
    data, groups = blobs
    report = cvf.report(data, np.where(np.arange(120) % 4, -1, groups))
    assert "75% of the points left as noise" in report.verdict
    assert "Coverage: 25%" in sections(report)["scores"]


@pytest.mark.parametrize(
    ("labels", "start"),
    [([0] * 120, "1 cluster"), ([-1] * 120, "No clusters"), (range(120), "120 clusters: a poor")],
)
def test_degenerate_labels_still_make_a_page(blobs, labels, start):
    report = cvf.report(blobs[0], labels, truth=blobs[1])
    assert report.verdict.startswith(start)
    assert "silhouette undefined" in sections(report)["scores"]
    assert "nan" not in " ".join(sections(report).values()).split()


def test_truth_alone(blobs):
    report = cvf.report(labels=2 - blobs[1], truth=blobs[1], indices="all")
    assert report.verdict == "3 clusters: identical to the known classes."
    assert "silhouette" not in report.html


def test_other_forms_of_input_give_the_same_silhouette(blobs):
    data, groups = blobs
    keys = [f"row {i}" for i in range(120)]
    for report in [
        cvf.report(pdist(data), groups, metric="precomputed"),
        cvf.report(sparse.csr_array(data), groups, indices="dunn"),
        cvf.report(data.tolist(), [(g, "x") for g in groups], weights=np.ones(120)),
        cvf.report(data, iter(groups), truth=iter(groups)),
        cvf.report(data, groups, clusterer=DBSCAN(4), runs=2),
        cvf.report(
            pd.DataFrame(data, keys), pd.Series(groups, keys)[::-1], clusterer="ward", runs=2
        ),
    ]:
        assert (
            f"silhouette {metrics.silhouette_score(data, groups):.3g}" in sections(report)["scores"]
        )
        assert not report.weak


def test_a_pipeline_is_scored_where_it_clusters(blobs):
    data = blobs[0] * [1, 1000]
    pipeline = make_pipeline(StandardScaler(), KMeans(n_init=3))
    report = cvf.report(data, clusterer=pipeline, ks=range(1, 6), runs=2)
    expected = metrics.silhouette_score(scale(data), blobs[1])
    assert report.study.internal["silhouette"] == pytest.approx(expected)


def test_many_rows_are_sampled_and_the_page_stays_small():
    labels = np.arange(60_000) % 300
    data = np.random.default_rng(0).normal(labels)[:, None]
    report = cvf.report(data, {"fine": labels, "shuffled": np.sort(labels)}, truth=labels)
    assert report.study.ranking.best == "fine"
    assert "95%" in sections(report)["scores"]
    assert "50 of the 300 clusters" in sections(report)["weak"]
    assert len(report.html) < 1e6


def test_a_page_is_repeatable_and_is_saved_as_it_is(blobs, tmp_path):
    first, second = (cvf.report(blobs[0], k=3, runs=3, title="Größe") for _ in range(2))
    first.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == second.html
    assert html.unescape(re.search('srcdoc="([^"]*)"', first._repr_html_())[1]) == first.html


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": None}, "needs data"),
        ({"labels": None, "metric": "precomputed"}, "square matrix"),
        ({"labels": None, "weights": np.ones(120)}, "weights"),
        ({"clusterer": "ward", "references": [range(120)]}, "not both"),
        ({"ks": [2, 3]}, "ks is for"),
        ({"k": 3}, "k is for"),
        ({"indices": "adjusted_rand"}, "truth"),
        ({"labels": [0, 1]}, "lengths"),
        ({"labels": {}}, "empty"),
    ],
)
def test_what_would_be_ignored_is_refused(blobs, options, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.report(**{"data": blobs[0], "labels": blobs[1]} | options)


def test_no_score_is_rounded_to_perfect():
    values = 0.99996, 1, -0.99996, 12345.6, -np.inf, np.nan
    assert list(map(number, values)) == ["0.999", "1", "-0.999", "12,346", "-∞", "undefined"]
