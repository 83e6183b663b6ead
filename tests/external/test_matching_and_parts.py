"""The one-to-one matching, the parts of a score, parameters and aliases."""

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import cvframework as cvf

TRUTH, LABELS = list("aaaaabbbc"), [7, 7, 7, 8, 8, 8, 8, 8, 8]


@pytest.mark.parametrize("density", [0.02, 0.1, 1])
@pytest.mark.parametrize("kind", ["ties", "counts", "fractions"])
def test_accuracy_is_that_of_scipys_assignment(kind, density):
    rng = np.random.default_rng(0)
    for _ in range(25):
        shape = rng.integers(1, 90, 2)
        values = rng.random(shape) * {"ties": 2, "counts": 50, "fractions": 1}[kind]
        table = (values if kind == "fractions" else np.ceil(values)) * (rng.random(shape) < density)
        table[0, 0] += 1
        best = table[linear_sum_assignment(table, maximize=True)].sum() / table.sum()
        assert cvf.compare_table(table, "accuracy")["accuracy"] == pytest.approx(best, rel=1e-12)


def test_a_long_chain_of_overlaps():
    points = np.arange(200_000)  # each class of two points straddles two clusters
    assert cvf.get("accuracy")(points // 2, (points + 1) // 2) == 0.5


def test_match_is_not_greedy():
    truth, labels = list("aaaaabb"), [0, 0, 0, 1, 1, 0, 0]
    assert cvf.match(truth, labels) == {0: "b", 1: "a"}
    assert cvf.match(truth, labels, weights=[9, 1, 1, 1, 1, 1, 1]) == {0: "a"}


def test_match_leaves_out_noise_and_spare_clusters():
    assert cvf.match(list("aaaabbb"), [-1, -1, -1, 0, 1, 1, 2]) == {0: "a", 1: "b"}
    assert cvf.match([0, 1], [-1, -1]) == {}


def test_f_measure_by_class():
    parts = cvf.compare(TRUTH, LABELS, "f_measure").per_class
    assert parts["f_measure.cluster"] == {"a": 7, "b": 8, "c": 8}
    assert parts["f_measure.precision"] == {"a": 1, "b": 3 / 6, "c": 1 / 6}
    assert parts["f_measure.recall"] == {"a": 3 / 5, "b": 1, "c": 1}
    assert dict(parts["f_measure"]) == pytest.approx({"a": 6 / 8, "b": 6 / 9, "c": 2 / 7})


def test_a_class_that_is_all_noise_has_no_cluster():
    parts = cvf.compare(list("aabb"), [3, 3, -1, -1], "f_measure").per_class
    assert parts["f_measure.cluster"] == {"a": 3, "b": None}


def test_a_time_stays_a_time():
    times = np.array([1, 1, 2], "datetime64[ns]")
    named = cvf.compare(list("aab"), times).per_class["f_measure.cluster"]
    assert isinstance(named["b"], np.datetime64)
    assert cvf.match(list("aab"), times) == {times[0]: "a", times[2]: "b"}


def test_beta_weighs_recall():
    def f2(precision, recall):
        return 5 * precision * recall / (4 * precision + recall)

    expected = (5 * f2(1, 3 / 5) + 3 * f2(1 / 2, 1) + f2(1 / 6, 1)) / 9
    assert cvf.get("f_measure").with_params(beta=2)(TRUTH, LABELS) == pytest.approx(expected)
    pairwise = cvf.get("pair_f_measure").with_params(beta=2)(TRUTH, LABELS)
    assert pairwise == pytest.approx(f2(7 / 18, 7 / 13))


@pytest.mark.parametrize(
    ("name", "params"),
    [("f_measure", {"beta": 0}), ("v_measure", {"beta": "2"}), ("nmi", {"average": "mean"})],
)
def test_bad_parameters(name, params):
    with pytest.raises(cvf.InputError, match=next(iter(params))):
        cvf.get(name).with_params(**params)(TRUTH, LABELS)


def test_parts_by_cluster_and_point():
    scores = cvf.compare(TRUTH, LABELS, ["entropy", "accuracy", "bcubed_precision"])
    mixed = -sum(p * np.log2(p) for p in (2 / 6, 3 / 6, 1 / 6))
    assert dict(scores.per_cluster["entropy"]) == pytest.approx({7: 0, 8: mixed})
    assert scores.per_class["accuracy"] == {"a": 3 / 5, "b": 1, "c": 0}
    assert scores.per_point["bcubed_precision"] * 6 == pytest.approx([6, 6, 6, 2, 2, 3, 3, 3, 1])


def test_f1_names_several_indices():
    with pytest.raises(cvf.InputError, match="ambiguous") as raised:
        cvf.get("f1")
    assert all(f" {n}:" in str(raised.value) for n in ("f_measure", "pair_f_measure", "bcubed_f"))
