"""Running the command line inside the test's process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from cvframework.cli import main

IRIS = Path(__file__).parents[2] / "examples" / "iris.csv"


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=_refuse)

    @property
    def refusal(self):
        """The message of a run that refused its input."""
        assert (self.status, self.out) == (2, ""), self
        return self.err


def run(*words):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
    return Run(status, out.getvalue(), err.getvalue())


def _refuse(constant):
    raise ValueError(f"{constant} is not JSON")
