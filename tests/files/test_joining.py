import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from support.cli import run

NAMED = ("--labels", "cluster", "--truth", "species")


@pytest.fixture
def files(iris):
    """Writes the data and the shuffled labels to two files, for the chosen rows."""

    def write(data_rows=slice(None), label_rows=slice(None), ids=("id", "id")):
        table = iris.rename(index=lambda i: f"p{i}")
        table.iloc[data_rows].drop(columns="cluster").to_csv("data.csv", index_label=ids[0])
        shuffled = table.iloc[label_rows].cluster.sample(frac=1, random_state=0)
        shuffled.to_csv("labels.csv", index_label=ids[1])
        return "data.csv", "labels.csv"

    return write


def test_a_join_in_any_order(files, iris, scores_as):
    scores_as(iris, *files(), *NAMED, "--id", "id")
    scores_as(iris, *files(ids=("", "cell")), "--truth", "species", "--id", "1", "--id", "cell")


def test_ids_match_across_formats(iris, scores_as):
    iris = iris.rename_axis("id")
    iris.drop(columns="cluster").to_parquet("data.parquet")
    iris.cluster[::-1].to_excel("labels.xlsx")
    scores_as(iris, "data.parquet", "labels.xlsx", *NAMED, "--id", "id")


@pytest.mark.parametrize("ids", [("id", "id"), ("", ""), ("sample", "barcode")])
def test_a_forgotten_id_is_noticed(ids, files):
    assert "--id" in run("compare", *files(ids=ids), *NAMED).refusal
    assert run("compare", *files(ids=ids), *NAMED, "--by-row").status == 0


def test_row_numbers_from_0_and_1_are_in_order(iris, scores_as):
    iris.drop(columns="cluster").to_csv("data.csv")
    iris.cluster.rename(index=lambda i: i + 1).to_csv("labels.csv")
    scores_as(iris, "data.csv", "labels.csv", *NAMED)


def test_unequal_lengths(files):
    refusal = run("compare", *files(slice(140)), *NAMED).refusal
    assert "data.csv has 140, labels.csv has 150" in refusal


def test_repeated_ids(files):
    names = files(label_rows=[*range(150), 7])
    refusal = run("compare", *names, *NAMED, "--id", "id", "--missing", "drop").refusal
    assert "repeated" in refusal
    assert "'p7'" in refusal


def test_ids_on_one_side_only(files, iris, scores_as):
    words = (*files(slice(3, None), slice(-5)), *NAMED, "--id", "id")
    refusal = run("compare", *words).refusal
    assert "data.csv lacks 3" in refusal
    assert "labels.csv lacks 5" in refusal
    assert scores_as(iris[3:-5], *words, "--missing", "drop")["rows_dropped"] == 8

    result = run("compare", *words, "--missing", "singletons", "--json").json
    truth, labels = ["a", "b", "c", *iris.species[3:]], [*iris.cluster[:-5], *range(10, 15)]
    assert result["scores"]["adjusted_rand"] == pytest.approx(adjusted_rand_score(truth, labels))
    assert "--missing drop" in run("evaluate", *words, "--missing", "singletons").refusal


def test_the_same_name_in_both_files(iris):
    pd.DataFrame({"label": iris.species}).to_csv("a.csv")
    pd.DataFrame({"label": iris.cluster}).to_csv("b.csv")
    result = run(
        "compare", "a.csv", "b.csv", "--truth", "label", "--labels", "label", "--json"
    ).json
    expected = adjusted_rand_score(iris.species, iris.cluster)
    assert result["scores"]["adjusted_rand"] == pytest.approx(expected)
    assert result["columns"]["truth"] == ["a.csv:label"]


def test_a_file_that_would_go_unused(files, iris):
    iris.to_csv("both.csv")
    refusal = run("compare", "both.csv", files()[0], *NAMED, "--by-row").refusal
    assert "taken from data.csv" in refusal
