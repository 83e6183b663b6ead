"""Poses the problem of finding a clustering's clusters again in reference partitions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from cvframework.arrays import Ints
from cvframework.engine.problem import Problem
from cvframework.errors import InputError
from cvframework.inputs.alignment import align, check_length
from cvframework.inputs.labels import Labels, read_labels
from cvframework.inputs.lazy import check_in_memory
from cvframework.inputs.partition import Census, read_partition
from cvframework.stats.of_reclustering.stability import Overlap, Overlaps, overlaps


@dataclass(frozen=True, eq=False)
class Reference:
    """A partition of some of the rows: the row at position `rows[i]` has the label `labels[i]`."""

    rows: Any
    labels: Any
    total: int | None = None  # how many rows they were drawn from, if that is known


def stability_problem(labels: Any, references: Any, *, noise: object = "auto") -> Problem:
    codes, census = read_clusters(labels, "labels", noise)
    found = []
    for number, reference in enumerate(read_labelings(references, "references").values()):
        name = f"references[{number}]"
        if isinstance(reference, Reference):
            covered, reference = codes[_read_rows(reference, name, len(codes))], reference.labels
            against = "its list of rows"
        else:
            covered, reference = codes, align({"labels": labels, name: reference})[1]
            against = "labels"
        others, other_census = read_clusters(reference, name, noise)
        check_length(name, len(others), against, len(covered))
        found.append(_overlap(covered, len(census.sizes), others, other_census))
    return Problem(
        {overlaps: Overlaps(census.sizes, found)},
        coverage=census.coverage,
        cluster_names=census.names,
    )


def read_clusters(labels: Any, argument: str, noise: object) -> tuple[Ints, Census]:
    """Each row's cluster, numbered from 0 with -1 for noise, and the clusters' census."""
    encoded = read_labels(labels, argument)
    partition, census, kept = read_partition(encoded, None, noise)
    codes = np.full(len(encoded.codes), -1, np.intp)
    codes[slice(None) if kept is None else kept] = partition.codes
    return codes, census


def read_labelings(labelings: Any, argument: str) -> dict[Any, Any]:
    """Several labelings by name, from a mapping, a data frame's columns, or a sequence."""
    if isinstance(labelings, Mapping):
        named = dict(labelings)
    elif hasattr(labelings, "columns"):
        named = {column: labelings[column] for column in labelings.columns}
    else:
        named = dict(enumerate(labelings if isinstance(labelings, Iterable) else [labelings]))
    if not named:
        raise InputError(f"{argument} is empty. Give a list or a dict of label vectors.")
    for each in named.values():
        if isinstance(each, str) or not isinstance(each, Iterable | Labels | Reference):
            raise InputError(
                f"{argument} holds {each!r}, which is not a vector of labels. Give a list or a "
                "dict of label vectors, even if there is only one."
            )
    return {
        name: list(each) if isinstance(each, Iterator) else each for name, each in named.items()
    }


def _read_rows(reference: Reference, name: str, count: int) -> Ints:
    if reference.total is not None:
        check_length("labels", count, "the data that was resampled", reference.total)
    check_in_memory(reference.rows, f"{name}.rows")
    rows = np.asarray(reference.rows)
    is_valid = rows.ndim == 1 and rows.dtype.kind in "iu" and np.all((rows >= 0) & (rows < count))
    if not is_valid or len(np.unique(rows)) < len(rows):
        raise InputError(
            f"The rows of {name} must be positions from 0 to {count - 1}, each at most once."
        )
    return rows


def _overlap(codes: Ints, clusters: int, others: Ints, census: Census) -> Overlap:
    sizes = np.bincount(codes[codes >= 0], minlength=clusters).astype(float)
    in_both, width = (codes >= 0) & (others >= 0), max(1, len(census.sizes))
    pieces, shared = np.unique(codes[in_both] * width + others[in_both], return_counts=True)
    cluster, other = np.divmod(pieces, width)
    return Overlap(len(codes), sizes, cluster, shared.astype(float), census.sizes[other])
