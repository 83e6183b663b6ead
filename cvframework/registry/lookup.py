"""Finds indices by name or by trait."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from functools import cache
from typing import Any, TypeAlias, TypeVar

from cvframework.errors import InputError, suggest
from cvframework.hookspecs import PROJECT
from cvframework.index import KINDS, Index
from cvframework.index.record import NOT_TRAITS
from cvframework.registry.loading import Plugin, built_in_for_a_plugin, name_key, plugins
from cvframework.stats.definition import COSTS, Statistic

IndicesLike: TypeAlias = str | Index | Iterable[str | Index] | None
K = TypeVar("K", bound=Index)

TRAITS = {"kind", "cost", "needs"} | {f.name for kind in KINDS for f in fields(kind)} - NOT_TRAITS


class Registry:
    """The installed indices. One whose bare name is taken is named `distribution:name`."""

    def __init__(self, providers: Sequence[Plugin]) -> None:
        self.distributions = [plugin.distribution for plugin in providers]
        offered = [index for plugin in providers for index in plugin.indices]
        built_in = {
            name_key(n) for i in offered if i.plugin == PROJECT for n in (i.name, *i.aliases)
        }
        claims = Counter(name_key(index.name) for index in offered)
        self.indices: list[Index] = []
        # A built-in comes before an outsider, and a name before an alias.
        self._claims: dict[str, dict[tuple[bool, bool], list[Index]]] = {}
        for index in offered:
            bare, qualified = index.name, f"{index.plugin}:{index.name}"
            outsider = index.plugin != PROJECT
            if outsider and (name_key(bare) in built_in or claims[name_key(bare)] > 1):
                index = replace(index, name=qualified)
            self.indices.append(index)
            names = {name_key(bare): False, name_key(qualified): False}
            for key, is_alias in (
                {name_key(alias): True for alias in index.aliases} | names
            ).items():
                self._claims.setdefault(key, {}).setdefault((outsider, is_alias), []).append(index)

    def get(self, name: str) -> Index:
        claims = self._claims.get(name_key(name))
        if not claims:
            bare = [key for key in self._claims if ":" not in key]
            raise InputError(
                f"There is no index {name!r}.{suggest(name_key(name), bare)} "
                "`cvframework list` shows them all."
            )
        candidates = claims[min(claims)]
        if len(candidates) > 1:
            choices = "".join(f"\n  {index.name}: {index.summary}" for index in candidates)
            raise InputError(f"The name {name!r} is ambiguous. Use one of:{choices}")
        return candidates[0]


@cache
def _complete() -> Registry:
    return Registry(plugins())


def registry() -> Registry:
    early = () if plugins.cache_info().currsize else built_in_for_a_plugin()
    return Registry(early) if early else _complete()


def get(name: str | Index) -> Index:
    """The index with this name or alias, in any letter case. An index stands for itself."""
    if isinstance(name, Index):
        return name
    if not isinstance(name, str):
        raise InputError(
            f"{name!r} is neither the name of an index nor an index. To make one of a function, "
            "use cvf.external_index(stats.truth, stats.labels)(function) or "
            "cvf.internal_index(stats.data, stats.labels)(function)."
        )
    return registry().get(name)


def indices(**traits: Any) -> list[Index]:
    """The installed indices that have all the given traits, by name.

    Besides the declared traits there are `kind`, `family`, `cost`, `plugin` (a distribution's
    name) and `needs` (a statistic or its name, or several, that the index must rest on).
    """
    found = registry().indices
    for trait, wanted in traits.items():
        _check_query(trait, wanted)
        found = [index for index in found if _has(index, trait, wanted)]
    return sorted(found, key=lambda index: index.name)


def select(chosen: IndicesLike, kind: type[K], default: Iterable[str] = ()) -> list[K]:
    """The indices that an `indices=` argument stands for: names, indices, "all", or None."""
    if chosen is None:
        chosen = default
    selected: dict[str, K] = {}
    for each in (
        chosen if isinstance(chosen, Iterable) and not isinstance(chosen, str) else [chosen]
    ):
        for index in indices(kind=kind.kind) if each == "all" else [get(each)]:
            if not isinstance(index, kind):
                raise InputError(
                    f"indices has {index.name}, which is {index.kind}, but this call takes "
                    f"{kind.kind} indices. `cvframework list --kind {kind.kind}` shows them."
                )
            if selected.setdefault(index.name, index).recipe != index.recipe:
                raise InputError(f"indices has two different ones named {index.name}. Rename one.")
    if not selected:
        raise InputError("indices is empty. Name an index, or pass None for the default ones.")
    return list(selected.values())


def _check_query(trait: str, wanted: Any) -> None:
    if trait not in TRAITS:
        raise InputError(
            f"There is no trait {trait!r}.{suggest(trait, TRAITS)} "
            f"The traits: {', '.join(sorted(TRAITS))}."
        )
    installed = registry().indices
    choices: dict[str, Iterable[str]] = {
        "kind": (kind.kind for kind in KINDS),
        "cost": COSTS,
        "best": ("max", "min"),
        "family": (index.family for index in installed),
        "plugin": registry().distributions,
        "needs": (name for index in installed for name in index.statistics),
    }
    known = sorted(set(choices.get(trait, ())))
    for value in _several(wanted) if known else ():
        if isinstance(value, str) and name_key(value) not in map(name_key, known):
            raise InputError(
                f"There is no {trait} {value!r}.{suggest(value, known)} Choose from: "
                f"{', '.join(known)}."
            )


def _has(index: Index, trait: str, wanted: Any) -> bool:
    if trait == "needs":
        names = (w.name if isinstance(w, Statistic) else name_key(w) for w in _several(wanted))
        return set(names) <= set(index.statistics)
    if trait not in index.traits:
        return False
    value = index.traits[trait]
    if isinstance(value, str) and isinstance(wanted, str):
        return name_key(value) == name_key(wanted)
    return bool(value == (tuple(wanted) if isinstance(wanted, list) else wanted))


def _several(wanted: Any) -> Iterable[Any]:
    return wanted if isinstance(wanted, list | tuple | set) else [wanted]
