"""Generated input, against plain implementations, scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics

import cvframework as cvf
from support import plain_internal
from support.blobs import blobs


@pytest.fixture(params=["whole", "in_pieces"], autouse=True)
def _pieces(request, monkeypatch):
    """Run each test again with tiles, chunks and strips far smaller than the data."""
    if request.param == "in_pieces":
        monkeypatch.setattr("cvframework.passes.tiles.SIDE", 11)
        monkeypatch.setattr("cvframework.passes.tiles.CACHED_VALUES", 50)
        monkeypatch.setattr("cvframework.engine.internal.SHARED_TABLE_VALUES", 250)
        monkeypatch.setattr("cvframework.passes.rows.CHUNK_VALUES", 40)
        monkeypatch.setattr("cvframework.stats.of_distances.cluster_table.TABLE_VALUES", 400)
        monkeypatch.setattr("cvframework.stats.of_distances.summary.SMALL_TABLE", 0)
        monkeypatch.setattr("cvframework.stats.of_distances.cluster_table.LONG_RUN", 2)
        monkeypatch.setattr("cvframework.stats.of_centroids.centroid.STRIP_VALUES", 1)
    with cvf.configure(threads=3):
        yield


def assert_scores(expected, data, labels, rel=1e-9, **options):
    scores = cvf.evaluate(data, labels, list(expected), **options)
    assert scores.to_dict() == pytest.approx(expected, rel=rel, abs=0, nan_ok=True)


@pytest.mark.parametrize(("n", "features", "k"), [(60, 3, 4), (90, 1, 2), (80, 12, 3), (70, 2, 25)])
def test_plain_definitions(n, features, k):
    data, labels = blobs(n, features, k, seed=n)
    labels[0] = k  # a point alone
    assert_scores(plain_internal.of_coordinates(data, labels), data, labels)


def test_weights_count_as_repeated_rows():
    data, labels = blobs()
    weights = np.random.default_rng(0).integers(4, size=len(labels))
    labels[0], weights[0] = 9, 2  # one row, but two points
    expected = plain_internal.of_coordinates(data.repeat(weights, 0), labels.repeat(weights))
    assert_scores(expected, data, labels, weights=weights)


def test_noise_is_left_out():
    data, labels = blobs()
    labels[::5] = -1
    kept = labels != -1
    assert_scores(plain_internal.of_coordinates(data[kept], labels[kept]), data, labels)
    scores = cvf.evaluate(data, labels)
    assert scores.coverage == pytest.approx(0.8)
    assert np.isnan(scores.per_point["silhouette"][~kept]).all()
    expected = metrics.silhouette_samples(data[kept], labels[kept])
    assert scores.per_point["silhouette"][kept] == pytest.approx(expected)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_sparse_data(form):
    data, labels = blobs(80, 9)
    data[np.random.default_rng(1).random(data.shape) < 0.6] = 0
    data[:, 0] += 1e4  # far from the origin, where sparse rows cannot be centred
    assert_scores(plain_internal.of_coordinates(data, labels), form(data), labels)


BOOLEAN = ["dice", "jaccard", "rogerstanimoto", "russellrao", "sokalsneath", "yule"]
REAL = [
    "braycurtis", "canberra", "chebyshev", "cityblock", "correlation", "cosine", "hamming",
    "jensenshannon", "minkowski", "sqeuclidean",
]  # fmt: skip


def patchy_data():
    data, labels = blobs(70, 14)
    data = np.abs(data) * (np.random.default_rng(2).random(data.shape) < 0.6)
    return data, labels


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("metric", REAL + BOOLEAN)
def test_scipy_metrics(metric, form):
    data, labels = patchy_data()
    matrix = squareform(pdist(data > 0 if metric in BOOLEAN else data, metric))
    assert_scores(plain_internal.of_distances(matrix, labels), form(data), labels, metric=metric)


@pytest.mark.parametrize("metric", ["seuclidean", "mahalanobis", "cosine"])
def test_metrics_fitted_to_the_data_honour_weights(metric):
    data, labels = blobs()
    weights = np.random.default_rng(0).integers(3, size=len(labels))
    matrix = squareform(pdist(data.repeat(weights, 0), metric))
    expected = plain_internal.of_distances(matrix, labels.repeat(weights))
    assert_scores(expected, data, labels, metric=metric, weights=weights)


@pytest.mark.parametrize("metric", ["l1", "l2", "manhattan", "haversine", "nan_euclidean"])
def test_scikit_learn_spellings(metric):
    data, labels = blobs(features=2, gap=1)
    expected = metrics.silhouette_score(data / 5, labels, metric=metric)
    assert_scores({"silhouette": expected}, data / 5, labels, metric=metric)


def test_a_function_of_two_rows():
    def cubic(one, other):
        return (np.abs(one - other) ** 3).sum() ** (1 / 3)

    data, labels = blobs(30)
    matrix = squareform(pdist(data, "minkowski", p=3))
    assert_scores(plain_internal.of_distances(matrix, labels), data, labels, metric=cubic)


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "uint8", "int16", ">f8"])
@pytest.mark.parametrize("form", [np.array, squareform, lambda d: squareform(d).T])
def test_precomputed(form, dtype):
    data, labels = blobs()
    labels[:3] = -1
    condensed = (15 * pdist(data)).round().clip(1, 255)
    expected = plain_internal.of_distances(squareform(condensed)[3:, 3:], labels[3:])
    assert_scores(expected, form(condensed).astype(dtype), labels, metric="precomputed")


@pytest.mark.parametrize("seed", range(5))
def test_scikit_learn(seed):
    data, labels = blobs(100 + 200 * seed, 2 + 3 * seed, 2 + seed, seed=seed)
    expected = {
        "silhouette": metrics.silhouette_score(data, labels),
        "calinski_harabasz": metrics.calinski_harabasz_score(data, labels),
        "davies_bouldin": metrics.davies_bouldin_score(data, labels),
    }
    assert_scores(expected, data, labels)


@pytest.mark.parametrize("method", ["single", "average", "ward", "centroid", "median"])
def test_cophenetic_correlation(method):
    data, _ = blobs(120, gap=0.5)
    tree = hierarchy.linkage(data, method)
    assert hierarchy.is_monotonic(tree) == (method not in {"centroid", "median"})
    expected = pytest.approx(hierarchy.cophenet(tree, pdist(data))[0], rel=1e-11)
    assert cvf.get("cpcc")(data, tree) == expected
    assert cvf.get("cpcc")(pdist(data), tree, metric="precomputed") == expected
