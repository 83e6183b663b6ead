"""Runs indices on problems, and applies the rules for undefined scores and bounds."""

import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from cvframework.arrays import Array
from cvframework.engine.problem import Problem, solve
from cvframework.errors import PluginWarning, UndefinedIndexError
from cvframework.scores import Breakdown, ByLabel, Findings, Scores
from cvframework.stats.definition import Statistic

ROUNDING = 1e-13  # a score this little outside its bounds is put on them; any more is left to show


class Runnable(Protocol):
    """What the engine reads of an index."""

    @property
    def name(self) -> str: ...
    @property
    def aliases(self) -> tuple[str, ...]: ...
    @property
    def recipe(self) -> Statistic[Any]: ...
    @property
    def best(self) -> str | None: ...
    @property
    def bounds(self) -> tuple[float, float]: ...


def score_one(problem: Problem, index: Runnable) -> float:
    """One score. Raises `UndefinedIndexError`, or whatever the formula raised."""
    solve([problem], [index.recipe])
    try:
        return read_score(problem, index)
    except UndefinedIndexError as reason:
        raise UndefinedIndexError(f"{index.name} is undefined: {reason}") from None
    except Exception as error:
        error.add_note(f"Raised by the index {index.name}.")
        raise


def score(problems: Sequence[Problem], indices: Sequence[Runnable]) -> list[Scores]:
    """Every index on every problem. An index that fails does not cost the others."""
    solve(problems, [index.recipe for index in indices])
    return [Scores(collect(problem, indices), problem.coverage) for problem in problems]


def collect(problem: Problem, indices: Sequence[Runnable]) -> Findings:
    """The scores, reasons and parts of a problem that has been solved."""
    found = Findings()
    for index in indices:
        name = index.name
        found.best[name], found.aliases[name] = index.best, index.aliases
        try:
            found.values[name] = read_score(problem, index)
            if isinstance(result := problem.known[index.recipe], Breakdown):
                _add_parts(found, problem, name, result)
        except UndefinedIndexError as reason:
            found.values[name], found.undefined[name] = math.nan, str(reason)
        except Exception as error:
            cause = f"raised {type(error).__name__}: {error}"
            found.values[name], found.undefined[name] = math.nan, f"{name} {cause}"
            warnings.warn(f"The index {name} {cause}", PluginWarning, stacklevel=4)
    return found


def read_score(problem: Problem, index: Runnable) -> float:
    result = problem.known[index.recipe]
    if isinstance(result, ZeroDivisionError):  # a formula in Python's floats, not NumPy's
        raise UndefinedIndexError("its formula divides by zero on this input")
    if isinstance(result, Exception):
        raise result
    value = float(result.value if isinstance(result, Breakdown) else result)
    if math.isnan(value):
        identical: float | None = getattr(index, "identical", None)
        if identical is None or not problem.is_identical():
            raise UndefinedIndexError("its formula is 0/0 on this input")
        return float(identical)
    low, high = index.bounds
    nearest = min(max(value, low), high)
    is_rounding = abs(value - nearest) <= ROUNDING * max(1.0, abs(nearest))
    return (float(nearest) if is_rounding else value) + 0.0  # adding zero turns -0.0 into 0.0


def _add_parts(found: Findings, problem: Problem, name: str, result: Breakdown) -> None:
    found.per_cluster.update(_by_label(name, result.per_cluster, problem.cluster_names))
    found.per_class.update(_by_label(name, result.per_class, problem.class_names))
    per_point = result.per_point
    if result.per_cell is not None and problem.point_cells:
        per_point = result.per_cell[problem.point_cells()]
    if per_point is not None:
        found.per_point[name] = problem.for_all_rows(per_point)


def _by_label(
    name: str, parts: Array | Mapping[str, Array] | None, labels: Array | None
) -> dict[str, ByLabel]:
    if parts is None or labels is None:
        return {}
    named = parts if isinstance(parts, Mapping) else {"": parts}
    return {
        f"{name}.{part}" if part else name: ByLabel(labels, np.asarray(values)[: len(labels)])
        for part, values in named.items()
    }
