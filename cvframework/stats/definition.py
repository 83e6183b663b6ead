"""A statistic: a hashable recipe, so that the engine computes it once however many need it."""

import inspect
import sys
from collections.abc import Callable, Generator, Hashable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, Generic, Literal, Self, TypeAlias, TypeVar, get_args, overload

from cvframework.errors import InputError, require, suggest
from cvframework.passes.reducer import Reduction

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

# How the work grows, cheapest first: with the rows, with the square of the number of groups
# (or rows times groups), or with the square of the rows.
Cost: TypeAlias = Literal["linear", "groups", "quadratic"]
COSTS: tuple[Cost, ...] = get_args(Cost)

# A statistic may be a generator. It yields a Reduction, or a statistic that it turns out to
# need, and is resumed with the merged reducer or the value.
Steps: TypeAlias = Generator["Reduction | Statistic[Any]", Any, T]


@dataclass(frozen=True, repr=False)
class Statistic(Generic[T_co]):
    """A formula, the statistics that are its arguments, and the values of its parameters."""

    formula: Callable[..., Any]
    needs: tuple["Statistic[Any]", ...] = ()
    requires: tuple["Statistic[Any]", ...] = ()  # must be defined, but are not arguments
    settings: tuple[tuple[str, Hashable], ...] = ()
    combine: Callable[[Any, Any], Any] | None = None  # set on a reducer
    cost: Cost = field(default="linear", compare=False)

    @property
    def name(self) -> str:
        return str(getattr(self.formula, "__name__", type(self.formula).__name__))

    @cached_property
    def closure(self) -> frozenset["Statistic[Any]"]:
        """Every statistic that this one is declared to rest on, however indirectly."""
        direct = self.needs + self.requires
        return frozenset(direct).union(*(statistic.closure for statistic in direct))

    @property
    def params(self) -> dict[str, Any]:
        """The keyword-only arguments of the formula, and of the statistics under it."""
        inherited = {k: v for need in self.needs + self.requires for k, v in need.params.items()}
        return inherited | dict(self.settings)

    def with_params(self, **params: Hashable) -> Self:
        known = self.params
        for name, value in params.items():
            if name not in known:
                raise InputError(
                    f"{self.name} has no parameter {name!r}.{suggest(name, known)} "
                    f"Its parameters: {', '.join(known) or 'none'}."
                )
            if not isinstance(value, Hashable):
                raise InputError(f"{name} must be hashable. Give a tuple in place of a list.")
        return self._bind(params)

    def _bind(self, params: dict[str, Hashable]) -> Self:
        if not params.keys() & self.params.keys():
            return self
        return replace(
            self,
            needs=tuple(need._bind(params) for need in self.needs),
            requires=tuple(guard._bind(params) for guard in self.requires),
            settings=tuple((name, params.get(name, value)) for name, value in self.settings),
        )

    def compute(self, *arguments: Any) -> Any:
        """The value, or the `Steps` that lead to it, from the values of `needs`."""
        if self.combine is None:
            return self.formula(*arguments, **dict(self.settings))
        return self._join_pass(*arguments)

    def _join_pass(self, source: Any, *arguments: Any) -> Steps[Any]:
        folded: _Fold = yield Reduction(source, partial(_Fold, self, arguments))
        require(folded.value is not None, f"{self.name} found nothing to measure")
        return folded.value

    @cached_property
    def _hash(self) -> int:
        return hash((self.formula, self.needs, self.requires, self.settings))

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return f"<statistic {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Pickle finds a function by its name, which a decorator has given to the record.
        module = sys.modules.get(getattr(self.formula, "__module__", ""))
        record = getattr(module, getattr(self.formula, "__qualname__", ""), None)
        if getattr(record, "formula", None) is self.formula:
            self.formula.__qualname__ += ".formula"
        return Statistic, tuple(getattr(self, each.name) for each in fields(self))


class _Fold:
    """The reducer of a formula that measures one piece, and a function that combines measures."""

    def __init__(self, recipe: Statistic[Any], arguments: tuple[Any, ...]) -> None:
        self.recipe, self.arguments = recipe, arguments
        self.value: Any = None

    def add(self, piece: Any) -> None:
        self._take(self.recipe.formula(piece, *self.arguments, **dict(self.recipe.settings)))

    def merge(self, other: Self) -> None:
        self._take(other.value)

    def _take(self, value: Any) -> None:
        assert self.recipe.combine
        if value is not None:
            self.value = value if self.value is None else self.recipe.combine(self.value, value)


@dataclass(frozen=True)
class _Decorator:
    needs: tuple[Statistic[Any], ...]
    requires: tuple[Statistic[Any], ...]
    combine: Callable[[Any, Any], Any] | None
    cost: Cost

    def __post_init__(self) -> None:
        for need in self.needs + self.requires:
            if not isinstance(need, Statistic):
                raise InputError(
                    f"{need!r} is not a statistic. Call the decorator with the statistics that "
                    "the function takes, such as stats.truth and stats.labels."
                )

    @overload
    def __call__(self, formula: Callable[..., Steps[T]]) -> Statistic[T]: ...
    @overload
    def __call__(self, formula: Callable[..., T]) -> Statistic[T]: ...
    def __call__(self, formula: Callable[..., Any]) -> Statistic[Any]:
        parameters = inspect.signature(formula).parameters.values()
        settings = tuple((p.name, p.default) for p in parameters if p.kind is p.KEYWORD_ONLY)
        for name, default in settings:
            if default is inspect.Parameter.empty or not isinstance(default, Hashable):
                raise InputError(f"The parameter {name!r} needs a default that is hashable.")
        cost = max([self.cost, *(need.cost for need in self.needs)], key=COSTS.index)
        return Statistic(formula, self.needs, self.requires, settings, self.combine, cost)


def statistic(
    *needs: Statistic[Any], requires: tuple[Statistic[Any], ...] = (), cost: Cost = "linear"
) -> _Decorator:
    """Declare a function of other statistics. Its keyword-only arguments are its parameters."""
    return _Decorator(needs, requires, None, cost)


def reducer(
    source: Statistic[Any],
    *needs: Statistic[Any],
    combine: Callable[[Any, Any], Any],
    requires: tuple[Statistic[Any], ...] = (),
    cost: Cost = "linear",
) -> _Decorator:
    """Declare a statistic that joins the shared pass over `stats.distances` or `stats.rows`.

    The function measures one `Tile` or one chunk of `Rows`, or returns None to skip it.
    `combine` makes one measure of two, which come in any order.
    """
    return _Decorator((source, *needs), requires, combine, cost)
