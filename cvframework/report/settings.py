"""What someone needs to know to repeat a report."""

import sys
from collections.abc import Iterable
from typing import Any

from cvframework.inputs.data import column_names
from cvframework.registry import plugins
from cvframework.report.study import Study

MOST_COLUMNS = 50


def describe(study: Study, *, rows: int, data: Any, **given: Any) -> dict[str, str]:
    """The rows of the table of settings. An argument that played no part is None, and has none."""
    shape: tuple[int, ...] = getattr(data, "shape", ())
    found = {"rows": f"{rows:,}" + (", weighted" if study.weights is not None else "")}
    if len(shape) == 2 and given["metric"] != "precomputed":
        names = list(map(str, column_names(data)[:MOST_COLUMNS]))
        listing = ": " + ", ".join(names + ["…"] * (shape[1] > MOST_COLUMNS)) if names else ""
        found["columns"] = f"{shape[1]:,}{listing}"
    if study.choice:
        found["ks"] = spans(study.choice.ks)
    found |= {name: _spell(value) for name, value in given.items() if value is not None}
    found["noise"] = _spell(study.noise)
    if study.truth is not None:
        found["truth_noise"] = _spell(study.truth_noise)
    return found | {"indices": ", ".join(study.indices)}


def spans(ks: Iterable[int]) -> str:
    """Whole numbers as "1-5,8"."""
    given = set(ks)
    starts, ends = (sorted(k for k in given if k + step not in given) for step in (-1, 1))
    return ",".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True))


def versions() -> dict[str, str]:
    """The versions of the plugins, and of the libraries that a result depends on."""
    from importlib.metadata import version

    libraries = {name: version(name) for name in ("numpy", "scipy", "scikit-learn")}
    providers = {plugin.distribution: plugin.version for plugin in plugins()}
    return {**providers, "python": sys.version.split()[0], **libraries}


def _spell(value: object) -> str:
    return " ".join(str(getattr(value, "__name__", value)).split())
