"""A table gives the same scores in every form in which people save it."""

import gzip
import io
import pickle
import subprocess
import sys
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from cvframework.files.formats import decoding
from support.cli import IRIS, run

NAMED = ("--labels", "cluster", "--truth", "species")
CLEAN = IRIS.read_text().replace("setosa", "sétosa")
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": EUROPEAN.encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "accents composed and not": CLEAN.replace("é", "e\u0301", 7),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 40),
    "no last line end": CLEAN.rstrip(),
    "title": "Iris, clustered\n\n" + CLEAN,
    "padded title": "Iris;;;;;\nExported;2024;;;;\n;;;;;\n" + EUROPEAN,
    "title that is a column's name": "Cluster\n" + CLEAN,
    "excel's separator line": "sep=;\n" + EUROPEAN,
    "group names": "Sepal,,Petal,,Groups,\n" + CLEAN,
    "empty rows": CLEAN.replace("1\n", "1\n\n,,,,,\n  \n", 3) + ",,,,,\n\n",
    "empty last column": CLEAN.replace("\n", ",\n"),
    "other case and spaces": f" {HEADER.upper().replace(',', ' , ')}\n{BODY}",
    "spaces after commas": CLEAN.replace(",", ", "),
    "a note with a line break": f"{HEADER},note\n" + BODY.replace("\n", ',"a,\n""b"""\n'),
    "row names from write.table": HEADER
    + "".join(f'\n"{i}",{line}' for i, line in enumerate(BODY.splitlines(), 1)),
}


@pytest.mark.parametrize("form", FORMS)
def test_text_as_it_is_saved(form, save, iris, scores_as):
    result = scores_as(iris, save(FORMS[form]), *NAMED)
    assert len(result["columns"]["features"]) == 4


@pytest.mark.parametrize("form", FORMS)
def test_the_header_is_found_without_its_names(form, save, iris, scores_as):
    shift = form == "row names from write.table"
    scores_as(iris, save(FORMS[form]), "--labels", 6 + shift, "--truth", 5 + shift)


def test_no_header(save, iris, scores_as):
    result = scores_as(iris, save(BODY), "--labels", "6", "--truth", "5")
    assert result["files"][0]["header_row"] is None


def test_the_reading_is_reported(save):
    out = run("evaluate", save(("Title\n" + EUROPEAN).encode("cp1252")), *NAMED).out
    assert "encoding 'cp1252', separator ';', decimal ',', header on row 2" in out
    assert "Used 150 rows" in out
    assert "'petal_width'" in out


def test_options_override_each_choice(save, iris, scores_as):
    content = "a b c d e f\n" + BODY.replace(",", " ").replace("é", "ř") + "\nSource: x\n\n"
    options = "--encoding cp1250 --separator space --skip-rows 1 --header no --skip-footer 1"
    name = save(content.encode("cp1250"))
    result = scores_as(iris, name, *options.split(), "--labels", "6", "--truth", "5")
    assert result["files"][0]["encoding"] == "cp1250"


def test_an_accent_far_into_a_file(save):
    name = save(("a,b\n" + "x,1\n" * 100_000 + "é,2\n").encode("cp1252"))
    result = run("compare", name, "--truth", "b", "--labels", "a", "--index", "entropy", "--json")
    assert set(result.json["per_cluster"]["entropy"]) == {"x", "é"}


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize("name", ["t.csv", "t.CSV.gz", "t.xlsx", "t.parquet"])
def test_what_pandas_writes(name, index, iris, scores_as):
    iris = iris.sample(frac=1, random_state=0)
    write = {".xlsx": iris.to_excel, ".parquet": iris.to_parquet}
    write.get(Path(name).suffix, iris.to_csv)(name, index=index)
    assert list(scores_as(iris, name, *NAMED)["left_out"].values()) == ["row names"] * index


@pytest.mark.parametrize("index", [True, False])
def test_pandas_default_names_are_a_header(index, save, iris, scores_as):
    iris.set_axis(range(6), axis=1).to_csv("t.csv", index=index)
    scores_as(iris, "t.csv", "--labels", "5", "--truth", "4")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(pack, monkeypatch, iris, scores_as):
    piped = io.BufferedReader(io.BytesIO(pack(EUROPEAN.encode())))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
    scores_as(iris, "-", *NAMED)


def test_sheets(iris, scores_as):
    with pd.ExcelWriter("t.xlsx") as book:
        iris[:60].to_excel(book, sheet_name="Some", index=False)
        iris.to_excel(book, sheet_name="All", index=False, startrow=3, startcol=2)
    assert "'Some', 'All'. Choose one with --sheet" in run("evaluate", "t.xlsx", *NAMED).refusal
    assert "no sheet 'x'" in run("evaluate", "t.xlsx", *NAMED, "--sheet", "x").refusal
    assert scores_as(iris, "t.xlsx", *NAMED, "--sheet", "all")["files"][0]["header_row"] == 4
    scores_as(iris[:60], "t.xlsx", *NAMED, "--sheet", "1")


@pytest.mark.parametrize("header", ["", "label\n"])
def test_arrays_and_lists(header, save, iris, scores_as):
    np.save("data.npy", iris.iloc[:, :4].to_numpy())
    np.save("species.npy", iris.species.to_numpy(str))
    np.savetxt("floats.txt", iris.cluster)
    names = save(header + "\n".join(iris.species).replace("setosa", "set osa") + "\n\n", "s.txt")
    scores_as(iris, "data.npy", "floats.txt", "--truth", names)
    scores_as(iris, "data.npy", "--labels", "floats.txt", "--truth", "species.npy")


def test_the_sheet_that_has_the_columns(iris, scores_as):
    with pd.ExcelWriter("t.xlsx") as book:
        pd.DataFrame({"Read me": ["Iris"]}).to_excel(book, sheet_name="Notes")
        pd.concat([iris, pd.DataFrame({"species": ["Total"]})]).to_excel(book, sheet_name="Data")
    assert "totals" in run("evaluate", "t.xlsx", *NAMED).refusal
    assert scores_as(iris, "t.xlsx", *NAMED, "--skip-footer", 1)["files"][0]["sheet"] == "Data"


def test_an_embedding_in_parquet(iris, scores_as):
    iris[["species", "cluster"]].assign(vector=list(iris.iloc[:, :4].to_numpy())).to_parquet("t.pq")
    assert "--embedding" in run("evaluate", "t.pq", *NAMED).refusal
    scores_as(iris, "t.pq", *NAMED, "--embedding", "vector")


def test_a_list_in_which_some_labels_have_commas(save):
    first = save("B\nT, naive\nB\nNK\nT, naive\nNK\nB\n", "a.txt")
    second = save("1\n2\n1\n3\n2\n3\n1\n", "b.txt")
    assert run("compare", first, second, "--index", "rand", "--json").json["scores"] == {"rand": 1}


def test_a_first_row_that_could_be_either(save):
    name = save("ann\nbob\nbob\ncy\n", "a.txt")
    assert "--header" in run("compare", name, name).refusal
    assert run("compare", name, save("1\n2\n2\n3\n"), "--header", "no", "--json").json["rows"] == 4


@pytest.mark.parametrize("store", [np.asarray, sparse.csc_matrix])
def test_anndata(store, iris, scores_as):
    data = iris.iloc[:, :4].to_numpy()
    obs = iris[["species", "cluster"]].astype(str).rename(index=str).assign(n_genes=7.5)
    anndata.AnnData(store(data), obs, obsm={"X_pca": data[:, :2]}).write_h5ad("t.h5ad")
    scores_as(iris, "t.h5ad", *NAMED)
    sepals = iris.drop(columns=["petal_length", "petal_width"])
    scores_as(sepals, "t.h5ad", *NAMED, "--embedding", "X_pca")
    assert "'X', 'X_pca'" in run("evaluate", "t.h5ad", *NAMED, "--embedding", "umap").refusal


@pytest.mark.parametrize(
    ("name", "module", "package"),
    [("t.xlsx", "python_calamine", "python-calamine"), ("t.h5ad", "anndata.io", "anndata")],
)
def test_a_missing_package_gives_its_command(name, module, package, save, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install "{package}"' in run("evaluate", save("x", name), *NAMED).refusal


class MakesAFile:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize("name", ["objects.npy", "t.npy", "t.pkl", "t.csv"])
def test_nothing_is_unpickled(name, save):
    np.save("objects.npy", np.array([MakesAFile()]))
    if name != "objects.npy":
        save(pickle.dumps(MakesAFile()), name)
    assert name in run("compare", name, name).refusal
    assert not Path("unpickled").exists()


@pytest.mark.parametrize("suffix", [".csv.gz", ".xlsx", ".parquet", ".npy", ".h5ad"])
@pytest.mark.parametrize("damage", ["empty", "truncated", "noise", "text inside", "named csv"])
def test_damaged_files(suffix, damage, save, iris):
    write = {
        ".csv.gz": iris.to_csv,
        ".xlsx": iris.to_excel,
        ".parquet": iris.to_parquet,
        ".npy": lambda name: np.save(name, np.ones((150, 4))),
        ".h5ad": anndata.AnnData(np.ones((150, 4))).write_h5ad,
    }
    write[suffix](f"whole{suffix}")
    whole = Path(f"whole{suffix}").read_bytes()
    content = {
        "empty": b"",
        "truncated": whole[: len(whole) // 2],
        "noise": np.random.default_rng(0).bytes(5000),
        "text inside": CLEAN,
        "named csv": whole[:-9],
    }
    name = save(content[damage], "t.csv" if damage == "named csv" else f"t{suffix}")
    assert name in run("evaluate", name, *NAMED).refusal


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (" \n\n", "is empty"),
        (HEADER, "no rows"),
        (HEADER + "\n\n\n", "no rows"),
        (CLEAN[:-16], "row 151: expected 6 cells and found 4"),
        (CLEAN.replace("a,1\n", "a,1,9\n", 1), "row 2: expected 6 cells and found 7"),
        (CLEAN.replace("a,1\n", 'a,"1\n', 1), "row 2: a quote is not closed"),
        (CLEAN[:-2] + '"1', "row 151: a quote is not closed"),
        (CLEAN + "1,2,3,4,Total,5\n", "--skip-footer 1"),
        (CLEAN + CLEAN, "repeated among the data"),
    ],
    ids=range(10),
)
def test_broken_text(content, cause, save):
    assert cause in run("compare", save(content), *NAMED).refusal


def test_an_open_quote_in_an_unused_column_loses_no_rows(save):
    name = save('a,b,note\n1,1,x\n1,2,"y\n2,2,z\n2,1,"w"\n3,3,v\n')
    assert "row 3: a quote" in run("compare", name, "--truth", "a", "--labels", "b").refusal


def test_limits(save, monkeypatch):
    wide = save("1," * 200_001 + "1\n")
    assert "the limit is 200,000" in run("evaluate", wide, *NAMED).refusal
    assert "longer than 8 MB" in run("evaluate", save("x" * 9 * 2**20), *NAMED).refusal
    monkeypatch.setattr(decoding, "MAX_BYTES", 1000)
    for name in (save(CLEAN), save(gzip.compress(CLEAN.encode()), "t.gz")):
        assert "limit for text" in run("evaluate", name, *NAMED).refusal


def test_a_whole_process_reads_a_pipe():
    command = [sys.executable, "-m", "cvframework", "compare", "-", *NAMED, "--index", "ari"]
    done = subprocess.run(command, input=CLEAN.encode(), capture_output=True, check=True)
    assert b"0.730238" in done.stdout
