"""Noise is singletons, weights are repeated rows, and tallies merge."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cvframework as cvf
from cvframework import stats
from cvframework.engine.external import tally_problem
from cvframework.engine.run import score
from cvframework.inputs.tables.tally import count_pairing, merge_tallies, read_pairing

quick = settings(max_examples=80, derandomize=True, deadline=None, database=None)
MARKED = {"noise": -1, "truth_noise": -1}
WHOLE, MIXED = [0, 1, 1, 2, 5], [0, 1, 3, 0.5, 0.5, 0.1, 2.25]


def rows_with(weights):
    row = st.tuples(st.integers(-1, 2), st.integers(-1, 3), st.sampled_from(weights))
    return st.lists(row, min_size=1, max_size=16).filter(lambda rows: any(r[2] for r in rows))


def assert_same(scores, expected):
    assert scores.to_dict() == pytest.approx(expected.to_dict(), rel=1e-9, abs=1e-12, nan_ok=True)


def written_out(rows):
    """Whole weights as repeated rows, and a new label for each noise point."""
    plain, origins = [], []
    for origin, (truth, label, weight) in enumerate(rows):
        for each in [weight] if weight % 1 else [1] * weight:
            new = 100 + len(plain)
            plain.append((new if truth == -1 else truth, new if label == -1 else label, each))
            origins.append(origin)
    return plain, origins


@quick
@given(rows_with(WHOLE) | rows_with(MIXED))
def test_noise_is_singletons_and_weights_are_repeats(rows):
    truth, labels, weights = zip(*rows, strict=True)
    scores = cvf.compare(truth, labels, "all", weights=weights, **MARKED)
    plain, origins = written_out(rows)
    plain_truth, plain_labels, fractions = zip(*plain, strict=True)
    expected = cvf.compare(plain_truth, plain_labels, "all", weights=fractions)

    assert_same(scores, expected)
    assert scores.coverage == pytest.approx(np.average(np.array(labels) != -1, weights=weights))
    for name in "purity", "entropy", "bcubed_recall", "f_measure_cluster_weighted":
        real = {label: v for label, v in expected.per_cluster[name].items() if label < 100}
        assert dict(scores.per_cluster[name]) == pytest.approx(real)
    for name, values in scores.per_point.items():
        assert values[origins] == pytest.approx(expected.per_point[name])
        assert list(np.isnan(values)) == [weight == 0 for weight in weights]


@quick
@given(rows_with([1, 2, 0.5, 0.1]), st.randoms(), st.sampled_from([-1, "auto"]))
def test_tallies_of_any_split_merge_into_the_whole(rows, random, noise):
    def tally(part):
        counted = count_pairing(read_pairing(*zip(*part, strict=True), batch=True), noise, -1)
        return pickle.loads(pickle.dumps(counted))

    parts = [[] for _ in range(3)]
    for row in rows:
        random.choice(parts).append(row)
    first, *others = [tally(part) for part in parts if part]
    merged = merge_tallies([merge_tallies(others), first] if others else [first])
    truth, labels, weights = zip(*rows, strict=True)
    assert_same(
        score([tally_problem(merged)], cvf.indices(kind="external"))[0],
        cvf.compare(truth, labels, "all", weights=weights, noise=noise, truth_noise=-1),
    )


def test_merging_keeps_names_of_different_types_apart():
    batches = [np.array([1, 2**63 - 1]), np.array(["1", "a"]), np.array([1, 2**63], np.uint64)]
    merged = merge_tallies([count_pairing(read_pairing(b, [0, 0])) for b in batches])
    counts = dict(zip(merged.class_names[merged.cells.rows], merged.cells.counts, strict=True))
    assert counts == {1: 2, 2**63 - 1: 1, 2**63: 1, "1": 1, "a": 1}


def test_a_billion_noise_points_are_not_written_out():
    noise = 10**9
    scores = cvf.compare([0, 0, 1], [0, -1, 1], "all", weights=[4, noise, 6])
    assert list(scores.undefined) == ["normalized_reduced_mutual_info"]
    assert scores["jaccard"] == pytest.approx(21 / ((noise + 4) * (noise + 3) / 2 + 15), abs=0)
    assert scores["accuracy"] == pytest.approx(10 / (noise + 10), abs=0)
    assert scores["purity"] == scores["homogeneity"] == 1


@pytest.mark.parametrize("weights", [None, [0.5, 0.25, 1.5, 1]])
def test_minus_one_and_one_are_two_groups(weights):
    scores = cvf.compare([1, 1, -1, -1], [-1, -1, 1, 1], "nmi", weights=weights)
    assert (scores["nmi"], scores.coverage) == (1, 1)


def test_a_row_of_weight_zero_has_no_say_in_what_is_noise():
    scores = cvf.compare([0, 0, 1, -1], [-1, -1, 1, 2], "rand", weights=[1, 1, 1, 0])
    assert (scores["rand"], scores.coverage) == (1, 1)


def test_minus_one_in_the_truth_must_be_explained():
    truth, labels = [-1, -1, 0, 2], [5, 5, 6, 7]
    with pytest.raises(cvf.InputError, match="truth_noise"):
        cvf.compare(truth, labels)
    assert cvf.get("rand")(truth, labels, truth_noise=None) == 1
    assert cvf.get("rand")(truth, labels, truth_noise=-1) == 5 / 6


@pytest.mark.parametrize("marker", ["none", 0, (1, 2), 2**64, -1.0])
def test_any_label_can_mark_noise(marker):
    scores = cvf.compare([0, 0, 1, 1], [marker, marker, "a", "a"], "rand", noise=marker)
    assert (scores["rand"], scores.coverage) == (5 / 6, 0.5)


def test_a_list_is_no_marker():
    with pytest.raises(cvf.InputError, match="one label"):
        cvf.compare([0, 1], [0, 1], noise=[0, 1])


def test_a_formula_on_the_rows_sees_noise_as_singletons():
    seen = []

    @cvf.external_index(stats.truth, stats.labels, stats.weights)
    def spy(truth, labels, weights):
        seen.extend([truth.tolist(), labels.tolist(), weights.tolist(), labels.flags.writeable])
        return 0

    truth, labels = ["b", "b", "c", "a", "b"], [7, -1, 9, 3, -1]
    spy(truth, labels, weights=[2, 1, 0, 1, 0.5])
    assert seen == [[1, 1, 0, 1], [1, 2, 0, 3], [2, 1, 1, 0.5], False]
    with pytest.raises(cvf.UndefinedIndexError, match="several groups"):
        spy(truth, labels, weights=[1, 2, 1, 1, 1])


@pytest.mark.parametrize("groups", [5, 3000])  # counted in a grid, and by sorting
def test_long_weighted_input(groups):
    rng = np.random.default_rng(0)
    truth, labels, weights = rng.integers(0, [[groups], [groups], [4]], (3, 300_000))
    names = ["ari", "nmi", "bcubed_precision"]
    scores = cvf.compare(truth, labels - 1, names, weights=weights)
    expected = cvf.compare(truth.repeat(weights), labels.repeat(weights) - 1, names)
    assert_same(scores, expected)
    per_point = scores.per_point["bcubed_precision"]
    assert np.array_equal(per_point.repeat(weights), expected.per_point["bcubed_precision"])
