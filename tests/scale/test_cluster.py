"""A real cluster of two worker processes."""

import asyncio
import os
import platform
import signal
import subprocess
import sys
from contextlib import suppress
from operator import add, or_

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client

import cvframework as cvf
from cvframework import stats
from support.same_scores import assert_same_scores, noisy_blobs

DATA, TRUTH, LABELS = noisy_blobs(4000)
INTERNAL = ["sse", "davies_bouldin", "det_ratio", "silhouette", "dunn", "hubert_gamma", "sd_index"]

SCRIPT = """
import operator, sys
import dask.array as da, distributed, numpy as np
import cvframework as cvf
from cvframework import stats

class Longest:
    value = 0.0
    def add(self, tile): self.value = max(self.value, tile.values.max())
    def merge(self, other): self.value = max(self.value, other.value)

@stats.statistic(stats.distances)
def longest(distances):
    found = yield stats.Reduction(distances, Longest)
    return found.value

@stats.reducer(stats.rows, combine=operator.add)
def total(rows):
    return rows.values.sum()

@cvf.internal_index(total, longest)
def mine(total, longest):
    return total + longest

with distributed.Client(sys.argv[1]):
    print(mine(da.arange(10, chunks=3), np.arange(10) % 2))
"""


@pytest.fixture
def client(cluster):
    with Client(cluster) as connected:
        connected.wait_for_workers(2)
        yield connected


def lazy():
    return da.from_array(DATA, (450, 2)), da.from_array(TRUTH, 1100), da.from_array(LABELS, 700)


def test_all_indices_equal_those_in_memory(client):
    data, truth, labels = lazy()
    assert_same_scores(cvf.compare(truth, labels, "all"), cvf.compare(TRUTH, LABELS, "all"))
    found = cvf.evaluate(data.persist(), labels, "all")
    assert set(found.undefined) == {"dbcv", "baker_hubert_gamma", "g_plus", "tau"}
    defined = [name for name in found if name not in found.undefined]
    assert_same_scores(found, cvf.evaluate(DATA, LABELS, defined))
    expected = cvf.evaluate(DATA, LABELS, sample=200)
    assert_same_scores(cvf.evaluate(data, labels, sample=200), expected)


def test_columns_of_a_shuffled_frame(client):
    table = pd.DataFrame(DATA, columns=list("xyz")).assign(truth=TRUTH.astype(str), label=LABELS)
    frame = dd.from_pandas(table, npartitions=4).shuffle("x", ignore_index=True)
    assert_same_scores(cvf.compare(frame.truth, frame.label), cvf.compare(table.truth, LABELS))
    found, expected = (
        cvf.evaluate(*each).to_dict()
        for each in [(frame[list("xyz")], frame.label), (DATA, LABELS)]
    )
    # Its sample goes by the rows' positions.
    assert found.pop("plausibility") == pytest.approx(expected.pop("plausibility"), abs=0.05)
    assert found == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("source", [stats.rows, stats.distances])
def test_both_workers_share_a_pass_and_the_client_takes_no_part(client, source):
    measurers = stats.reducer(source, combine=or_)(lambda _: {os.getpid()})
    seen = set()
    plugin = cvf.internal_index(measurers)(lambda pids: seen.update(pids) or 0)
    data, _, labels = lazy()
    plugin(data, labels)
    assert seen == set(client.run(os.getpid).values())


def test_the_workers_let_go_of_the_rows_after_a_call(client):
    data, _, labels = lazy()
    before = set(client.refcount)
    cvf.evaluate(data, labels)
    client.sync(asyncio.sleep, 0.1)  # futures are released in the client's event loop
    assert set(client.refcount) == before


def test_a_plugin_from_a_script_reaches_the_workers(cluster):
    command = [sys.executable, "-c", SCRIPT, cluster.scheduler_address]
    assert float(subprocess.check_output(command, text=True)) == 45 + 9


def test_bad_input_on_a_worker_is_an_input_error(client):
    data = DATA.copy()
    data[2345, 1] = np.inf
    with pytest.raises(cvf.InputError, match="infinite value at row 2345, column 1"):
        cvf.evaluate(da.from_array(data, 500), LABELS)


@pytest.mark.parametrize("stage", ["table", "rows", "distances"])
def test_a_worker_killed_midway_changes_nothing(client, stage, tmp_path):
    before, marker, own = set(client.run(os.getpid).values()), tmp_path / "died", os.getpid()

    def die_once(is_midway):
        if is_midway and os.getpid() != own:
            with suppress(FileExistsError):
                marker.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)
        return 0

    data, truth, labels = lazy()
    if stage == "table":
        labels = labels.map_blocks(lambda b, block_id: b + die_once(block_id == (3,)), dtype=int)
        assert_same_scores(cvf.compare(truth, labels, "all"), cvf.compare(TRUTH, LABELS, "all"))
    else:
        measures = {
            "rows": lambda rows: die_once(rows.first > 2000),
            "distances": lambda tile: die_once(tile.row_span.start > 2000),
        }
        killer = stats.reducer(getattr(stats, stage), combine=add)(measures[stage])
        plugin = cvf.internal_index(killer, name="killer")(lambda zero: zero)
        found = cvf.evaluate(data, labels, [*INTERNAL, plugin])
        assert not found.undefined
        assert_same_scores(found, cvf.evaluate(DATA, LABELS, INTERNAL))
    assert marker.exists()
    assert before - set(client.run(os.getpid).values())


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="the cost is glibc's")
def test_tiles_reuse_memory_under_the_trim_threshold_that_dask_sets(cluster):
    def page_faults():
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt

    rows = 24_000
    data, labels = da.random.default_rng(0).random((rows, 8)), np.arange(rows) % 3
    with Client(cluster) as client:
        assert all(client.run(os.getenv, "MALLOC_TRIM_THRESHOLD_").values())
        for _ in range(2):  # the first run loads the compiled code
            before = sum(client.run(page_faults).values())
            cvf.evaluate(data, labels, "dunn")
        faults = sum(client.run(page_faults).values()) - before
    pages_of_all_tiles = rows**2 / 2 * 8 / 4096
    assert faults < pages_of_all_tiles / 4
