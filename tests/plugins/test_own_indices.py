"""Indices that were never packaged work wherever a name does."""

import pickle
from operator import add

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.cluster import KMeans

import cvframework as cvf
from cvframework import stats
from cvframework.passes.tiles import DistancesInMemory

LABELS = np.arange(90) % 3
DATA = np.random.default_rng(0).normal(size=(90, 2)) + 10 * LABELS[:, None]
OTHER = np.arange(90) % 6


@cvf.internal_index(stats.min_separation, stats.max_diameter, best="max")
def my_dunn(separation, diameter, *, power=1):
    return (separation / diameter) ** power


@cvf.external_index(stats.pair_counts, best="max")
def my_rand(pairs):
    return pairs.agreeing / pairs.total


def test_an_index_object_works_in_every_call():
    dunn, rand = cvf.get("dunn")(DATA, LABELS), metrics.rand_score(LABELS, OTHER)
    assert cvf.evaluate(DATA, LABELS, [my_dunn, "sse"])["my_dunn"] == dunn
    assert cvf.compare(LABELS, OTHER, my_rand)["my_rand"] == pytest.approx(rand)
    assert cvf.compare_table([[2, 0], [0, 2]], [my_rand])["my_rand"] == 1
    assert cvf.rank({"six": OTHER, "three": LABELS}, data=DATA, indices=[my_dunn]).best == "three"
    assert cvf.choose_k(DATA, "ward", range(2, 6), indices=[my_dunn]).k == 3
    model = KMeans(3, n_init=3, random_state=0).fit(DATA)
    assert cvf.scorer(my_dunn)(model, DATA) == pytest.approx(dunn)
    counts = cvf.ExternalAccumulator()
    counts.update(LABELS, OTHER)
    assert counts.scores([my_rand])["my_rand"] == pytest.approx(rand)


def test_an_existing_function_becomes_an_index_in_one_line():
    external = cvf.external_index(stats.truth, stats.labels)(metrics.homogeneity_score)
    internal = cvf.internal_index(stats.data, stats.labels)(metrics.silhouette_score)
    assert external(LABELS.astype(str), OTHER // 2) == metrics.homogeneity_score(LABELS, OTHER // 2)
    assert internal(DATA, OTHER) == metrics.silhouette_score(DATA, OTHER)
    assert internal.with_params(metric="l1")(DATA, OTHER) == metrics.silhouette_score(
        DATA, OTHER, metric="l1"
    )
    for unknown_to_it in {"weights": OTHER + 1}, {"metric": "cosine"}:
        with pytest.raises(cvf.UndefinedIndexError):
            internal(DATA, OTHER, **unknown_to_it)


def test_a_bare_function_is_refused_with_the_line_to_write():
    with pytest.raises(cvf.InputError, match=r"external_index\(stats.truth, stats.labels\)"):
        cvf.compare(LABELS, OTHER, [metrics.rand_score])


def test_every_built_in_survives_pickling():
    built_in = cvf.indices(plugin="cvframework")
    assert pickle.loads(pickle.dumps(built_in)) == built_in


def test_parameters_and_wrapped_functions_survive_pickling():
    wrapped = cvf.external_index(stats.truth, stats.labels)(metrics.rand_score)
    for index in wrapped, cvf.get("f_measure").with_params(beta=2):
        assert pickle.loads(pickle.dumps(index))(LABELS, OTHER) == index(LABELS, OTHER)


def test_a_reducer_joins_the_shared_pass_and_cannot_spoil_it(monkeypatch):
    @stats.reducer(stats.distances, combine=add)
    def total(tile):
        return tile.values[tile.pairs].sum()

    @stats.reducer(stats.distances, combine=add)
    def vandal(tile):
        tile.values[:] = 0

    passes, reduce = [], DistancesInMemory.reduce
    monkeypatch.setattr(DistancesInMemory, "reduce", lambda *a: passes.append(a) or reduce(*a))
    own = [cvf.internal_index(each, name=each.name)(lambda x: x) for each in (vandal, total)]
    with pytest.warns(cvf.PluginWarning, match="vandal"):
        scores = cvf.evaluate(DATA, LABELS, [*own, "silhouette"])
    assert len(passes) == 1
    assert scores["total"] == pytest.approx(pdist(DATA).sum())
    assert scores["silhouette"] == pytest.approx(metrics.silhouette_score(DATA, LABELS))
