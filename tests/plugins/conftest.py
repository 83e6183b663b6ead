import importlib
import os
import site
import subprocess
import sys
import sysconfig
import textwrap
import venv
from pathlib import Path

import pytest

import cvframework as cvf
from cvframework.registry import lookup

PRELUDE = """
import cvframework as cvf
from cvframework import stats

def constant(name, value=0.5, **traits):
    return cvf.external_index(stats.pair_counts, name=name, **traits)(lambda pairs: value)
"""


def forget_plugins():
    importlib.invalidate_caches()
    cvf.plugins.cache_clear()
    lookup._complete.cache_clear()


@pytest.fixture
def add_plugin(tmp_path, monkeypatch):
    """Puts a distribution with this source on the path, laid out as pip would leave it."""
    monkeypatch.syspath_prepend(tmp_path)
    modules = []

    def add(name, source, entry="mine"):
        modules.append(module := name.replace("-", "_"))
        (tmp_path / f"{module}.py").write_text(PRELUDE + textwrap.dedent(source))
        (info := tmp_path / f"{module}-1.2.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.2\n")
        (info / "entry_points.txt").write_text(f"[cvframework]\n{entry} = {module}\n")
        forget_plugins()

    yield add
    for module in modules:
        sys.modules.pop(module, None)
    forget_plugins()


@pytest.fixture
def shell(tmp_path):
    """Runs commands in an empty folder, in a new environment that sees our packages."""
    root, folder = tmp_path / "environment", tmp_path / "work"
    venv.create(root)
    folder.mkdir()
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": root}))
    lines = [f"import site; site.addsitedir({each!r})\n" for each in site.getsitepackages()]
    (packages / "outer.pth").write_text("".join(lines))
    for command in "pip", "pytest", "cvframework":
        (root / "bin" / command).write_text(f'#!/bin/sh\nexec python -P -m {command} "$@"\n')
        (root / "bin" / command).chmod(0o755)
    variables = os.environ | {"PATH": f"{root / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def run(script, status=0):
        done = subprocess.run(
            ["sh", "-ec", script], cwd=folder, env=variables, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    run.folder = folder
    return run
