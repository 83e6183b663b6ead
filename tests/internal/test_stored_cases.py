"""Internal and hierarchical indices against values from peers, textbooks and hard inputs."""

import math

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

import cvframework as cvf
from support.cases import HARD_INPUTS, PEER_CASES, TEXTBOOK


@pytest.mark.parametrize("name", PEER_CASES)
def test_peer_values(name):
    case = PEER_CASES[name]
    scores = {
        **cvf.evaluate(case["data"], case["labels"], "all"),
        **cvf.evaluate_hierarchy(case["data"], case["linkage"], "all"),
    }
    expected = {
        each["index"]: each["value"]
        for each in case["values"]
        if cvf.get(each["index"]).kind != "external"
    }
    assert {name: scores[name] for name in expected} == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("case", [c for c in TEXTBOOK if "data" in c], ids=lambda c: c["name"])
def test_textbook(case):
    [(name, printed)] = case["printed"].items()
    clustering = case["labels"] if "labels" in case else linkage(case["data"], case["method"])
    digits = len(printed.partition(".")[2])
    assert f"{cvf.get(name)(case['data'], clustering):.{digits}f}" == printed


def score_all(inputs):
    data = np.array(inputs["data"], inputs.get("dtype"))
    metric = inputs.get("metric", "euclidean")
    if "linkage" in inputs:
        tree = linkage(squareform(data), inputs["linkage"])
        return cvf.evaluate_hierarchy(data, tree, "all", metric=metric)
    return cvf.evaluate(data, inputs["labels"], "all", metric=metric)


@pytest.mark.parametrize(
    "case", [c for c in HARD_INPUTS if "data" in c["inputs"]], ids=lambda c: c["name"]
)
def test_hard_inputs(case):
    if case["expect"] == "error":
        with pytest.raises(cvf.InputError):
            score_all(case["inputs"])
        return
    scores = score_all(case["inputs"])
    assert set(scores.undefined) == {name for name in scores if math.isnan(scores[name])}
    value = scores[case["index"]]
    if case["expect"] == "undefined":
        assert not math.isfinite(value)
    else:
        assert value == pytest.approx(case["expect"], rel=case["rtol"], abs=case["atol"])
