import pytest

import cvframework as cvf
from cvframework import stats
from cvframework.registry.lookup import TRAITS
from support.cli import run

# For each trait: a value, its options for `list`, an index that has it and one that has not.
QUERIES = {
    "kind": ("stability", "--kind stability", "apmm", "rand"),
    "family": ("dunn", "--family dunn", "gdi33", "sse"),
    "plugin": ("a-b", "--plugin a-b", "mine", "rand"),
    "cost": ("quadratic", "--cost quadratic", "dunn", "sse"),
    "needs": (stats.pair_counts, "--needs pair_counts", "mine", "purity"),
    "best": ("min", "--best min", "sse", "rand"),
    "bounds": ([0, 1], "--bounds 0 1", "rand", "adjusted_rand"),
    "identical": (0, "--identical 0", "mirkin", "rand"),
    "symmetric": (False, "--no-symmetric", "purity", "mine"),
    "chance_corrected": (True, "--chance-corrected", "adjusted_rand", "rand"),
    "drifts_with_k": (True, "--drifts-with-k", "sse", "silhouette"),
    "shift_invariant": (True, "--shift-invariant", "sse", "rand"),
    "scale_invariant": (False, "--no-scale-invariant", "hubert_gamma", "silhouette"),
    "rotation_invariant": (True, "--rotation-invariant", "sse", "sd_scat"),
}


@pytest.mark.parametrize("trait", sorted(TRAITS))
def test_every_trait_can_be_asked_for_from_python_and_the_command_line(add_plugin, trait):
    add_plugin(
        "a-b", "@cvf.hookimpl\ndef cvframework_external_indices(): return [constant('mine')]"
    )
    value, options, has_it, lacks_it = QUERIES[trait]
    names = [index.name for index in cvf.indices(**{trait: value})]
    assert has_it in names
    assert lacks_it not in names
    assert [each["name"] for each in run("list", *options.split(), "--json").json] == names


def test_traits_combine():
    found = {i.name for i in cvf.indices(kind="external", symmetric=True, bounds=(0, 1))}
    assert {"rand", "jaccard"} <= found
    assert not {"purity", "adjusted_rand", "jaccard_stability"} & found


@pytest.mark.parametrize(
    ("query", "nearest"),
    [
        ({"symetric": True}, "symmetric"),
        ({"kind": "extrenal"}, "external"),
        ({"needs": "pair_count"}, "pair_counts"),
        ({"plugin": "cvframewrok"}, "cvframework"),
    ],
)
def test_a_misspelt_query_raises_with_the_nearest_match(query, nearest):
    with pytest.raises(cvf.InputError, match=f"Did you mean '{nearest}'"):
        cvf.indices(**query)
