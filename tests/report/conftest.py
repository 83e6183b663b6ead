import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="session")
def blobs():
    """Three round groups, far apart, of 60, 40 and 20 points."""
    groups = np.repeat([0, 1, 2], [60, 40, 20])
    centres = np.array([[0, 0], [20, 0], [0, 20]])
    return centres[groups] + np.random.default_rng(0).normal(size=(120, 2)), groups


@pytest.fixture(scope="session")
def odd_names():
    return np.array(["$a_1$ $\\bad{", "<b>&amp;</b>", "_hidden", "東京 Ελλάδα", "{{ 7 * 7 }}"])
