import json

import numpy as np
import pandas as pd
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import kneighbors_graph

import cvframework as cvf
from support.round_clusters import round_clusters

NAMES = ["nmi_stability", "max_stability", "apmm", "jaccard_stability"]
REFERENCES = [[0] * 40 + [1] * 30 + [2] * 30] * 36 + [[0] * 20 + [1] * 20 + [2] * 60] * 4


@pytest.mark.parametrize(
    ("first", "end", "expected", "verdict"),
    [
        (0, 40, [1, 0.938033, 0.972557, 0.95], "highly stable"),
        (40, 100, [1, 0.373357, 0.636207, 0.55], "untrustworthy"),
        (40, 70, [0.9, 0.9, 1, 0.95], "highly stable"),
        (0, 20, [0.1, 0.1, 1, 0.55], "untrustworthy"),
    ],
)
def test_the_worked_example(first, end, expected, verdict):
    labels = ["C" if first <= row < end else "rest" for row in range(100)]
    scores = cvf.stability(labels, REFERENCES)
    assert [scores.per_cluster[name]["C"] for name in NAMES] == pytest.approx(expected, abs=1e-6)
    assert scores.verdicts["C"] == verdict


def by_definition(inside, reference):
    groups = [reference == label for label in np.unique(reference)]
    positive = [g for g in groups if (g & inside).sum() > g.sum() / 2]
    nmi = largest = 0
    if positive:
        nmi = normalized_mutual_info_score(inside, np.any(positive, axis=0))
        best = max(positive, key=lambda g: (g.sum(), (g & inside).sum()))
        largest = normalized_mutual_info_score(inside, best)
    n, size, pieces = len(inside), inside.sum(), np.unique_counts(reference[inside]).counts
    apmm = -2 * size * np.log(n / size) / (size * np.log(size / n) + pieces @ np.log(pieces / n))
    return nmi, largest, apmm, max((g & inside).sum() / (g | inside).sum() for g in groups)


@pytest.mark.parametrize("seed", range(4))
def test_partial_references_follow_the_definitions(seed):
    random = np.random.default_rng(seed)
    labels = np.repeat([0, 1, 2], [20, 9, 1])
    parts = [(random.permutation(30)[:18], random.integers(6, size=18)) for _ in range(12)]
    scores = cvf.stability(labels, [cvf.Reference(*part) for part in parts])
    means = []
    for cluster in range(3):
        rows = [
            by_definition(labels[r] == cluster, ref) for r, ref in parts if cluster in labels[r]
        ]
        means.append(np.mean(rows, axis=0))
        assert scores.counted[cluster] == len(rows)
        assert [scores.per_cluster[name][cluster] for name in NAMES] == pytest.approx(means[-1])
    assert list(scores.values()) == pytest.approx(np.average(means, axis=0, weights=[20, 9, 1]))


def test_a_cluster_of_everything_has_only_a_jaccard_stability():
    scores = cvf.stability([0] * 4, [[0, 0, 0, 1]])
    assert list(scores.undefined) == NAMES[:3]
    assert scores["jaccard_stability"] == 0.75
    with pytest.raises(cvf.UndefinedIndexError):
        cvf.get("apmm")([0] * 4, [[0, 0, 0, 1]])


def test_a_cluster_that_no_reference_covers_is_untested():
    scores = cvf.stability([0, 0, 1, 1, 2], [cvf.Reference([0, 1, 2, 3], list("aabb"))])
    assert scores.verdicts == {0: "highly stable", 1: "highly stable", 2: "untested"}
    details = json.loads(json.dumps(scores.details(), allow_nan=False))
    assert details["clusters"]["2"]["scores"]["apmm"] is None


def test_noise_is_no_cluster_on_either_side():
    scores = cvf.stability([0, 0, 2, 2, -1], [[-1, -1, 5, 5, -1]])
    assert scores.coverage == 0.8
    assert (
        scores.per_cluster["nmi_stability"]
        == scores.per_cluster["jaccard_stability"]
        == {0: 0, 2: 1}
    )
    assert list(cvf.stability([-1] * 3, [[0, 0, 1]]).undefined) == NAMES


def test_the_verdict_does_not_rest_on_the_indices_asked_for():
    scores = cvf.stability(REFERENCES[-1], REFERENCES, "apmm")
    assert scores.per_cluster["apmm"][0] == 1
    assert "fragment" in scores.notes[0]
    assert "merge" in scores.notes[2]


def test_pandas_references_are_aligned():
    labels = pd.Series([0, 0, 1, 1], index=list("abcd"))
    assert cvf.get("jaccard_stability")(labels, labels[list("acbd")].to_frame()) == 1


@pytest.mark.parametrize(
    ("references", "message"),
    [
        ([], "empty"),
        ([0, 0, 1], "not a vector"),
        ([[0, 1]], "lengths"),
        ([cvf.Reference([0, 3], [0, 1])], "positions"),
        ([cvf.Reference([1, 1], [0, 1])], "at most once"),
        ([cvf.Reference([0, 1], [0, 1], total=2)], "resampled"),
    ],
)
def test_bad_references(references, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.stability([0, 0, 1], references)


def test_a_local_optimum_of_kmeans_has_its_merged_and_split_clusters_flagged():
    data, _ = round_clusters([[0, 0], [20, 0], [28, 0], [0, 20]])
    stuck = KMeans(4, init=[[-1, 0], [1, 0], [24, 0], [0, 20]]).fit_predict(data)
    scores = cvf.stability(stuck, cvf.resample(data, "kmeans", k=4, runs=10))
    assert list(scores.notes) == [0, 1, 2]
    assert "fragment" in scores.notes[0]
    assert "merge" in scores.notes[2]
    assert scores.verdicts[3] == "highly stable"


def test_too_many_clusters_are_mostly_flagged_by_references_with_the_same_k():
    def is_flagged(k, seed):
        data, model = round_clusters(seed=seed)[0], KMeans(k, n_init=2, random_state=seed)
        references = cvf.resample(data, model, runs=15)
        return bool(cvf.stability(model.fit_predict(data), references).notes)

    assert sum(is_flagged(4, seed) for seed in range(10)) > 5
    assert not any(is_flagged(3, seed) for seed in range(10))


def with_a_small_group(size):
    labels = np.repeat(range(4), [300, 250, 150 - size, size])
    return np.random.default_rng(0).normal(size=(700, 5)) + 10 * np.eye(5)[labels], labels


def components(data):
    return connected_components(kneighbors_graph(data, 10))[1]


@pytest.mark.parametrize(
    ("clusterer", "size"),
    [
        (components, 13),
        (SpectralClustering(4, affinity="nearest_neighbors", n_neighbors=15, n_init=1), 13),
        (HDBSCAN(min_cluster_size=10, copy=True), 13),
        (HDBSCAN(min_cluster_size=10, copy=True), 10),
        (HDBSCAN(min_cluster_size=50, copy=True), 60),
        (DBSCAN(4, min_samples=10, metric="precomputed"), 13),
    ],
)
@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
def test_a_group_that_halves_starve_is_untested_but_a_fragment_is_condemned(clusterer, size):
    data, labels = with_a_small_group(size)
    labels[data[:300, 1].argsort()[:size]] = 4
    if getattr(clusterer, "metric", None) == "precomputed":
        data = cdist(data, data)
    scores = cvf.stability(labels, cvf.resample(data, clusterer, runs=10))
    assert (scores.verdicts[3], scores.verdicts[4]) == ("untested", "untrustworthy")
    assert "too few points" in scores.notes[3]
    assert str(scores).splitlines()[0].endswith(" untested.")


def test_a_larger_fraction_tests_a_small_group():
    data, labels = with_a_small_group(13)
    references = cvf.resample(data, HDBSCAN(min_cluster_size=10, copy=True), runs=5, fraction=0.9)
    assert cvf.stability(labels, references).verdicts[3] in ("stable", "highly stable")


def test_references_of_the_callers_own_always_give_verdicts():
    data, labels = with_a_small_group(13)
    made = cvf.resample(data, components, runs=10)
    copies = [cvf.Reference(each.rows, each.labels, 700) for each in made]
    for references in copies, [*made, np.minimum(labels, 2)], iter([[-1] * 700]), [[0] * 700]:
        assert cvf.stability(labels, references).verdicts[3] == "untrustworthy"
    assert cvf.stability([0, 0, 1], [[5, 5, 6]]).verdicts[1] == "highly stable"


def test_resampling_depends_on_the_seed_and_not_on_the_threads():
    data, model = np.random.default_rng(0).random((80, 2)), KMeans(5, n_init=1)

    def draw(threads, seed):
        with cvf.configure(threads=threads):
            return np.array(
                [(r.rows, r.labels) for r in cvf.resample(data, model, runs=6, seed=seed)]
            )

    assert np.array_equal(draw(1, 0), draw(3, 0))
    assert not np.array_equal(draw(1, 0), draw(1, 1))
    assert model.random_state is None
    assert not hasattr(model, "labels_")


def test_resampling_takes_functions_and_precomputed_distances():
    data, truth = round_clusters()
    model = AgglomerativeClustering(3, metric="precomputed", linkage="average")
    for references in (
        cvf.resample(cdist(data, data), model, runs=3),
        cvf.resample(data, lambda x: model.fit_predict(cdist(x, x)), runs=3),
        cvf.resample(data, lambda x, k: KMeans(k, n_init=5).fit_predict(x), k=3, runs=3),
    ):
        assert cvf.stability(truth, references)["jaccard_stability"] > 0.98


@pytest.mark.parametrize(
    ("clusterer", "options", "message"),
    [
        ("kmeans", {}, "k=3"),
        (lambda data, k: data, {}, "k=3"),
        ("kmean", {"k": 2}, "Did you mean 'kmeans'"),
        ("ward", {"k": 170}, "subset"),
        (KMeans, {}, "instance"),
        (KMeans(2), {"runs": 0}, "runs"),
        (KMeans(2), {"fraction": 1.5}, "fraction"),
        (lambda data: [0, 1], {}, "lengths"),
    ],
)
def test_bad_resampling(clusterer, options, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.resample(round_clusters()[0], clusterer, **options)


def test_a_long_table_shows_the_weakest_clusters():
    labels = np.arange(200) // 4
    scores = cvf.stability(labels, [np.minimum(labels, 47)])
    assert str(scores).startswith("Stable clusters: 47 of 50. The 30 weakest")
    assert "Cluster 49:" in str(scores)
