import json

import numpy as np
import pytest
from scipy.linalg import hadamard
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


def test_uniform_references_have_the_mean_and_covariance_of_the_data():
    data, seen = round_clusters()[0] @ [[1, 2], [0, 3]], []

    def record(points):
        seen.append(points)
        return points[:, 0] > np.median(points[:, 0])

    cvf.internal_significance(data, record, runs=2)
    assert len({points.tobytes() for points in seen}) == 9
    for points in seen[1::4]:
        assert np.cov(points.T) == pytest.approx(np.cov(data.T))
        assert points.mean(axis=0) == pytest.approx(data.mean(axis=0))


def standardised(data):
    return (data - data.mean(axis=0)) / data.std(axis=0)


CLOUDS = {
    "lognormal": lambda r: r.lognormal(size=(200, 3)),
    "rotated exponential": lambda r: r.exponential(size=(200, 4)) @ hadamard(4),
    "correlated lognormal": lambda r: np.exp(r.normal(size=(200, 3)) + r.normal(size=(200, 1))),
    "multivariate t": lambda r: r.normal(size=(200, 10)) / np.sqrt(r.chisquare(3, (200, 1))),
    "counts": lambda r: r.poisson(0.3, (200, 3)),
    "logs of counts": lambda r: np.log1p(r.negative_binomial(1, 0.5, (200, 2))),
    "flags": lambda r: standardised(np.c_[r.normal(size=(200, 3)), r.integers(2, size=(200, 2))]),
}


@pytest.mark.parametrize("kind", CLOUDS)
def test_one_cloud_of_any_shape_is_seldom_significant(kind):
    random = np.random.default_rng(0)
    tests = [
        cvf.internal_significance(CLOUDS[kind](random), "ward", k=4, runs=4, seed=seed)
        for seed in range(8)
    ]
    assert sum(test.p_value <= 0.2 for test in tests) <= 3  # an exact test gives 1.6


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("draw", ["normal", "exponential"])
def test_blobs_along_one_axis_are_significant(k, draw):
    data = getattr(np.random.default_rng(0), draw)(size=(200, 3))
    data[:, 0] += 8 * (np.arange(200) % k)
    for version in data, data.round():
        assert cvf.internal_significance(version, "ward", k=k, runs=9).p_value == 0.1


def test_rare_flags_do_not_hide_clusters():
    data = round_clusters()[0]
    flags = np.random.default_rng(0).random((len(data), 3)) < 0.02
    assert cvf.internal_significance(np.c_[data, flags], "ward", k=3, runs=9).p_value == 0.1


def test_segments_beside_flags_are_significant():
    random = np.random.default_rng(0)
    segments = round_clusters([[0, 0], [10, 0], [0, 10], [10, 10]])[0]
    data = standardised(np.c_[segments, random.integers(2, size=(len(segments), 2))])
    assert cvf.internal_significance(data, "ward", k=16, runs=9).p_value == 0.1


@pytest.mark.parametrize(
    "reshape",
    [
        lambda data: data[:, :1],
        lambda data: np.c_[data, data, np.ones(len(data))],
        lambda data: data[::15] @ np.random.default_rng(0).normal(size=(2, 40)),
        lambda data: np.random.default_rng(0).normal(size=(12, 40)),
        lambda data: data * (np.arange(len(data)) % 40 == 0)[:, None],
        lambda data: data * 1e-30,
    ],
    ids=["one column", "redundant columns", "flat", "wide", "mostly zeros", "tiny units"],
)
def test_degenerate_data_has_references_of_every_kind(reshape):
    test = cvf.internal_significance(reshape(round_clusters()[0]), "ward", k=2, runs=3)
    assert np.isfinite(list(test.references.values())).all()


def test_an_undefined_reference_loses_and_an_undefined_score_raises():
    data, _ = round_clusters()
    test = cvf.internal_significance(data, DBSCAN(1.8), runs=9)
    assert np.isnan(test.references["uniform"]).any()
    assert test.p_value == 0.1
    with pytest.raises(cvf.UndefinedIndexError, match="one cluster"):
        cvf.internal_significance(data, DBSCAN(50))


def test_one_row_is_refused():
    with pytest.raises(cvf.InputError, match="1 row"):
        cvf.internal_significance([[0.0, 1.0]], "ward", "sse", k=1)
