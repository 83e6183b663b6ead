import dask.array as da
import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans

import cvframework as cvf
from support import scenes
from support.plain_plausibility import plain_parts

FAMILY = cvf.indices(family="plausibility")
plausibility = cvf.get("plausibility")


def kmeans(data, k):
    return KMeans(k, n_init=3, random_state=0).fit_predict(data)


@pytest.mark.parametrize("scene", [scenes.moons, lambda: scenes.simplex(gap=4)])
def test_the_parts_follow_their_definitions(scene):
    data = scene()[0][:150]
    labels = kmeans(data, 5)
    scores = cvf.evaluate(data, labels, FAMILY)
    for name, expected in plain_parts(data, labels).items():
        assert list(scores.per_cluster[name].values()) == pytest.approx(expected, abs=1e-9), name
        sizes = None if name == "border_density" else np.bincount(labels)
        assert scores[name] == pytest.approx(np.average(expected, weights=sizes), abs=1e-9)


def test_it_is_shown_by_default():
    assert cvf.evaluate(*scenes.moons())["plausibility"] > 0.7


def test_noise_costs_by_how_typical_it_is():
    # Away from its ends, every point of an even row has the same core.
    row = np.arange(100.0)
    data, labels = np.append(row, row + 500), np.repeat([0, 1], 100)
    labels[[40, 50, 60]] = -1
    noise = cvf.evaluate(data, labels, "needless_noise").per_cluster["needless_noise"]
    assert dict(noise) == pytest.approx({0: 3 * (1 - 0.05) / 100, 1: 0})


def test_far_outliers_are_better_called_noise():
    data, labels = scenes.simplex()
    data[:4] *= 20
    assert plausibility(data, np.append([-1] * 4, labels[4:])) > plausibility(data, labels)


def test_a_sample_gives_one_answer_for_every_form_of_the_data():
    data, labels = scenes.simplex(gap=5, rows=2600)
    labels[::40], weights = -1, np.resize([1, 2, 0, 5], 2600)
    expected = cvf.evaluate(data, labels, FAMILY, weights=weights).to_dict()
    forms = [
        (sparse.csr_array(data), "euclidean"),
        (pdist(data), "precomputed"),
        (da.from_array(data, chunks=700), "euclidean"),
    ]
    for form, metric in forms:
        found = cvf.evaluate(form, labels, FAMILY, weights=weights, metric=metric)
        assert found.to_dict() == pytest.approx(expected)


def test_a_sample_misses_no_heavy_row():
    data, labels = scenes.simplex(k=3, rows=30_000)
    rows = np.append(np.flatnonzero(labels < 2), np.flatnonzero(labels == 2)[:30])
    weights = np.where(labels[rows] == 2, 300, 1)
    scores = cvf.evaluate(data[rows], labels[rows], "neighbor_leak", weights=weights)
    assert scores.per_cluster["neighbor_leak"][2] < 0.01


def test_many_clusters_get_a_larger_sample_and_too_many_no_score():
    classes = np.arange(24_000) % 200
    data = np.random.default_rng(0).normal(10 * np.column_stack(np.divmod(classes, 15)))
    assert cvf.rank({"pairs": classes // 2, "true": classes}, data=data).best == "true"
    assert "too few" in cvf.evaluate(data, np.arange(24_000) // 5, FAMILY).undefined["plausibility"]


def test_noise_that_the_metric_refuses_costs_only_the_indices_that_read_it():
    data, labels = scenes.simplex()
    data[0], labels[0] = 0, -1
    scores = cvf.evaluate(data, labels, ["plausibility", "silhouette"], metric="cosine")
    assert list(scores.undefined) == ["plausibility"]


@pytest.mark.parametrize("dimensions", [2, 8, 64])
def test_border_density_tells_a_gap_from_a_cut_in_any_dimension(dimensions):
    border = cvf.get("border_density")
    assert border(*scenes.simplex(2, dimensions, gap=9)) < 0.05
    cloud = scenes.simplex(2, dimensions, gap=0, rows=1000)[0]
    assert border(cloud, cloud[:, 0] > 0) > 0.8
