"""The strategies give what they promise, and the awkward cases are common."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import pdist

import cvframework as cvf
from cvframework.testing import strategies
from cvframework.testing.corpus import draw

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=30)


def groups(*sides):
    return len(set(zip(*sides, strict=True)))


def repeats(values):
    return len(np.unique(values, axis=0)) < len(values)


COMMON = {
    "partitions": {
        "one cluster": (0.02, lambda p: groups(p) == 1),
        "all singletons": (0.02, lambda p: groups(p) == len(p)),
        "a singleton among others": (0.3, lambda p: 1 in np.bincount(p) and groups(p) < len(p)),
        "several real clusters": (0.3, lambda p: (np.bincount(p) > 1).sum() > 1),
    },
    "partition_pairs": {
        "identical": (0.1, lambda p: groups(*p) == groups(p[0]) == groups(p[1])),
        "refined": (0.1, lambda p: groups(*p) == max(map(groups, p)) > min(map(groups, p))),
        "crossing": (0.15, lambda p: groups(*p) > max(map(groups, p))),
        "degenerate": (0.1, lambda p: any(groups(side) in (1, len(side)) for side in p)),
    },
    "datasets": {
        "repeated rows": (0.3, repeats),
        "tied distances": (0.3, lambda x: repeats(pdist(x)[pdist(x) > 0])),
        "a constant column": (0.1, lambda x: not np.ptp(x, axis=0).all()),
        "no tie at all": (0.05, lambda x: not repeats(pdist(x))),
    },
    "hierarchies": {
        "inversions": (0.1, lambda h: (np.diff(h[1][:, 2]) < 0).any()),
        "tied heights": (0.2, lambda h: repeats(h[1][:, 2])),
    },
    "reference_sets": {
        "a resample": (0.3, lambda r: any(isinstance(each, cvf.Reference) for each in r[1])),
        "a full reference": (0.3, lambda r: any(isinstance(each, list) for each in r[1])),
    },
}


@pytest.mark.parametrize("name", COMMON)
def test_awkward_cases_are_common(name):
    drawn = draw(getattr(strategies, name)(), 300, seed=0)
    shares = {case: np.mean([test(x) for x in drawn]) for case, (_, test) in COMMON[name].items()}
    print(name, {case: f"{share:.0%}" for case, share in shares.items()})
    assert {case: share for case, share in shares.items() if share < COMMON[name][case][0]} == {}


@seeded
@given(st.data())
def test_pairs_keep_their_relation_and_size(data):
    truth, labels = data.draw(strategies.partition_pairs(relation="identical", max_size=5))
    assert len(truth) <= 5
    assert groups(truth, labels) == groups(truth) == groups(labels)
    truth, labels = data.draw(strategies.partition_pairs(relation="refined", min_size=12))
    assert len(truth) >= 12
    assert groups(truth, labels) == groups(labels)


@seeded
@given(strategies.hierarchies())
def test_a_hierarchy_is_valid(hierarchy):
    data, linkage = hierarchy
    assert is_valid_linkage(linkage)
    assert len(linkage) == len(data) - 1
