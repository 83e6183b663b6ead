"""The audit, against results that are known from the literature or from the formulas."""

import csv
import io
import subprocess
import sys

import pytest
from sklearn import metrics

import cvframework as cvf
from cvframework import stats
from cvframework.testing import audit, baselines
from support.cli import run

KNOWN = [
    ("rand", "symmetric", True),
    ("rand", "triangle inequality", True),
    ("rand", "constant baseline under chance", False),
    ("rand", "no bias toward many clusters", False),
    ("rand", "no bias toward few clusters", True),
    ("rand", "worse with each split of a class", True),
    ("ari", "constant baseline under chance", True),
    ("ari", "no bias toward many clusters", True),
    ("ari", "no bias toward few clusters", True),
    ("ari", "triangle inequality", False),
    ("ari", "best only on identical partitions", True),
    ("ari", "worse with each merge of classes", True),
    ("ari", "worse with each split of a class", True),
    ("ari", "worse as rows are scrambled", True),
    ("purity", "symmetric", False),
    ("purity", "best on identical partitions", True),
    ("purity", "best only on identical partitions", False),
    ("purity", "worse with each split of a class", False),
    ("purity", "no bias toward many clusters", False),
    ("purity", "no bias toward few clusters", True),
    ("inverse_purity", "worse with each merge of classes", False),
    ("inverse_purity", "no bias toward few clusters", False),
    ("variation_of_information", "triangle inequality", True),
    ("mutual_info", "constant on identical partitions", False),
    ("hubert_gamma", "scale invariant", False),
    ("hubert_gamma", "shift invariant", True),
    ("hubert_gamma", "rotation invariant", True),
    ("silhouette", "scale invariant", True),
    ("silhouette", "better as clusters move apart", True),
    ("sse", "better as clusters tighten", True),
    ("sse", "better as clusters move apart", False),
    ("sse", "no bias toward many clusters", False),
    ("cophenetic_correlation", "scale invariant", True),
    ("jaccard_stability", "no bias toward few clusters", False),
    ("elbow", "rotation invariant", True),
]


@pytest.fixture(scope="module")
def found():
    return audit([name for name, _, _ in KNOWN], tries=40)


@pytest.mark.parametrize(("name", "row", "holds"), KNOWN)
def test_known_results(found, name, row, holds):
    finding = found[name][row]
    assert finding.verdict == (
        f"no counterexample in {finding.tries:,} tries" if holds else "refuted"
    )
    assert finding.tries > 10 or not holds


def test_the_observed_range_reaches_the_known_ends(found):
    assert found["ari"]["observed range"].verdict == "-0.5 to 1"


def test_rands_baseline_is_that_of_the_formula():
    for k, mean in baselines("rand")[0].means.items():
        assert mean == pytest.approx(1 / 3 / k + 2 / 3 * (1 - 1 / k), abs=0.01)


def test_every_counterexample_runs(found, capsys):
    exec(found.counterexamples(), {})
    assert len(capsys.readouterr().out.splitlines()) > found.counterexamples().count("is refuted")
    assert "prove" not in found.to_markdown()


def test_it_needs_no_claims():
    def disagreement(truth, labels):
        return 1 - metrics.rand_score(truth, labels)

    rows = audit(cvf.external_index(stats.truth, stats.labels)(disagreement), tries=5)[
        "disagreement"
    ]
    assert rows["better scores are"].verdict == "lower"
    assert not rows["best only on identical partitions"].refuted
    assert rows["no bias toward many clusters"].refuted


def test_a_seed_gives_the_same_table_in_another_process():
    words = ["audit", "purity", "--tries", "40", "--seed", "3", "--format", "markdown"]
    other = subprocess.run(
        [sys.executable, "-m", "cvframework", *words], capture_output=True, text=True
    )
    assert other.stdout == run(*words).out != run(*words, "--seed", "4").out


def test_the_tables_have_a_column_for_each_index():
    words = "audit", "rand", "purity", "--tries", 5
    table = list(csv.DictReader(io.StringIO(run(*words, "--format", "csv").out)))
    [row] = [row for row in table if row["property"] == "symmetric"]
    assert (row["purity"], row["counterexample for rand"]) == ("refuted", "")
    assert "cvf.get('purity')" in row["counterexample for purity"]
    markdown = run(*words, "--format", "markdown", "--brief").out
    assert markdown.startswith("| property | rand | purity |\n| --- | --- | --- |\n")
    assert "```" not in markdown
    assert run(*words, "--json").json["indices"]["purity"]["symmetric"]["verdict"] == "refuted"


def test_a_name_stays_text():
    index = cvf.external_index(stats.pair_counts, name="=a|<b>")(cvf.get("rand").formula)
    found = audit(index, tries=1)
    assert r"| =a\|\<b\> |" in found.to_markdown()
    assert '"\'=a|<b>"' in found.to_csv()
    assert "<b>" not in found._repr_html_()
