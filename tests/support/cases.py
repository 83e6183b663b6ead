"""The stored cases: values that peers confirm, textbook examples and hard inputs."""

import json
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "cases"


def _read(name):
    return json.loads((FOLDER / f"{name}.json").read_text())


PEER_CASES = {case["name"]: case for case in _read("peer-values")["cases"]}
TEXTBOOK = _read("textbook")
HARD_INPUTS = _read("hard-inputs")
