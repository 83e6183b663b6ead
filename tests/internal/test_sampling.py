import numpy as np
import pytest
from sklearn.metrics import silhouette_score

import cvframework as cvf
from support.blobs import blobs

ESTIMATED = ["silhouette", "silhouette_cluster_mean", "normalized_hubert_gamma", "mcclain_rao"]


def unbalanced():
    labels = np.repeat([0, 1, 2], [1400, 90, 10])
    noise = np.random.default_rng(0).normal(size=(len(labels), 2))
    return np.array([[0, 0], [3, 0], [0, 9]])[labels] + noise, labels


def test_intervals_cover_the_full_score_about_as_often_as_they_say():
    data, labels = unbalanced()
    exact = cvf.evaluate(data, labels, ESTIMATED)
    samples = [cvf.evaluate(data, labels, ESTIMATED, sample=200, seed=seed) for seed in range(60)]
    for name in ESTIMATED:
        low, high = np.array([scores.interval[name] for scores in samples]).T
        assert np.mean((low <= exact[name]) & (exact[name] <= high)) >= 0.85
        spread = np.std([scores[name] for scores in samples])
        assert np.mean(high - low) == pytest.approx(2 * 1.96 * spread, rel=0.3)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "cityblock"])
def test_a_sample_of_everything_is_exact(metric):
    data, labels = blobs()
    weights = np.random.default_rng(0).integers(3, size=len(labels))
    scores = cvf.evaluate(data, labels, "silhouette", metric=metric, weights=weights, sample=500)
    expected = silhouette_score(data.repeat(weights, 0), labels.repeat(weights), metric=metric)
    assert scores.interval["silhouette"] == pytest.approx((expected, expected))


def test_every_cluster_is_drawn_from():
    data, labels = unbalanced()
    scores = cvf.evaluate(data, labels, "silhouette", sample=10)
    exact = cvf.evaluate(data, labels, "silhouette")
    assert scores.per_cluster["silhouette"][2] == pytest.approx(
        exact.per_cluster["silhouette"][2], 0.2
    )
    assert "silhouette" not in scores.per_point


def test_extremes_are_undefined_and_centroid_indices_exact():
    data, labels = unbalanced()
    scores = cvf.evaluate(data, labels, "all", sample=100)
    for name in "dunn", "gdi42", "medoid_cost", "separation_index", "sd_index", "c_index", "wcnn":
        assert "sample" in scores.undefined[name]
    exact = cvf.get("davies_bouldin")(data, labels)
    assert scores.interval["davies_bouldin"] == (exact, exact)


def test_the_seed_decides_the_sample():
    data, labels = unbalanced()
    silhouette = cvf.get("silhouette")
    first, again, other = (silhouette(data, labels, sample=50, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("sample", [0, 0.1, True, "100"])
def test_a_bad_size(sample):
    with pytest.raises(cvf.InputError, match="sample"):
        cvf.evaluate(*blobs(), sample=sample)
