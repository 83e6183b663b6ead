"""Metrics whose rounding, self-distance or faults could reach a score."""

import math

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

import cvframework as cvf
from support.blobs import blobs

silhouette = cvf.get("silhouette")


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_a_row_and_its_multiples_coincide(form, metric):
    random = np.random.default_rng(0)
    labels = np.arange(30) % 3
    data = form(random.random((3, 7))[labels] * random.uniform(1, 9, (30, 1)))
    scores = cvf.evaluate(data, labels, "all", metric=metric)
    assert scores["max_diameter"] == scores["mean_within_distance"] == 0
    assert scores["dunn"] == math.inf
    one_direction = data[labels == 0]
    assert silhouette(one_direction, np.arange(10) % 2, metric=metric) == 0


@pytest.mark.parametrize(
    "metric", ["hamming", "rogerstanimoto", "russellrao", "yule", "jensenshannon", "correlation"]
)
@pytest.mark.parametrize("density", [0.1, 0.8])
def test_sparse_rows_agree_with_scipy(metric, density):
    data = (np.random.default_rng(0).random((40, 90)) < density).astype(float)
    labels = np.arange(40) % 3
    expected = silhouette_score(squareform(pdist(data, metric)), labels, metric="precomputed")
    assert silhouette(sparse.csr_array(data), labels, metric=metric) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["russellrao", lambda a, b: 1 + abs(a - b).sum()])
def test_a_sampled_point_is_no_neighbour_of_its_own(metric):
    data, labels = blobs()
    data = (data > data.mean(axis=0)).astype(float)
    expected = silhouette_score(squareform(pdist(data, metric)), labels, metric="precomputed")
    assert silhouette(data, labels, metric=metric, sample=1000) == pytest.approx(expected)


def test_weights_cannot_stand_for_copies_that_lie_apart():
    data, labels = blobs()
    with pytest.raises(cvf.UndefinedIndexError, match="copies"):
        silhouette(data > 0, labels, metric="russellrao", weights=np.full(len(labels), 2))


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        (lambda a, b: a - b, "returns one number"),
        (lambda a: a, "takes two rows"),
        (lambda a, b: (a - b).clip(0).sum(), "not symmetric"),
    ],
)
@pytest.mark.parametrize("sample", [None, 20])
def test_a_function_that_is_no_metric_is_refused(metric, cause, sample):
    with pytest.raises(cvf.InputError, match=cause):
        cvf.evaluate(*blobs(), metric=metric, sample=sample)
