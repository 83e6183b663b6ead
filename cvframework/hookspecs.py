"""The hooks through which a plugin offers its indices. The built-in ones use them too."""

from collections.abc import Iterable

import pluggy

from cvframework.index import (
    ExternalIndex,
    HierarchicalIndex,
    InternalIndex,
    RelativeIndex,
    StabilityIndex,
)

PROJECT = "cvframework"  # also the entry point group
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def cvframework_external_indices() -> Iterable[ExternalIndex]:
    """Indices that compare a clustering with known classes."""
    return []


@hookspec
def cvframework_internal_indices() -> Iterable[InternalIndex]:
    """Indices that judge a clustering by its data."""
    return []


@hookspec
def cvframework_hierarchical_indices() -> Iterable[HierarchicalIndex]:
    """Indices that judge a hierarchy by its data."""
    return []


@hookspec
def cvframework_stability_indices() -> Iterable[StabilityIndex]:
    """Indices that measure how well clusters recur in reference partitions."""
    return []


@hookspec
def cvframework_relative_indices() -> Iterable[RelativeIndex]:
    """Rules that choose k from a sequence of clusterings."""
    return []
