"""Same data, same answer, for the whole registry, on harsher input than `check_index` uses.

The data here are decimals, which floats cannot hold, so ties and zeros are left to rounding.
"""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import cvframework as cvf
from cvframework.testing import small_tiles, strategies

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
RANDOM = np.random.default_rng(0)
LABELS = RANDOM.integers(3, size=90).tolist()
LATTICE = RANDOM.integers(6, size=(90, 3)) + np.array(LABELS)[:, None] * 2.0, LABELS
clustered = given(strategies.clustered_data(min_size=3))


def built_in(kind="internal", **traits):
    return cvf.indices(kind=kind, plugin="cvframework", **traits)


def assert_same(found, expected, *, where_defined=False, rel=1e-7):
    def differ(a, b):
        if math.isnan(a) or math.isnan(b):
            return not (math.isnan(a) and (where_defined or math.isnan(b)))
        return not math.isclose(a, b, rel_tol=rel, abs_tol=1e-9)

    pairs = {name: (found[name], expected[name]) for name in found}
    assert {name: pair for name, pair in pairs.items() if differ(*pair)} == {}


def scores(data, labels, indices=None, **options):
    return cvf.evaluate(data, labels, indices or built_in(), **options)


@seeded
@example(LATTICE)
@clustered
def test_row_order_and_label_names(case):
    data, labels = case[0] / 10, np.array(case[1])
    order = np.random.default_rng(0).permutation(len(data))
    names = [f"cluster {9 - label}" for label in labels[order]]
    assert_same(scores(data[order], names), scores(data, labels))


@seeded
@example(LATTICE)
@clustered
def test_an_offset_as_large_as_a_timestamp(case):
    data, labels = case
    indices = built_in(shift_invariant=True)
    assert_same(scores(data + 1.7e9, labels, indices), scores(data, labels, indices))


@seeded
@example(LATTICE, 1e-20)
@given(strategies.clustered_data(min_size=3), st.sampled_from([1e-20, 0.1, 1e20]))
def test_units(case, unit):
    data, labels = case
    indices = built_in(scale_invariant=True)
    assert_same(scores(data * unit, labels, indices), scores(data, labels, indices))


@seeded
@example(LATTICE)
@clustered
def test_threads_and_tile_size(case):
    data, labels = case[0] / 10, case[1]
    tree = linkage(pdist(data), "average")
    with cvf.configure(threads=3), small_tiles(len(data) // 4 + 1):
        found = scores(data, labels), cvf.evaluate_hierarchy(data, tree, built_in("hierarchical"))
    with cvf.configure(threads=1):
        assert_same(found[0], scores(data, labels))
        assert_same(found[1], cvf.evaluate_hierarchy(data, tree, built_in("hierarchical")))


@seeded
@example(LATTICE)
@clustered
def test_float_types_and_containers(case):
    data, labels = (case[0] / 10).astype(np.float32), case[1]
    expected = scores(data.astype(np.float64), labels)
    assert_same(scores(data, labels), expected)
    assert_same(scores(pd.DataFrame(data), pd.Categorical(labels)), expected)
    assert_same(scores(sparse.csr_array(data), labels), expected, where_defined=True)


@seeded
@example(LATTICE, "cityblock")
@given(strategies.clustered_data(min_size=3), st.sampled_from(["euclidean", "cityblock"]))
def test_precomputed_distances(case, metric):
    data, labels = case[0] / 10, case[1]
    found = scores(squareform(pdist(data, metric)), labels, metric="precomputed")
    assert_same(found, scores(data, labels, metric=metric), where_defined=True)
    assert "max_diameter" not in found.undefined


@seeded
@example(LATTICE)
@clustered
def test_weights_are_repeats_and_noise_is_no_row(case):
    data, labels = case[0] / 10, np.array(case[1])
    weights = np.resize([2, 1, 0, 3, 1], len(labels))
    expected = scores(data.repeat(weights, axis=0), labels.repeat(weights))
    found = scores(data, labels, weights=weights)
    assert_same(found, expected, where_defined=True)
    assert "sse" not in found.undefined
    # These count their noise.
    others = [i for i in built_in() if i.name != "dbcv" and i.family != "plausibility"]
    noisy = scores(data, np.where(weights, labels, -1), others, noise=-1)
    assert_same(noisy, scores(data[weights > 0], labels[weights > 0], others))


@seeded
@given(strategies.partition_pairs(min_size=2))
def test_external_indices_by_labels_table_weights_or_noise(pair):
    truth, labels = map(np.array, pair)
    indices = built_in("external")
    expected = cvf.compare(truth, labels, indices)
    table = pd.crosstab(truth, labels).to_numpy()
    rows, columns = np.indices(table.shape).reshape(2, -1)
    assert_same(cvf.compare_table(table[::-1], indices), expected)
    assert_same(cvf.compare_table(sparse.coo_array(table), indices), expected)
    assert_same(cvf.compare(rows, columns, indices, weights=table.ravel()), expected)
    assert_same(cvf.compare(truth.astype(str), 2**62 - labels, indices), expected)

    is_noise = np.arange(len(labels)) % 3 == 0
    alone = np.where(is_noise, 1000 + np.arange(len(labels)), labels)
    noisy = cvf.compare(truth, np.where(is_noise, -1, labels), indices, noise=-1)
    assert_same(noisy, cvf.compare(truth, alone, indices))


@seeded
@given(strategies.partition_pairs(), st.sampled_from([1e-3, 0.3, 1000]))
def test_external_bounds_on_giant_and_fractional_counts(pair, unit):
    weights = unit * np.resize([1, 1, 1000, 2], len(pair[0]))
    found = cvf.compare(*pair, built_in("external"), weights=weights)
    assert outside_bounds(found) == {}


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock", "cosine"])
@seeded
@clustered
def test_internal_bounds_under_any_metric(metric, case):
    assert outside_bounds(scores(case[0] / 10 + 0.013, case[1], metric=metric)) == {}


def outside_bounds(found):
    bounds = {name: cvf.get(name).bounds for name in found}
    return {n: v for n, v in found.items() if v < bounds[n][0] or v > bounds[n][1]}
