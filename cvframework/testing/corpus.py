"""The cases that are tried. Drawing one costs ten times as much as scoring it, so they are kept."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar

import hypothesis
import numpy as np
from hypothesis import strategies as st

from cvframework.arrays import Floats, Ints
from cvframework.engine.stability import Reference
from cvframework.testing import strategies
from cvframework.testing.case import NOISE, Case, Labels
from cvframework.testing.corners import SMALL, corners

T = TypeVar("T")


@lru_cache(maxsize=32)
def corpus(kind: str, tries: int, seed: int) -> tuple[Case, ...]:
    """About `tries` cases, most of them awkward and some ordinary, the smallest first."""
    if kind == "relative":  # at a tie, rounding alone would change the k that is picked
        cases = ordinary(kind, tries // 3 + 3, seed, sizes=(4, 40))
    else:
        cases = draw(_AWKWARD[kind], tries, seed) + ordinary(kind, tries // 10 + 3, seed)
    if kind in ("external", "internal", "stability"):
        cases += [_with_noise(case, kind) for case in cases[::10]]
    cases += corners(kind)
    distinct = sorted(dict.fromkeys(cases), key=len)
    return tuple(replace(case, salt=seed + place) for place, case in enumerate(distinct))


def ordinary(kind: str, count: int, seed: int, sizes: tuple[int, int] = (30, 70)) -> list[Case]:
    """Good clusterings of plain Gaussian clusters, with no ties."""
    random = np.random.default_rng(seed)
    cases = []
    for salt in range(count):
        n, k, features = random.integers(*sizes), random.integers(2, 5), random.integers(2, 5)
        labels = random.permutation(
            np.append(np.arange(n // 2), random.integers(k, size=n))[:n] % k
        )
        centres = np.outer(np.arange(k), random.choice([-3, 3], features))
        data = on_grid(centres[labels] + random.normal(size=(n, features)))
        match kind:
            case "external" | "stability":
                case = Case.of(labels, np.where(random.random(n) < 0.1, labels[::-1], labels))
            case "internal":
                case = Case.of(labels, data=data)
            case "hierarchical":
                case = Case.of(data=data, linkage=ward(data))
            case _:
                case = Case.of(*cuts(data, range(1, 9)[: n - 1]), data=data)
        cases.append(replace(case, salt=salt))
    return cases


def on_grid(points: Floats) -> Floats:
    return np.round(points * 2**14) / 2**14


def ward(data: Floats) -> Floats:
    from scipy.cluster.hierarchy import linkage

    return linkage(data, "ward")


def cuts(data: Floats, ks: Any) -> list[Ints]:
    """Ward's clustering of the data for each k."""
    from scipy.cluster.hierarchy import fcluster

    tree = ward(data)
    return [fcluster(tree, k, "maxclust").astype(np.intp) - 1 for k in ks]


def _with_noise(case: Case, kind: str) -> Case:
    partitions, side = list(case.partitions), int(kind == "external")
    partitions[side] = tuple(NOISE if i % 4 == 3 else c for i, c in enumerate(partitions[side]))
    return case.with_partitions(*partitions)


def _stability_case(labels: list[int], references: list[Any]) -> Case:
    def padded(reference: Reference) -> Labels:
        known = dict(zip(reference.rows, reference.labels, strict=True))
        return tuple(map(known.get, range(len(labels))))

    others = [padded(each) if isinstance(each, Reference) else each for each in references]
    return Case().with_partitions(labels, *others)


_AWKWARD = {
    "external": strategies.partition_pairs(min_size=SMALL + 1).map(lambda pair: Case.of(*pair)),
    "internal": strategies.clustered_data().map(lambda pair: Case.of(pair[1], data=pair[0])),
    "hierarchical": strategies.hierarchies().map(lambda x: Case.of(data=x[0], linkage=x[1])),
    "stability": strategies.reference_sets().map(lambda pair: _stability_case(*pair)),
}


def draw(strategy: st.SearchStrategy[T], count: int, seed: int) -> list[T]:
    drawn: list[T] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(case: T) -> None:
        drawn.append(case)

    collect()
    return drawn
