import csv
import io

import pytest
from sklearn import metrics

from support.cli import run


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes or rows to a file, and returns its name."""

    def write(content, name="table.csv"):
        if isinstance(content, list):
            text = io.StringIO()
            csv.writer(text).writerows(content)
            content = text.getvalue()
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    return write


@pytest.fixture
def scores_as():
    """Checks that `evaluate` with these arguments gives scikit-learn's scores of a clean table."""

    def check(clean, *words):
        result = run("evaluate", *words, "--index", "calinski_harabasz,ari", "--json").json
        data = clean.drop(columns=["species", "cluster"])
        assert list(result["scores"].values()) == pytest.approx(
            [
                metrics.calinski_harabasz_score(data, clean.cluster),
                metrics.adjusted_rand_score(clean.species, clean.cluster),
            ]
        )
        assert result["rows"] == len(clean)
        return result

    return check
