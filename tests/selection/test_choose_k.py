import json

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvframework as cvf
from cvframework import stats
from support.round_clusters import round_clusters

DATA, TRUTH = round_clusters()
KS = range(1, 8)


def kmeans(data, k):
    return KMeans(k, n_init=3, random_state=0).fit_predict(data)


@pytest.mark.parametrize(
    "clusterer",
    [
        "kmeans",
        "ward",
        "gmm",
        AgglomerativeClustering(),
        GaussianMixture(),
        kmeans,
        {k: kmeans(DATA, k) for k in KS},
        [kmeans(DATA, k).astype(str) for k in reversed(KS)],
    ],
)
def test_every_kind_of_clusterer(clusterer):
    choice = cvf.choose_k(DATA, clusterer, KS)
    assert choice.k == choice.shortlist[0] == 3
    assert len(set(zip(choice.labels, TRUTH, strict=True))) == 3
    assert list(choice.curves["icl"]) == list(KS)


@pytest.mark.parametrize("d", [1, 2, 10])
@pytest.mark.parametrize("draw", ["uniform", "normal"])
@pytest.mark.parametrize("stretch", [1, 3, 20])
def test_data_without_clusters_has_one(draw, d, stretch):
    data = getattr(np.random.default_rng(d), draw)(size=(300, d)) * [stretch, *[1] * (d - 1)]
    choice = cvf.choose_k(data, ks=range(1, 9))
    assert choice.k == 1
    assert "no distinct clusters" in choice.evidence[0]


def test_more_columns_than_rows():
    random = np.random.default_rng(0)
    assert cvf.choose_k(random.normal(size=(80, 200)) * np.geomspace(9, 1, 200), ks=KS).k == 1
    assert cvf.choose_k(round_clusters(random.normal(size=(4, 200)), 20)[0], ks=KS).k == 4


def test_a_range_without_one_says_so_on_data_without_clusters():
    choice = cvf.choose_k(np.random.default_rng(0).normal(size=(200, 2)), ks=range(2, 6))
    assert choice.k >= 2
    assert "may be no clusters" in str(choice)


def test_uneven_clusters_that_mislead_the_silhouette():
    data, _ = round_clusters([[0, 0], [7, 0], [0, 7], [60, 60]], [200, 40, 40, 100])
    choice = cvf.choose_k(data, ks=range(1, 11))
    assert (choice.k, choice.picks["silhouette"]) == (4, 2)
    assert 2 in choice.shortlist


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x * 1e-30,
        lambda x: x + 1e9,
        lambda x: np.column_stack([x, x.sum(axis=1), np.ones(len(x))]),
        lambda x: np.column_stack([x, np.arange(len(x)) % 2]),
        np.round,
        np.float32,
        sparse.csr_array,
        pd.DataFrame,
    ],
)
def test_awkward_forms_of_the_same_data(change):
    picks = cvf.choose_k(change(DATA), ks=KS).picks
    assert picks["icl"] == picks["elbow"] == 3


@pytest.mark.parametrize("clusterer", ["kmeans", "ward", "gmm"])
@pytest.mark.parametrize("places", [1, 2, 3])
def test_repeated_points(clusterer, places):
    choice = cvf.choose_k(np.repeat(DATA[::60][:places], 10, axis=0), clusterer)
    assert choice.k == max(choice.labelings) == places


def test_a_pipeline_is_judged_where_it_clusters():
    pipeline = make_pipeline(StandardScaler(), KMeans(n_init=3))
    choice = cvf.choose_k(DATA * [1000, 1], pipeline, KS)
    expected = silhouette_score(StandardScaler().fit_transform(DATA), choice.labels)
    assert (choice.k, choice.curves["silhouette"][3]) == (3, pytest.approx(expected))


def test_the_kmeans_sweep_beats_restarts():
    data, truth = round_clusters([[7 * i, 7 * j] for i in range(6) for j in range(5)], 12)
    sse = cvf.choose_k(data, ks=range(28, 33), indices="elbow").curves["elbow"]
    assert sse[30] <= sum(12 * data[truth == c].var(axis=0).sum() for c in range(30)) + 1e-6
    assert sum(sse.values()) < sum(
        KMeans(k, n_init=3, random_state=0).fit(data).inertia_ for k in sse
    )


def test_no_k_wins_by_calling_points_noise():
    cores = np.where((np.arange(180) % 60 < 2) & (TRUTH > 0), TRUTH, -1)
    labelings = [TRUTH, cores, kmeans(DATA, 4)]
    for indices in None, "dunn", "silhouette":
        assert cvf.choose_k(DATA, labelings, indices=indices).k == 3


def test_an_index_that_drifts_gives_a_curve_and_no_vote():
    choice = cvf.choose_k(DATA, ks=KS, indices=["sse", "davies_bouldin"])
    assert choice.k == 3
    assert "drifts" in choice.undefined["sse"]
    assert choice.curves["sse"][1] == pytest.approx(180 * DATA.var(axis=0).sum())
    with pytest.raises(cvf.UndefinedIndexError, match="elbow"):
        cvf.choose_k(DATA, ks=KS, indices="sse")


def test_a_rule_of_ones_own():
    @cvf.relative_index(stats.sse_curve)
    def halved(sse):
        return next(k for k in sse if sse[k] < sse[1] / 4)

    assert cvf.choose_k(DATA, ks=KS, indices=halved).k == 3


def test_the_result_is_strict_json_and_repeatable():
    first, second = (cvf.choose_k(DATA, ks=KS, seed=4).to_dict() for _ in range(2))
    assert json.loads(json.dumps(first, allow_nan=False)) == second
    assert first["curves"]["silhouette"]["1"] is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"ks": []}, "ks"),
        ({"ks": 5}, "range"),
        ({"ks": [0, 1]}, "1 or more"),
        ({"ks": [500]}, "distinct"),
        ({"clusterer": DBSCAN()}, "n_clusters"),
        ({"metric": "cosin"}, "cosine"),
        ({"clusterer": [TRUTH[1:]]}, "lengths"),
        ({"clusterer": TRUTH}, "not a vector"),
        ({"clusterer": lambda data: data}, r"\(data, k\)"),
        ({"indices": "apmm"}, "relative and internal"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.choose_k(DATA, **arguments)


def test_input_past_a_limit_is_refused():
    with pytest.raises(cvf.InputError, match="at most 20,000"):
        cvf.choose_k(np.arange(20_001), "ward")
    with pytest.raises(cvf.InputError, match="TruncatedSVD"):
        cvf.choose_k(sparse.eye_array(300_000, 300))


def test_iris_has_two_clusters_apart_and_three_by_a_narrow_lead_in_likelihood():
    data = load_iris().data
    assert np.bincount(cvf.choose_k(data, ks=KS).labels).min() == 50
    choice = cvf.choose_k(data, ks=KS, indices=["elbow", "icl"])
    assert choice.k == 3
    assert "not clear" in choice.evidence[0]
