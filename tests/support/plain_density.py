"""The rank, neighbour and density indices, straight from their definitions on a full matrix."""

from decimal import Decimal

import numpy as np
from scipy.spatial.distance import pdist, squareform

NAMES = [
    "c_index", "baker_hubert_gamma", "g_plus", "tau", "widest_gap", "dbcv", "connectivity", "wcnn",
    "dunn_owa", "cvnn_separation", "cvnn_compactness", "mean_neighbor_distance",
    "neighbor_distance_cv", "density_cut",
]  # fmt: skip


def matrix(data, metric="euclidean"):
    """Rounded, so that distances which tie on paper are equal."""
    return squareform(pdist(data, metric)).round(12)


def rank_indices(distances, labels):
    upper = np.triu_indices(len(labels), 1)
    pairs, same = distances[upper], (labels[:, None] == labels)[upper]
    within, between, ordered = pairs[same], np.sort(pairs[~same]), np.sort(pairs)
    p = float((len(between) - np.searchsorted(between, within, "right")).sum())
    q = float(np.searchsorted(between, within, "left").sum())
    least, most = ordered[: len(within)].sum(), ordered[-len(within) :].sum()
    comparisons = len(pairs) * (len(pairs) - 1) / 2
    return {
        "c_index": (within.sum() - least) / (most - least),
        "baker_hubert_gamma": (p - q) / (p + q),
        "g_plus": q / comparisons,
        "tau": (p - q) / np.sqrt(len(within) * len(between) * comparisons),
        "cvnn_compactness": within.mean(),
    }


def neighbors(distances, labels, count):
    """For each point and rank, the distance and the share of foreign points at that distance."""
    gaps, foreign = np.empty((2, len(labels), count))
    for i, label in enumerate(labels):
        row, is_foreign = np.delete(distances[i], i), np.delete(labels, i) != label
        gaps[i] = np.sort(row)[:count]
        foreign[i] = [is_foreign[row == gap].mean() for gap in gaps[i]]
    return gaps, foreign


def dunn_owa(gaps, foreign, smoothing=5):
    """Pour the shares, nearest first, into slots that hold one neighbour each."""
    total = weight = 0.0
    slot, room = 0, 1.0
    for gap, share in sorted(zip(gaps.ravel(), foreign.ravel(), strict=True)):
        while share > 0 and slot < 3 * smoothing:
            poured = min(share, room)
            height = np.exp(-(slot**2) / (2 * smoothing**2))
            total, weight = total + poured * height * gap, weight + poured * height
            share, room = share - poured, room - poured
            if room <= 0:
                slot, room = slot + 1, 1.0
    return total / weight if weight else np.inf


def neighbor_indices(distances, labels):
    gaps, foreign = neighbors(distances, labels, 25)
    members = [labels == label for label in np.unique(labels)]
    seconds = [np.sort(distances[m][:, m])[:, 2] for m in members if m.sum() > 2]
    variations = [d.std(ddof=1) / d.mean() if d.any() else np.nan for d in seconds]
    return {
        "connectivity": (foreign[:, :10] / np.arange(1, 11)).sum(),
        "wcnn": 1 - foreign.mean(),
        "dunn_owa": dunn_owa(gaps, foreign),
        "cvnn_separation": max(foreign[m, :5].mean() for m in members),
        "mean_neighbor_distance": np.concatenate(seconds).mean(),
        "neighbor_distance_cv": np.average(variations, weights=list(map(len, seconds))),
    }


def tree(*keys):
    """Kruskal's algorithm on the first matrix. Ties go by the others, then by the ends' numbers."""
    ends = zip(*np.triu_indices(len(keys[0]), 1), strict=True)
    component, edges = np.arange(len(keys[0])), []
    for length, *_, i, j in sorted((*(key[i, j] for key in keys), i, j) for i, j in ends):
        if component[i] != component[j]:
            component[component == component[i]] = component[j]
            edges.append((length, i, j))
    return edges


def widest_gap(distances, labels):
    blocks = [distances[labels == label][:, labels == label] for label in np.unique(labels)]
    return max(length for block in blocks for length, _, _ in tree(block))


def density_cut(distances, labels, quantile=0.1):
    radius = np.quantile(squareform(distances), quantile)
    if not radius:
        return np.nan
    kernel = np.maximum(0, 1 - distances / radius)
    total, foreign = kernel.sum(axis=1), (kernel * (labels[:, None] != labels)).sum(axis=1)
    return (total * foreign).mean() / total.max() ** 2


def core(gaps, power):
    """In decimals, which do not overflow."""
    if not gaps.all():
        return 0.0
    mean = sum(Decimal(gap) ** -power for gap in gaps) / len(gaps)
    return round(float(mean ** (Decimal(-1) / power)), 12)


def dbcv(data, labels, metric="euclidean", noise=0):
    order = np.lexsort(data.T[::-1])
    data, labels = data[order], labels[order]
    distances, cores = matrix(data, metric), np.zeros(len(data))
    groups = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    groups = [group for group in groups if len(group) > 2]
    for group in groups:
        cores[group] = [core(distances[i, group[group != i]], data.shape[1]) for i in group]
    reach = np.maximum(distances, np.maximum.outer(cores, cores))
    keys = reach, np.minimum.outer(cores, cores), distances
    inner, sparseness = [], []
    for group in groups:
        edges = tree(*(key[np.ix_(group, group)] for key in keys))
        is_inner = np.bincount([end for edge in edges for end in edge[1:]]) > 1
        inner.append(group[is_inner])
        sparseness.append(max([e for e in edges if is_inner[list(e[1:])].all()] or edges)[0])
    total = 0.0
    for group, mine, t in zip(groups, inner, sparseness, strict=True):
        u = min(reach[np.ix_(mine, theirs)].min() for theirs in inner if theirs is not mine)
        total += len(group) * (u - t) / max(u, t) if u or t else 0
    return total / (len(labels) + noise)


def all_indices(data, labels, metric="euclidean"):
    """With -1 as noise."""
    noise, data, labels = (labels == -1).sum(), data[labels != -1], labels[labels != -1]
    distances = matrix(data, metric)
    return {
        **rank_indices(distances, labels),
        **neighbor_indices(distances, labels),
        "widest_gap": widest_gap(distances, labels),
        "density_cut": density_cut(distances, labels),
        "dbcv": dbcv(data, labels, metric, noise),
    }
