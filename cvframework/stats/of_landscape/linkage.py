"""Single linkage by reach: the larger of two points' distance and their cores."""

from typing import NamedTuple

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.runtime.compiled import compiled


class Linkage(NamedTuple):
    """Nodes 0 to n-1 are the points of `order`, and node n + i is the i-th merge."""

    order: Ints
    children: Ints  # the two nodes of each merge
    levels: Floats  # a point's core, or a merge's reach: infinite if it joins two groups


def link(distances: Floats, cores: Floats, groups: Ints) -> Linkage:
    """Merge the points of each group, by paths that stay inside it."""
    order = np.argsort(groups, kind="stable")
    reaches = _walk(distances, cores, order, np.cumsum(np.bincount(groups)))
    gaps = np.argsort(reaches)
    return Linkage(order, _merge(gaps), np.append(cores[order], reaches[gaps]))


@compiled
def _walk(distances: Floats, cores: Floats, order: Ints, stops: Ints) -> Floats:
    """Put each group in Prim's order, in which every node of the tree is a run of points."""
    reaches = np.full(len(order), np.inf)
    start = 0
    for stop in stops:
        for place in range(start + 1, stop):
            row, core = distances[order[place - 1]], cores[order[place - 1]]
            nearest, least = place, np.inf
            for other in range(place, stop):
                point = np.uint64(order[other])
                reaches[other] = reach = min(reaches[other], max(row[point], cores[point], core))
                if reach < least:
                    nearest, least = other, reach
            order[place], order[nearest] = order[nearest], order[place]
            reaches[place], reaches[nearest] = reaches[nearest], reaches[place]
        start = stop
    return reaches[1:]


@compiled
def _merge(gaps: Ints) -> Ints:
    """Close the gaps between consecutive points, in the order given."""
    points = len(gaps) + 1
    children, spans = np.empty((points - 1, 2), np.intp), np.empty((2 * points - 1, 2), np.intp)
    node_at = np.arange(points)  # up to date at both ends of each run
    for place in range(points):
        spans[place, 0], spans[place, 1] = place, place + 1
    for merge in range(points - 1):
        left, right, node = node_at[gaps[merge]], node_at[gaps[merge] + 1], points + merge
        children[merge, 0], children[merge, 1] = left, right
        spans[node, 0], spans[node, 1] = spans[left, 0], spans[right, 1]
        node_at[spans[node, 0]] = node_at[spans[node, 1] - 1] = node
    return children
