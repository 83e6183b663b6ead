"""What cvframework raises and warns about."""

from collections.abc import Iterable
from importlib import import_module
from numbers import Integral
from types import ModuleType


class InputError(ValueError):
    """The input cannot be scored. The message names the argument, the cause and the fix."""


class UndefinedIndexError(ValueError):
    """An index has no value on this input. The message is the reason."""


class MissingPackageError(ImportError):
    """A feature needs an optional package. The message has the command that installs it."""


class PluginWarning(UserWarning):
    """A plugin could not be loaded, or one of its indices failed."""


def require(condition: object, reason: str) -> None:
    """Make the statistic or index being computed undefined, unless `condition` holds."""
    if not condition:
        raise UndefinedIndexError(reason)


def whole_number(value: object, argument: str, least: int) -> int:
    """`value` as an int, or an `InputError` that names the argument."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{argument} is {value!r}. Give a whole number, {least} or more.")
    return int(value)


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence with the known names nearest to a misspelt one, or nothing."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, list(known), n=4, cutoff=0.55)
    return f" Did you mean {', '.join(map(repr, nearest))}?" if nearest else ""


def import_optional(module: str, *, package: str, purpose: str) -> ModuleType:
    """Import an optional package, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingPackageError(
            f'{purpose} needs {package}. Install it with: pip install "{package}"'
        ) from error
