"""Containers, scales and weights at the edge of what can be scored."""

from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest

import cvframework as cvf
from support.blobs import blobs

DATA, LABELS = blobs()
ONES = np.ones(len(LABELS))


class BrainFloats:
    """As a PyTorch tensor of bfloat16 that tracks gradients: NumPy cannot read it as it is."""

    def __init__(self, values, dtype="torch.bfloat16", tracked=True):
        self.values, self.dtype, self.tracked = np.asarray(values, float), dtype, tracked

    def detach(self):
        return BrainFloats(self.values, self.dtype, tracked=False)

    def float(self):
        return BrainFloats(self.values, "torch.float32", self.tracked)

    def __array__(self, dtype=None, copy=None):
        if self.tracked or self.dtype != "torch.float32":
            raise TypeError("Got unsupported ScalarType BFloat16")
        return self.values


def test_every_argument_may_be_a_tensor():
    data, labels, weights = map(BrainFloats, (DATA, LABELS, 2 * ONES))
    expected = cvf.evaluate(DATA, LABELS, weights=2 * ONES)
    assert cvf.evaluate(data, labels, weights=weights).to_dict() == expected.to_dict()
    assert cvf.compare_table(BrainFloats([[3, 1], [0, 4]]))["purity"] == 7 / 8


@pytest.mark.parametrize("column", [pd.Series, pl.Series])
def test_a_column_of_vectors_is_data(column):
    assert cvf.evaluate(column(DATA.tolist()), LABELS) == cvf.evaluate(DATA, LABELS)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"weights": np.ma.array(2 * ONES, mask=LABELS == 0)}, "weights has masked"),
        ({"weights": ONES + 1j}, "weights holds complex"),
        ({"weights": ONES.astype("M8[s]")}, "weights holds dates"),
        ({"weights": [10**400] * len(ONES)}, "weights must be numbers"),
        ({"weights": 1e308 * ONES}, "Scale them"),
        ({"sample": 20, "seed": None}, "seed is None"),
        ({"sample": 20, "seed": -1}, "seed is -1"),
        ({"noise": BrainFloats(0)}, "noise marker"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(cvf.InputError, match=cause):
        cvf.evaluate(DATA, LABELS, **options)


@pytest.mark.parametrize("kind", [Decimal, Fraction])
def test_measurements_of_any_number_type_are_no_labels(kind):
    with pytest.raises(cvf.InputError, match="continuous"):
        cvf.compare(LABELS, [kind(value) for value in DATA[:, 0]])
    assert cvf.compare(LABELS, [kind(label) for label in LABELS.tolist()])["ari"] == 1


@pytest.mark.parametrize(
    ("unit", "options", "index", "reason"),
    [
        (1e100, {"metric": "sqeuclidean"}, "normalized_hubert_gamma", "too large"),
        (1e-100, {"metric": "sqeuclidean"}, "normalized_hubert_gamma", "too small"),
        (1e-100, {}, "trace_cov_w", "range"),
        (1e100, {}, "trace_cov_w", "range"),
        (1, {"weights": 1e100 * ONES}, "tau", "limit"),
        (1, {"weights": 1e19 * ONES, "sample": 20}, "silhouette", "limit"),
    ],
)
def test_what_a_float_cannot_hold_has_a_true_reason(unit, options, index, reason):
    assert reason in cvf.evaluate(DATA * unit, LABELS, index, **options).undefined[index]


def test_tiny_weights_keep_the_mean_separation():
    gdi31 = cvf.get("gdi31")
    assert gdi31(DATA, LABELS, weights=1e-200 * ONES) == pytest.approx(gdi31(DATA, LABELS))


@pytest.mark.parametrize("weights", [[1, 2, 1, 1, 1], [2, 1, 1, 1, 1]])
def test_dbcv_of_equal_rows_with_unequal_weights(weights):
    data, labels = np.array([0, 0, 5, 6, 8]), np.array([0, 0, 1, 1, 1])
    expected = cvf.get("dbcv")(data.repeat(weights), labels.repeat(weights))
    assert cvf.get("dbcv")(data, labels, weights=weights) == pytest.approx(expected)


def test_rcip_of_columns_in_very_different_units():
    units = np.array([1e10, 1, 1e-2])
    data, labels = blobs(60, 3)
    groups = [data[labels == label] for label in np.unique(labels)]
    expected = 0
    for one, other in combinations(groups, 2):  # in the first units, where nothing is rounded away
        covariance = np.cov(one.T) + np.cov(other.T) + np.diag(2e-4 / units**2)
        step = one.mean(axis=0) - other.mean(axis=0)
        height = np.exp(-step @ np.linalg.solve(covariance, step) / 2)
        expected += height / np.sqrt(np.linalg.det(2 * np.pi * covariance)) / units.prod()
    assert cvf.get("rcip")(data * units, labels) == pytest.approx(expected, rel=1e-9, abs=0)


def test_rcip_refuses_work_that_would_take_minutes():
    data = np.random.default_rng(0).normal(size=(1000, 60))
    assert "limit" in cvf.evaluate(data, np.arange(1000) % 500, "rcip").undefined["rcip"]
