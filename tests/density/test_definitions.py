"""The rank, neighbour and density indices against peers and against their plain definitions."""

import pickle
from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist
from sklearn.datasets import make_moons

import cvframework as cvf
from cvframework.engine.internal import internal_problems
from cvframework.engine.run import score
from cvframework.passes import tiles
from cvframework.passes.reducer import feed, merge
from cvframework.stats.of_neighbors import coordinate_order
from cvframework.stats.of_ranks import pair_bands, pair_bins
from support import plain_density as plain
from support.cases import HARD_INPUTS, PEER_CASES
from support.plain_density import NAMES

ROWS = 70
SHAPES = {
    "smooth": lambda random: random.normal(size=(ROWS, 3)),
    "lattice": lambda random: random.permutation(np.argwhere(np.ones((7, 10)))) - 3.0,
    "repeats": lambda random: random.integers(-3, 4, (ROWS, 2)).astype(float),
    "decimals": lambda random: random.integers(40, 52, (ROWS, 2)) / 10,
    "binary": lambda random: (random.random((ROWS, 9)) < 0.4).astype(float),
    "near ties": lambda random: random.integers(3, size=(ROWS, 2)) + random.random((ROWS, 2)) / 20,
    "wide": lambda random: random.normal(size=(ROWS, 150)),
    "sorted": lambda random: np.sort(random.exponential(size=(ROWS, 1)), axis=0),
}


@cache
def example(shape, seed=0):
    """Three clusters that overlap, a pair, a lone point and noise."""
    random = np.random.default_rng(seed)
    data = SHAPES[shape](random)
    position = data[:, 0] + data[:, 0].std() * random.normal(size=ROWS) / 2
    labels = np.argsort(np.argsort(position)) * 3 // ROWS
    labels[random.permutation(ROWS)[:6]] = 3, 3, 4, -1, -1, -1
    return data, labels


@cache
def expected(shape, seed=0):
    return plain.all_indices(*example(shape, seed))


def agrees(scores, values):
    assert dict(scores) == pytest.approx(
        {name: values[name] for name in scores}, rel=1e-9, abs=1e-11, nan_ok=True
    )


@pytest.fixture(params=["whole", "in pieces"])
def sizes(request, monkeypatch):
    """The usual sizes, or tiles, bands and runs so small that each is needed many times."""
    if request.param == "in pieces":
        monkeypatch.setattr(tiles, "SIDE", 16)
        monkeypatch.setattr(pair_bins, "FEW_KEYS", 0)
        monkeypatch.setattr(pair_bands, "FEW_KEYS", 0)
        monkeypatch.setattr(pair_bands, "BAND_BYTES", 1500)
        monkeypatch.setattr(pair_bands, "GROUP_KEYS", 40)
        monkeypatch.setattr(pair_bands, "RUN_KEYS", 30)
        monkeypatch.setattr(coordinate_order, "KEY_BYTES", 500)


@pytest.mark.parametrize("case", PEER_CASES.values(), ids=PEER_CASES)
def test_peer_values(case):
    values = {each["index"]: each["value"] for each in case["values"] if each["index"] in NAMES}
    assert len(values) >= 7
    agrees(cvf.evaluate(case["data"], case["labels"], list(values)), values)


@pytest.mark.parametrize(
    "case", [case for case in HARD_INPUTS if case["index"] == "dbcv"], ids=lambda case: case["name"]
)
def test_hard_inputs(case):
    inputs = case["inputs"]
    scores = cvf.evaluate(np.array(inputs["data"], inputs.get("dtype")), inputs["labels"], ["dbcv"])
    value = np.nan if case["expect"] == "undefined" else case["expect"]
    assert scores["dbcv"] == pytest.approx(value, rel=case["rtol"], nan_ok=True)


def test_dbcv_hangs_the_outskirts_of_two_moons_on_their_dense_points(sizes):
    data, labels = make_moons(300, noise=0.05, random_state=0)
    agrees(cvf.evaluate(data, labels, ["dbcv"]), {"dbcv": 0.6275115266})


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("shape", SHAPES)
def test_definitions(shape, seed, sizes):
    agrees(cvf.evaluate(*example(shape, seed), NAMES), expected(shape, seed))


@pytest.mark.parametrize("shape", SHAPES)
def test_row_order_label_names_offset_and_units_do_not_matter(shape, sizes):
    data, labels = example(shape)
    order = np.random.default_rng(1).permutation(ROWS)
    renamed = np.where(labels < 0, -1, 9 - labels)
    names = [name for name in NAMES if cvf.get(name).scale_invariant]
    agrees(cvf.evaluate((data[order] + 16) * 3e-30, renamed[order], names), expected(shape))


@pytest.mark.parametrize("shape", ["smooth", "lattice", "repeats", "binary"])
def test_weights_are_repeated_rows(shape, sizes):
    data, labels = example(shape)
    weights = np.random.default_rng(2).choice([0, 1, 1, 1, 1, 2, 3], ROWS)
    weights[0] = 30
    repeated = plain.all_indices(data.repeat(weights, axis=0), labels.repeat(weights))
    agrees(cvf.evaluate(data, labels, NAMES, weights=weights), repeated)


@pytest.mark.parametrize(
    ("shape", "metric"),
    [
        ("repeats", "cityblock"),
        ("lattice", "chebyshev"),
        ("smooth", "cosine"),
        ("binary", "hamming"),
    ],
)
def test_other_metrics(shape, metric, sizes):
    data, labels = example(shape)
    values = plain.all_indices(data, labels, metric)
    agrees(cvf.evaluate(data, labels, NAMES, metric=metric), values)
    precomputed = cvf.evaluate(pdist(data, metric), labels, NAMES, metric="precomputed")
    agrees(precomputed, values | {"dbcv": np.nan})
    assert "precomputed" in precomputed.undefined["dbcv"]


@pytest.mark.parametrize("shape", ["lattice", "binary"])
def test_sparse_data(shape, sizes):
    data, labels = example(shape)
    agrees(cvf.evaluate(csr_array(data), labels, NAMES), expected(shape))


@pytest.mark.parametrize("shape", ["smooth", "repeats"])
def test_a_pass_ordered_for_another_labeling(shape, sizes):
    data, labels = example(shape)
    other = np.where(labels < 0, -1, np.arange(ROWS) % 4)
    problems = internal_problems(data, {"other": other, "labels": labels})
    agrees(score(problems, [cvf.get(name) for name in NAMES])[1], expected(shape))


def test_reducers_survive_pickling_and_merge_in_any_order(monkeypatch, sizes):
    def on_workers(reductions, count, piece, label):
        starts = pickle.loads(pickle.dumps([reduction.start for reduction in reductions]))
        shares = [[], *np.array_split(np.random.default_rng(0).permutation(count), 3), []]
        return merge([pickle.loads(pickle.dumps(feed(starts, map(piece, s)))) for s in shares])

    monkeypatch.setattr(tiles, "reduce_on_threads", on_workers)
    agrees(cvf.evaluate(*example("decimals"), NAMES), expected("decimals"))


@pytest.mark.parametrize(("step", "jitter"), [(1, 1), (10**9, 999), (999, 999)])
def test_enough_pairs_to_need_the_histogram(step, jitter, monkeypatch):
    monkeypatch.setattr(pair_bands, "BAND_BYTES", 2**22)
    random = np.random.default_rng(3)
    places = random.integers(3, size=1500)
    data = (step * places + random.integers(jitter, size=1500))[:, None].astype(float)
    labels = (places + random.normal(size=1500) > 1).astype(int)
    distances = plain.squareform(pdist(data))
    values = plain.rank_indices(distances, labels)
    values["density_cut"] = plain.density_cut(distances, labels)
    agrees(cvf.evaluate(data, labels, list(values)), values)
