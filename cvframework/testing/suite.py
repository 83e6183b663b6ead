"""Turns the claims of indices into pytest cases."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from types import ModuleType

from cvframework import registry
from cvframework.errors import InputError, import_optional
from cvframework.index import Index
from cvframework.registry.loading import offered_by
from cvframework.testing.check import assert_passed, claims, examine
from cvframework.testing.trial import TRIES, Trial


def trait_tests(
    indices: ModuleType | str | Index | Iterable[str | Index], *, tries: int = TRIES, seed: int = 0
) -> Callable[[Index, str], None]:
    """A pytest function with a case for each index and claim: `test_traits = trait_tests(module)`.

    `indices` is a plugin's module, which need not be installed, or some indices or their names.
    """
    pytest = import_optional("pytest", package="pytest", purpose="trait_tests()")
    if isinstance(indices, ModuleType):
        indices = offered_by(indices)
    chosen = list(map(registry.get, [indices] if isinstance(indices, str | Index) else indices))
    if not chosen:
        raise InputError("indices is empty, so there is nothing to test.")
    trial_of = lru_cache(maxsize=1)(Trial)  # the claims of an index share its scores

    def test_traits(index: Index, claim: str) -> None:
        __tracebackhide__ = True
        assert_passed(examine(trial_of(index, tries, seed), claim))

    cases = [pytest.param(i, claim, id=f"{i.name}-{claim}") for i in chosen for claim in claims(i)]
    test: Callable[[Index, str], None] = pytest.mark.parametrize("index, claim", cases)(test_traits)
    return test
