"""The parts of `plausibility`, straight from their definitions, for points without ties."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist


def plain_parts(data, labels):
    """For 150 points or more, in clusters numbered from 0 that each have 4 or more."""
    n, distances = len(data), cdist(data, data)
    nearest, ranks = np.sort(distances), distances.argsort().argsort() + 0.5
    cores = nearest[:, 3:7].mean(axis=1)
    shrinkage = np.mean(nearest[:, :10].mean(axis=1) / nearest[:, :30].mean(axis=1))
    dimension = np.clip(-np.log(3) / np.log(shrinkage), 1, 12)
    reach = np.maximum(distances, np.maximum.outer(cores, cores))
    paths = reach
    for via in range(n):
        paths = np.minimum(paths, np.maximum.outer(paths[:, via], paths[via]))
    horizon = 2 * np.sort(paths)[:, int(np.ceil(0.95 * n)) - 1].min()
    losses = 1 - (cores[:, None] / paths) ** dimension
    depths = losses * losses.T
    links = (np.exp(-np.maximum(ranks, ranks.T) / 12) - np.exp(-4)).clip(0)
    groups = [labels == label for label in range(labels.max() + 1)]

    def nearness(matrix, own):
        others = [matrix[own][:, each].mean(axis=1) for each in groups if each is not own]
        return matrix[own][:, own].mean(axis=1), np.min(others, axis=0)

    def silhouette(own, other):
        return np.mean((other - own) / np.maximum(own, other))

    def parts(own):
        inside, outside = nearness(np.maximum(ranks, ranks.T) / n, own)
        return {
            "border_density": _border_density(distances, own, groups, dimension),
            "neighbor_leak": links[own][:, ~own].sum() / min(links[own].sum(), links[~own].sum()),
            "inner_valleys": depths[own][:, own].mean() / (depths.mean() + 1e-4),
            "path_silhouette": silhouette(*nearness(paths.clip(max=horizon), own)),
            "rank_silhouette": silhouette(inside, outside),
            "stray_share": np.mean(inside > outside),
            "sprawl": inside.mean() - own.mean() / 2,
            "hidden_peak": _hidden_peak(reach[own][:, own], cores[own], dimension),
        }

    found = [parts(own) for own in groups]
    return {name: [each[name] for each in found] for name in found[0]}


def _hidden_peak(reach, cores, dimension):
    """At every level, the second largest excess among the pieces that join there."""
    best = 0
    for level in np.unique(reach):
        below, joined = (
            connected_components(edges)[1] for edges in (reach < level, reach <= level)
        )
        sizes = np.bincount(below)
        excess = np.bincount(below, (1 - (cores / level) ** dimension).clip(0)) / np.sqrt(sizes)
        for piece in np.flatnonzero(np.bincount(joined) > 1):
            best = max(best, *np.sort(excess[np.unique(below[joined == piece])])[-2:-1], 0)
    return best


def _border_density(distances, own, groups, dimension):
    count = min(5 * dimension, min(map(np.sum, groups)) / 2)

    def mean_of_nearest(group):
        nearest = np.sort(distances[own][:, group])[:, int(group is own) :]
        return nearest @ (count - np.arange(nearest.shape[1])).clip(0, 1) / count

    inside = mean_of_nearest(own)
    margins = np.min([mean_of_nearest(each) for each in groups if each is not own], axis=0) - inside
    mean = margins.clip(0).mean()
    band = min(mean / 3, 2 * inside.mean())
    return min(1, np.mean(margins < band) / (band / (2 * mean)))
