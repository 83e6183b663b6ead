import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def data(iris):
    """The measurements, which are also in data.csv."""
    measurements = iris.iloc[:, :4]
    measurements.to_csv("data.csv", index=False)
    return measurements


@pytest.fixture
def runs(data):
    """Ward's clusterings for k from 2 to 5, which are also in runs.csv."""
    tree = linkage(data, "ward")
    table = pd.DataFrame({f"k{k}": fcluster(tree, k, "maxclust") for k in range(2, 6)})
    table.to_csv("runs.csv", index=False)
    return table
