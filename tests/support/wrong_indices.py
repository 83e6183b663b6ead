"""Indices that are subtly wrong. Each is listed under the claim that it breaks."""

import math
from dataclasses import replace
from operator import add

import numpy as np
from scipy.spatial.distance import cdist, pdist
from scipy.special import comb

import cvframework as cvf
from cvframework import stats

WRONG = {}  # by name: the index and its false claim
SIDES = (stats.truth, stats.labels)
POINTS = (stats.data, stats.labels)
COMPARES = {"requires": (stats.several_clusters,)}


def breaks(claim):
    def listed(index):
        WRONG[index.name] = index, claim
        return index

    return listed


def misdeclared(name, **trait):
    [claim] = trait
    breaks(claim)(replace(cvf.get(name), name=f"{name}_{claim}", aliases=(), **trait))


misdeclared("adjusted_rand", bounds=(-0.45, 1))
misdeclared("adjusted_rand", symmetric=False)
misdeclared("adjusted_rand", chance_corrected=False)
misdeclared("adjusted_rand", drifts_with_k=True)
misdeclared("f_measure", symmetric=True)
misdeclared("normalized_mutual_info", chance_corrected=True)
misdeclared("purity", drifts_with_k=False)
misdeclared("russell_rao", identical=1)
misdeclared("rand_distance", best="max")
misdeclared("silhouette", bounds=(-1, 0.999))
misdeclared("silhouette", scale_invariant=False)
misdeclared("davies_bouldin", best="max")
misdeclared("hubert_gamma", scale_invariant=True)
misdeclared("sse", drifts_with_k=False)
misdeclared("ratkowsky_lance", rotation_invariant=True)
misdeclared("cophenetic_correlation", bounds=(0, 1))
misdeclared("jaccard_stability", bounds=(0.2, 1))


def table(truth, labels):
    counts = np.zeros((truth.max() + 1, labels.max() + 1))
    np.add.at(counts, (truth, labels), 1)
    return counts


@breaks("bounds")
@cvf.external_index(stats.pair_counts, bounds=(0, 1))
def a_hair_too_high(pairs):
    return pairs.agreeing / pairs.total * (1 + 1e-11)


@breaks("bounds")
@cvf.external_index(*SIDES, bounds=(0, 1))
def too_high_on_many_singletons(truth, labels):
    return (labels.max() + 1) / max(min(len(labels), 8), len(labels) - 1)


@breaks("label_names")
@cvf.external_index(*SIDES)
def greedy_matching(truth, labels):
    counts, matched = table(truth, labels), 0
    while counts.any():
        row, column = np.unravel_index(counts.argmax(), counts.shape)
        matched += counts[row, column]
        counts[row], counts[:, column] = 0, 0
    return matched / len(truth)


@breaks("row_order")
@cvf.external_index(*SIDES)
def forgets_the_last_of_many_rows(truth, labels):
    return table(truth[:32], labels[:32]).max(axis=0).sum() / len(truth)


@breaks("symmetric")
@cvf.external_index(stats.pair_counts, symmetric=True)
def slightly_lopsided(pairs):
    return pairs.both / (pairs.both + pairs.class_only + 1.00001 * pairs.cluster_only)


@breaks("identical")
@cvf.external_index(stats.pair_counts, identical=1)
def padded_denominator(pairs):
    return pairs.agreeing / (pairs.total + 1e-9)


@breaks("identical")
@cvf.external_index(stats.pair_counts, identical=1, best="max")
def better_than_the_truth(pairs):
    return pairs.in_cluster / pairs.in_class


@breaks("chance_corrected")
@cvf.external_index(stats.pair_counts, stats.contingency, chance_corrected=True)
def chance_with_replacement(pairs, counts):
    return pairs.both - pairs.in_class * pairs.in_cluster / (counts.n**2 / 2)


@breaks("weights")
@cvf.external_index(*SIDES, stats.weights)
def ignores_weights(truth, labels, weights):
    return table(truth, labels).max(axis=0).sum() / len(truth)


@breaks("defined")
@cvf.external_index(*SIDES)
def raises_on_one_cluster(truth, labels):
    return np.sort(comb(np.bincount(labels), 2))[-2]


@breaks("defined")
@cvf.external_index(stats.pair_counts, best="max", bounds=(0, 1), symmetric=True, identical=1)
def never_has_a_value(pairs):
    return math.nan


@breaks("row_order")
@cvf.internal_index(*POINTS)
def first_of_tied_neighbours(data, labels):
    distances = cdist(data, data) + np.diag(np.full(len(data), np.inf))
    return np.mean(labels[distances.argmin(axis=1)] == labels)


@breaks("label_names")
@cvf.internal_index(*POINTS, **COMPARES)
def only_consecutive_clusters(data, labels):
    centres = [data[labels == label].mean(axis=0) for label in range(labels.max() + 1)]
    return np.linalg.norm(np.diff(centres, axis=0), axis=1).min()


@breaks("scale_invariant")
@cvf.internal_index(stats.min_separation, stats.max_diameter, scale_invariant=True)
def epsilon_below_the_line(separation, diameter):
    return separation / (separation + diameter + 1e-12)


@breaks("shift_invariant")
@cvf.internal_index(stats.data, stats.centroids, shift_invariant=True)
def uncentred_total(data, centroids):
    return centroids.sse.sum() / np.square(data).sum()


@breaks("rotation_invariant")
@cvf.internal_index(*POINTS, rotation_invariant=True)
def drops_the_third_feature(data, labels):
    return pdist(data[:, :2]).sum()


@stats.reducer(stats.distances, combine=add)
def sum_of_tiles(tile):
    return tile.values.sum()  # a diagonal tile holds its pairs twice, and the others once


@breaks("tile_size")
@cvf.internal_index(sum_of_tiles, requires=(stats.unweighted,))
def counts_some_tiles_twice(total):
    return total


@breaks("row_order")
@cvf.hierarchical_index(stats.tree)
def depth_of_the_first_leaf(tree):
    return tree.heights[(tree.children == 0).any(axis=1)][0]


@breaks("scale_invariant")
@cvf.hierarchical_index(stats.tree, scale_invariant=True)
def padded_heights(tree):
    return tree.heights.mean() / (tree.heights.max() + 1e-9)


@breaks("reference_order")
@cvf.stability_index(stats.overlaps)
def reads_one_reference(overlaps):
    return overlaps.references[0].shared.max(initial=0)


@breaks("scale_invariant")
@cvf.relative_index(stats.sse_curve, scale_invariant=True)
def fixed_threshold(sse):
    return next((k for k in sse if sse[k] < 10), max(sse))


@breaks("given_k")
@cvf.relative_index(stats.sse_curve)
def one_past_the_range(sse):
    return next((k for k in sse if sse[k] < 0.1 * sse[1]), max(sse) + 1)
