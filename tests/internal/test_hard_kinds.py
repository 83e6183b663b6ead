"""Whole kinds of hard input, for every index that they can touch."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

import cvframework as cvf
from support.blobs import blobs


def exact_blobs(features=3):
    """Coordinates in sixteenths, which survive a large offset and single precision."""
    data, labels = blobs(80, features)
    return (16 * data).round() / 16, labels


def assert_same(scores, expected, names=None, rel=1e-9):
    names = list(expected) if names is None else names
    wanted = pytest.approx({name: expected[name] for name in names}, rel=rel, abs=0, nan_ok=True)
    assert {name: scores[name] for name in names} == wanted


@pytest.mark.parametrize(("offset", "dtype"), [(1.7e12, "float64"), (2**19, "float32")])
def test_timestamps_as_coordinates(offset, dtype):
    data, labels = exact_blobs()
    moved = (data + offset).astype(dtype)
    assert_same(cvf.evaluate(moved, labels, "all"), cvf.evaluate(data, labels, "all"))


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_timestamps_in_sparse_data(metric):
    data, labels = exact_blobs()
    moved = cvf.evaluate(sparse.csr_array(data + 1.7e12), labels, "all", metric=metric)
    assert_same(moved, cvf.evaluate(data, labels, "all", metric=metric))


def test_nanosecond_timestamps_as_integers():
    data, labels = exact_blobs()
    ticks = (16 * data).astype(np.int64)
    late = ticks + 1_700_000_000_000_000_000
    assert_same(cvf.evaluate(late, labels, "all"), cvf.evaluate(ticks, labels, "all"))


@pytest.mark.parametrize("unit", [1e-100, 1e-9, 1e60])
def test_tiny_and_huge_units(unit):
    data, labels = blobs()
    names = [index.name for index in cvf.indices(kind="internal", scale_invariant=True)]
    assert_same(cvf.evaluate(data * unit, labels, "all"), cvf.evaluate(data, labels, "all"), names)


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_tight_clusters_far_from_another(metric):
    points = [Fraction(x, 1024) for x in (0, 1, 3, 8, 9, 13)] + [
        10**12 + x for x in (0, 1, 3, 7, 8, 11)
    ]
    labels = np.repeat([0, 1, 2, 3], 3)
    groups = [points[start : start + 3] for start in range(0, 12, 3)]
    power = 1 if metric == "euclidean" else 2

    def width(x, own):
        a = sum(abs(x - y) ** power for y in own) / Fraction(2)
        b = min(sum(abs(x - y) ** power for y in g) / Fraction(3) for g in groups if g is not own)
        return (b - a) / max(a, b)

    data = np.array(points, dtype=float)
    scores = cvf.evaluate(data, labels, metric=metric)
    expected = [float(width(x, group)) for group in groups for x in group]
    assert scores.per_point["silhouette"] == pytest.approx(expected, rel=1e-12)
    if metric == "euclidean":
        means = [sum(group) / Fraction(3) for group in groups]
        radii = [sum(abs(x - m) for x in group) / 3 for group, m in zip(groups, means, strict=True)]
        pairs = [(radii[i] + radii[i + 1]) / abs(means[i] - means[i + 1]) for i in (0, 2)]
        assert scores["davies_bouldin"] == pytest.approx(float(sum(pairs) / 2), rel=1e-12)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_clusters_of_equal_rows_have_no_spread_at_all(form):
    data = form(np.array([[0.1, 0.7]] * 7 + [[0.3, 0.0]] * 6 + [[1e5 / 3, 0.1]] * 3))
    scores = cvf.evaluate(data, [0] * 7 + [1] * 6 + [2] * 3, "all")
    assert scores["sse"] == scores["davies_bouldin"] == scores["max_diameter"] == 0
    assert scores["calinski_harabasz"] == scores["dunn"] == math.inf
    assert scores["silhouette"] == scores["r_squared"] == 1


def test_coincident_centroids_are_the_worst_case():
    angles = np.arange(7) * 2 * np.pi / 7
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    scores = cvf.evaluate(np.vstack([ring, 5 * ring]), [0] * 7 + [1] * 7, "all")
    assert scores["davies_bouldin"] == scores["xie_beni"] == scores["wb_index"] == math.inf
    assert scores["calinski_harabasz"] == scores["gdi41"] == 0


@pytest.mark.parametrize("extra", [lambda x: np.full(len(x), 0.1), lambda x: x[:, 0] - 3 * x[:, 1]])
def test_singular_scatter(extra):
    data, labels = blobs()
    scores = cvf.evaluate(np.column_stack([data, extra(data)]), labels, "all")
    for name in "det_ratio", "log_det_ratio", "trace_wib", "scott_symons":
        assert "singular" in scores.undefined[name]
    assert scores["ksq_det_w"] == 0


def test_columns_in_very_different_units_are_not_singular():
    data, labels = blobs()
    names = ["det_ratio", "trace_wib", "ratkowsky_lance"]
    rescaled = cvf.evaluate(data * [1e-9, 1, 1e9], labels, names)
    assert_same(rescaled, cvf.evaluate(data, labels, names))


def test_a_determinant_below_the_range_of_floats_is_not_zero():
    data, labels = blobs(200, 30)
    assert "range" in cvf.evaluate(data * 1e-9, labels, "ksq_det_w").undefined["ksq_det_w"]


@pytest.mark.parametrize(("labels", "reason"), [([0] * 60, "one cluster"), (range(60), "alone")])
def test_trivial_partitions(labels, reason):
    data, _ = blobs()
    scores = cvf.evaluate(data, list(labels), "all")
    for name in "silhouette", "dunn", "davies_bouldin", "hubert_gamma", "r_squared", "gdi53":
        assert reason in scores.undefined[name]
    expected = data.var(axis=0).sum() * 60 if reason == "one cluster" else 0
    assert scores["sse"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("data", "labels"),
    [
        ([[1.0]], [0]),
        ([[1, 1]] * 6, [0, 0, 0, 1, 1, 1]),
        ([[0], [1], [2]], [-1] * 3),
        ([0, 1], [0, 1]),
    ],
)
def test_degenerate_input_gives_values_or_reasons(data, labels):
    scores = cvf.evaluate(data, labels, "all")
    assert set(scores.undefined) == {name for name in scores if math.isnan(scores[name])}
    assert "dunn" in scores.undefined
    assert not any("raised" in reason for reason in scores.undefined.values())


def test_fractional_weights_leave_centroid_indices_defined():
    data, labels = blobs()
    weights = np.random.default_rng(0).integers(1, 8, len(labels))
    scores = cvf.evaluate(data, labels, "all", weights=weights / 4)
    whole = cvf.evaluate(data.repeat(weights, 0), labels.repeat(weights), "all")
    assert_same(scores, whole, ["mean_sse", "davies_bouldin", "r_squared", "det_ratio", "s_dbw"])
    for name in "silhouette", "hubert_gamma", "mcclain_rao", "separation_index":
        assert "fractional" in scores.undefined[name]


def test_centroid_indices_do_not_ignore_the_metric():
    scores = cvf.evaluate(*blobs(), metric="cosine")
    assert set(scores.undefined) == {"calinski_harabasz", "davies_bouldin"}
    assert "cosine" in scores.undefined["davies_bouldin"]


def test_wide_sparse_data_is_never_made_dense():
    data = sparse.random_array((600, 5_000_000), density=2e-6, format="csr", rng=0)
    labels = np.arange(600) % 2
    narrow = data[:, np.unique(data.indices)].toarray()
    names = ["silhouette", "dunn", "davies_bouldin", "calinski_harabasz"]
    assert_same(cvf.evaluate(data, labels, names), cvf.evaluate(narrow, labels, names))
