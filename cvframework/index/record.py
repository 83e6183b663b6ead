"""What all kinds of index have in common."""

import inspect
import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Literal, Self, TypeVar

from cvframework.errors import InputError, suggest
from cvframework.stats import given, guards
from cvframework.stats.definition import Cost, Statistic, statistic

K = TypeVar("K", bound="Index")
NOT_TRAITS = {"recipe", "name", "aliases", "description", "source"}


@dataclass(frozen=True, kw_only=True, repr=False)
class Index:
    """A formula over statistics, with its traits. A trait that is None makes no claim."""

    kind: ClassVar[str]

    recipe: Statistic[Any]
    name: str
    aliases: tuple[str, ...] = ()
    description: str = ""  # the docstring: a line on what it measures, then the formula
    source: str = ""  # where it was published
    family: str = ""  # by default, the name of the formula's module
    plugin: str | None = field(default=None, compare=False)  # the distribution that provides it

    best: Literal["max", "min"] | None = None
    bounds: tuple[float, float] = (-math.inf, math.inf)
    drifts_with_k: bool | None = None  # whether, with no structure to find, it follows k

    def __post_init__(self) -> None:
        if self.best not in ("max", "min", None):
            raise InputError(f"{self.name}: best is {self.best!r}. Give 'max', 'min' or None.")
        if len(self.bounds) != 2 or not self.bounds[0] <= self.bounds[1]:
            raise InputError(f"{self.name}: bounds is {self.bounds!r}. Give (lowest, highest).")
        aliases = (self.aliases,) if isinstance(self.aliases, str) else self.aliases
        object.__setattr__(self, "aliases", tuple(aliases))
        object.__setattr__(self, "bounds", tuple(self.bounds))

    @classmethod
    def declare(
        cls: type[K],
        *needs: Statistic[Any],
        requires: Any = (),  # these three are loosely typed so that `**SHARED_TRAITS` type-checks
        params: Any = None,
        cost: Any = "linear",
        **traits: Any,
    ) -> Callable[[Callable[..., Any]], K]:
        """A decorator that makes an index of a formula, whose arguments are the statistics `needs`.

        The index is undefined wherever a statistic in `needs` or `requires` is. `params` replaces
        the defaults of its parameters, and `traits` sets any field of the record.
        """
        known = [each.name for each in fields(cls) if each.name != "recipe"]
        for trait in traits.keys() - known:
            raise InputError(f"{cls.__name__} has no trait {trait!r}.{suggest(trait, known)}")
        make_recipe = statistic(*needs, requires=requires, cost=cost)

        def decorate(formula: Callable[..., Any]) -> K:
            recipe = _guarded(make_recipe(formula)).with_params(**params or {})
            defaults: dict[str, Any] = {
                "name": recipe.name,
                "description": inspect.getdoc(formula) or "",
                "family": str(getattr(formula, "__module__", "")).rpartition(".")[2].strip("_"),
            }
            return cls(recipe=recipe, **(defaults | traits))

        return decorate

    @property
    def formula(self) -> Callable[..., Any]:
        return self.recipe.formula

    @property
    def summary(self) -> str:
        return " ".join(self.description.partition("\n\n")[0].split())

    @property
    def cost(self) -> Cost:
        return self.recipe.cost

    @property
    def statistics(self) -> tuple[str, ...]:
        """The names of the statistics that it rests on, directly or not."""
        return tuple(sorted({each.name for each in self.recipe.closure}))

    @property
    def params(self) -> dict[str, Any]:
        return self.recipe.params

    @property
    def traits(self) -> dict[str, Any]:
        """All that a registry query can ask about, but for the statistics."""
        declared = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in NOT_TRAITS}
        return {"kind": self.kind, **declared, "cost": self.cost}

    def with_params(self, **params: Hashable) -> Self:
        """The index with other parameters, named like `f_measure(beta=2)`."""
        recipe = self.recipe.with_params(**params)
        if recipe == self.recipe:
            return self
        base, _, earlier = self.name.partition("(")
        shown = [
            f"{k}={v!r}" for k, v in recipe.params.items() if k in params or f"{k}=" in earlier
        ]
        aliases = tuple(dict.fromkeys((base, *self.aliases)))
        return replace(self, recipe=recipe, name=f"{base}({', '.join(shown)})", aliases=aliases)

    def __call__(self, *args: Any, **kwargs: Any) -> float:
        raise NotImplementedError  # each kind takes inputs of its own

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


def _guarded(recipe: Statistic[Any]) -> Statistic[Any]:
    """A formula on the raw inputs must not ignore the weights or the metric unawares."""
    uses, requires = recipe.closure, recipe.requires
    if uses & {given.truth, given.labels, given.data} and given.weights not in uses:
        requires += (guards.unweighted,)
    if given.data in uses and given.metric not in uses:
        requires += (guards.euclidean,)
    return replace(recipe, requires=requires)
