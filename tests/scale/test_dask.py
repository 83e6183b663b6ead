"""Dask collections on the threaded scheduler, against the same rows in memory."""

import re
import subprocess
import sys
import threading
import tracemalloc
from operator import add
from pathlib import Path

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

import cvframework as cvf
from cvframework import stats
from support.same_scores import assert_same_scores, noisy_blobs

DATA, TRUTH, LABELS = noisy_blobs(300)
IN_ONE_PLACE = {"dbcv", "baker_hubert_gamma", "g_plus", "tau"}


def chunked(values, rows):
    return da.from_array(values, chunks=(rows, *[2] * (np.ndim(values) - 1)))


@pytest.mark.parametrize("amounts", [None, [0, 1, 3], [0, 0.5, 2]])
def test_every_index_with_chunks_that_do_not_line_up(amounts):
    weights = lazy = None
    if amounts:
        weights = np.random.default_rng(0).choice(amounts, 300)
        weights[:50] = 0
        lazy = chunked(weights, 40)
    truth, labels = chunked(TRUTH, 110), chunked(LABELS, 70)
    assert_same_scores(
        cvf.compare(truth, labels, "all", weights=lazy),
        cvf.compare(TRUTH, LABELS, "all", weights=weights),
    )
    found = cvf.evaluate(chunked(DATA, 130), labels, "all", weights=lazy)
    expected = cvf.evaluate(DATA, LABELS, "all", weights=weights)
    assert_same_scores(found, expected, set(expected) - IN_ONE_PLACE)
    assert all("stay on Dask's workers" in found.undefined[name] for name in IN_ONE_PLACE)


@pytest.mark.parametrize(
    "metric", ["cosine", "sqeuclidean", "cityblock", "seuclidean", "mahalanobis"]
)
def test_metrics(metric):
    data = np.where(LABELS[:, None] == -1, 0, DATA)  # zeros have no cosine, but these are noise
    found = cvf.evaluate(chunked(data, 70), LABELS, metric=metric)
    assert_same_scores(found, cvf.evaluate(data, LABELS, metric=metric))
    assert len(found.per_point["silhouette"]) == 300


def test_sparse_chunks():
    data = np.where(DATA > 1, DATA, 0)
    lazy = da.from_array(data, (70, 3)).map_blocks(csr_array)
    for options in {}, {"sample": 40}:
        assert_same_scores(
            cvf.evaluate(lazy, LABELS, **options), cvf.evaluate(csr_array(data), LABELS, **options)
        )


def test_many_clusters_take_several_passes_over_several_bands():
    data, _, labels = noisy_blobs(7000, k=3000)
    with cvf.configure(threads=4):
        found = cvf.evaluate(chunked(data, 1500), chunked(labels, 2000))
    assert_same_scores(found, cvf.evaluate(data, labels))


def test_frames_with_text_labels_and_empty_partitions():
    table = pd.DataFrame(DATA, columns=list("xyz")).assign(truth=np.array(list("abcd"))[TRUTH])
    table["label"] = pd.Categorical(LABELS)
    frame = dd.from_pandas(table, npartitions=6)
    frame, table = frame[frame.index.to_series() >= 120], table[120:]
    labels = frame.label.repartition(npartitions=4)
    assert_same_scores(cvf.compare(frame.truth, labels), cvf.compare(table.truth, table.label))
    expected = cvf.evaluate(table[list("xyz")], table.label)
    assert_same_scores(cvf.evaluate(frame[list("xyz")], labels), expected)
    unknown_chunks = frame[list("xyz")].to_dask_array()
    assert_same_scores(cvf.evaluate(unknown_chunks, table.label.to_numpy()), expected)
    assert np.isnan(unknown_chunks.shape[0])


@pytest.mark.parametrize("call", [cvf.compare, cvf.evaluate])
def test_columns_stay_together_when_each_run_of_a_frame_has_another_order(call):
    table = pd.DataFrame({"first": np.round(DATA[:, 0]) + 50, "label": LABELS})
    seeds = iter(range(1000))
    frame = dd.from_pandas(table, npartitions=3).map_partitions(
        lambda part: part.sample(frac=1, random_state=next(seeds), ignore_index=True), meta=table
    )
    expected = call(table["first"], table.label).to_dict()
    assert call(frame["first"], frame.label).to_dict() == pytest.approx(expected)


def test_frames_with_other_keys_are_not_paired_by_position():
    truth = dd.from_pandas(pd.Series(TRUTH), npartitions=3)
    labels = dd.from_pandas(pd.Series(LABELS, np.arange(300) + 7), npartitions=3)
    with pytest.raises(cvf.InputError, match=r"different pandas indexes.*to_dask_array"):
        cvf.compare(truth, labels)
    assert_same_scores(cvf.compare(truth, labels.to_dask_array()), cvf.compare(TRUTH, LABELS))


@pytest.mark.parametrize("labels", [[-1, 1, -1, 1, 1, 1], [-1, 1, -1, 1, 2, 2], [-1] * 6])
def test_noise_is_decided_on_all_the_labels(labels):
    lazy = chunked(np.array(labels), 2)
    assert_same_scores(cvf.compare(TRUTH[:6], lazy), cvf.compare(TRUTH[:6], labels))
    assert_same_scores(cvf.evaluate(DATA[:6], lazy), cvf.evaluate(DATA[:6], labels))


def test_a_sample_draws_the_same_points():
    weights = np.random.default_rng(0).integers(3, size=300)
    options = {"indices": "all", "sample": 50, "seed": 3, "weights": weights}
    found = cvf.evaluate(chunked(DATA, 300), chunked(LABELS, 8), **options)
    assert_same_scores(found, cvf.evaluate(DATA, LABELS, **options))
    assert not found.per_point


def test_single_indices_and_rank():
    data, labels = chunked(DATA, 100), chunked(LABELS, 70)
    assert cvf.get("dunn")(data, labels) == pytest.approx(cvf.get("dunn")(DATA, LABELS))
    assert cvf.get("ari")(TRUTH, labels) == pytest.approx(cvf.get("ari")(TRUTH, LABELS))
    assert cvf.match(TRUTH, labels) == cvf.match(TRUTH, LABELS)
    ranking = cvf.rank({"found": labels, "true": chunked(TRUTH, 50)}, data=data)
    assert ranking.order == cvf.rank({"found": LABELS, "true": TRUTH}, data=DATA).order


def test_memory_does_not_follow_the_rows():
    def peak(rows):
        labels = da.arange(rows, chunks=100_000) % 5
        data = da.random.default_rng(0).random((rows, 2), chunks=(100_000, 2))
        tracemalloc.start()
        with dask.config.set(scheduler="synchronous"):
            cvf.evaluate(data, labels, ["davies_bouldin", "simplified_silhouette"])
            cvf.evaluate(data, labels, "silhouette", sample=10)
            cvf.compare(labels, labels)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(100_000)  # loads what it needs
    assert peak(2_000_000) < peak(400_000) + 4e6  # the extra labels alone are 12.8 MB


def test_too_many_pairs_are_refused_and_the_rest_is_scored():
    labels = da.arange(5_000_001, chunks=1_000_000) % 2
    scores = cvf.evaluate(labels, labels, ["silhouette", "sse"])
    assert scores["sse"] == 0
    assert "5,000,000 rows; sample=" in scores.undefined["silhouette"]


@pytest.mark.parametrize("needs", [(stats.labels, stats.data), (stats.labels,), (stats.clusters,)])
def test_a_plugin_on_the_raw_rows_gathers_nothing(needs):
    plugin = cvf.internal_index(*needs, name="raw")(lambda *_: 1.0)
    scores = cvf.evaluate(chunked(DATA, 70), LABELS, ["dunn", plugin])
    assert list(scores.undefined) == ["raw"]
    assert "stay on Dask's workers" in scores.undefined["raw"]


def test_a_reducer_that_cannot_be_pickled_costs_only_its_own_index():
    lock = threading.Lock()
    locked = stats.reducer(stats.rows, combine=add)(lambda rows: lock.locked())
    plugin = cvf.internal_index(locked, name="locked")(lambda count: count)
    scores = cvf.evaluate(chunked(DATA, 70), LABELS, ["sse", plugin])
    assert list(scores.undefined) == ["locked"]
    assert "cannot pickle" in scores.undefined["locked"]


def spoilt(values, row, value):
    copy = values.astype(float)
    copy[row] = value
    return chunked(copy, 70)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"data": spoilt(DATA, 200, np.nan)}, "NaN at row 200, column 0"),
        ({"labels": spoilt(LABELS, 150, np.nan)}, "missing values.*at row 150"),
        ({"weights": spoilt(TRUTH, 299, -1)}, "-1.0 at row 299"),
        ({"weights": da.zeros(300, chunks=70)}, "all zero"),
        ({"labels": chunked(DATA[:, 0], 10)}, "continuous"),
        ({"labels": chunked(LABELS[1:], 70)}, "labels has 299 rows but data has 300"),
        ({"labels": chunked(DATA, 70)}, "has shape"),
        ({"labels": dask.delayed(LABELS)}, "Give a Dask array"),
        ({"labels": set(range(300))}, "cannot be cut"),
        ({"data": da.zeros((0, 2)), "labels": []}, "empty"),
        ({"data": spoilt(DATA, np.argmax(LABELS), 0), "metric": "cosine"}, "all zeros"),
        ({"metric": "precomputed"}, "does not take Dask"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.evaluate(**{"data": chunked(DATA, 100), "labels": LABELS} | arguments)


def test_dask_is_not_imported_without_a_collection():
    code = "import sys, cvframework as c; c.compare([0], [0]); print('dask' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_manual_s_examples_run(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "scale.md").read_text()
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, {})
    printed = capsys.readouterr().out
    assert "95% interval" in printed
    assert "undefined" not in printed
