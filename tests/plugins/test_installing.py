"""Plugins that pip builds, installs and removes, each time in an environment of its own."""

import json
import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import cvframework as cvf
from cvframework.testing import check_index
from support.cli import IRIS, run

ROOT = Path(__file__).parents[2]


def blocks(page):
    return re.findall(r"```(sh|python)\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def plain_cs_index(data, labels):
    clusters = [data[labels == label] for label in np.unique(labels)]
    centres = [points.mean(axis=0) for points in clusters]
    widths = sum(cdist(points, points).max(axis=1).mean() for points in clusters)
    return widths / np.sort(cdist(centres, centres))[:, 1].sum()


def test_the_example_appears_everywhere_once_installed_and_goes_when_removed(shell):
    shell(f"pip install {shlex.quote(str(ROOT / 'plugins' / 'example'))}")
    listed = json.loads(shell("cvframework list --plugin cvframework-example --json"))
    assert [each["name"] for each in listed] == ["braun_blanquet", "cs_index"]
    assert "farthest_companions" in shell("cvframework describe cs_index")
    assert "Passed" in shell("cvframework check --plugin cvframework-example --tries 100")

    random = np.random.default_rng(0)
    data, labels = random.normal(size=(900, 3)), random.integers(4, size=900)  # several tiles
    np.savetxt(
        shell.folder / "a.csv", np.c_[data, labels], "%.17g", ",", header="x,y,z,c", comments=""
    )
    found = json.loads(shell("cvframework evaluate a.csv --labels c --index all --json"))
    assert found["scores"]["cs_index"] == pytest.approx(plain_cs_index(data, labels))
    compare = f"cvframework compare {shlex.quote(str(IRIS))} --truth species --labels cluster"
    found = json.loads(shell(f"{compare} --index all --json"))["scores"]
    assert found["braun_blanquet"] == min(found["pair_precision"], found["pair_recall"])

    shell("pip uninstall --yes cvframework-example")
    assert "cs_index" not in shell("cvframework list")


def test_the_tutorial_goes_from_an_empty_folder_to_an_audited_index(shell):
    printed, python = "", []
    for language, code in blocks("docs/plugins.md"):
        if language == "sh":
            printed += shell(code, status=int("# exits with 1" in code))
        elif path := re.match(r"# (\S+\.py)\n", code):
            (shell.folder / path[1]).write_text(code)
        else:
            python.append(code)
    steps = ["passed in", "symmetric=True is refuted", "Passed", "| triangle inequality |"]
    assert [step for step in steps if step not in printed] == []
    assert "co_grouping" not in shell("cvframework list")
    (shell.folder / "notebook.py").write_text("\n".join(python))
    shell("python notebook.py")


def test_the_page_on_checking_runs():
    python = [code for language, code in blocks("docs/checking.md") if language == "python"]
    assert python
    exec("\n".join(python), {"__name__": "example"})


def test_the_manual_names_only_statistics_that_exist():
    page = (ROOT / "docs" / "plugins.md").read_text("utf-8")
    rows = page.partition("## The statistics")[2].partition("\n## ")[0].splitlines()
    named = {
        name for row in rows if "|" in row for name in re.findall(r"`(\w+)`", row.split("|")[1])
    }
    assert len(named) > 20
    assert named <= set(cvf.stats.__all__)


def test_the_internal_template_passes_its_checks(tmp_path):
    assert run("new-plugin", tmp_path / "Gap-Share", "--kind", "internal").status == 0
    module = runpy.run_path(str(tmp_path / "Gap-Share" / "gap_share" / "__init__.py"))
    [index] = module["cvframework_internal_indices"]()
    assert "scale_invariant" in check_index(index, tries=100)


@pytest.mark.parametrize(
    "name", ["2fast", "my index", "a.b", "json", "class", "numpy", "rand", "x-"]
)
def test_a_name_that_could_not_work_is_refused(tmp_path, name):
    assert name in run("new-plugin", tmp_path / name).refusal
    assert not any(tmp_path.iterdir())


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "README.md").write_text("precious")
    assert "already exists" in run("new-plugin", tmp_path / "mine").refusal
    assert (tmp_path / "mine" / "README.md").read_text() == "precious"
