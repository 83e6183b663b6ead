"""The command line on a folder of Parquet files."""

import json
import socket
import subprocess
import sys

import dask
import numpy as np
import pandas as pd
import pytest

import cvframework as cvf
from cvframework.files.folder import pieces
from support.cli import run
from support.same_scores import noisy_blobs

DATA, TRUTH, LABELS = noisy_blobs(300)
TABLE = pd.DataFrame(DATA, columns=list("xyz")).assign(
    kind=np.array(list("abcd"))[TRUTH], found=LABELS
)
COLUMNS = "--labels", "found", "--truth", "kind"

# Runs a command, and reports each address that it binds or connects to.
WATCHED = """
import json, sys
from cvframework.cli import main
seen = []
sys.addaudithook(
    lambda event, args: event in ("socket.bind", "socket.connect") and seen.append([event, args[1]])
)
status = main(sys.argv[1:])
print(json.dumps(seen), file=sys.stderr)
sys.exit(status)
"""


def save(table, folder):
    for start in range(0, len(table), 100):
        table[start : start + 100].to_parquet(folder / f"part{start}.parquet", row_group_size=30)
    (folder / "_SUCCESS").touch()
    return folder


def in_memory(data=DATA, truth=TRUTH, labels=LABELS, **options):
    scores = {**cvf.evaluate(data, labels, **options), **cvf.compare(truth, labels, **options)}
    return pytest.approx(scores, rel=1e-9)


def test_a_folder_scores_as_its_rows_do(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_VALUES", 250)  # two row groups
    result = run("evaluate", save(TABLE, tmp_path), *COLUMNS, "--json").json
    assert result["scores"] == in_memory()
    assert (result["rows"], result["columns"]["features"]) == (300, ["x", "y", "z"])


def test_a_column_may_be_in_the_names_of_subfolders(tmp_path):
    TABLE.to_parquet(tmp_path, partition_cols=["found"])
    assert run("evaluate", tmp_path, *COLUMNS, "--json").json["scores"] == in_memory()


def test_weights_and_dropped_rows(tmp_path):
    table = TABLE.assign(times=np.arange(300) % 3, found=LABELS.astype(str))
    table.loc[:99, "kind"] = table.loc[150, "y"] = table.loc[250, "found"] = None
    options = "--weights", "times", "--missing", "drop", "--json"
    result = run("evaluate", save(table, tmp_path), *COLUMNS, *options).json
    kept = table.dropna().index
    assert result["scores"] == in_memory(DATA[kept], TRUTH[kept], LABELS[kept], weights=kept % 3)
    assert result["rows_dropped"] == 102


def test_spelling_is_judged_across_files(tmp_path):
    table = TABLE.copy()
    table.loc[200:, "kind"] = table.kind.str.upper()
    words = "compare", save(table, tmp_path), *COLUMNS, "--json"
    assert "differ only in case" in run(*words).refusal
    scores = run(*words, "--spelling", "merge").json["scores"]
    assert scores == pytest.approx(cvf.compare(TRUTH, LABELS).to_dict())


def test_files_may_differ_in_the_types_of_their_numbers(tmp_path):
    TABLE[:100].astype({"found": "int8", "x": "int8"}).to_parquet(tmp_path / "a.parquet")
    TABLE[100:].astype({"found": float}).to_parquet(tmp_path / "b.parquet")
    TABLE[:0].to_parquet(tmp_path / "empty.parquet")
    data = DATA.copy()
    data[:100, 0] = np.trunc(data[:100, 0])
    assert run("evaluate", tmp_path, *COLUMNS, "--json").json["scores"] == in_memory(data)


@pytest.mark.parametrize(
    ("change", "words", "message"),
    [
        ({"id": np.arange(300)}, [], "'id' looks like an ID"),
        ({"old": np.arange(300) // 100}, [], "'old' looks like another clustering"),
        ({"x": TABLE.x.where(TABLE.index != 150)}, [], "row 151, column 'x'"),
        ({"kind": TABLE.kind.where(TABLE.index != 150)}, [], "part100.parquet, row 51"),
        ({}, ["--features", "w"], "no column 'w'"),
        ({}, ["--standardize"], "--standardize needs all rows"),
        ({}, ["--missing", "singletons"], "singletons needs all rows"),
        ({}, ["--per-point", "points.csv"], "--per-point cannot"),
        ({}, ["--scheduler", ""], "not an address"),
        ({}, ["--scheduler", ":8786"], "not an address"),
    ],
)
def test_refusals(tmp_path, change, words, message):
    folder = save(TABLE.assign(**change), tmp_path)
    assert message in run("evaluate", folder, *COLUMNS, *words).refusal


def test_folders_that_cannot_be_read(tmp_path):
    assert "no file whose name ends in" in run("compare", tmp_path, *COLUMNS).refusal
    (save(TABLE, tmp_path) / "cut.parquet").write_bytes(b"PAR1")
    assert "cut.parquet" in run("compare", tmp_path, *COLUMNS).refusal
    (tmp_path / "_delta_log").mkdir()
    assert "Delta table" in run("compare", tmp_path, *COLUMNS).refusal


def test_a_scheduler_that_does_not_answer(tmp_path):
    with socket.socket() as closed, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        result = run("compare", save(TABLE, tmp_path), *COLUMNS, "--scheduler", address)
    assert f"cannot connect to the scheduler at {address}" in result.refusal


def watch(*words):
    command = [sys.executable, "-c", WATCHED, "evaluate", *words, *COLUMNS, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["scores"] == in_memory()
    return {(event, *address) for event, address in json.loads(done.stderr)}


def test_it_connects_to_the_scheduler_alone(cluster, tmp_path):
    port = int(cluster.scheduler_address.rpartition(":")[2])
    seen = watch(save(TABLE, tmp_path), "--scheduler", cluster.scheduler_address)
    assert seen == {("socket.connect", "127.0.0.1", port)}


def test_it_opens_no_socket_without_the_option(cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_SCHEDULER_ADDRESS", cluster.scheduler_address)
    assert watch(save(TABLE, tmp_path)) == set()
