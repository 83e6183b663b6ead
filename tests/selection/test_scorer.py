import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvframework as cvf
from support.round_clusters import round_clusters

DATA, TRUTH = round_clusters()
FOLDS = KFold(2, shuffle=True, random_state=0)

# scikit-learn remarks on a score of minus infinity, and takes its standard deviation.
pytestmark = pytest.mark.filterwarnings(
    "ignore:One or more of the test scores", "ignore:invalid value encountered in subtract"
)


@pytest.mark.parametrize("model", [KMeans(n_init=3, random_state=0), AgglomerativeClustering()])
@pytest.mark.parametrize(
    ("index", "y"), [("silhouette", None), ("davies_bouldin", TRUTH), ("ari", TRUTH)]
)
def test_a_search_finds_three_clusters(model, index, y):
    search = GridSearchCV(
        model,
        {"n_clusters": [1, 2, 3, 6]},
        scoring=cvf.scorer(index),
        cv=FOLDS,
        error_score="raise",
    )
    assert search.fit(DATA, y).best_params_ == {"n_clusters": 3}


def test_undefined_and_mostly_noise_candidates_lose():
    pipeline = make_pipeline(StandardScaler(), DBSCAN(min_samples=3))
    grid = {"dbscan__eps": [1e-6, 0.05, 0.5, 50]}
    search = GridSearchCV(pipeline, grid, scoring=cvf.scorer("dunn"), cv=FOLDS, error_score="raise")
    assert search.fit(DATA).best_params_ == {"dbscan__eps": 0.5}
    assert list(np.isneginf(search.cv_results_["mean_test_score"])) == [True, True, False, True]


def test_a_pipeline_is_scored_in_either_space():
    data = DATA * [50, 1]
    pipeline = make_pipeline(StandardScaler(), KMeans(3, random_state=0)).fit(data)
    for space, points in ("transformed", pipeline[0].transform(data)), ("input", data):
        scorer = pickle.loads(pickle.dumps(cvf.scorer("davies_bouldin", space=space)))
        expected = -metrics.davies_bouldin_score(points, pipeline.predict(data))
        assert scorer(pipeline, data) == pytest.approx(expected)


def test_other_rows_are_not_given_the_training_labels():
    model = AgglomerativeClustering(3).fit(DATA)
    before, order = model.labels_.copy(), np.random.default_rng(0).permutation(180)
    assert cvf.scorer("ari")(model, DATA[order], TRUTH[order]) == 1
    assert np.array_equal(model.labels_, before)


def test_a_clusterer_of_distances_is_scored_on_them():
    distances = cdist(DATA, DATA)
    model = AgglomerativeClustering(3, metric="precomputed", linkage="average").fit(distances)
    expected = metrics.silhouette_score(DATA, model.labels_)
    assert cvf.scorer("silhouette")(model, distances) == pytest.approx(expected)


@pytest.mark.parametrize("folds", [2, 3])
def test_a_held_out_fold_of_distances_is_refused(folds):
    model = DBSCAN(metric="precomputed")
    search = GridSearchCV(
        model, {"eps": [1]}, scoring=cvf.scorer("ari"), cv=folds, error_score="raise"
    )
    with pytest.raises(cvf.InputError, match="Fit and score on all rows"):
        search.fit(cdist(DATA, DATA), TRUTH)


def test_affinities_are_not_scored_as_coordinates():
    model, affinities = SpectralClustering(3, affinity="precomputed"), np.exp(-cdist(DATA, DATA))
    assert cvf.scorer("ari")(model, affinities, TRUTH) == 1
    with pytest.raises(cvf.InputError, match="takes affinities"):
        cvf.scorer("silhouette")(model, affinities)


def test_bad_input():
    with pytest.raises(cvf.InputError, match="true classes"):
        cvf.scorer("ari")(KMeans(2).fit(DATA), DATA)
    with pytest.raises(cvf.InputError, match="internal or external"):
        cvf.scorer("elbow")
