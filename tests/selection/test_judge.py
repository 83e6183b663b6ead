"""The default of `rank`, `scorer` and `report`, on cases where single indices go wrong."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.model_selection import GridSearchCV

import cvframework as cvf
from support import scenes
from support.round_clusters import round_clusters

SCENES = [scenes.moons, scenes.rings, scenes.simplex, lambda: scenes.simplex(5, 64)]


def rivals(data):
    return {k: KMeans(k, n_init=3, random_state=0).fit_predict(data) for k in (3, 8, 18)}


@pytest.mark.parametrize("scene", SCENES)
def test_the_classes_beat_kmeans_at_the_wrong_k(scene):
    data, classes = scene()
    ranking = cvf.rank(rivals(data) | {"classes": classes}, data=data)
    assert (ranking.best, ranking.judge, ranking.close) == ("classes", "plausibility", {})


@pytest.mark.parametrize("metric", ["cityblock", "chebyshev", "sqeuclidean", "precomputed"])
def test_any_metric(metric):
    data, classes = scenes.moons()
    given = pdist(data) if metric == "precomputed" else data
    assert cvf.rank(rivals(data) | {"moons": classes}, data=given, metric=metric).best == "moons"


@pytest.mark.parametrize("dimensions", [4, 20])
def test_no_trick_pays(dimensions):
    data, classes = scenes.simplex(dimensions=dimensions, gap=5)
    data[:3] *= 15
    is_outlier, places = np.arange(400) < 3, np.arange(400)
    squares = np.square(data[:, None] - np.eye(4, dimensions) * 5 / 2**0.5).sum(axis=2)
    classes, (own, other) = squares.argmin(axis=1), np.sort(squares)[:, :2].T
    is_hard, is_outer = other - own < np.quantile(other - own, 0.2), own > np.quantile(own, 0.8)
    tricks = {
        "outliers against the rest": is_outlier,
        "each outlier against the rest": is_outlier * (places + 1),
        "shattered": classes * 100 + places // 4 % 30,
        "hard points as noise": np.where(is_hard, -1, classes),
        "outskirts as noise": np.where(is_outer, -1, classes),
        "outskirts as a cluster": np.where(is_outer, 4, classes),
    }
    assert cvf.rank(tricks | {"classes": classes}, data=data).best == "classes"


def test_copies_do_not_change_the_winner():
    data, classes = scenes.moons()
    runs = rivals(data) | {"moons": classes}
    copies = {f"copy {i}": runs[8] for i in range(20)}
    assert cvf.rank(copies | runs, data=data).best == "moons"


def test_equally_good_clusterings_that_differ_are_too_close_to_call():
    quarter = round_clusters([[6, 6]], 40)[0]
    quarter = np.vstack([quarter, quarter[:, ::-1]])
    data = np.vstack([quarter * signs for signs in [(1, 1), (1, -1), (-1, 1), (-1, -1)]])
    runs = {"across": data[:, 0] > 0, "down": data[:, 1] > 0, "across again": data[:, 0] < 0}
    ranking = cvf.rank(runs, data=data)
    [rival] = ranking.close
    assert "down" in {ranking.best, rival}
    assert "too close to call" in str(ranking).splitlines()[0]


def test_the_notes_say_why_the_best_won():
    data, classes = scenes.moons()
    ranking = cvf.rank({"cut": data[:, 0] > 0.5, "moons": classes}, data=data)
    assert ranking.parts["moons"]["neighbor_leak"] < ranking.parts["cut"]["neighbor_leak"]
    assert any("ahead on" in note and "neighbor_leak" in note for note in ranking.notes)


def test_labels_that_can_be_read_only_once():
    data, classes = scenes.moons()
    assert cvf.rank([iter(data[:, 0] > 0), iter(classes)], data=data).best == 1


def test_the_truth_decides():
    data, groups = scenes.simplex()
    truth = np.arange(400) // 200  # unrelated to the geometry
    ranking = cvf.rank({"groups": groups, "truth": truth}, data=data, truth=truth)
    assert (ranking.best, ranking.judge) == ("truth", "adjusted_rand")
    assert ranking.winners["plausibility"] == "groups"


def test_the_judge_decides_beside_an_external_index_that_has_no_say():
    data, classes = scenes.moons()
    runs = {"three": np.arange(300) % 3, "moons": classes}
    ranking = cvf.rank(runs, data=data, truth=classes, indices=["plausibility", "purity"])
    assert (ranking.best, ranking.judge) == ("moons", "plausibility")


def test_the_scorer_finds_the_settings_that_follow_moons():
    data, classes = scenes.moons()
    grid, rows = {"eps": [0.08, 0.1, 0.2]}, np.arange(300)
    search = GridSearchCV(DBSCAN(), grid, scoring=cvf.scorer(), cv=[(rows, rows)]).fit(data)
    assert cvf.compare(classes, search.best_estimator_.labels_)["adjusted_rand"] == 1
