"""Labelled data with candidate clusterings, for fitting and measuring the default advice.

A case is a dict of `data`, `truths` (a row for each reference labeling, with -1 for noise),
`candidates` (a row for each) and their `ari`. Public ones are read from a folder of real-*.npz and
shapes-*.npz files. Every third of each kind, by name, is held out from all design and fitting.
"""

import warnings
from functools import cache

import genieclust
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import issparse
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans
from sklearn.datasets import load_digits
from sklearn.decomposition import TruncatedSVD
from sklearn.manifold import spectral_embedding
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors

import scenes
import synthetic

KS = {2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30}


def public(folder, kind, *, held_out):
    paths = sorted(folder.glob(f"{kind}-*.npz"))
    return [path for i, path in enumerate(paths) if (i % 3 == 2) == held_out]


def agreement(truths, labels):
    """With the closest reference. Its noise is left out, and each noise label is a group alone."""
    labels = np.asarray(labels, int)
    alone = np.where(labels < 0, labels.max() + 1 + np.arange(len(labels)), labels)
    return max(adjusted_rand_score(truth[truth >= 0], alone[truth >= 0]) for truth in truths)


def generated(kind, seed, folder):
    """A case, or None if no candidate comes near its classes."""
    makers = {
        "curves": scenes.shapes,
        "blobs": scenes.blobs,
        "tables": scenes.table,
        "extremes": scenes.extremes,
        "topics": scenes.topics,
        "mixtures": lambda seed: synthetic.mixture(1000 + seed)[:2],
        "subsets": lambda seed: _subset(seed, folder),
    }
    data, classes = makers[kind](seed)
    points = TruncatedSVD(20, random_state=0).fit_transform(data) if issparse(data) else data
    with warnings.catch_warnings(action="ignore"):
        candidates = _candidates(points, int(classes.max()) + 1)
    ari = np.array([agreement([classes], labels) for labels in candidates])
    if ari.max() < (0.5 if kind in ("tables", "subsets") else 0.7):
        return None
    return {"data": data, "truths": classes[None], "candidates": candidates, "ari": ari}


def _candidates(data, k):
    """Seven clusterers at about 13 values of k, and two that find their own at nine settings."""
    around = {k // 2, k, k * 3 // 2} if k > max(KS) else {k}
    ks = sorted(each for each in KS | around if each <= len(data) / 2)
    neighbours = NearestNeighbors(n_neighbors=min(10, len(data) - 1)).fit(data)
    graph = neighbours.kneighbors_graph(data)
    embedding = spectral_embedding(
        (graph + graph.T) / 2, n_components=ks[-1], drop_first=False, random_state=0
    )
    trees = [linkage(data, method) for method in ("ward", "average", "single")]
    found = []
    for each in ks:
        kmeans = KMeans(each, n_init=2, random_state=0)
        mixture = GaussianMixture(each, reg_covar=1e-4 * data.var(), max_iter=30, random_state=0)
        found += [kmeans.fit_predict(data), kmeans.fit_predict(embedding[:, :each])]
        found += [mixture.fit_predict(data), genieclust.Genie(each).fit_predict(data)]
        found += [fcluster(tree, each, "maxclust") - 1 for tree in trees]
    found += [HDBSCAN(size).fit_predict(data) for size in (5, 10, 25, 50) if size < len(data)]
    radii = np.quantile(neighbours.kneighbors(data)[0][:, 4], [0.5, 0.7, 0.85, 0.93, 0.98])
    found += [DBSCAN(max(radius, 1e-9)).fit_predict(data) for radius in radii]
    return np.array([labels for labels in found if labels.max() > 0], np.int16)


@cache
def _real_sets(folder):
    cases = map(np.load, public(folder, "real", held_out=False))
    return [(case["data"], case["truths"][0]) for case in cases] + [load_digits(return_X_y=True)]


def _subset(seed, folder):
    """Some of the classes of a real set, thinned unevenly, and often in fewer columns."""
    random, sets = np.random.default_rng([seed, 9]), _real_sets(folder)
    large = [np.flatnonzero(np.bincount(classes) >= 30) for _, classes in sets]
    chances = np.array([np.clip(len(each) - 1, 0, 3) for each in large])
    chosen = random.choice(len(sets), p=chances / chances.sum())
    (data, classes), names = sets[chosen], large[chosen]
    shares = np.zeros(classes.max() + 1)
    names = random.choice(names, random.integers(2, min(len(names), 7) + 1), replace=False)
    shares[names] = random.uniform(0.4, 1, len(names))
    rows = random.random(len(classes)) < shares[classes]
    data, classes = data[rows], np.unique(classes[rows], return_inverse=True)[1]
    if random.random() < 0.5 and data.shape[1] > 6:
        data = random.permutation(data, axis=1)[:, : int(data.shape[1] * 0.7)]
    return scenes.standardised(data) if random.random() < 0.5 else data, classes
