"""Runs the guide: Python blocks in one namespace, each printing the text block that follows it."""

import re
import shlex
from pathlib import Path

from support.cli import run

GUIDE = Path(__file__).parents[2] / "docs" / "guide.md"
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```\n(?:```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)


def test_the_guide(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code, printed in BLOCK.findall(GUIDE.read_text(encoding="utf-8")):
        if language == "python":
            exec(code, names)
            assert capsys.readouterr().out == printed
        else:
            Path("wine.html").unlink()
            for line in code.splitlines():
                result = run(*shlex.split(line)[1:])
                assert result.status == 0, result.err
    assert names["report"].verdict in Path("wine.html").read_text(encoding="utf-8")
    assert len(list(tmp_path.glob("*.png"))) == 4
