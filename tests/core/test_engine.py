import math
import pickle
from operator import add

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import cvframework as cvf
from cvframework import stats
from cvframework.display import text_table
from cvframework.metrics.euclidean import Euclidean
from support.blobs import blobs

DATA, LABELS = blobs(50)


@pytest.fixture
def tiles_measured(monkeypatch):
    """The calls for a tile of distances, of which DATA has 15."""
    calls, between = [], Euclidean.between
    monkeypatch.setattr("cvframework.passes.tiles.SIDE", 10)
    monkeypatch.setattr(Euclidean, "between", lambda *args: calls.append(1) or between(*args))
    return calls


@stats.reducer(stats.distances, combine=add)
def total_distance(tile):
    return tile.values[tile.pairs].sum()


def test_indices_and_plugins_share_one_pass(tiles_measured):
    total = cvf.internal_index(total_distance, name="total")(lambda total: total)
    scores = cvf.evaluate(DATA, LABELS, ["silhouette", "dunn", "normalized_hubert_gamma", total])
    assert len(tiles_measured) == 15
    assert scores["total"] == pytest.approx(pdist(DATA).sum())


def test_labelings_share_one_pass(tiles_measured):
    cvf.rank({"a": LABELS, "b": LABELS % 2, "c": LABELS // 2}, data=DATA, indices="silhouette")
    assert len(tiles_measured) == 15


def test_a_statistic_is_computed_once_for_each_value_of_its_parameters():
    calls = []

    @stats.statistic(stats.census)
    def power(census, *, exponent=1):
        calls.append(exponent)
        return len(census.sizes) ** exponent

    plain = cvf.internal_index(power, name="plain")(lambda value: value)
    negated = cvf.internal_index(power, name="negated")(lambda value: -value)
    scores = cvf.evaluate(DATA, LABELS, [plain, negated, plain.with_params(exponent=2)])
    assert scores.to_dict() == {"plain": 4, "negated": -4, "plain(exponent=2)": 16}
    assert calls == [1, 2]


def test_a_reducer_that_raises_costs_only_its_own_index(tiles_measured):
    @stats.reducer(stats.distances, combine=add)
    def overwrite(tile):
        tile.values[:] = 0

    broken = cvf.internal_index(overwrite, name="broken")(lambda value: value)
    with pytest.warns(cvf.PluginWarning, match="broken"):
        scores = cvf.evaluate(DATA, LABELS, [broken, "silhouette"])
    assert "read-only" in scores.undefined["broken"]
    assert scores["silhouette"] == cvf.get("silhouette")(DATA, LABELS)


@pytest.mark.parametrize(("value", "shown"), [(1 + 2e-16, 1), (-1e-17, 0), (1 + 1e-9, 1 + 1e-9)])
def test_only_rounding_error_is_trimmed(value, shown):
    assert cvf.internal_index(bounds=(0, 1))(lambda: value)(DATA, LABELS) == shown


def test_a_function_of_the_raw_inputs_never_ignores_weights_or_the_metric():
    width = cvf.internal_index(stats.data, stats.labels, name="width")(lambda x, _: np.ptp(x))
    assert width(DATA, LABELS) == np.ptp(DATA)
    with pytest.raises(cvf.UndefinedIndexError, match=r"width is undefined.*weights"):
        width(DATA, LABELS, weights=np.arange(50))
    with pytest.raises(cvf.UndefinedIndexError, match="cityblock"):
        width(DATA, LABELS, metric="manhattan")


def test_scores_are_a_read_only_mapping_that_pickles():
    scores = pickle.loads(
        pickle.dumps(cvf.evaluate(DATA, [f"c{x}" for x in LABELS], ["ch", "sse"]))
    )
    assert list(scores) == ["calinski_harabasz", "sse"]
    assert scores["ch"] == scores["calinski_harabasz"] == scores.to_frame()["score"].iloc[0]
    assert scores.per_cluster["sse"]["c2"] == pytest.approx(
        DATA[LABELS == 2].var(axis=0).sum() * (LABELS == 2).sum()
    )
    with pytest.raises(TypeError):
        scores["sse"] = 0
    with pytest.raises(KeyError, match="Did you mean 'sse'"):
        scores["ssee"]


def test_the_table_shows_reasons_and_coverage():
    scores = cvf.evaluate([0, 2, 9, 9], [0, 0, -1, -1], ["sse", "dunn"])
    assert math.isnan(scores["dunn"])
    assert str(scores).splitlines() == [
        "index      score  better  coverage  why undefined",
        "sse            2  lower   50.0%",
        "dunn   undefined  higher  50.0%     there is only one cluster, so none to compare it with",
    ]


def test_columns_line_up_around_wide_characters():
    table = text_table({"label": ["猫\u3000犬", "a"], "n": [1, 22]})
    assert table.splitlines() == ["label    n", "猫\u3000犬   1", "a       22"]


def test_names_stay_text_in_tables():
    odd = cvf.internal_index(name="<b>\x1b[2J")(lambda: 1)
    scores = cvf.evaluate(DATA, LABELS, odd)
    assert "&lt;b&gt;" in scores._repr_html_()
    assert "\x1b" not in str(scores)
