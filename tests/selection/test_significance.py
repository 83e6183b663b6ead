import json

import numpy as np
import pytest
from scipy.stats import fisher_exact
from sklearn.cluster import DBSCAN

import cvframework as cvf
from support.round_clusters import round_clusters


def test_the_permutation_test_of_two_by_two_is_fishers():
    truth, labels = [0] * 10 + [1] * 10, [0] * 7 + [1] * 3 + [0] * 3 + [1] * 7
    for index in "adjusted_rand", "entropy":
        test = cvf.external_significance(truth, labels, index, runs=1500)
        assert test.p_value == pytest.approx(fisher_exact([[7, 3], [3, 7]]).pvalue, abs=0.03)


def test_a_perfect_match_has_the_least_p_that_the_runs_allow():
    _, truth = round_clusters()
    test = cvf.external_significance(truth, truth.astype(str), runs=49)
    assert json.loads(json.dumps(test.to_dict(), allow_nan=False))["p_value"] == 1 / 50


@pytest.mark.parametrize("index", ["silhouette", "davies_bouldin", "sse"])
def test_real_clusters_are_significant(index):
    assert (
        cvf.internal_significance(round_clusters()[0], "ward", index, k=3, runs=19).p_value == 0.05
    )


@pytest.mark.parametrize("draw", ["uniform", "normal"])
def test_clusters_cut_from_structureless_data_are_seldom_significant(draw):
    samples = getattr(np.random.default_rng(0), draw)(size=(20, 60, 2)) * [4, 1]
    tests = [
        cvf.internal_significance(x, "ward", k=2, runs=9, seed=i) for i, x in enumerate(samples)
    ]
    assert sum(test.p_value <= 0.1 for test in tests) <= 5  # 2 are expected; shuffling gives 20


def test_references_have_the_mean_and_covariance_of_the_data():
    data, seen = round_clusters()[0] @ [[1, 2], [0, 3]], []

    def record(points):
        seen.append(points)
        return points[:, 0] > np.median(points[:, 0])

    cvf.internal_significance(data, record, runs=2)
    assert len({points.tobytes() for points in seen}) == 5
    for points in seen:
        assert np.cov(points.T) == pytest.approx(np.cov(data.T))
        assert points.mean(axis=0) == pytest.approx(data.mean(axis=0))


def test_an_undefined_reference_loses_and_an_undefined_score_raises():
    data, _ = round_clusters()
    test = cvf.internal_significance(data, DBSCAN(1.8), runs=9)
    assert np.isnan(test.references["uniform"]).any()
    assert test.p_value == 0.1
    with pytest.raises(cvf.UndefinedIndexError, match="one cluster"):
        cvf.internal_significance(data, DBSCAN(50))
