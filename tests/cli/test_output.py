import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_samples

from support.cli import IRIS, run

NAMED = ("--labels", "cluster", "--truth", "species")


@pytest.mark.parametrize(("suffix", "read"), [("csv", pd.read_csv), ("json", pd.read_json)])
def test_tables(suffix, read, iris, data):
    options = [f"--per-{unit}={unit}.{suffix}" for unit in ("point", "cluster", "class")]
    assert run("evaluate", IRIS, *NAMED, *options).status == 0
    expected = pd.Series(silhouette_samples(data, iris.cluster))
    points = read(f"point.{suffix}")
    assert points.row.tolist() == list(range(1, 151))
    assert np.allclose(points.silhouette, expected)
    assert np.allclose(read(f"cluster.{suffix}").silhouette, expected.groupby(iris.cluster).mean())
    assert read(f"class.{suffix}")["class"].tolist() == ["setosa", "versicolor", "virginica"]


def test_scores_in_a_file():
    printed = run("compare", IRIS, *NAMED, "--json", "-o", "scores.json").json
    assert json.loads(Path("scores.json").read_text()) == printed
    run("compare", IRIS, *NAMED, "-o", "scores.csv")
    written = pd.read_csv("scores.csv", index_col="index").score
    assert written.to_dict() == pytest.approx(printed["scores"])


def test_points_keep_their_names_when_rows_are_dropped(iris):
    iris.loc[1, "sepal_width"] = np.nan
    iris.rename(index=lambda i: f"p{i}").to_csv("t.csv")
    run("evaluate", "t.csv", *NAMED, "--missing", "drop", "--per-point", "points.csv")
    assert pd.read_csv("points.csv").id.tolist()[:2] == ["p0", "p2"]


def test_labels_are_not_formulas(iris):
    labels = np.array(["=1+1", "@SUM(A1)", "-2+3"])
    iris.assign(cluster=labels[iris.cluster]).to_csv("t.csv")
    run("evaluate", "t.csv", *NAMED, "--per-cluster", "c.csv", "--per-point", "p.json")
    assert set(pd.read_csv("c.csv").cluster) == {f"'{label}" for label in labels}
    assert set(pd.read_json("p.json").cluster) == set(labels)


@pytest.mark.parametrize("words", ["", "--json", "--features nothing", "--features species"])
def test_control_characters_do_not_reach_the_terminal(words):
    label = "\x1b]0;title\x07\x9b2J\u202e"
    table = {f"x{label}": [0.5, 1, 2, 3], "cluster": [label, "b"] * 2, "species": label}
    pd.DataFrame(table).to_csv("t.csv")
    result = run("evaluate", "t.csv", *NAMED, *words.split())
    shown = result.out + result.err
    assert "title" in shown
    assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_input_is_never_overwritten(link):
    shutil.copy(IRIS, "t.csv")
    if link:
        link("t.csv", "other.csv")
    refusal = run("evaluate", "t.csv", *NAMED, "-o", "other.csv" if link else "./t.csv").refusal
    assert "never overwritten" in refusal
    assert Path("t.csv").read_bytes() == IRIS.read_bytes()


@pytest.mark.parametrize(
    "words", ["--per-point missing/p.csv", "--per-point old.csv", "--index dunn --per-point p.csv"]
)
def test_a_failed_run_changes_no_file(words):
    Path("old.csv").write_text("old")
    assert run("evaluate", IRIS, *NAMED, "-o", "old.csv", *words.split()).refusal
    assert os.listdir() == ["old.csv"]
    assert Path("old.csv").read_text() == "old"


def test_a_full_disk_leaves_nothing_behind(monkeypatch):
    write = Path.write_bytes

    def fill_up(path, content):
        write(path, content[:10])
        if path.name == "p.csv":
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    refusal = run("evaluate", IRIS, *NAMED, "-o", "s.csv", "--per-point", "p.csv").refusal
    assert "No space left" in refusal
    assert os.listdir() == []
