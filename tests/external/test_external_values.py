"""Every external index against peers, textbooks and its definition."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

import cvframework as cvf
from support.cases import HARD_INPUTS, PEER_CASES, TEXTBOOK
from support.external_reference import MODELS, dense_table, reference

INDICES = {index.name: index for index in cvf.indices(kind="external", plugin="cvframework")}
ADJUSTED_INFO = {name for name in INDICES if name.startswith("adjusted_mutual_info")}
COUNTING = (
    {index.name for index in cvf.indices(family="pair_counting")}
    | ADJUSTED_INFO
    | {"reduced_mutual_info", "normalized_reduced_mutual_info", "edit_similarity"}
)
quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


def assert_definition(scores, table, names=INDICES, *, rel=1e-9, atol=1e-13):
    identical = np.count_nonzero(table) == len(table) == len(table[0])
    for name, expected in reference(table, names).items():
        if expected is None and identical:
            expected = INDICES[name].identical
        if expected is None:
            assert math.isnan(scores[name]), name
            assert scores.undefined[name]
        else:
            assert scores[name] == pytest.approx(expected, rel=rel, abs=atol), name
            assert INDICES[name].bounds[0] <= scores[name] <= INDICES[name].bounds[1], name


@pytest.mark.parametrize("case", PEER_CASES.values(), ids=PEER_CASES)
def test_peer_values(case):
    scores = cvf.compare(case["truth"], case["labels"], "all")
    stored = {each["index"]: each["value"] for each in case["values"] if each["index"] in INDICES}
    assert {name: scores[name] for name in stored} == pytest.approx(stored, rel=1e-9)
    assert_definition(scores, dense_table(case["truth"], case["labels"]))


def test_peers_confirm_all_66():
    confirmed = {each["index"] for case in PEER_CASES.values() for each in case["values"]}
    assert len(INDICES.keys() & confirmed) == len(INDICES) == 66


@pytest.mark.parametrize("case", [c for c in TEXTBOOK if "table" in c], ids=lambda c: c["name"])
def test_textbook(case):
    scores = cvf.compare_table(case["table"], list(case["printed"]))
    for name, printed in case["printed"].items():
        assert f"{scores[name]:.{len(printed) - 2}f}" == printed


@pytest.mark.parametrize(
    "case", [c for c in HARD_INPUTS if c["index"] in INDICES], ids=lambda c: c["name"]
)
def test_stored_hard_input(case):
    def score():
        if "table" in case["inputs"]:
            return cvf.compare_table(case["inputs"]["table"], case["index"])[case["index"]]
        truth = [math.nan if each is None else each for each in case["inputs"]["truth"]]
        return cvf.get(case["index"])(truth, case["inputs"]["labels"])

    if case["expect"] == "error":
        with pytest.raises(cvf.InputError):
            score()
    else:
        assert score() == pytest.approx(case["expect"], rel=case["rtol"], abs=case["atol"])


def partitions(n):
    """Every partition of n points."""
    if n == 0:
        return [[]]
    return [[*p, label] for p in partitions(n - 1) for label in range(max(p, default=-1) + 2)]


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_every_pair_of_tiny_partitions(n):
    for truth in partitions(n):
        for labels in partitions(n):
            assert_definition(cvf.compare(truth, labels, "all"), dense_table(truth, labels))


@quick
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 8)), min_size=5, max_size=40))
def test_generated_labels(rows):
    truth, labels = zip(*rows, strict=True)
    assert_definition(cvf.compare(truth, labels, "all"), dense_table(truth, labels))


@pytest.mark.parametrize("giant", [10**6, 3 * 10**9, 10**12, 10**15])
@pytest.mark.parametrize(
    "table",
    [
        [[0, 1], [1, 1]],
        [[0, 2, 0], [3, 5, 1], [0, 0, 7]],
        [[0, 0, 0], [0, 2, 1]],
        [[0, 1, 4]],
        [[0, 0], [0, 1]],
    ],
    ids=str,
)
def test_one_giant_cell(table, giant):
    table = [[giant, *table[0][1:]], *table[1:]]
    assert_definition(cvf.compare_table(table, "all"), table, INDICES.keys() - MODELS)


@pytest.mark.parametrize(
    "table",
    [
        [[4_100_000_000, 700_000_000, 5], [900_000_000, 3_300_000_000, 1_200_000_000]],
        [[2_000_010_000, 3_000_000_000], [4_000_000_000, 6_000_000_000]],  # nearly independent
        [[2_000_010_000, 3_000_000_000, 1], [4_000_000_000, 6_000_000_000, 0]],
        [[5_000_000_000, 1], [2, 5_000_000_001]],  # nearly identical
    ],
    ids=str,
)
def test_billions_keep_their_relative_accuracy(table):
    names = INDICES.keys() - MODELS - ADJUSTED_INFO
    assert_definition(cvf.compare_table(table, "all"), table, names, atol=0)


@pytest.mark.parametrize("scale", [300, 30_000])  # on each side of the switch to an expansion
def test_adjusted_information_of_large_cells(scale):
    table = [[41 * scale, 7 * scale], [9 * scale, 33 * scale]]
    scores = cvf.compare_table(table, "ami")
    assert_definition(scores, table, ["adjusted_mutual_info"], rel=1e-14, atol=0)


@pytest.mark.parametrize(
    "table",
    [
        [[2.75, 0.75], [0.5, 2.5]],
        [[0.1, 0.0, 0.2], [0.0, 0.3, 0.4]],
        [[1e12 + 0.5, 0.0, 0.1], [0.0, 0.3, 0.7]],
        [[1.5, 1e-18], [0.0, 3e-18]],
        [[2.5e-200, 1e-200], [1e-200, 7e-200]],
        [[2.5e200, 1e200], [0.5, 7e200]],
        [[0.1, 0.2, 0.7]],
        [[0.1, 0.0], [0.0, 0.7]],
    ],
    ids=str,
)
def test_fractional_counts_keep_proportions_and_refuse_pairs(table):
    scores = cvf.compare_table(table, "all")
    assert_definition(scores, table, INDICES.keys() - COUNTING)
    assert all("fractional" in scores.undefined[name] for name in COUNTING)


def test_reduced_information_is_not_scaled_by_a_failed_estimate():
    with pytest.raises(cvf.UndefinedIndexError, match="tiny groups"):  # the formula gives 82
        cvf.get("nrmi")([0, 1, 2, 3, 4, 5, 6], [0, 0, 1, 2, 3, 4, 0])


def test_more_points_than_floats_can_count():
    scores = cvf.compare_table([[3e17, 1e17], [1e17, 3e17]], ["rand", "purity"])
    assert "limit" in scores.undefined["rand"]
    assert scores["purity"] == 0.75


@quick
@given(st.lists(st.integers(1, 50) | st.integers(1, 10**10), min_size=1, max_size=12), st.randoms())
def test_identical_partitions_score_exactly(sizes, random):
    table = np.diag(sizes)[:, random.sample(range(len(sizes)), len(sizes))]
    exact = [i for i in INDICES.values() if i.identical is not None]
    assert cvf.compare_table(table, exact).to_dict() == {i.name: i.identical for i in exact}


@pytest.mark.parametrize("seed", range(6))
def test_scikit_learn_agrees(seed):
    rng = np.random.default_rng(seed)
    n, k = [(30, 3), (500, 40), (40_000, 7)][seed % 3]
    truth = rng.choice(k, n, p=rng.dirichlet(np.ones(k)))
    labels = np.where(rng.random(n) < 0.6, truth, rng.integers(0, k + 3, n))
    expected = {
        name: getattr(metrics, f"{name}_score")(truth, labels)
        for name in [
            "rand",
            "adjusted_rand",
            "fowlkes_mallows",
            "mutual_info",
            "homogeneity",
            "completeness",
            "v_measure",
        ]
    }
    for name in "normalized_mutual_info", "adjusted_mutual_info":
        for average in "arithmetic", "geometric", "min", "max":
            peer = getattr(metrics, f"{name}_score")(truth, labels, average_method=average)
            expected[f"{name}_{average}".removesuffix("_arithmetic")] = peer
    assert cvf.compare(truth, labels, list(expected)).to_dict() == pytest.approx(expected, rel=1e-9)
    assert cvf.get("v_measure").with_params(beta=3)(truth, labels) == pytest.approx(
        metrics.v_measure_score(truth, labels, beta=3)
    )
