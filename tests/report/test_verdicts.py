"""What the verdicts say does not depend on shape, dimension or a clusterer that does not fit."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

import cvframework as cvf
from support import scenes
from support.cli import run


def test_moons_from_the_data_alone():
    assert (
        cvf.report(scenes.moons()[0], runs=8).verdict == "2 clusters: all stable; well separated."
    )


@pytest.mark.parametrize("scene", [scenes.moons, scenes.rings, lambda: scenes.simplex(5, 64, 9)])
def test_a_gap_is_a_gap_in_any_shape_or_dimension(scene):
    report = cvf.report(*scene())
    assert "well separated" in report.verdict
    assert not report.weak


@pytest.mark.parametrize("rows", [3, 5])
def test_a_handful_of_rows_has_no_clusters(rows):
    assert cvf.report(scenes.simplex()[0][:rows]).verdict == "No distinct clusters were found."


def test_subsets_too_small_for_k_hide_neither_a_bad_fraction_nor_references():
    data, classes = scenes.simplex()
    with pytest.raises(cvf.InputError, match="fraction"):
        cvf.report(data, ks=[4], fraction=0)
    assert "all stable" in cvf.report(data, ks=[4], fraction=0.001, references=[classes]).verdict


def test_a_cut_through_a_long_box_is_not_separated():
    data = np.random.default_rng(0).random((600, 2)) * [6, 1]
    report = cvf.report(data, data[:, 0] > 3)
    assert report.study.internal["silhouette"] > 0.5
    assert "not clearly separated" in report.verdict


def test_a_column_whose_units_decide_is_named():
    data = pd.DataFrame(scenes.simplex()[0] * [1, 1, 400, 1], columns=[*"ab", "grams", "d"])
    assert "units of column grams" in cvf.report(data, runs=2).verdict
    assert "units" not in cvf.report(scale(data), runs=2).verdict


def test_clusters_far_apart_along_one_column_are_no_matter_of_units():
    data, classes = scenes.simplex(k=2, gap=0)
    data[:, 0] += 40 * classes
    assert "Columns" not in cvf.report(data, classes).findings


def test_labels_that_restate_flags_are_called_so():
    data = scenes.beside_flags(np.random.default_rng(0).normal(size=(500, 3)))
    assert "restate columns 3 and 4" in cvf.report(data, (data[:, 3:] > 0) @ [1, 2]).verdict
    assert "No distinct clusters" in cvf.report(data).verdict


def test_the_clusterer_for_references_reproduces_the_labels():
    data, classes = scenes.moons()
    assert "all stable" in cvf.report(data, classes, clusterer="auto", runs=8).verdict
    assert "none stable" in cvf.report(data, classes, clusterer="kmeans", runs=8).verdict


def test_labels_that_nothing_reproduces_are_untested_unless_references_are_given():
    data, labels = scenes.moons()[0], np.arange(300) % 2
    assert "stability untested" in cvf.report(data, labels, clusterer="auto", runs=4).verdict
    references = [KMeans(2, random_state=0).fit_predict(data)]
    assert "none stable" in cvf.report(data, labels, references=references).verdict


def test_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data, classes = scenes.moons()
    pd.DataFrame({"x": data[:, 0], "y": data[:, 1], "leiden": classes}).to_csv("m.csv", index=False)
    assert (
        "Stable clusters: 2 of 2"
        in run("stability", "m.csv", "--labels", "leiden", "--runs", 8).out
    )
    chosen = run("choose-k", "m.csv", "--features", "x,y", "--metric", "manhattan", "--json").json
    assert (chosen["k"], chosen["clusterer"]) == (2, "spectral")
    pd.DataFrame({"x": data[:, 0], "grams": data[:, 1] * 900}).to_csv("g.csv", index=False)
    assert "units of column grams" in run("choose-k", "g.csv").out
