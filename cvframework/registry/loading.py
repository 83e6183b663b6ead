"""Loads each plugin on its own, so that a broken one costs nothing but itself."""

import inspect
import traceback
import warnings
from collections import Counter
from collections.abc import Iterable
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

    return _load_all(entry_points(group=hookspecs.PROJECT))


def built_in_for_a_plugin() -> tuple[Plugin, ...]:
    """The built-in plugin alone, if the caller is a plugin that is not ready to be loaded.

    So a plugin can build on `cvf.get("f_measure")` in its hook, or as it is imported.
    """
    from importlib.metadata import entry_points

    entries = entry_points(group=hookspecs.PROJECT)
    packages = {entry.value.replace(":", ".").partition(".")[0] for entry in entries}
    for frame, _ in traceback.walk_stack(inspect.currentframe()):
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package in packages and frame.f_code.co_name in ("<module>", *HOOKS):
            return _load_all(e for e in entries if e.dist and e.dist.name == hookspecs.PROJECT)
    return ()


def name_key(name: str) -> str:
    """Names that differ only in case, hyphens or spaces are one name."""
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def _load_all(entries: Iterable["EntryPoint"]) -> tuple[Plugin, ...]:
    loaded: list[Plugin] = []
    for entry in sorted(entries, key=lambda entry: entry.name):
        loaded.append(_load(entry, loaded))
    return tuple(
        sorted(loaded, key=lambda p: (p.distribution != hookspecs.PROJECT, p.distribution))
    )


def _load(entry: "EntryPoint", earlier: Iterable[Plugin]) -> Plugin:
    assert entry.dist
    plugin = Plugin(entry.name, entry.dist.name, entry.dist.version)
    siblings = [i for p in earlier if p.distribution == plugin.distribution for i in p.indices]
    try:
        offered = offered_by(entry.load())
        _check_names(siblings + offered)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        message = f"Skipped the plugin {plugin.name!r} of {plugin.distribution}. {cause}"
        warnings.warn(message, PluginWarning, stacklevel=2)
        return replace(plugin, error=cause)
    return replace(plugin, indices=tuple(replace(i, plugin=plugin.distribution) for i in offered))


def offered_by(module: object) -> list[Index]:
    """What a plugin's hooks return. Raises if they are not as they should be."""
    manager = pluggy.PluginManager(hookspecs.PROJECT)
    manager.add_hookspecs(hookspecs)
    manager.register(module)
    hooks = [caller.name for caller in manager.get_hookcallers(module) or []]
    for hook in hooks:
        if hook not in HOOKS:
            raise LookupError(f"there is no hook {hook!r}.{suggest(hook, HOOKS)}")
    for hook in HOOKS.keys() - hooks:
        if hasattr(module, hook):
            raise LookupError(f"{hook} is not marked with @cvframework.hookimpl")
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
    return offered


def _check_names(offered: list[Index]) -> None:
    for name in (name for index in offered for name in (index.name, *index.aliases)):
        if not isinstance(name, str) or ":" in name or name_key(name) in ("", "all"):
            raise ValueError(f"{name!r} cannot be an index's name. Give text with no colon")
    for name, count in Counter(name_key(index.name) for index in offered).items():
        if count > 1:
            raise ValueError(f"it offers {count} indices named {name!r}")
