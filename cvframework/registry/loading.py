"""Loads each plugin on its own, so that a broken one costs nothing but itself."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

import pluggy

from cvframework import hookspecs
from cvframework.errors import PluginWarning, suggest
from cvframework.index import KINDS, Index

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

HOOKS = {f"cvframework_{kind.kind}_indices": kind for kind in KINDS}


@dataclass(frozen=True)
class Plugin:
    """An entry point, with the indices that it offers or the reason why it was skipped."""

    name: str
    distribution: str
    version: str
    indices: tuple[Index, ...] = ()
    error: str | None = None


@cache
def plugins() -> tuple[Plugin, ...]:
    """Every installed plugin, the built-in one first. They load on first use."""
    from importlib.metadata import entry_points

    loaded = map(_load, entry_points(group=hookspecs.PROJECT))
    return tuple(
        sorted(loaded, key=lambda p: (p.distribution != hookspecs.PROJECT, p.distribution, p.name))
    )


def _load(entry: "EntryPoint") -> Plugin:
    assert entry.dist
    plugin = Plugin(entry.name, entry.dist.name, entry.dist.version)
    try:
        offered = offered_by(entry.load())
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        message = f"Skipped the plugin {plugin.name!r} of {plugin.distribution}. {cause}"
        warnings.warn(message, PluginWarning, stacklevel=2)
        return replace(plugin, error=cause)
    return replace(plugin, indices=tuple(replace(i, plugin=plugin.distribution) for i in offered))


def offered_by(module: object) -> list[Index]:
    manager = pluggy.PluginManager(hookspecs.PROJECT)
    manager.add_hookspecs(hookspecs)
    manager.register(module)
    hooks = [caller.name for caller in manager.get_hookcallers(module) or []]
    for hook in hooks:
        if hook not in HOOKS:
            raise LookupError(f"there is no hook {hook!r}.{suggest(hook, HOOKS)}")
    if not hooks:
        raise LookupError("it has no function marked with @cvframework.hookimpl")

    offered: list[Index] = []
    for hook in hooks:
        kind = HOOKS[hook]
        [result] = getattr(manager.hook, hook)() or [None]  # pluggy drops a result of None
        found = list(result) if hasattr(result, "__iter__") else None
        if found is None or not all(isinstance(index, kind) for index in found):
            raise TypeError(
                f"{hook} must return a list of {kind.__name__}, not {found or result!r}"
            )
        offered += found
    for name, count in Counter(index.name for index in offered).items():
        if count > 1:
            raise ValueError(f"it offers {count} indices named {name!r}")
    return offered
