import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.cluster import KMeans

import cvframework as cvf
from cvframework import stats
from support.round_clusters import TRIANGLE, round_clusters

DATA, TRUTH = round_clusters()
BY_K = {f"k{k}": KMeans(k, n_init=3, random_state=0).fit_predict(DATA) for k in (2, 12, 3, 5)}
FROM_CENTRE = np.linalg.norm(DATA - np.array(TRIANGLE)[TRUTH], axis=1)


def cores(share):
    return np.where(np.quantile(FROM_CENTRE, share) >= FROM_CENTRE, TRUTH, -1)


def test_scores_are_scikit_learns_and_each_has_its_direction():
    indices = ["silhouette", "davies_bouldin", "ari"]
    ranking = cvf.rank(BY_K, data=DATA, truth=TRUTH, indices=indices)
    for name, labels in BY_K.items():
        expected = [
            metrics.silhouette_score(DATA, labels),
            metrics.davies_bouldin_score(DATA, labels),
            metrics.adjusted_rand_score(TRUTH, labels),
        ]
        assert [ranking.scores[name][index] for index in indices] == pytest.approx(expected)
    assert {ranking.best, *ranking.winners.values()} == {"k3"}
    assert not ranking.disagreements


def test_labelings_share_one_pass_over_the_distances():
    measured = []

    def manhattan(a, b):
        measured.append(1)
        return np.abs(a - b).sum()

    def cost(labelings):
        measured.clear()
        cvf.rank(labelings, data=DATA[::6], indices="silhouette", metric=manhattan)
        return len(measured)

    assert 0 < cost([labels[::6] for labels in BY_K.values()]) <= 1.1 * cost([TRUTH[::6]])


def test_an_index_that_drifts_votes_only_within_one_k():
    drifting = ["sse", "mean_sse", "r_squared"]
    across = cvf.rank(BY_K, data=DATA, indices=[*drifting, "silhouette"])
    assert across.order == cvf.rank(BY_K, data=DATA, indices="silhouette").order
    assert (across.winners["sse"], across.votes["sse"]) == ("k12", 0)
    within = cvf.rank([np.arange(180) % 3, TRUTH], data=DATA, indices=[*drifting, "silhouette"])
    assert within.votes["sse"] > 0


def test_an_index_that_drifts_still_ranks_alone_and_says_so():
    ranking = cvf.rank(BY_K, data=DATA, indices="sse")
    assert ranking.order == ["k12", "k5", "k3", "k2"]
    assert "only reflect k" in str(ranking)


def test_near_copies_do_not_outvote_the_rest():
    likes_many = cvf.internal_index(stats.labels, best="max")(lambda labels: labels.max())
    copies = [replace(likes_many, name=f"copy{number}") for number in range(9)]
    ranking = cvf.rank(BY_K, data=DATA, indices=[*copies, "silhouette", "calinski_harabasz"])
    assert ranking.best == "k3"
    assert ranking.disagreements == {copy.name: "k12" for copy in copies}
    assert sum(ranking.votes[copy.name] for copy in copies) == pytest.approx(1)


@pytest.mark.parametrize("share", [0.1, 0.45])
@pytest.mark.parametrize("index", [None, "silhouette", "dunn", "sse", "purity", "entropy"])
def test_no_clustering_wins_by_calling_most_points_noise(index, share):
    flawed = np.where(np.arange(180) % 30, TRUTH, (TRUTH + 1) % 3)
    labelings = {"cores": cores(share), "none": np.full(180, -1), "flawed": flawed}
    assert cvf.rank(labelings, data=DATA, truth=TRUTH, indices=index).best == "flawed"


def test_some_noise_has_a_price_and_may_be_worth_it():
    assert cvf.rank([cores(0.6), TRUTH], data=DATA, indices="silhouette").best == 1
    data = np.vstack([DATA, [[90, 90], [-90, 40]]])
    assert cvf.rank([[*TRUTH, 0, 0], [*TRUTH, -1, -1]], data=data).best == 1


def test_an_undefined_score_is_last():
    ranking = cvf.rank({"one": [0] * 180, "stripes": np.arange(180) % 2}, data=DATA)
    assert ranking.order == ["stripes", "one"]
    assert (
        json.loads(json.dumps(ranking.to_dict(), allow_nan=False))["scores"]["one"]["dunn"] is None
    )
    with pytest.raises(cvf.UndefinedIndexError, match="one cluster"):
        cvf.rank([[0] * 180], data=DATA)


def test_equal_partitions_tie():
    ranking = cvf.rank(pd.DataFrame({"a": TRUTH, "b": 2 - TRUTH}), data=DATA)
    assert ranking.consensus == {"a": 1.5, "b": 1.5}
    assert "tie" in ranking.notes[0]


def test_names_stay_text():
    ranking = cvf.rank({"<b>\x1b": TRUTH, "other": cores(0.9)}, data=DATA)
    assert "<b>" not in ranking._repr_html_()
    assert "\x1b" not in str(ranking)


@pytest.mark.parametrize(
    ("labelings", "arguments", "message"),
    [
        (BY_K, {}, "data, truth"),
        ({}, {"data": DATA}, "empty"),
        (BY_K, {"data": DATA, "indices": "ari"}, "truth"),
        ({"short": [0, 1]}, {"data": DATA}, "short"),
        ({"short": [0, 1]}, {"truth": TRUTH}, "short"),
    ],
)
def test_bad_input(labelings, arguments, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.rank(labelings, **arguments)
