import ast
import contextlib
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

import cvframework as cvf
from cvframework import stats
from cvframework.testing import check_index, trait_tests
from cvframework.testing.check import claims, examine
from cvframework.testing.corners import small_pairs
from cvframework.testing.trial import Trial
from support import wrong_indices
from support.cli import run
from support.wrong_indices import WRONG


def refutation(index, **options):
    with pytest.raises(AssertionError) as failure:
        check_index(index, **options)
    return str(failure.value)


def rounded(text):
    return text if "undefined" in text else f"{float(text):.10g}"


def printed_by(code, **names):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        exec(code, names)
    return out.getvalue().splitlines()


@pytest.mark.parametrize("name", WRONG)
@pytest.mark.parametrize("seed", range(3))
def test_a_subtly_wrong_index_is_caught(name, seed):
    index, claim = WRONG[name]
    assert claim in claims(index)
    assert examine(Trial(index, seed=seed, minimal=False), claim)[claim].refuted


NO_CODE = {
    "adjusted_rand_symmetric",
    "adjusted_rand_chance_corrected",
    "silhouette_scale_invariant",
}


@pytest.mark.parametrize(
    "name", [n for n in WRONG if n not in NO_CODE and WRONG[n][1] != "defined"]
)
def test_the_counterexample_runs_and_prints_what_it_says(name):
    index, claim = WRONG[name]
    code = refutation(index, only=claim)
    assert f"# {name}: {claim}" in code
    printed = printed_by(code, **{name: index})
    if claim == "drifts_with_k":
        assert printed
        assert all(f"# {line}" in code for line in printed)
    else:
        promised = re.findall(r"\)  # (?:UndefinedIndexError: )?(.+)$", code, re.MULTILINE)
        assert promised
        assert list(map(rounded, printed)) == list(map(rounded, promised))


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("adjusted_rand_bounds", 3),
        ("too_high_on_many_singletons", 9),
        ("forgets_the_last_of_many_rows", 33),
        ("first_of_tied_neighbours", 3),
        ("hubert_gamma_scale_invariant", 3),
    ],
)
def test_the_counterexample_has_the_fewest_rows_possible(name, rows):
    index, claim = WRONG[name]
    labels = re.search(r"labels=(\[.*?\])", refutation(index, only=claim))[1]
    assert len(ast.literal_eval(labels)) == rows


def test_an_index_that_raises_fails_with_the_call_that_raises():
    with pytest.raises(IndexError):
        printed_by(refutation(wrong_indices.raises_on_one_cluster, only="defined"))


def test_nothing_passes_for_want_of_a_value():
    @cvf.internal_index(stats.census, best="max", bounds=(0, 1), scale_invariant=False)
    def undefined(census):
        cvf.require(False, "it is not written yet")

    report = examine(Trial(undefined, tries=20))
    assert [claim for claim in report if not report[claim].refuted] == ["weights"]
    assert "not written yet" in refutation(undefined, tries=20)


def test_a_random_index_is_caught():
    random = np.random.default_rng(0)
    index = cvf.external_index(stats.pair_counts, name="dice")(lambda pairs: random.random())
    assert "row_order is refuted" in refutation(index, tries=20)


@pytest.mark.parametrize("seed", range(3))
def test_a_false_trait_finds_its_witness_with_any_budget(seed):
    report = check_index("sd_scat", only="rotation_invariant", tries=1, seed=seed)
    assert report["rotation_invariant"].verdict == "shown by an example"


def test_none_makes_no_claim():
    assert "symmetric" not in claims(replace(cvf.get("purity"), symmetric=None))


def test_sound_functions_of_others_pass():
    check_index(
        cvf.external_index(
            stats.truth, stats.labels, bounds=(-0.5, 1), symmetric=True, chance_corrected=True
        )(metrics.adjusted_rand_score),
        tries=20,
    )
    check_index(
        cvf.internal_index(
            stats.data,
            stats.labels,
            requires=(stats.several_clusters,),
            bounds=(-1, 1),
            shift_invariant=True,
            scale_invariant=True,
            rotation_invariant=True,
        )(metrics.silhouette_score),
        tries=40,
    )


def test_the_code_fetches_an_index_with_its_parameters():
    index = replace(cvf.get("f_measure").with_params(beta=2), symmetric=True)
    assert "cvf.get('f_measure').with_params(beta=2)" in refutation(index, only="symmetric")


def test_every_small_contingency_table_is_tried():
    # The numbers of tables of 1 to 5 points, up to the order of rows and columns (OEIS A007716).
    assert np.bincount(list(map(len, small_pairs()))).tolist() == [0, 1, 4, 10, 33, 91]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"only": "symetric"}, "'symmetric'"), ({"tries": 0}, "tries"), ({"seed": -1}, "seed")],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(cvf.InputError, match=message):
        check_index("rand", **options)


def test_one_line_gives_a_pytest_case_for_each_claim():
    index = wrong_indices.slightly_lopsided
    test = trait_tests([index, "rand"], tries=20)
    ids = [case.id for case in test.pytestmark[0].args[1]]
    assert {"slightly_lopsided-symmetric", "rand-identical", "rand-row_order"} <= set(ids)
    test(index, "row_order")
    with pytest.raises(AssertionError, match="swapping"):
        test(index, "symmetric")
    with pytest.raises(cvf.InputError, match="nothing to test"):
        trait_tests([])


def test_the_command_passes_fails_and_refuses(monkeypatch):
    assert run("check", "ari", "--tries", 20, "--json").json["failed"] == []
    assert "Did you mean" in run("check", "silhuette").refusal
    assert "name an index" in run("check").refusal
    monkeypatch.setattr(cvf, "get", lambda name: WRONG[name][0])
    result = run("check", "slightly_lopsided", "--tries", 20)
    assert result.status == 1
    assert "from support.wrong_indices import slightly_lopsided" in result.out
