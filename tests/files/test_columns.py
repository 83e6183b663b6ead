"""What the cells mean: labels, numbers and features."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.preprocessing import scale

from support.cli import IRIS, run

NAMED = ("--labels", "cluster", "--truth", "species")


@pytest.fixture
def compare(save):
    def compare(truth, labels, *options):
        name = save([["species", "cluster"], *zip(truth, labels, strict=True)])
        return run("compare", name, *NAMED, "--index", "ari,entropy", "--json", *options)

    return compare


def ari(result):
    return result.json["scores"]["adjusted_rand"]


@pytest.mark.parametrize(
    "labels", [["NA", "None", "007", "7"], ["1", "1.0", "01", "+1"], ["1.1", "1.10", "1.2", "2"]]
)
def test_labels_are_text_as_typed(labels, compare):
    result = compare("abcd" * 2, labels * 2)
    assert ari(result) == 1
    assert set(result.json["per_cluster"]["entropy"]) == set(labels)


@pytest.mark.parametrize("other", ["t cell", "T cell ", "T  cell", "T\xa0cell", "\uff34 cell"])
def test_labels_that_differ_in_case_or_spacing(other, compare):
    columns = ("aabbb", ["T cell", other, "B", "B", "B"])
    assert f"'T cell', {other!r}" in compare(*columns).refusal
    assert ari(compare(*columns, "--spelling", "merge")) == 1
    apart = adjusted_rand_score(list("aabbb"), [0, 1, 2, 2, 2])
    assert ari(compare(*columns, "--spelling", "exact")) == pytest.approx(apart)


def test_an_empty_cell_is_missing(compare):
    columns = ("aabbcc", ["x", "x", "", " ", "y", "y"])
    assert "row 4, column 'cluster': the label is missing (2 in all)" in compare(*columns).refusal
    dropped = compare(*columns, "--missing", "drop")
    assert (ari(dropped), dropped.json["rows"], dropped.json["rows_dropped"]) == (1, 4, 2)
    alone = adjusted_rand_score(list("aabbcc"), [0, 0, 1, 2, 3, 3])
    assert ari(compare(*columns, "--missing", "singletons")) == pytest.approx(alone)


def test_an_empty_line_in_a_list_is_missing(save):
    lists = save("1\n1\n\n2\n2\n", "a.txt"), save("1\n1\n2\n2\n2\n", "b.txt")
    assert "a.txt, row 3" in run("compare", *lists).refusal


def test_a_row_is_not_empty_because_its_labels_are(save):
    name = save("n,species,cluster,note\n1,a,1,\n\n,,,x\n2,b,2,\n")
    assert "row 4" in run("compare", name, *NAMED).refusal


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        ("0 0 -1 -1 1 1", ()),
        ("0.0 0.0 -1.0 -1.0 1.0 1.0", ()),
        ("x x -1 -1 y y", ()),
        ("1 1 0 0 2 2", ("--noise", "0")),
        ("x x none? none? y y", ("--noise", "none?")),
    ],
)
def test_noise(labels, options, compare):
    result = compare("aabbcc", labels.split(), *options)
    assert ari(result) == pytest.approx(adjusted_rand_score(list("aabbcc"), [0, 0, 1, 2, 3, 3]))
    assert result.json["coverage"] == pytest.approx(4 / 6)


def test_minus_one_as_a_group(compare):
    assert ari(compare([1, 1, -1, -1], [-1, -1, 1, 1])) == 1
    assert ari(compare("aabb", [-1, -1, 0, 0], "--noise", "none")) == 1
    assert "--truth-noise" in compare([-1, -1, 0, 0], "aabb").refusal
    assert ari(compare([-1, -1, 0, 0], "aabb", "--truth-noise", "none")) == 1


def test_typed_labels():
    table = {"species": pd.Categorical(list("aabbcc")), "cluster": [0.0, 0, -1, -1, 1, np.nan]}
    pd.DataFrame(table).to_parquet("t.parquet")
    assert "row 6" in run("compare", "t.parquet", *NAMED).refusal
    result = run("compare", "t.parquet", *NAMED, "--missing", "drop", "--json")
    assert ari(result) == pytest.approx(adjusted_rand_score(list("aabbc"), [0, 0, 1, 2, 3]))


def test_a_measurement_is_not_labels():
    refusal = run("compare", IRIS, "--labels", "petal_width", "--truth", "species").refusal
    assert "looks like a measurement" in refusal


@pytest.mark.parametrize(
    ("name", "values", "doubt"),
    [
        ("n", np.arange(150), "an ID"),
        ("patient", np.random.default_rng(0).permutation(10**5)[:150], "an ID"),
        ("plantID", np.arange(150) // 2 * 7 + 100, "an ID"),
        ("run2", np.arange(150) % 4 * 10, "another clustering"),
        ("fine", np.arange(150) % 50, "another clustering"),
    ],
)
def test_a_doubtful_column(name, values, doubt, iris, scores_as):
    wider = iris.assign(**{name: values})
    wider.to_csv("t.csv", index=False)
    refusal = run("evaluate", "t.csv", *NAMED).refusal
    assert f"{name!r} looks like {doubt}. Add --exclude {name!r}" in refusal
    scores_as(iris, "t.csv", *NAMED, "--exclude", name)
    scores_as(wider, "t.csv", *NAMED, "--include", name)
    scores_as(wider, "t.csv", *NAMED, "--include", "*")


def test_row_numbers_in_an_array(iris):
    np.save("t.npy", np.column_stack([np.arange(150), iris.iloc[:, :4], iris.cluster]))
    assert "'1' looks like an ID" in run("evaluate", "t.npy", "--labels", "6").refusal
    result = run("evaluate", "t.npy", "--labels", "6", "--exclude", "1", "--json").json
    assert result["columns"]["features"] == ["2", "3", "4", "5"]


def test_choosing_features(iris, scores_as):
    petals = iris.drop(columns=["sepal_length", "sepal_width"])
    for options in ("--features petal*", "--features 3,Petal_Width", "--exclude sepal*"):
        scores_as(petals, IRIS, *NAMED, *options.split())
    assert (
        "Did you mean 'petal_width'" in run("evaluate", IRIS, *NAMED, "--exclude", "petal_wid").err
    )
    iris.iloc[:, :4] = scale(iris.iloc[:, :4])
    scores_as(iris, IRIS, *NAMED, "--standardize")


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize("cell", ["oops", "1,5", "inf", "NA", "3.1.4", "<0.1", "1e999"])
def test_a_bad_cell(cell, name, iris):
    iris = iris.astype({"petal_width": object})
    iris.loc[120, "petal_width"] = cell
    (iris.to_csv if name == "t.csv" else iris.to_excel)(name)
    assert f"row 122, column 'petal_width': {cell!r}" in run("evaluate", name, *NAMED).refusal


def test_a_bad_first_row_is_not_taken_for_a_header(save):
    name = save(IRIS.read_text().split("\n", 1)[1].replace("3.5", "oops", 1))
    assert "--header" in run("evaluate", name, "--labels", "6").refusal


def test_a_column_with_units_is_not_dropped(iris):
    iris.assign(petal_width=iris.petal_width.astype(str) + " cm").to_csv("t.csv")
    assert "'0.2 cm'" in run("evaluate", "t.csv", *NAMED).refusal


def test_rows_with_gaps_go_only_on_request(iris, scores_as):
    iris.loc[[3, 77], "sepal_width"] = np.nan
    iris.to_csv("t.csv", na_rep="NA")
    iris.to_parquet("t.parquet")
    for name in ("t.csv", "t.parquet"):
        assert "--missing drop" in run("evaluate", name, *NAMED).refusal
        assert scores_as(iris.dropna(), name, *NAMED, "--missing", "drop")["rows_dropped"] == 2


def test_a_comma_that_may_mark_thousands(save):
    words = ("evaluate", save('x,c\n"1,000",a\n"3,000",a\n'), "--labels", "c", "--index", "sse")
    assert "--decimal" in run(*words).refusal
    assert run(*words, "--decimal", "comma", "--json").json["scores"] == {"sse": 2}
    assert run(*words, "--decimal", "point", "--json").json["scores"] == {"sse": 2e6}


def test_a_point_among_decimal_commas(save):
    name = save("x;c\n1,5;a\n2,5;a\n1.234;b\n")
    assert "row 4, column 'x': '1.234'" in run("evaluate", name, "--labels", "c").refusal


def test_weights_are_frequencies(iris, scores_as):
    counts = np.arange(150) % 3
    iris.assign(n=counts).to_csv("t.csv")
    result = run("compare", "t.csv", *NAMED, "--weights", "n", "--json")
    repeated = iris.loc[iris.index.repeat(counts)]
    assert ari(result) == pytest.approx(adjusted_rand_score(repeated.species, repeated.cluster))


@pytest.mark.parametrize("name", ["named.csv", "bare.csv", "matrix.npy"])
def test_a_distance_matrix(name, iris):
    data, ids = iris.iloc[:, :4], [f"p{i}" for i in range(150)]
    distances = cdist(data, data, "cityblock")
    pd.DataFrame(distances, ids, ids).iloc[:, ::-1].to_csv("named.csv")
    np.savetxt("bare.csv", distances, delimiter=",")
    np.save("matrix.npy", distances)
    iris.cluster.where(iris.index != 5).to_csv("labels.csv", index=False)
    options = ["--metric", "precomputed", "--missing", "drop", "--index", "silhouette", "--json"]
    expected = silhouette_score(data.drop(5), iris.cluster.drop(5), metric="cityblock")
    result = run("evaluate", name, "labels.csv", *options).json
    assert result["scores"]["silhouette"] == pytest.approx(expected)


def test_repeated_column_names(save):
    name = save("a,b,B\n1,1,1\n1,1,2\n2,2,2\n")
    assert ari(run("compare", name, "--truth", "a", "--labels", "b", "--json")) == 1
    name = save("a,b,b\n1,1,1\n1,1,2\n2,2,2\n")
    assert "'column 2', 'column 3'" in run("compare", name, "--truth", "a", "--labels", "b").refusal


def test_a_point_that_may_mark_thousands(save):
    words = ("evaluate", save("x;c\n1.500;a\n500;a\n"), "--labels", "c", "--index", "sse")
    assert "row 2, column 'x'" in run(*words).refusal
    assert run(*words, "--decimal", "comma", "--json").json["scores"] == {"sse": 5e5}
    save("x;c\n1.500;a\n0.500;a\n")
    assert run(*words, "--json").json["scores"] == {"sse": 0.5}


def test_a_row_of_means_is_not_a_point(save):
    name = save("name,x,c\np,1,1\nq,3,1\nr,8,2\nAverage,4,1.33\n")
    words = ("evaluate", name, "--labels", "c", "--index", "sse", "--json")
    assert "--skip-footer 1" in run(*words).refusal
    assert run(*words, "--skip-footer", "1").json["scores"] == {"sse": 2}


def test_ids_and_labels_with_a_space_between_are_not_a_list(save):
    files = save("p 1\nq 1\nr 2\ns 2\n", "a.txt"), save("p 1\nq 2\nr 1\ns 2\n", "b.txt")
    words = ("compare", *files, "--header", "no", "--json")
    assert "--separator space" in run(*words).refusal
    assert ari(run(*words, "--separator", "space", "--id", "1")) == pytest.approx(-0.5)
