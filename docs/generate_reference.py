"""Write docs/reference/ from the registry: python docs/generate_reference.py"""

import sys
from itertools import groupby
from pathlib import Path

import cvframework as cvf
from cvframework.index import KINDS

FOLDER = Path(__file__).parent / "reference"
NOTICE = "<!-- Written by docs/generate_reference.py. Edit the index, not this page. -->"
BETTER = {"max": "higher", "min": "lower", None: "neither"}
IN_OTHER_ROWS = {"kind", "family", "plugin", "best", "bounds", "cost"}
OVERVIEW = """# Index reference

`cvframework describe NAME` prints the same facts. [Which index?](../indices.md) helps to choose,
and explains the traits and costs."""


def plain(text):
    """Keep a formula's symbols from being read as Markdown."""
    return text.replace("*", r"\*").replace("|", r"\|").replace("<", "&lt;")


def entry(index):
    claims = {k: v for k, v in index.traits.items() if k not in IN_OTHER_ROWS and v is not None}
    facts = {
        "Better": BETTER[index.best],
        "Range": "{:g} to {:g}".format(*index.bounds),
        "Cost": index.cost,
        "Traits": ", ".join(f"`{name}={value}`" for name, value in claims.items()),
        "Parameters": ", ".join(f"`{name}={value!r}`" for name, value in index.params.items()),
        "Aliases": ", ".join(f"`{alias}`" for alias in index.aliases),
        "Source": index.source,
    }
    listed = "\n".join(f"- {name}: {fact}" for name, fact in facts.items() if fact)
    return f"## {index.name}\n\n{plain(index.description)}\n\n{listed}"


def pages():
    """The text of each page, by file name."""
    overview, written = [NOTICE, OVERVIEW], {}
    for kind in (each.kind for each in KINDS):
        overview.append(f"## {kind.capitalize()}")
        found = sorted(cvf.indices(kind=kind, plugin="cvframework"), key=lambda i: i.family)
        rows = ["| family | indices |", "|---|---|"]
        for family, group in groupby(found, key=lambda index: index.family):
            members, page = list(group), f"{family}.md"
            title = family.replace("_", " ")
            about = sys.modules[members[0].formula.__module__].__doc__.strip()
            parts = [NOTICE, f"# {kind.capitalize()} indices: {title}", plain(about)]
            written[page] = "\n\n".join([*parts, *map(entry, members)]) + "\n"
            links = ", ".join(f"[{index.name}]({page}#{index.name})" for index in members)
            rows.append(f"| [{title}]({page}) | {links} |")
        overview.append("\n".join(rows))
    return written | {"README.md": "\n\n".join(overview) + "\n"}


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for old in FOLDER.glob("*.md"):
        old.unlink()
    for name, text in pages().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
