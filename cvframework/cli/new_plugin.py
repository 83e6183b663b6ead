"""Write a small package with an index, its entry point and its property tests."""

import argparse
import keyword
import re
import shlex
import sys
from importlib.metadata import packages_distributions
from importlib.resources import files
from pathlib import Path
from string import Template

import cvframework as cvf
from cvframework.cli.output import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the new folder, package and index")
    parser.add_argument("--kind", choices=["external", "internal"], default="external")


def run(args: argparse.Namespace) -> None:
    folder = Path(args.name)
    module = _module_name(folder.name)
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise cvf.InputError(f"{folder} already exists. Choose another name.")
    layout = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        f"{module}/__init__.py": f"{args.kind}.py",
        "tests/test_traits.py": "test_traits.py",
    }
    for path, template in layout.items():
        text = (files("cvframework.cli") / "plugin_template" / f"{template}.txt").read_text("utf-8")
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(Template(text).substitute(name=folder.name, module=module))
    target = shlex.quote(str(folder) if folder.is_absolute() else f"./{folder}")
    say(f"Wrote {folder}. Put your formula in {folder / module / '__init__.py'}, then:\n")
    say(f"  pip install -e {target}\n  cvframework check {module}\n  cvframework audit {module}")


def _module_name(name: str) -> str:
    module = name.lower().replace("-", "_")
    if not re.fullmatch("[a-z]([a-z0-9_]*[a-z0-9])?", module) or not name.isascii():
        raise cvf.InputError(
            f"{name!r} cannot name a package. Use letters, digits and hyphens, such as my-index."
        )
    taken = {*sys.stdlib_module_names, *packages_distributions(), *keyword.kwlist}
    taken |= {"cvframework", "cvframework_indices", "cvf", "stats", "np", "tests", "all"}
    taken |= {each for index in cvf.indices() for each in (index.name, *index.aliases)}
    if module in taken:
        raise cvf.InputError(f"the name {module} is taken by a module or an index. Choose another.")
    return module
