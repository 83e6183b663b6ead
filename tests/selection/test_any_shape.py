"""`choose_k` on data that is not a few round clusters."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

import cvframework as cvf
from support import scenes
from support.round_clusters import round_clusters

KS = range(1, 9)
CLOUDS = {
    "lognormal": lambda random, size: random.lognormal(size=size),
    "mixed lognormal": lambda random, size: (
        random.lognormal(size=size) @ random.random([size[1]] * 2)
    ),
    "exponential": lambda random, size: random.exponential(size=size),
    "t": lambda random, size: random.standard_t(3, size),
    "joint t": lambda random, size: random.normal(size=size) / random.gamma(3, size=(size[0], 1)),
    "counts": lambda random, size: random.poisson(2, size),
}


def is_stable(data, choice):
    references = cvf.resample(data, choice.clusterer, runs=8)
    return not cvf.stability(choice.labels, references).notes


@pytest.mark.parametrize("scene", [scenes.moons, scenes.rings])
def test_shapes_are_found_and_are_stable_under_the_clusterer_that_won(scene):
    data, classes = scene()
    choice = cvf.choose_k(data)
    assert adjusted_rand_score(classes, choice.labels) == 1
    assert choice.clusterer in ("spectral", "hdbscan")
    assert choice.clusterer in choice.evidence[0]
    assert is_stable(data, pickle.loads(pickle.dumps(choice)))


def test_kmeans_still_gives_kmeans():
    data = scenes.moons()[0]
    labels = cvf.choose_k(data, "kmeans", [2]).labels
    assert adjusted_rand_score(labels, KMeans(2, n_init=5, random_state=0).fit_predict(data)) > 0.95


def test_a_clusterer_that_finds_its_own_k_stays_within_ks():
    assert cvf.choose_k(round_clusters()[0], ks=[5]).k == 5


def test_rows_beyond_the_sample_are_labelled_too():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 2600)
    classes = np.arange(2600) % 2
    data = np.random.default_rng(1).normal(np.c_[np.cos(angles), np.sin(angles)], 0.04)
    choice = cvf.choose_k(data * (1 + classes[:, None]), ks=range(1, 4))
    assert adjusted_rand_score(classes, choice.labels) == 1


def test_the_default_range_grows_with_the_clusters():
    data, _ = round_clusters([[9 * i, 9 * j] for i in range(6) for j in range(5)], 20)
    assert cvf.choose_k(data).k == 30


@pytest.mark.parametrize("metric", ["precomputed", "cityblock"])
def test_other_metrics(metric):
    data, classes = scenes.moons()
    data = squareform(pdist(data)) if metric == "precomputed" else data
    choice = cvf.choose_k(data, ks=KS, metric=metric)
    assert adjusted_rand_score(classes, choice.labels) == 1
    assert is_stable(data, choice)


def test_a_clusterer_of_distances():
    distances = squareform(pdist(scenes.moons()[0]))
    model = AgglomerativeClustering(metric="precomputed", linkage="single")
    assert cvf.choose_k(distances, model, KS, metric="precomputed").k == 2
    with pytest.raises(cvf.InputError, match='metric="precomputed"'):
        cvf.choose_k(distances, model, KS)


def test_cosine_on_embeddings():
    data, classes = scenes.embeddings()
    choice = cvf.choose_k(data, metric="cosine")
    assert adjusted_rand_score(classes, choice.labels) == 1
    assert is_stable(data, choice)


def test_cosine_on_wide_sparse_data_which_stays_sparse(monkeypatch):
    data, classes = scenes.documents()
    to_dense = sparse.csr_array.toarray

    def toarray(matrix, *arguments, **options):
        assert min(matrix.shape) < 1000
        return to_dense(matrix, *arguments, **options)

    monkeypatch.setattr(sparse.csr_array, "toarray", toarray)
    choice = cvf.choose_k(data, ks=range(1, 11), metric="cosine")
    assert adjusted_rand_score(classes, choice.labels) > 0.99


def test_given_labelings_may_have_equal_k():
    data, classes = scenes.moons()
    runs = {0.1: data[:, 0] > 0.5, 0.2: classes, 0.3: data[:, 1] > 0, 0.4: np.arange(300) % 3}
    choice = cvf.choose_k(data, runs)
    assert (choice.k, choice.name, choice.clusterer) == (2, 0.2, None)
    assert np.array_equal(choice.labels, classes)


@pytest.mark.parametrize("columns", [2, 5, 12])
@pytest.mark.parametrize("cloud", CLOUDS)
def test_one_skewed_or_heavy_tailed_cloud_has_no_clusters(cloud, columns):
    data = CLOUDS[cloud](np.random.default_rng(columns), (400, columns))
    assert cvf.choose_k(data, ks=KS).k == 1


def test_clusters_are_found_among_skewed_columns_and_gross_outliers():
    data, classes = scenes.simplex()
    assert adjusted_rand_score(classes, cvf.choose_k(np.exp(data / 3), ks=KS).labels) > 0.9
    data[:4] *= 50
    assert adjusted_rand_score(classes, cvf.choose_k(data, ks=KS).labels) > 0.9


@pytest.mark.parametrize("far", [30, 9999])
def test_one_outlier_is_no_cluster_and_splits_none(far):
    data, classes = round_clusters(size=100, seed=3)
    choice = cvf.choose_k(np.vstack([data, [far, far]]), ks=KS)
    assert choice.k == 3
    assert adjusted_rand_score(classes, choice.labels[:-1]) > 0.97
    assert cvf.choose_k(np.vstack([data[:100], [far, far]]), ks=KS).k == 1


def test_repeated_rows_make_no_clusters():
    random = np.random.default_rng(0)
    data = random.normal(size=(150, 3))
    assert cvf.choose_k(data[random.integers(150, size=500)], ks=KS).k == 1
    assert cvf.choose_k(np.repeat(data, 5, axis=0), ks=KS).k == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_column_of_whole_numbers_keeps_its_real_gap(seed):
    data, classes = round_clusters([[0, 0, 0], [10, 0, 0]], 300, seed)
    data[:, 0] = np.round(0.7 * data[:, 0])
    assert adjusted_rand_score(classes, cvf.choose_k(data).labels) == 1


def test_a_small_far_group_in_large_data():
    data, classes = round_clusters(20 * np.eye(3), [5000, 4965, 35])
    assert cvf.choose_k(data, ks=range(1, 7)).k == 3
    ranking = cvf.rank({"true": classes, "merged": classes.clip(0, 1)}, data=data)
    assert ranking.best == "true"
    assert "cluster of 35 points in true" in str(ranking)


def test_flags_alone_make_no_segments():
    data = scenes.beside_flags(np.random.default_rng(0).normal(size=(600, 3)))
    choice = cvf.choose_k(pd.DataFrame(data, columns=[*"xyz", "member", "urban"]))
    assert choice.k == 1
    assert "restated columns member and urban" in str(choice)


def test_flags_do_not_multiply_segments():
    data, classes = scenes.simplex(rows=600)
    data = scenes.beside_flags(data)
    choice = cvf.choose_k(data)
    assert adjusted_rand_score(classes, choice.labels) > 0.99
    assert is_stable(data, choice)


def test_the_dummies_of_one_category_do_not_vouch_for_each_other():
    random = np.random.default_rng(0)
    data = np.hstack([random.normal(size=(500, 3)), np.eye(3)[random.integers(3, size=500)]])
    assert cvf.choose_k(scale(data), ks=KS).k == 1


def test_a_flag_that_follows_the_segments_is_kept():
    data, classes = scenes.simplex(k=2)
    choice = cvf.choose_k(scale(np.column_stack([data, classes])), ks=KS)
    assert (choice.k, choice.cautions) == (2, [])
