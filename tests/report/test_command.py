import html
import re
import shlex
import shutil
from pathlib import Path

import pytest

from support.cli import IRIS, run


@pytest.fixture(autouse=True)
def in_a_folder_with_iris(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(IRIS, "my iris.csv")


def page(path="report.html"):
    return Path(path).read_text(encoding="utf-8")


def test_a_labeling_with_truth():
    found = run("report", "my iris.csv", "--labels", "cluster", "--truth", "species", "--json").json
    verdict = "3 clusters: weakly separated; a partial match to the known classes."
    assert (found["verdict"], found["output"]) == (verdict, "report.html")
    assert f"<h1>{verdict}</h1>" in page()
    assert "petal_width" in page()


@pytest.mark.parametrize(
    "options",
    [
        "--features 'petal*' --standardize --ks 1-4,6 --runs 3 --seed 2 --clusterer ward",
        "--labels cluster --labels species --noise none --index db,dunn --sample none --title=-x",
    ],
)
def test_the_command_on_the_page_makes_the_same_page(options):
    assert run("report", "my iris.csv", *shlex.split(options)).status == 0
    command = html.unescape(re.search("<dt>command</dt><dd>(.*?)</dd>", page())[1])
    assert run(*shlex.split(command)[1:], "-o", "again.html").status == 0
    assert page("again.html") == page()


def test_a_file_of_labels_and_classes_alone():
    Path("pairs.csv").write_text("found,known\n" + "a,x\nb,y\n" * 5)
    result = run("report", "pairs.csv", "--labels", "found", "--truth", "known")
    assert "2 clusters: identical to the known classes." in result.out


def test_no_file_is_replaced_unasked():
    words = "report", "my iris.csv", "--labels", "cluster"
    Path("report.html").write_text("mine")
    assert "--output" in run(*words).refusal
    assert ".html" in run(*words, "-o", "my iris.csv").refusal
    assert run(*words, "--index", "nonsense", "-o", "report.html").refusal
    assert page() == "mine"
    assert run(*words, "-o", "report.html").status == 0
    assert "<h1>" in page()
