"""Threads, progress, interruption and what importing costs."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import pytest
from sklearn.metrics import silhouette_score
from threadpoolctl import threadpool_info, threadpool_limits

import cvframework as cvf
from cvframework.runtime.settings import thread_limit
from cvframework.runtime.threads import parallel_map
from support.blobs import blobs

DATA, LABELS = blobs(1200)
EXPECTED = pytest.approx(silhouette_score(DATA, LABELS))


def threads_used(_=None):
    def identify(_):
        time.sleep(0.001)
        return threading.current_thread()

    return len(set(parallel_map(identify, range(12), label="")))


@pytest.mark.parametrize("threads", [1, 3])
def test_users_set_the_threads(threads):
    before = thread_limit()
    with cvf.configure(threads=threads):
        assert threads_used() == threads
        assert cvf.get("silhouette")(DATA, LABELS) == EXPECTED
    assert thread_limit() == before


def test_work_inside_work_starts_no_more_threads():
    with cvf.configure(threads=2):
        assert parallel_map(threads_used, range(2), label="") == [1, 1]


def test_calls_from_several_threads_leave_blas_as_it_was():
    with threadpool_limits(2, user_api="blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        scores = list(pool.map(lambda _: cvf.get("silhouette")(DATA, LABELS), range(12)))
        assert threadpool_info() == before
    assert scores == [EXPECTED] * 12


def test_joblib_workers_keep_to_their_share():
    calls = joblib.delayed(thread_limit)(), joblib.delayed(cvf.get("silhouette"))(DATA, LABELS)
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        assert joblib.Parallel(2)(calls) == [1, EXPECTED]


def test_ctrl_c_stops_every_thread():
    done = []

    def step(number):
        if number == 4:
            signal.raise_signal(signal.SIGINT)
        time.sleep(0.005)
        done.append(number)

    before = threading.active_count()
    with cvf.configure(threads=2), pytest.raises(KeyboardInterrupt):
        parallel_map(step, range(10_000), label="")
    assert len(done) < 5_000
    assert threading.active_count() <= before


@pytest.mark.parametrize("terminal", [True, False])
def test_a_bar_shows_in_a_terminal_only(terminal, capsys, monkeypatch):
    monkeypatch.setattr("cvframework.runtime.progress.DELAY_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    cvf.evaluate(DATA, LABELS)
    printed = capsys.readouterr()
    assert ("Distances" in printed.err) if terminal else not printed.err
    assert not printed.out


def test_importing_loads_no_heavy_package():
    heavy = {"dask", "hypothesis", "matplotlib", "numba", "pandas", "pyarrow", "scipy", "sklearn"}
    code = "import sys, cvframework; cvframework.indices(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not heavy & set(loaded.stdout.split())
