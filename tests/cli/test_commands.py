import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.datasets import load_iris, make_blobs

import cvframework as cvf
from cvframework.cli import COMMANDS
from cvframework.registry.lookup import TRAITS
from support.cli import IRIS, run

NAMED = ("--labels", "cluster", "--truth", "species")


def test_the_example_is_iris(data):
    assert np.array_equal(data, load_iris().data)


@pytest.mark.parametrize("command", COMMANDS)
def test_help(command):
    result = run(command, "--help")
    assert result.status == 0
    assert result.out.startswith(f"usage: cvframework {command}")


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        (["--help"], {"pyarrow", "scipy", "numba", "chardet"}),
        (["evaluate", "--help"], {"pyarrow", "scipy", "numba", "chardet"}),
        (["evaluate", str(IRIS), *NAMED], {"pandas", "sklearn"}),
    ],
)
def test_slow_imports_are_avoided(words, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "cvframework", *words]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "cvframework.cli" in imported
    assert not imported & unwanted


def test_evaluate(iris, data):
    result = run("evaluate", IRIS, *NAMED, "--metric", "manhattan", "--json").json
    silhouette = metrics.silhouette_score(data, iris.cluster, metric="manhattan")
    assert result["scores"]["silhouette"] == pytest.approx(silhouette)
    ari = metrics.adjusted_rand_score(iris.species, iris.cluster)
    assert result["scores"]["adjusted_rand"] == pytest.approx(ari)
    assert result["scores"]["calinski_harabasz"] is None
    assert "Euclidean" in result["undefined"]["calinski_harabasz"]
    assert result["columns"]["features"] == list(data)
    assert result["versions"]["cvframework"] == cvf.__version__


def test_a_sample_has_an_interval():
    words = ("--index", "silhouette", "--sample", 60, "--json")
    low, high = run("evaluate", IRIS, *NAMED, *words).json["interval"]["silhouette"]
    assert low < 0.5528 < high


def test_every_null_has_a_reason():
    pd.DataFrame({"x": [0.5, 0.5, 2.5, 2.5], "c": list("aabb")}).to_csv("t.csv")
    result = run("evaluate", "t.csv", "--labels", "c", "--index", "all", "--json").json
    assert result["undefined"]["dunn"] == "it is infinite"
    assert {name for name, s in result["scores"].items() if s is None} == set(result["undefined"])


@pytest.mark.parametrize("setting", ["beta=2", "v_measure.beta=2"])
def test_parameters(setting, iris):
    result = run("compare", IRIS, *NAMED, "--index", "v_measure,ari", "--param", setting, "--json")
    expected = metrics.v_measure_score(iris.species, iris.cluster, beta=2)
    assert result.json["scores"]["v_measure(beta=2)"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        ("evaluate IRIS", "--labels COLUMN"),
        ("evaluate nowhere.csv --labels a", "no such file"),
        ("evaluate IRIS --labels clustr", "Did you mean 'cluster'"),
        ("evaluate IRIS --labels cluster,species", "rank"),
        ("evaluate IRIS --labels cluster --index silhuette", "'silhouette'"),
        ("evaluate IRIS --labels cluster --index ari", "--truth"),
        ("evaluate IRIS --labels cluster --metric manhatan", "'manhattan'"),
        ("evaluate IRIS --labels cluster --metric precomputed", "square"),
        ("evaluate IRIS --labels cluster --param p=1", "--index"),
        ("evaluate IRIS --labels cluster --header maybe", "--header"),
        ("evaluate IRIS --labels cluster --encoding klingon", "--encoding"),
        ("compare IRIS --labels cluster", "--truth COLUMN"),
        ("choose-k IRIS --ks many", "2-12"),
        ("hierarchy IRIS --exclude cluster --method ward --metric cosine", "Euclidean"),
        ("describe silhuette", "'silhouette'"),
        ("list --bounds 0", "two numbers"),
    ],
)
def test_a_mistake_names_its_fix(words, fix):
    assert fix in run(*(IRIS if word == "IRIS" else word for word in words.split())).refusal


def test_hierarchy(data):
    distances = pdist(data, "cityblock")
    trees = {method: linkage(distances, method) for method in ("single", "average")}
    expected = {name: cophenet(tree, distances)[0] for name, tree in trees.items()}
    words = ("hierarchy", "data.csv", "--metric", "manhattan", "--json")
    built = run(*words, "--method", "single", "--method", "average").json["trees"]
    scores = {name: tree["scores"]["cophenetic_correlation"] for name, tree in built.items()}
    assert scores == pytest.approx(expected)
    np.save("tree.npy", trees["single"])
    pd.DataFrame(trees["single"]).to_csv("tree.csv")
    for name in ("tree.npy", "tree.csv"):
        [score] = run(*words, "--linkage", name).json["scores"].values()
        assert score == pytest.approx(expected["single"])


@pytest.mark.parametrize("labels", ["", "--labels k*", "--labels k2,k3 --labels k4 --labels 4"])
def test_rank_by_the_data(labels, data, runs):
    words = ("rank", "data.csv", "runs.csv", "--index", "silhouette", "--json", *labels.split())
    result = run(*words).json
    expected = {name: metrics.silhouette_score(data, runs[name]) for name in runs}
    assert {n: s["silhouette"] for n, s in result["scores"].items()} == pytest.approx(expected)
    assert result["best"] == max(expected, key=expected.get)


def test_rank_by_the_truth_alone(iris, runs):
    runs.assign(species=iris.species).to_csv("t.csv")
    result = run("rank", "t.csv", "--labels", "k*", "--truth", "species", "--json").json
    assert result["best"] == "k3"
    assert "silhouette" not in result["scores"]["k3"]


def test_rank_lists_of_labels(runs):
    for name in ("k2", "k5"):
        np.save(f"{name}.npy", runs[name])
    words = ("rank", "data.csv", "k5.npy", "k2.npy", "--index", "silhouette", "--json")
    assert run(*words).json["order"] == ["k2.npy", "k5.npy"]


def test_choose_k_writes_labels_that_are_stable():
    points, truth = make_blobs(200, centers=[[0, 0], [20, 0], [0, 20], [20, 20]], random_state=0)
    pd.DataFrame(points, columns=["x", "y"]).to_csv("blobs.csv")
    words = ("choose-k", "blobs.csv", "--ks", "1-9", "--per-point", "labels.csv", "--json")
    assert run(*words).json["k"] == 4
    assert metrics.adjusted_rand_score(truth, pd.read_csv("labels.csv").cluster) == 1
    result = run(
        "stability", "blobs.csv", "labels.csv", "--labels", "cluster", "--runs", 5, "--json"
    )
    assert [c["verdict"] for c in result.json["clusters"].values()] == ["highly stable"] * 4


def test_choose_k_among_clusterings_made_already(data, runs):
    result = run("choose-k", "data.csv", "runs.csv", "--index", "calinski_harabasz", "--json").json
    expected = {name[1:]: metrics.calinski_harabasz_score(data, runs[name]) for name in runs}
    assert result["curves"]["calinski_harabasz"] == pytest.approx(expected)


def test_stability_against_references_with_gaps():
    table = {"c": list("aaaabb"), "r1": list("xxyyzz"), "r2": ["x", "x", "", "", "y", "y"]}
    pd.DataFrame(table).to_csv("t.csv")
    words = ("--labels", "c", "--references", "r*", "--per-cluster", "clusters.csv")
    assert run("stability", "t.csv", *words).status == 0
    assert pd.read_csv("clusters.csv").jaccard_stability.tolist() == [(0.5 + 1) / 2, 1]


@pytest.mark.parametrize(
    ("words", "inside", "outside"),
    [
        ("--kind external --symmetric --bounds 0 1", "rand", "adjusted_rand"),
        ("--no-symmetric", "purity", "rand"),
        ("--best min --bounds=0,inf", "davies_bouldin", "dunn"),
        ("--needs pair_counts --identical 1 --plugin cvframework", "jaccard", "purity"),
    ],
)
def test_list(words, inside, outside):
    names = [index["name"] for index in run("list", *words.split(), "--json").json]
    assert inside in names
    assert outside not in names
    assert f"\n{inside} " in run("list", *words.split()).out


def test_list_has_every_filter_of_the_registry():
    usage = run("list", "--help").out
    assert all(f"--{trait.replace('_', '-')}" in usage for trait in TRAITS)


def test_describe():
    assert run("describe", "ARI").out.startswith("adjusted_rand\n")
    assert run("describe", "silhouette", "--json").json["bounds"] == [-1, 1]


def test_plugins():
    built_in = run("plugins", "--json").json[0]
    assert (built_in["distribution"], built_in["error"]) == ("cvframework", None)
    assert "silhouette" in built_in["indices"]
    assert f"cvframework {cvf.__version__}" in run("plugins").out
