"""The built-in indices, a module for each family. They load like any other plugin."""

import pkgutil
from importlib import import_module
from typing import TypeVar

import cvframework as cvf

K = TypeVar("K", bound=cvf.Index)


def _declared(kind: type[K]) -> list[K]:
    """The indices of one kind that the modules declare, alone or in a list."""
    modules = [import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]
    values = [value for module in modules for value in vars(module).values()]
    members = [each for value in values for each in (value if type(value) is list else [value])]
    return list({id(each): each for each in members if isinstance(each, kind)}.values())


@cvf.hookimpl
def cvframework_external_indices() -> list[cvf.ExternalIndex]:
    return _declared(cvf.ExternalIndex)


@cvf.hookimpl
def cvframework_internal_indices() -> list[cvf.InternalIndex]:
    return _declared(cvf.InternalIndex)


@cvf.hookimpl
def cvframework_hierarchical_indices() -> list[cvf.HierarchicalIndex]:
    return _declared(cvf.HierarchicalIndex)


@cvf.hookimpl
def cvframework_stability_indices() -> list[cvf.StabilityIndex]:
    return _declared(cvf.StabilityIndex)


@cvf.hookimpl
def cvframework_relative_indices() -> list[cvf.RelativeIndex]:
    return _declared(cvf.RelativeIndex)
