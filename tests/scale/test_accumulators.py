import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn import metrics

import cvframework as cvf
from cvframework import stats
from support.same_scores import assert_same_scores, noisy_blobs

ACCUMULATED = """
    ball_hall banfeld_raftery calinski_harabasz centroid_silhouette cluster_size_entropy
    cubic_clustering_criterion davies_bouldin_rms davies_bouldin_squared det_ratio ksq_det_w
    log_det_ratio log_ss_ratio mean_sse partition_separation r_squared ratkowsky_lance
    ratkowsky_lance_mean_root rcip scott_symons sd_dis sd_scat sse sse_per_cluster trace_cov_w
    trace_wib wb_index xie_beni xie_beni_star
""".split()  # noqa: SIM905
NAMES = [[0, 1, 2, -1], [-1, 1], [-1], ["a", 7, (1, 2), -1], [10**12, 5, 3]]
WEIGHTS = [[1], [0, 1, 3], [0, 0.25, 1, 2.5]]
quick = settings(max_examples=40, deadline=None, derandomize=True)


def column(random, values, rows):
    return np.fromiter((values[i] for i in random.integers(len(values), size=rows)), object)


def accumulate(make, draw, first, labels, weights):
    """Deal the rows into batches, some of them empty, and merge the accumulators in any order."""
    batch_of_row = np.array(draw(st.lists(st.integers(0, 6), min_size=60, max_size=60)))
    accumulators = [make() for _ in range(3)]
    for batch in draw(st.permutations(range(7))):
        rows = batch_of_row == batch
        draw(st.sampled_from(accumulators)).update(
            first[rows], labels[rows].tolist(), weights=weights[rows]
        )
    while len(accumulators) > 1:
        one, other, *accumulators = draw(st.permutations(accumulators))
        accumulators.append(one.merge(pickle.loads(pickle.dumps(other))))
    return accumulators[0]


@quick
@given(st.data(), st.integers(0, 999), st.sampled_from(NAMES), st.sampled_from(WEIGHTS))
def test_any_split_gives_the_external_scores(data, seed, names, amounts):
    random = np.random.default_rng(seed)
    truth, labels = column(random, ["x", "y", "junk"], 60), column(random, names, 60)
    weights = random.choice(amounts, 60)
    options = {"truth_noise": data.draw(st.sampled_from(["auto", "junk"]))}
    merged = accumulate(
        lambda: cvf.ExternalAccumulator(**options), data.draw, truth, labels, weights
    )
    expected = cvf.compare(truth, labels, "all", weights=weights, **options)
    found = merged.scores("all")
    assert_same_scores(found, expected)
    assert found.undefined == expected.undefined


@quick
@given(st.data(), st.integers(0, 999), st.sampled_from(NAMES), st.sampled_from(WEIGHTS))
def test_any_split_gives_the_internal_scores(data, seed, names, amounts):
    random = np.random.default_rng(seed)
    points = random.normal(size=(60, 2)) + data.draw(st.sampled_from([0, 1e12]))
    labels, weights = column(random, names, 60), random.choice(amounts, 60)
    noise = data.draw(st.sampled_from(["auto", None, names[0]]))
    merged = accumulate(lambda: cvf.InternalAccumulator(noise), data.draw, points, labels, weights)
    expected = cvf.evaluate(points, labels, ACCUMULATED, weights=weights, noise=noise)
    assert_same_scores(merged.scores(ACCUMULATED), expected)


def test_late_labels_far_from_the_origin_agree_with_scikit_learn():
    data, truth, _ = noisy_blobs(400)
    data = np.round(data * 64) / 64  # so that adding the offset loses nothing
    internal, external = cvf.InternalAccumulator(), cvf.ExternalAccumulator()
    for rows in np.array_split(np.argsort(truth), 9):
        internal.update(data[rows] + 2.0**40, truth[rows])
        external.update(truth[rows], data[rows, 0] > 0)
    assert internal.scores()["calinski_harabasz"] == pytest.approx(
        metrics.calinski_harabasz_score(data, truth), rel=1e-12
    )
    assert external.scores()["ari"] == pytest.approx(
        metrics.adjusted_rand_score(truth, data[:, 0] > 0)
    )


def test_every_other_internal_index_says_why():
    data, _, labels = noisy_blobs(100)
    scores = cvf.InternalAccumulator().update(data, labels).scores("all")
    assert set(scores) - set(scores.undefined) >= set(ACCUMULATED)
    assert {"silhouette", "davies_bouldin", "dbcv"} < set(scores.undefined)
    assert all("accumulator keeps only" in reason for reason in scores.undefined.values())


@pytest.mark.parametrize("kind", [cvf.ExternalAccumulator, cvf.InternalAccumulator])
def test_size_does_not_grow_with_the_rows(kind):
    data, truth, labels = noisy_blobs(1000)
    first = data if kind is cvf.InternalAccumulator else truth
    accumulator = kind().update(first, labels)
    size = len(pickle.dumps(accumulator))
    for _ in range(30):
        accumulator.update(first, labels)
    assert len(pickle.dumps(accumulator)) < 1.1 * size < 5000


@pytest.mark.parametrize(
    ("data", "labels", "weights", "message"),
    [
        ([[0, np.nan]], [9], None, "NaN"),
        ([[0, 1, 2]], [9], None, "3 columns, but earlier rows have 2"),
        ([[0, 1]], [9, 9], None, "lengths must be equal"),
        ([[0, 1]], [None], None, "missing"),
        ([[0, 1]], [9], [-1], "not negative"),
        ([], [9], None, "empty"),
    ],
)
def test_a_bad_internal_batch_changes_nothing(data, labels, weights, message):
    good, _, clusters = noisy_blobs(50, features=2)
    accumulator = cvf.InternalAccumulator().update(good, clusters)
    with pytest.raises(cvf.InputError, match=message):
        accumulator.update(data, labels, weights=weights)
    assert_same_scores(accumulator.scores(ACCUMULATED), cvf.evaluate(good, clusters, ACCUMULATED))


@pytest.mark.parametrize(
    ("truth", "labels", "weights"),
    [([5], [np.nan], None), ([5], [1, 2], None), ([5], [1], [np.inf]), ([[5]], [1], None)],
)
def test_a_bad_external_batch_changes_nothing(truth, labels, weights):
    accumulator = cvf.ExternalAccumulator().update([0, 0, 1], [0, 1, 1])
    with pytest.raises(cvf.InputError):
        accumulator.update(truth, labels, weights=weights)
    assert_same_scores(accumulator.scores(), cvf.compare([0, 0, 1], [0, 1, 1]))


def test_merging_changes_neither_side():
    one = cvf.InternalAccumulator().update([[0], [2]], [0, 0])
    other = cvf.InternalAccumulator().update([[4], [8]], [0, 0])
    merged = one.merge(other).update([[1]], [0])
    assert [each.scores("sse")["sse"] for each in (one, other, merged)] == pytest.approx([2, 8, 40])


@pytest.mark.parametrize(
    "other",
    [
        cvf.ExternalAccumulator(),
        cvf.InternalAccumulator(noise=None),
        cvf.InternalAccumulator().update([[0, 1]], [0]),
        "text",
    ],
)
def test_unlike_accumulators_do_not_merge(other):
    with pytest.raises(cvf.InputError, match=r"cannot be merged|same features"):
        cvf.InternalAccumulator().update([[0]], [0]).merge(other)


def test_what_only_all_the_rows_can_show_is_refused_by_scores():
    with pytest.raises(cvf.InputError, match="empty"):
        cvf.InternalAccumulator().update([], []).scores()
    with pytest.raises(cvf.InputError, match="all zero"):
        cvf.ExternalAccumulator().update([0], [0], weights=[0]).scores()
    with pytest.raises(cvf.InputError, match="truth_noise"):
        cvf.ExternalAccumulator().update([-1, 1], [0, 0]).update([2], [0]).scores()
    measured = cvf.ExternalAccumulator()
    for value in np.linspace(0, 1, 30):
        measured.update([0], [value])
    with pytest.raises(cvf.InputError, match="continuous"):
        measured.scores()


def test_only_all_the_data_can_be_too_small():
    accumulator = cvf.InternalAccumulator().update([[1e-200]], [0])
    with pytest.raises(cvf.InputError, match="Rescale"):
        accumulator.scores()
    assert accumulator.update([[2]], [0]).scores("sse")["sse"] == pytest.approx(2)


def test_batches_of_different_types_share_their_labels():
    accumulator = cvf.InternalAccumulator()
    accumulator.update(np.array([[0, 1], [1, 1]], np.float32), np.array([1, 2], np.int8))
    accumulator.update(csr_array([[2.0, 0], [5, 0]]), [1.0, "1"])
    accumulator.update(pd.DataFrame([[3, 3]]), pd.Series([2], dtype="category"))
    assert dict(accumulator.scores("sse").per_cluster["sse"]) == {1: 2.5, 2: 4, "1": 0}


def test_scatter_is_pooled_once_the_clusters_matrices_pass_their_limit():
    data, _, labels = noisy_blobs(3000, features=300, k=200)  # 18 million values for them all
    accumulator = cvf.InternalAccumulator()
    for rows in np.array_split(np.argsort(labels), 3):
        accumulator.update(data[rows], labels[rows])
    names = ["sse", "trace_wib", "scott_symons"]
    scores = accumulator.scores(names)
    assert_same_scores(scores, cvf.evaluate(data, labels, names))
    assert list(scores.undefined) == ["scott_symons"]
    assert "pass the limit" in scores.undefined["scott_symons"]
    assert len(pickle.dumps(accumulator)) < 4e6


@pytest.mark.parametrize(
    ("features", "scatter", "reason"), [(5000, True, "pass the limit"), (3, False, "scatter=False")]
)
def test_centroids_outlast_the_scatter(features, scatter, reason):
    data, _, labels = noisy_blobs(40, features)
    accumulator = cvf.InternalAccumulator(scatter=scatter)
    scores = accumulator.update(data[:9], labels[:9]).update(data[9:], labels[9:]).scores("all")
    assert scores["sse"] == pytest.approx(cvf.get("sse")(data, labels))
    assert reason in scores.undefined["det_ratio"]


def test_a_plugin_cannot_overlook_the_weights():
    @cvf.external_index(stats.contingency, requires=(stats.unweighted,))
    def rows(table):
        return table.n

    accumulator = cvf.ExternalAccumulator().update([0, 1], [0, 1])
    assert accumulator.scores(rows)["rows"] == 2
    assert "rows" in accumulator.update([0], [0], weights=[2]).scores(rows).undefined


def test_a_frame_with_its_columns_in_another_order_is_refused():
    frame, labels = pd.DataFrame({"a": [0, 2, 9, 9], "b": [50, 50, 0, 4]}), [0, 0, 1, 1]
    seen = cvf.InternalAccumulator().update(frame.to_numpy(), labels).update(frame, labels)
    with pytest.raises(cvf.InputError, match="column 'b' where earlier rows have 'a'"):
        seen.update(frame[["b", "a"]], labels)
    with pytest.raises(cvf.InputError, match="same order"):
        seen.merge(cvf.InternalAccumulator().update(frame[["b", "a"]], labels))
    assert seen.scores("sse")["sse"] == pytest.approx(2 * (2 + 8))
