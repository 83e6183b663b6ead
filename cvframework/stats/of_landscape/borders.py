"""How each territory lies towards the others."""

from typing import NamedTuple

import numpy as np

from cvframework.arrays import Floats, Ints
from cvframework.runtime.compiled import compiled
from cvframework.stats.definition import statistic
from cvframework.stats.of_landscape.landscape import Landscape
from cvframework.stats.of_landscape.territories import Territories, territories


class Nearness(NamedTuple):
    """For each point, a mean over its own territory, and the least mean over any other."""

    own: Floats
    other: Floats

    @classmethod
    def of(cls, means: Floats, codes: Ints) -> "Nearness":
        """From a table of points by territories, which it overwrites."""
        own = np.arange(len(codes)), codes
        inside = means[own]
        means[own] = np.inf
        return cls(inside, means.min(axis=1))


class Paths(NamedTuple):
    """The path between two points is the one whose longest reach is least."""

    reach: Nearness  # that longest reach
    depth: Floats  # per territory: the mean depth of the valley on a path between two of its points
    mean_depth: float  # the same over all pairs of points


@statistic(territories)
def leaks(land: Territories) -> Floats:
    """The strength of each territory's links to others, as a share of all its links.

    For a territory that has most of the links, it is a share of the others' links.
    """
    links, codes = land.landscape.links, land.partition.codes
    owners = np.repeat(codes, np.diff(links.starts))
    total = np.bincount(owners, links.strengths)
    cut = np.bincount(owners, links.strengths * (owners != codes[links.ends]))
    return np.asarray(np.minimum(cut / np.minimum(total, total.sum() - total), 1))


@statistic(territories)
def rank_nearness(land: Territories) -> Nearness:
    """By rank among each other's neighbours, as a share of all points."""
    masses, k = land.partition.weights, len(land.shares)
    sums = _row_sums(land.landscape.ranks, masses / masses.sum(), land.partition.codes, k)
    return Nearness.of(sums.T / land.partition.sizes, land.partition.codes)


@statistic(territories)
def paths(land: Territories) -> Paths:
    sizes = land.partition.sizes
    reaches, depths, total = _climb(land.landscape, land.partition.codes)
    reach = Nearness.of(
        reaches[np.argsort(land.landscape.linkage.order)] / sizes, land.partition.codes
    )
    return Paths(reach, depths / sizes**2, total / sizes.sum() ** 2)


def mean_valley_depth(landscape: Landscape) -> float:
    whole = np.zeros(len(landscape.masses), np.intp)
    return float(_climb(landscape, whole)[2] / landscape.masses.sum() ** 2)


def _climb(landscape: Landscape, codes: Ints) -> tuple[Floats, Floats, float]:
    order, children, levels = landscape.linkage
    volumes, capped = landscape.volumes(levels), np.minimum(levels, landscape.horizon)
    return _along_paths(children, capped, volumes, codes[order], landscape.masses[order])


@compiled
def _row_sums(matrix: Floats, weights: Floats, codes: Ints, k: int) -> Floats:
    sums = np.zeros((k, len(matrix)))
    for i in range(len(matrix)):
        row, target, weight = matrix[i], sums[codes[i]], weights[i]
        for j in range(len(matrix)):
            target[j] += weight * row[j]
    return sums


@compiled
def _along_paths(
    children: Ints, levels: Floats, volumes: Floats, codes: Ints, masses: Floats
) -> tuple[Floats, Floats, float]:
    """Sums over pairs, from one climb of the tree: a pair's path peaks where the two merge.

    A valley's depth is the product of the shares of their density that the two points lose there.
    """
    points, k = len(codes), codes.max() + 1
    mass, room = np.zeros((len(levels), k)), np.zeros((len(levels), k))
    for i in range(points):
        mass[i, codes[i]], room[i, codes[i]] = masses[i], masses[i] * volumes[i]
    depths, total = np.zeros(k), 0.0
    for node in range(points, len(levels)):
        left, right = children[node - points]
        left_excess = right_excess = 0.0
        for c in range(k):
            mass[node, c] = mass[left, c] + mass[right, c]
            room[node, c] = room[left, c] + room[right, c]
            if volumes[node]:
                one = mass[left, c] - room[left, c] / volumes[node]
                other = mass[right, c] - room[right, c] / volumes[node]
                depths[c] += 2 * one * other
                left_excess, right_excess = left_excess + one, right_excess + other
        total += 2 * left_excess * right_excess

    reaches = np.zeros((len(levels), k))
    for node in range(len(levels) - 1, points - 1, -1):
        left, right = children[node - points]
        for c in range(k):
            reaches[left, c] = reaches[node, c] + levels[node] * mass[right, c]
            reaches[right, c] = reaches[node, c] + levels[node] * mass[left, c]
    for i in range(points):
        reaches[i, codes[i]] += levels[i] * masses[i]
    return reaches[:points], depths, total
