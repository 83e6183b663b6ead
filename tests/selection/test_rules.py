import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

import cvframework as cvf
from support.round_clusters import round_clusters

TEN, _ = round_clusters([[12 * i, 12 * j] for i in range(5) for j in range(2)], 30)
SMOOTH = np.random.default_rng(0).normal(size=(300, 2))


@pytest.mark.parametrize(("data", "clear"), [(TEN, True), (SMOOTH, False)])
def test_the_elbow_stays_as_the_range_grows(data, clear):
    choices = [cvf.choose_k(data, ks=range(1, end), indices="elbow") for end in (14, 21, 31)]
    [k] = {choice.k for choice in choices}
    assert k == 10 if clear else 3 < k < 9
    assert all(choice.clear["elbow"] is clear for choice in choices)
    assert ("not clear" in choices[0].evidence[0]) is not clear


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "clusterer", ["gmm", GaussianMixture(), AgglomerativeClustering(linkage="average")], ids=str
)
def test_a_clusterer_with_a_ragged_curve_makes_no_false_elbow(clusterer, seed):
    cloud = np.random.default_rng(seed).normal(size=(300, 3)) * [20, 3, 1]
    choice = cvf.choose_k(cloud, clusterer, range(1, 13), indices=["elbow", "icl"], seed=seed)
    assert choice.k == 1
    assert not choice.clear["elbow"]


def test_the_elbow_does_not_need_the_range_to_start_at_one():
    two, _ = round_clusters([[0, 0], [12, 0]])
    assert cvf.choose_k(two, ks=range(2, 8), indices="elbow").k == 2
    assert cvf.choose_k(TEN, ks=range(6, 20, 2), indices="elbow").k == 10


def test_hartigan_and_krzanowski_lai_on_iris():
    # NbClust gives 4.1503, and 51.17 with n-k = 147 in the place of n-k-1.
    curves = cvf.choose_k(load_iris().data, "ward", range(2, 6), indices=["hartigan", "kl"]).curves
    assert curves["hartigan"][3] == pytest.approx(51.17 * 146 / 147, abs=0.01)
    assert curves["kl"][3] == pytest.approx(4.1503, abs=1e-4)


@pytest.mark.parametrize("rule", ["elbow", "icl", "gap", "krzanowski_lai", "prediction_strength"])
def test_each_rule_finds_three_clear_clusters(rule):
    assert cvf.choose_k(round_clusters()[0], "ward", range(1, 7), indices=rule).k == 3


def test_hartigan_stops_at_the_clusters():
    assert (
        cvf.choose_k(round_clusters(20 * np.eye(30)[:4], 25)[0], "ward", indices="hartigan").k == 4
    )


@pytest.mark.parametrize("rule", ["gap", "prediction_strength"])
def test_rules_that_recluster_say_one_without_clusters(rule):
    assert cvf.choose_k(SMOOTH, "ward", range(1, 6), indices=rule).k == 1


def test_the_gap_and_its_error_at_one_cluster_match_theory():
    # A uniform sample of n values over a range r has an SSE near (n-1) r^2 / 12, and the
    # standard deviation of its logarithm is near sqrt(0.8 / n).
    values = SMOOTH[:, 0]
    choice = cvf.choose_k(values, "ward", [1, 2], indices=cvf.get("gap").with_params(runs=200))
    expected = np.log(np.ptp(values) ** 2 / 12 / values.var(ddof=1))
    assert choice.curves["gap"][1] == pytest.approx(expected, abs=0.012)
    assert choice.errors["gap"][1] == pytest.approx(np.sqrt(0.8 / 300), rel=0.15)


def test_the_icl_of_separate_clusters_is_their_penalised_likelihood():
    data, truth = round_clusters([[0, 0], [300, 0]], 500)
    data[truth == 0] *= [6, 0.2]
    groups = [data[truth == cluster] for cluster in (0, 1)]
    fits = [
        multivariate_normal(g.mean(axis=0), np.cov(g.T, ddof=0)).logpdf(g).sum() for g in groups
    ]
    expected = sum(fits) + 1000 * np.log(0.5) - 11 * np.log(1000) / 2
    assert cvf.choose_k(data, [truth], indices="icl").curves["icl"][2] == pytest.approx(
        expected, abs=0.5
    )


def test_a_rule_is_called_on_labelings():
    labelings = cvf.choose_k(TEN, "ward", range(1, 15)).labelings
    assert cvf.get("elbow")(TEN, labelings) == 10
    with pytest.raises(cvf.UndefinedIndexError, match="needs a clusterer"):
        cvf.get("gap_statistic")(TEN, labelings)


def test_a_narrow_lead_over_one_cluster_is_not_enough():
    samples = np.random.default_rng(0).random((60, 40, 2))
    choices = [cvf.choose_k(data, "ward", range(1, 5), indices="icl") for data in samples]
    narrow = [c for c in choices if 0 < max(c.curves["icl"].values()) - c.curves["icl"][1] < 3]
    assert {(choice.k, choice.clear["icl"]) for choice in narrow} == {(1, False)}


def test_prediction_strength_ignores_the_order_of_the_rows():
    forward, backward = (
        cvf.choose_k(data, "ward", range(1, 5), indices="prediction_strength").curves
        for data in (SMOOTH, SMOOTH[::-1])
    )
    assert forward["prediction_strength"] == pytest.approx(backward["prediction_strength"])
