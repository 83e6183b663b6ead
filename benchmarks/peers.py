"""Time cvframework beside its peers, and check that their values agree.

    python benchmarks/peers.py [WORD ...]

With words, only the rows whose titles hold one of them are run.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas
from genieclust import cluster_validity as genie
from genieclust import compare_partitions as genie_external
from hdbscan.validity import validity_index
from scipy import sparse
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics

import cvframework as cvf
from harness import (
    blobs,
    duration,
    label_pair,
    peak_megabytes,
    print_header,
    print_row,
    print_setup,
    race,
)

IRIS = Path(__file__).parents[1] / "examples" / "iris.csv"
IRIS_SCRIPT = """
import sys, pandas, sklearn.metrics
table = pandas.read_csv(sys.argv[1])
print(sklearn.metrics.silhouette_score(table.iloc[:, :4], table["cluster"]))
"""
CSV_SCRIPT = """
import sys, pandas, sklearn.metrics
table = pandas.read_csv(sys.argv[1])
print(sklearn.metrics.adjusted_rand_score(table["truth"], table["labels"]))
"""
FOLDER = TemporaryDirectory()


@dataclass
class Row:
    title: str
    goal: float  # the least ratio of the fastest peer's time to ours
    inputs: Callable[[], tuple]
    ours: Callable
    peers: dict[str, Callable]
    tolerance: float = 1e-9


def text_labels():
    names = np.array([f"cell type {number}" for number in range(50)], dtype=object)
    return tuple(names[codes] for codes in label_pair(1_000_000, 50))


def with_tree():
    data, _ = blobs(10_000, 16, 10)
    return data, linkage(data, "average")


def with_matrix():
    data, labels = blobs(10_000, 16, 10)
    return squareform(pdist(data)), labels


def densest_first():
    """hdbscan gives a tie in reach to the earlier row, which in this order has the smaller core."""
    data, labels = blobs(10_000, 16, 10)
    densities = np.empty(len(data))
    for label in np.unique(labels):
        members = labels == label
        densities[members] = squareform(pdist(data[members]) ** -data.shape[1]).sum(axis=1)
    order = np.argsort(-densities)
    return data[order], labels[order]


def documents():
    return sparse.random_array((10_000, 50_000), density=0.001, format="csr", rng=0), np.arange(
        10_000
    ) % 10


def twenty_labelings():
    data, labels = blobs(10_000, 16, 21)
    return data, {k: labels % k for k in range(2, 22)}


def rank_by_silhouette(data, labelings):
    scores = cvf.rank(labelings, data=data, indices="silhouette").scores
    return sum(each["silhouette"] for each in scores.values())


def output_of(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True).stdout


def command_line(command, index, truth, labels, path):
    arguments = command, path, "--labels", labels, "--truth", truth, "--json"
    return json.loads(output_of("-m", "cvframework", *arguments))["scores"][index]


def script(code):
    return {"pandas and scikit-learn": lambda path: float(output_of("-c", code, path))}


def long_csv():
    path = Path(FOLDER.name) / "labels.csv"
    truth, labels = label_pair(10_000_000, 20)
    pandas.DataFrame({"truth": truth, "labels": labels}).to_csv(path, index=False)
    return (path,)


def importing(package):
    return lambda: len(output_of("-c", f"import {package}"))


def together(call, names):
    return lambda *inputs: call(*inputs, names)[names[0]]


def silhouette_row(title, goal, inputs, metric="euclidean", tolerance=1e-9, **others):
    peers = {"scikit-learn": partial(metrics.silhouette_score, metric=metric), **others}
    return Row(title, goal, inputs, partial(silhouette, metric=metric), peers, tolerance)


ari, silhouette = cvf.get("ari"), cvf.get("silhouette")
PAIR_COUNTING = ["adjusted_rand", *(index.name for index in cvf.indices(needs="pair_counts"))]
FOUR = ["silhouette", "dunn", "hubert_gamma", "normalized_hubert_gamma"]
SKLEARN_ARI = {"scikit-learn": metrics.adjusted_rand_score}

ROWS = [
    Row(
        "ARI, 10M integer labels",
        2,
        partial(label_pair, 10_000_000, 20),
        ari,
        {"genieclust": genie_external.adjusted_rand_score, **SKLEARN_ARI},
    ),
    Row("ARI, 1M text labels", 15, text_labels, ari, SKLEARN_ARI),
    Row("ARI, 100 labels", 8, partial(label_pair, 100, 5), ari, SKLEARN_ARI),
    Row(
        "AMI, 200,000 labels, 500 uneven clusters",
        30,
        partial(label_pair, 200_000, 500, uneven=True),
        cvf.get("ami"),
        {"scikit-learn": metrics.adjusted_mutual_info_score},
    ),
    *(
        silhouette_row(
            f"Silhouette, 20,000 points, d={d}",
            goal,
            partial(blobs, 20_000, d, 10),
            genieclust=genie.silhouette_index,
        )
        for d, goal in [(2, 3), (16, 8), (128, 4)]
    ),
    silhouette_row(
        "Silhouette, 10,000 points, 1,000 clusters",
        4,
        partial(blobs, 10_000, 16, 1000),
        genieclust=genie.silhouette_index,
    ),
    silhouette_row("Silhouette, 150 points", 3, partial(blobs, 150, 4, 3)),
    silhouette_row(
        "Cosine silhouette, 20,000 float32 rows, d=384",
        50,
        partial(blobs, 20_000, 384, 20, np.float32),
        "cosine",
        tolerance=1e-5,
    ),
    Row(
        "Calinski-Harabasz, 1M x 32",
        4,
        partial(blobs, 1_000_000, 32, 10),
        cvf.get("ch"),
        {
            "scikit-learn": metrics.calinski_harabasz_score,
            "genieclust": genie.calinski_harabasz_index,
        },
    ),
    Row(
        "Davies-Bouldin, 1M x 32",
        3,
        partial(blobs, 1_000_000, 32, 10),
        cvf.get("db"),
        {
            "scikit-learn": metrics.davies_bouldin_score,
            "genieclust": lambda *inputs: -genie.negated_davies_bouldin_index(*inputs),
        },
    ),
    Row(
        "Dunn, 10,000 points, d=16",
        8,
        partial(blobs, 10_000, 16, 10),
        cvf.get("dunn"),
        {"genieclust": partial(genie.generalised_dunn_index, lowercase_d=1, uppercase_d=1)},
    ),
    Row(
        "DBCV, 10,000 points, d=16",
        4,
        densest_first,
        cvf.get("dbcv"),
        {"hdbscan": validity_index},
    ),
    Row(
        "Cophenetic correlation, 10,000 points",
        10,
        with_tree,
        cvf.get("cpcc"),
        {"SciPy": lambda data, tree: cophenet(tree, pdist(data))[0]},
    ),
    Row(
        "The command line on iris, whole process",
        1,
        lambda: (IRIS,),
        partial(command_line, "evaluate", "silhouette", "species", "cluster"),
        script(IRIS_SCRIPT),
    ),
    Row(
        "The command line on a CSV file of 10M rows",
        2,
        long_csv,
        partial(command_line, "compare", "adjusted_rand", "truth", "labels"),
        script(CSV_SCRIPT),
    ),
    Row("Importing", 1 / 1.5, tuple, importing("cvframework"), {"NumPy alone": importing("numpy")}),
    Row(
        "All pair-counting indices, 10M labels",
        1 / 1.2,
        partial(label_pair, 10_000_000, 20),
        together(cvf.compare, PAIR_COUNTING),
        {"our ARI alone": ari},
    ),
    Row(
        "Silhouette, Dunn and both Gammas, 20,000 points",
        1 / 2,
        partial(blobs, 20_000, 16, 10),
        together(cvf.evaluate, FOUR),
        {"our silhouette alone": silhouette},
    ),
    Row(
        "Ranking 20 labelings of 10,000 points",
        15,
        twenty_labelings,
        rank_by_silhouette,
        {
            "scikit-learn": lambda data, many: sum(
                metrics.silhouette_score(data, y) for y in many.values()
            )
        },
    ),
    silhouette_row(
        "Manhattan silhouette, 10,000 points", 2, partial(blobs, 10_000, 16, 10), "manhattan"
    ),
    silhouette_row("Precomputed silhouette, 10,000 points", 2, with_matrix, "precomputed"),
    silhouette_row("Sparse silhouette, 10,000 x 50,000", 2, documents),
    *(
        Row(
            f"Nearest neighbours (wcnn), 10,000 points, d={d}",
            2,
            partial(blobs, 10_000, d, 10),
            cvf.get("wcnn"),
            {"genieclust": genie.wcnn_index},
        )
        for d in (2, 16)
    ),
]


def run(row):
    inputs = row.inputs()
    calls = [partial(call, *inputs) for call in (row.ours, *row.peers.values())]
    (value, *peer_values), (taken, *peer_times) = race(calls)
    np.testing.assert_allclose(peer_values, value, rtol=row.tolerance, err_msg=row.title)
    peer_time, peer = min(zip(peer_times, row.peers, strict=True))
    ratio = peer_time / taken
    print_row(
        row.title,
        duration(taken),
        f"{peer}, {duration(peer_time)}",
        f"{ratio:.{2 if ratio < 2 else 1 if ratio < 20 else 0}f}x",
        f"{row.goal:.2g}x" + ("" if ratio >= row.goal else ", missed"),
        f"{peak_megabytes(calls[0]):.0f} MB" if len(inputs) > 1 else "",
    )


if __name__ == "__main__":
    print_setup("scikit-learn", "genieclust", "hdbscan")
    print_header("work", "ours", "fastest peer", "ratio", "goal", "our peak memory")
    for row in ROWS:
        if any(word.lower() in row.title.lower() for word in sys.argv[1:] or [""]):
            run(row)
