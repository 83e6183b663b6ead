import re
import runpy
from pathlib import Path

import pytest

import cvframework as cvf

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "CONTRIBUTING.md",
        "docs/scoring.md",
        "docs/choosing.md",
        "docs/stability.md",
        "docs/significance.md",
        "docs/plausibility.md",
    ],
)
def test_the_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {"__name__": "example"})


def test_the_reference_is_what_the_registry_gives():
    expected = runpy.run_path(str(ROOT / "docs" / "generate_reference.py"))["pages"]()
    written = {page.name: page.read_text("utf-8") for page in ROOT.glob("docs/reference/*.md")}
    assert written == expected, "run: python docs/generate_reference.py"


def test_every_built_in_has_a_summary_a_formula_and_a_source():
    built_in = cvf.indices(plugin="cvframework")
    assert [i.name for i in built_in if "\n\n" not in i.description or not i.source] == []


def test_links_lead_to_files():
    links = [
        (p, to) for p in PAGES for to in re.findall(r"\]\((?!http)([^)#]+)", p.read_text("utf-8"))
    ]
    assert [(page.name, to) for page, to in links if not (page.parent / to).exists()] == []
