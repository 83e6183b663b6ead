"""Whole numbers are data, unless they look like an ID or another clustering."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits
from sklearn.metrics import calinski_harabasz_score

from support.cli import run

GENES = ["Actb", "Gapdh", "Cd4", "Cd8a", "Ms4a1", "Nkg7", "Lyz", "Id2"]


def tables():
    random = np.random.default_rng(0)
    means = random.uniform(0.2, 6, (3, 8))[np.arange(120) % 3]
    dozen = [1, 2, 3, 4, 10, 11, 12, 13, 20, 22, 21, 23], [2, 1, 3, 5, 11, 13, 10, 12, 4, 6, 7, 8]
    return {
        "dozen": pd.DataFrame({"width": dozen[0], "height": dozen[1]}),
        "squares": pd.DataFrame({"a": [1, 1, 2, 2, 8, 8, 9, 9], "b": [1, 2, 1, 2, 8, 9, 8, 9]}),
        "line": pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "y": [1, 1, 2, 2, 3, 3]}),
        "people": pd.DataFrame({"age": np.add(dozen[0], 20), "pay": np.multiply(dozen[1], 3100)}),
        "places": pd.DataFrame(random.integers(10**5, 10**6, (60, 2)), columns=["east", "north"]),
        "pixels": load_digits(as_frame=True).data[:300],
        "counts": pd.DataFrame(random.poisson(means), columns=GENES),
        "ratings": pd.DataFrame(random.integers(1, 6, (80, 5))).add_prefix("q"),
    }


TABLES = tables()


def evaluate(table):
    table.to_csv("t.csv", index=False)
    return run("evaluate", "t.csv", "--labels", "cluster", "--index", "calinski_harabasz", "--json")


def kmeans(data, k):
    return KMeans(k, n_init=3, random_state=0).fit_predict(data)


@pytest.mark.parametrize("name", TABLES)
def test_whole_numbers_are_data(name):
    data = TABLES[name]
    labels = kmeans(data, 3)
    score = evaluate(data.assign(cluster=labels)).json["scores"]["calinski_harabasz"]
    assert score == pytest.approx(calinski_harabasz_score(data, labels))


@pytest.mark.parametrize("name", TABLES)
def test_an_id_among_them_is_named(name):
    data = TABLES[name].assign(cluster=kmeans(TABLES[name], 3))
    rows, random = len(data), np.random.default_rng(1)
    ids = [("n", np.arange(rows)), ("Subject", np.arange(rows) * 3), ("id", np.arange(rows) / 10)]
    if rows >= 10:
        ids += [("n", random.permutation(rows)), ("mrn", 10**7 + random.choice(10**7, rows))]
    for column, values in ids:
        refusal = evaluate(pd.DataFrame({column: values}).join(data)).refusal
        assert f"{column!r} looks like an ID. Add --exclude {column!r} " in refusal


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("k", [2, 3])
def test_a_clustering_among_them_is_named(name, k):
    data = TABLES[name]
    refusal = evaluate(data.assign(cluster=kmeans(data, 3), old=kmeans(data, k))).refusal
    assert "'old' looks like another clustering. Add --exclude 'old' " in refusal


def test_clusterings_alone_are_not_data():
    codes = np.random.default_rng(0).integers(3, size=(60, 5))
    pd.DataFrame(codes, columns=list("abcde")).to_csv("t.csv", index=False)
    refusal = run("rank", "t.csv", "--truth", "a", "--labels", "b").refusal
    assert "--exclude 'c,d,e'" in refusal


def test_row_names_saved_again_and_again(iris, scores_as):
    iris.to_csv("t.csv")
    for _ in range(2):
        pd.read_csv("t.csv").to_csv("t.csv")
        scores_as(iris, "t.csv", "--labels", "cluster", "--truth", "species")


def test_an_id_in_a_file_of_clusterings_is_not_ranked(iris):
    iris.iloc[:, :4].to_csv("data.csv", index=False)
    iris.iloc[:, 4:].rename_axis("id").to_csv("runs.csv")
    result = run("rank", "data.csv", "runs.csv", "--json").json
    assert result["columns"]["labels"] == ["species", "cluster"]


@pytest.mark.parametrize("width", [1, 2, 3])
def test_the_numbers_that_pandas_names_columns_by_are_not_a_row(width):
    pd.DataFrame(np.arange(40 * width).reshape(40, -1) % 5 + 1).to_csv("t.csv", index=False)
    words = ("compare", "t.csv", "--truth", "column 1", "--labels", "column 1", "--json")
    assert "--header yes" in run(*words).refusal
    assert run(*words, "--header", "yes").json["rows"] == 40


def test_columns_aligned_with_spaces(iris, scores_as):
    with open("t.txt", "w") as file:
        file.write(iris.to_string(index=False).replace("\n", "  \n"))
    words = ("t.txt", "--labels", "cluster", "--truth", "species")
    assert "--separator space" in run("evaluate", *words).refusal
    scores_as(iris, *words, "--separator", "space")
