import re
import shlex
from pathlib import Path

import pytest

from support.cli import IRIS, run

MANUAL = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text()


@pytest.mark.parametrize("line", re.findall(r"^cvframework (.*)", MANUAL, re.MULTILINE))
def test_the_manual_s_commands_run(line):
    result = run(*(IRIS if word == "examples/iris.csv" else word for word in shlex.split(line)))
    assert (result.status, result.err) == (0, "")
    assert result.out
