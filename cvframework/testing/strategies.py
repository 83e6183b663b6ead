"""Hypothesis strategies for clusterings, in which the awkward cases are common.

Coordinates are multiples of 1/8, so that sums, shifts and ties are exact, in float32 too.
"""

from collections.abc import Sequence
from typing import Final, Literal, TypeAlias, get_args

import numpy as np
from hypothesis import strategies as st

from cvframework.arrays import Floats
from cvframework.engine.stability import Reference

Relation: TypeAlias = Literal["independent", "identical", "refined", "close", "degenerate"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)
LINKAGES: Final = ("single", "complete", "average", "ward", "centroid", "median")


def _integers(count: int, low: int, high: int) -> st.SearchStrategy[list[int]]:
    # Past 99, Hypothesis mixes in constants from the imported modules, and a seed is not enough.
    return st.lists(st.integers(low, min(high, 99)), min_size=count, max_size=count)


def _sizes(min_size: int, max_size: int) -> st.SearchStrategy[int]:
    """Mostly 4 to 12 rows: enough to have a shape, and few enough to collide."""
    usual = [n for n in range(4, 13) if min_size <= n <= max_size]
    others = range(min_size, max_size + 1, 1 + (max_size - min_size) // 40)
    return st.sampled_from(sorted([*others, *usual * 6]))


def _degenerate(n: int) -> st.SearchStrategy[list[int]]:
    """One cluster, all singletons, or one step from either."""
    shapes = [0] * n, range(n), [0] * (n - 1) + [1], [*range(n - 1), 0]
    return st.sampled_from(shapes).map(list)


@st.composite
def partitions(draw: st.DrawFn, *, min_size: int = 1, max_size: int = 40) -> list[int]:
    """Labels: a few clusters, many, equal ones, a giant among small ones, or a degenerate shape."""
    n = draw(_sizes(min_size, max_size))
    shape = draw(st.sampled_from(["few", "few", "few", "many", "equal", "giant", "degenerate"]))
    if shape == "degenerate":
        return draw(_degenerate(n))
    k = draw(st.integers(2, max(2, n if shape == "many" else min(4, n // 2))))
    if shape == "equal":
        return [row % k for row in range(n)]
    if shape == "giant":
        few = draw(_integers(min(n - 1, k), 1, k))
        return [0] * (n - len(few)) + few
    # Each draw is a step from a round robin, so that the simplest draw is not one cluster.
    return [(row + step) % k for row, step in enumerate(draw(_integers(n, 0, k - 1)))]


@st.composite
def _related(draw: st.DrawFn, labels: list[int], relation: Relation | None) -> list[int]:
    n = len(labels)
    match relation or draw(st.sampled_from(RELATIONS + RELATIONS[:1] * 3)):
        case "identical":
            return [max(labels) - label for label in labels]
        case "refined":
            halves = draw(_integers(n, 0, 1))
            return [2 * label + half for label, half in zip(labels, halves, strict=True)]
        case "close":
            row, label = draw(st.integers(0, n - 1)), draw(st.integers(0, max(labels) + 1))
            return [*labels[:row], label, *labels[row + 1 :]]
        case "degenerate":
            return draw(_degenerate(n))
        case "independent":
            return draw(partitions(min_size=n, max_size=n))[::-1]
    raise ValueError(f"relation is {relation!r}. Choose from {RELATIONS}.")


@st.composite
def partition_pairs(
    draw: st.DrawFn, *, relation: Relation | None = None, min_size: int = 1, max_size: int = 40
) -> tuple[list[int], list[int]]:
    """(truth, labels), in the given relation or in any. With "refined", labels splits truth."""
    truth = draw(partitions(min_size=min_size, max_size=max_size))
    labels = draw(_related(truth, relation))
    return (labels, truth) if relation is None and draw(st.booleans()) else (truth, labels)


@st.composite
def datasets(
    draw: st.DrawFn, *, min_size: int = 2, max_size: int = 40, max_features: int = 4
) -> Floats:
    """Points, often with tied distances, repeated rows, a constant column or an outlier."""
    n = draw(_sizes(min_size, max_size))
    features = min(max_features, draw(st.sampled_from([1, 2, 2, 2, 3, max_features])))
    reach, step = draw(st.sampled_from([(3, 1), (1, 1), (9, 1), (99, 1 / 8)]))
    data: Floats = np.reshape(draw(_integers(n * features, -reach, reach)), (n, features)) * float(
        step
    )
    match draw(st.sampled_from(["", "", "", "repeats", "constant", "collinear", "outlier"])):
        case "repeats":
            data = data[draw(_integers(n, 0, n // 2))]
        case "constant":
            data[:, -1] = 1
        case "collinear":
            data[:, -1] = 2 * data[:, 0]
        case "outlier":
            data[-1] += 256
    return data


@st.composite
def clustered_data(
    draw: st.DrawFn, *, min_size: int = 2, max_size: int = 40, max_features: int = 4
) -> tuple[Floats, list[int]]:
    """(data, labels). The clusters lie apart, overlap, or have nothing to do with the points."""
    labels = draw(partitions(min_size=min_size, max_size=max_size))
    data = draw(datasets(min_size=len(labels), max_size=len(labels), max_features=max_features))
    data[:, 0] += draw(st.sampled_from([0, 0, 2, 32])) * np.array(labels)
    return data, labels


@st.composite
def hierarchies(
    draw: st.DrawFn, *, min_size: int = 2, max_size: int = 40, max_features: int = 4
) -> tuple[Floats, Floats]:
    """(data, linkage), with tied heights, inversions, and trees that were made for other data."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist

    data = draw(datasets(min_size=min_size, max_size=max_size, max_features=max_features))
    tree = linkage(pdist(data), draw(st.sampled_from(LINKAGES)))
    if draw(st.sampled_from([False, False, True])):
        tree[:, 2] = tree[::-1, 2].copy()
    return np.roll(data, draw(st.sampled_from([0, 0, 1])), axis=0), tree


@st.composite
def reference_sets(
    draw: st.DrawFn, *, min_size: int = 2, max_size: int = 40, max_references: int = 4
) -> tuple[list[int], list[Sequence[int] | Reference]]:
    """(labels, references). A reference is a label for each row, or a `Reference` to some rows."""
    labels = draw(partitions(min_size=min_size, max_size=max_size))
    references: list[Sequence[int] | Reference] = []
    for _ in range(draw(st.integers(1, max_references))):
        other = draw(_related(labels, None))
        if draw(st.booleans()):
            rows = sorted(set(draw(_integers(len(labels), 0, len(labels) - 1))))
            references.append(Reference(rows, [other[row] for row in rows]))
        else:
            references.append(other)
    return labels, references
