"""Huge weights, degenerate clusterings, parameters, parts and limits."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import cvframework as cvf
from cvframework import stats
from cvframework.engine.internal import internal_problems
from cvframework.stats.of_neighbors import coordinate_order, neighbors
from cvframework.stats.of_ranks import ranks
from support import plain_density as plain
from support.plain_density import NAMES

RANDOM = np.random.default_rng(0)
LABELS = np.arange(60) % 3
DATA = RANDOM.normal(size=(60, 2)) + LABELS[:, None]
WITHIN_ONLY = {"widest_gap", "cvnn_compactness", "mean_neighbor_distance", "neighbor_distance_cv"}


def defined(scores):
    return set(scores) - set(scores.undefined)


def test_one_cluster_all_alone_only_noise_and_fractional_weights():
    assert defined(cvf.evaluate(DATA, [0] * 60, NAMES)) == WITHIN_ONLY
    assert defined(cvf.evaluate(DATA, range(60), NAMES)) == {"widest_gap"}
    assert defined(cvf.evaluate(DATA[:1], [0], NAMES)) == {"widest_gap"}
    assert defined(cvf.evaluate(DATA, [-1] * 60, NAMES)) == set()
    assert defined(cvf.evaluate(DATA, LABELS, NAMES, weights=[1.5] * 60)) == {"widest_gap"}


def test_only_compactness_can_be_sampled():
    assert defined(cvf.evaluate(DATA, LABELS, NAMES, sample=30)) == {"cvnn_compactness"}


@pytest.mark.parametrize("data", [np.zeros((60, 2)), np.eye(60) / 3 + 0.1])
def test_equal_distances_have_no_order(data):
    scores = cvf.evaluate(data, LABELS, NAMES)
    for name in "c_index", "baker_hubert_gamma":
        assert scores.undefined[name] == "all distances are equal"
    assert scores["density_cut"] == pytest.approx(0 if data.any() else np.nan, nan_ok=True)
    assert scores["g_plus"] == scores["tau"] == 0
    assert scores["wcnn"] == pytest.approx(19 / 59)


def test_clusters_far_apart_score_exactly_their_best():
    scores = cvf.evaluate(np.tile(DATA + 1e9 * LABELS[:, None], (2, 1)), [*LABELS] * 2, NAMES)
    best = {"c_index": 0, "baker_hubert_gamma": 1, "g_plus": 0, "wcnn": 1, "dunn_owa": np.inf}
    assert {name: scores[name] for name in best} == best


@pytest.mark.parametrize("weight", [1e6, 1e18])
def test_huge_weights_are_not_expanded(weight):
    # Within clusters: 2w(w - 1) pairs at 0, and w² each at 3 and 5. Between: 2, 1, 7 and 4.
    scores = cvf.evaluate([[0], [3], [2], [7]], [0, 0, 1, 1], NAMES, weights=[weight] * 4)
    p, q = 8 * (1 - 1 / weight) + 2 + 1, 2 + 3  # in units of w⁴
    assert scores["baker_hubert_gamma"] == pytest.approx((p - q) / (p + q), rel=1e-12)
    least, most = 1 + 2, 7 + 5 + 4 + 3 * (1 - 2 / weight)
    assert scores["c_index"] == pytest.approx((8 - 1 - 2) / (most - least), rel=1e-12)
    assert (scores["wcnn"], scores["widest_gap"]) == (1, 5)
    assert scores["dbcv"] == pytest.approx(((1 - 3) / 3 + (1 - 5) / 5) / 2)


def test_one_huge_weight_does_not_hide_nearer_neighbours():
    data, labels = np.vstack([DATA[:30], [[50, 50]], DATA[30:]]), np.insert(LABELS, 30, 0)
    weights = np.insert(np.ones(60), 30, 1e18)
    shares = cvf.evaluate(data, labels, ["wcnn"], weights=weights).per_point["wcnn"]
    foreign = plain.neighbors(plain.matrix(DATA), LABELS, 25)[1]
    assert np.delete(shares, 30) == pytest.approx(1 - foreign.mean(axis=1))


def test_a_tie_is_the_mean_over_its_orders():
    # The centre has three neighbours at 1, of which one is foreign, and takes two of them.
    index = cvf.get("connectivity").with_params(neighbors=2)
    scores = cvf.evaluate([[0, 0], [1, 0], [0, 1], [-1, 0]], [0, 0, 0, 1], [index])
    assert scores.per_point[index.name][0] == pytest.approx((1 + 1 / 2 + 0) / 3)


def test_parameters():
    distances = plain.matrix(DATA)
    gaps, foreign = plain.neighbors(distances, LABELS, 59)
    third = [np.sort(row[label == LABELS])[3] for row, label in zip(distances, LABELS, strict=True)]
    for name, params, value in [
        ("wcnn", {"neighbors": 59}, 19 / 59),
        ("cvnn_separation", {"neighbors": 1}, max(foreign[c::3, 0].mean() for c in range(3))),
        (
            "dunn_owa",
            {"neighbors": 3, "smoothing": 90},
            plain.dunn_owa(gaps[:, :3], foreign[:, :3], 90),
        ),
        ("mean_neighbor_distance", {"neighbors": 3}, np.mean(third)),
        ("density_cut", {"quantile": 1}, plain.density_cut(distances, LABELS, 1)),
    ]:
        assert cvf.get(name).with_params(**params)(DATA, LABELS) == pytest.approx(value, rel=1e-9)


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("wcnn", {"neighbors": 0}),
        ("mean_neighbor_distance", {"neighbors": 1.5}),
        ("dunn_owa", {"smoothing": -1}),
        ("density_cut", {"quantile": 10}),
    ],
)
def test_bad_parameters(name, params):
    with pytest.raises(cvf.InputError, match=next(iter(params))):
        cvf.get(name).with_params(**params)(DATA, LABELS)


def test_too_few_points_for_the_neighbours():
    with pytest.raises(cvf.UndefinedIndexError, match="25 points are too few"):
        cvf.get("wcnn")(DATA[:25], LABELS[:25])


def test_parts_follow_the_callers_rows_and_labels():
    labels = np.array([7, 7, -1, *(2 - LABELS[3:])])
    scores, kept = cvf.evaluate(DATA, labels, NAMES), labels >= 0
    distances = plain.matrix(DATA[kept])
    foreign = plain.neighbors(distances, labels[kept], 25)[1]
    assert scores.per_point["wcnn"][kept] == pytest.approx(1 - foreign.mean(axis=1))
    assert np.isnan(scores.per_point["wcnn"][2])
    assert scores.per_cluster["widest_gap"][7] == pytest.approx(distances[0, 1])
    validity = scores.per_cluster["dbcv"]
    assert np.isnan(validity[7])
    assert sum(19 * validity[label] for label in range(3)) / 60 == pytest.approx(scores["dbcv"])


def test_limits_refuse_before_any_distance(monkeypatch):
    monkeypatch.setattr(ranks, "MAX_SORTED_ROWS", 59)
    monkeypatch.setattr(neighbors, "MAX_NEIGHBORS", 59 * 25)
    calls = []
    scores = cvf.evaluate(DATA, LABELS, ["tau", "wcnn"], metric=lambda *rows: calls.append(rows))
    assert all("limit is 59 rows" in scores.undefined[name] for name in scores)
    assert not calls


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("key_bytes", [700, 2**20])
def test_coordinate_ranks_are_lexicographic(form, key_bytes, monkeypatch):
    monkeypatch.setattr(coordinate_order, "KEY_BYTES", key_bytes)
    data = np.random.default_rng(1).choice([-2.5, -1, -0.0, 0, 0, 1e-300, 3], (300, 4))
    [problem] = internal_problems(form(data), {"labels": [0] * 300})
    assert problem.value(stats.coordinate_ranks).argsort().tolist() == [*np.lexsort(data.T[::-1])]
