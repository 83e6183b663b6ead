"""Checks scores from batches or from Dask against those of the same rows in memory."""

import numpy as np
import pytest

from support.blobs import blobs


def assert_same_scores(found, expected, names=None):
    names = list(expected if names is None else names)
    close = {"rel": 1e-9, "abs": 1e-9, "nan_ok": True}
    for name in names:
        assert found[name] == pytest.approx(expected[name], **close), (name, found.undefined)
    assert found.coverage == pytest.approx(expected.coverage)
    for name in names:
        assert found.interval.get(name, ()) == pytest.approx(
            expected.interval.get(name, ()), **close
        )
    for part in "per_cluster", "per_class":
        for name, values in getattr(expected, part).items():
            if name in names:
                assert dict(getattr(found, part)[name]) == pytest.approx(dict(values), **close)
    for name, values in found.per_point.items():
        np.testing.assert_allclose(values, expected.per_point[name], rtol=1e-9, atol=1e-9)


def noisy_blobs(rows, features=3, k=4):
    """Points, their classes, and a clustering with some mistakes and some noise."""
    data, truth = blobs(rows, features, k)
    random = np.random.default_rng(1)
    labels = np.where(random.random(rows) < 0.1, random.integers(k, size=rows), truth)
    return data, truth, np.where(random.random(rows) < 0.1, -1, labels)
