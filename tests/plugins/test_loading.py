"""A broken plugin costs nothing but itself, and no plugin can take another's name."""

import importlib

import pytest

import cvframework as cvf
from support.cli import run

TRUTH, LABELS = [0, 0, 1, 1, 2], [0, 0, 1, 2, 2]


def offering(indices, hook="cvframework_external_indices", parameters=""):
    return f"@cvf.hookimpl\ndef {hook}({parameters}):\n    return {indices}\n"


FINE = offering("[constant('lost')]")
INTERNAL = "cvframework_internal_indices"
BROKEN = {
    "a missing package": ("import no_such_package", "No module named 'no_such_package'"),
    "a syntax error": ("def (", "SyntaxError"),
    "an exit": ("raise SystemExit('goodbye')", "goodbye"),
    "a misspelt trait": (offering("[constant('lost', symetric=True)]"), "'symmetric'"),
    "a hook that raises": (FINE + offering("1 / 0", INTERNAL), "ZeroDivisionError"),
    "a generator that raises": (offering("(1 / 0 for _ in 'x')"), "ZeroDivisionError"),
    "a misspelt hook": (FINE + offering("[]", "cvframework_intrenal_indices"), f"'{INTERNAL}'"),
    "a hook with an argument": (offering("[]", parameters="config"), "config"),
    "an unmarked hook": (FINE.partition("\n")[2], "hookimpl"),
    "one of two hooks unmarked": (FINE + offering("[]", INTERNAL).partition("\n")[2], "hookimpl"),
    "no result": (offering("None"), "must return a list of ExternalIndex"),
    "a bare index": (offering("constant('lost')"), "must return a list of ExternalIndex"),
    "a plain function": (offering("[constant('lost'), len]"), "must return a list"),
    "the wrong kind": (offering("[constant('lost')]", INTERNAL), "list of InternalIndex"),
    "one name twice": (offering("[constant('lost'), constant('lost', 1)]"), "2 indices named"),
    "one name in two spellings": (offering("[constant('lost'), constant('Lost')]"), "2 indices"),
    "a name that is no text": (offering("[constant(7)]"), "name"),
    "an alias that is no text": (offering("[constant('lost', aliases=[None])]"), "name"),
    "a forged name": (offering("[constant('cvframework:rand')]"), "name"),
    "the name for all": (offering("[constant('all')]"), "name"),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_plugin_is_skipped_whole_and_says_why(add_plugin, fault):
    source, cause = BROKEN[fault]
    add_plugin("a-broken", source)
    add_plugin("b-sound", offering("[constant('kept')]"))
    with pytest.warns(cvf.PluginWarning, match="a-broken") as caught:
        scores = cvf.compare(TRUTH, LABELS, "all")
    assert len(caught) == 1
    assert cause in str(caught[0].message)
    assert (scores["kept"], scores["rand"]) == (0.5, 0.8)
    assert "lost" not in scores

    listed = {each["distribution"]: each for each in run("plugins", "--json").json}
    assert cause in listed["a-broken"]["error"]
    assert (listed["b-sound"]["version"], listed["b-sound"]["indices"]) == ("1.2", ["kept"])


@pytest.mark.parametrize("name", ["rand", "ari"])
def test_a_built_in_keeps_its_name_and_aliases(add_plugin, name):
    before = cvf.compare(TRUTH, LABELS).to_dict(), cvf.get(name)
    add_plugin("a-rival", offering(f"[constant({name!r})]"))
    assert (cvf.compare(TRUTH, LABELS).to_dict(), cvf.get(name)) == before
    assert cvf.compare(TRUTH, LABELS, "all")[f"a-rival:{name}"] == 0.5
    assert f"a-rival:{name}" in run("plugins").out


def test_a_name_that_two_outsiders_claim_raises_and_lists_both(add_plugin):
    add_plugin("first", offering("[constant('twin', 1)]"))
    add_plugin("second", offering("[constant('twin', 2)]"))
    with pytest.raises(cvf.InputError, match=r"(?s)first:twin.*second:twin"):
        cvf.get("twin")
    scores = cvf.compare(TRUTH, LABELS, ["first:twin", "second:twin"])
    assert scores.to_dict() == {"first:twin": 1, "second:twin": 2}


def test_two_entry_points_of_one_distribution_cannot_share_a_name(add_plugin):
    add_plugin("double", offering("[constant('twin')]"), entry="one = double\ntwo")
    with pytest.warns(cvf.PluginWarning, match="2 indices named 'twin'"):
        assert cvf.compare(TRUTH, LABELS, "all")["twin"] == 0.5


F2 = "replace(cvf.get('f_measure').with_params(beta=2), name='f2', aliases=())"


@pytest.mark.parametrize("source", [offering(f"[{F2}]"), f"f2 = {F2}\n" + offering("[f2]")])
@pytest.mark.parametrize("imported_first", [False, True])
def test_a_plugin_can_build_on_a_built_in(add_plugin, source, imported_first):
    add_plugin("builder", "from dataclasses import replace\n" + source)
    if imported_first:
        importlib.import_module("builder")
    assert cvf.get("f2").params == {"beta": 2}


def test_an_index_that_raises_is_named_and_the_other_scores_come_back(add_plugin):
    add_plugin(
        "faulty", offering("[cvf.external_index(stats.pair_counts, name='bad')(lambda p: {}[0])]")
    )
    with pytest.warns(cvf.PluginWarning, match="bad raised KeyError"):
        scores = cvf.compare(TRUTH, LABELS, ["bad", "rand"])
    assert scores["rand"] == 0.8
    assert "KeyError" in scores.undefined["bad"]
    with pytest.raises(KeyError) as failure:
        cvf.get("bad")(TRUTH, LABELS)
    assert "bad" in failure.value.__notes__[0]
