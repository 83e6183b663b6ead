"""Writes cases as Python code."""

import sys
from contextlib import suppress
from typing import Any

import numpy as np

from cvframework import registry
from cvframework.engine.stability import Reference
from cvframework.errors import InputError
from cvframework.index import Index


def preamble(index: Index) -> str:
    """The imports, and a line that gives the index the name `index`."""
    return f"import numpy as np\nimport cvframework as cvf\n{_fetch(index)}\n"


def call(function: str, arguments: dict[str, Any]) -> str:
    parts = [f"{name}={literal(value)}" for name, value in arguments.items()]
    if sum(map(len, parts)) < 66:
        return f"{function}({', '.join(parts)})"
    return f"{function}(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def literal(value: Any) -> str:
    if isinstance(value, Reference):
        return f"cvf.Reference({value.rows}, {value.labels})"
    if isinstance(value, np.ndarray):
        shown = literal(value.tolist())
        return f"np.float32({shown})" if value.dtype == np.float32 else shown
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return repr(value).removesuffix(".0")


def _fetch(index: Index) -> str:
    name = index.name.partition("(")[0]
    with suppress(InputError):
        if (change := _as_variant(index, registry.get(name))) is not None:
            return f"index = cvf.get({name!r}){change}"
    # Otherwise it is a variable: in a notebook, beside its formula, or in some other module.
    for module in ("__main__", getattr(index.formula, "__module__", ""), *list(sys.modules)):
        for variable, value in list(getattr(sys.modules.get(module), "__dict__", {}).items()):
            if not variable.startswith("_") and (change := _as_variant(index, value)) is not None:
                line = "" if module == "__main__" else f"from {module} import {variable}\n"
                return f"{line}index = {variable}{change}"
    return f"index = {name if name.isidentifier() else '...'}  # the index that was tested"


def _as_variant(index: Index, other: Any) -> str | None:
    """The code that makes `index` of `other`, if they differ by their parameters at most."""
    if type(other) is not type(index) or other.formula is not index.formula:
        return None
    params = {k: v for k, v in index.params.items() if other.params.get(k, v) != v}
    if other.with_params(**params).recipe != index.recipe:
        return None
    return call(".with_params", params) if params else ""
