"""Checks a hierarchy in SciPy's linkage format, and lays its leaves in a row."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.errors import InputError
from cvframework.inputs.data import read_dense


@dataclass(frozen=True, eq=False)
class Tree:
    """Merge m joins the nodes `children[m]` into node n + m. Nodes below n are the points."""

    children: Ints
    heights: Floats
    sizes: Ints  # the number of points under each node
    leaves: Ints  # the points, in an order that keeps those of every node together
    joins: Ints  # the merge that joins leaves[i] and leaves[i + 1]


def read_tree(linkage: Any, points: int) -> Tree:
    matrix = read_dense(linkage, "linkage")
    if points < 2 or matrix.shape != (points - 1, 4):
        raise InputError(
            f"linkage has shape {matrix.shape}, but {points:,} points need {points - 1:,} merges "
            "of 4 columns. Pass what scipy.cluster.hierarchy.linkage returns for this data."
        )
    heights = matrix[:, 2].astype(np.float64)
    if not (np.isfinite(matrix).all() and (heights >= 0).all()):
        raise InputError("linkage has NaN, infinite or negative heights. Rebuild the tree.")
    uses_each_node_once = np.array_equal(np.sort(matrix[:, :2], None), np.arange(2 * points - 2))
    if not uses_each_node_once or (matrix[:, :2].max(1) >= np.arange(points - 1) + points).any():
        raise InputError(
            "linkage is not a tree: its first two columns must name each node once, after it is "
            "made, counting from 0. Pass what scipy.cluster.hierarchy.linkage returns."
        )

    children = matrix[:, :2].astype(np.intp)
    merges = children.tolist()
    sizes = [1] * points
    for left, right in merges:
        sizes.append(sizes[left] + sizes[right])
    starts = [0] * len(sizes)
    for node, (left, right) in zip(range(len(sizes) - 1, 0, -1), reversed(merges), strict=False):
        starts[left], starts[right] = starts[node], starts[node] + sizes[left]
    start = np.array(starts)
    leaves, joins = np.argsort(start[:points]), np.argsort(start[children[:, 1]])
    return Tree(children, heights, np.array(sizes), leaves, joins)
