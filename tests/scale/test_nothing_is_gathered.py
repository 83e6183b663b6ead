"""A call either leaves a Dask collection on the workers, or refuses it."""

import dask.array as da
import dask.dataframe as dd
import pandas as pd
import pytest
from dask.callbacks import Callback
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import KMeans
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import cvframework as cvf
from support.same_scores import noisy_blobs

DATA, TRUTH, LABELS = noisy_blobs(60)
IN_MEMORY_ONLY = {
    "choose_k": lambda data, _: cvf.choose_k(data),
    "pipeline": lambda data, _: cvf.choose_k(data, make_pipeline(StandardScaler(), KMeans())),
    "made labelings": lambda _, labels: cvf.choose_k(DATA, [labels]),
    "resample": lambda data, _: cvf.resample(data, "kmeans", k=2),
    "stability": lambda _, labels: cvf.stability(labels, [TRUTH]),
    "references": lambda _, labels: cvf.stability(TRUTH, [labels]),
    "reference rows": lambda _, labels: cvf.stability(TRUTH, [cvf.Reference(labels, TRUTH)]),
    "hierarchy": lambda data, _: cvf.evaluate_hierarchy(data, linkage(DATA)),
    "distances": lambda data, _: cvf.evaluate_hierarchy(data, linkage(DATA), metric="precomputed"),
    "external_significance": lambda _, labels: cvf.external_significance(TRUTH, labels),
    "internal_significance": lambda data, _: cvf.internal_significance(data, "ward", k=2),
    "report of data": lambda data, _: cvf.report(data, LABELS),
    "report of labels": lambda _, labels: cvf.report(DATA, labels),
    "plot": lambda data, _: cvf.plots.silhouette(data, LABELS),
    "compare_table": lambda data, _: cvf.compare_table(data),
    "external batch": lambda _, labels: cvf.ExternalAccumulator().update(TRUTH, labels),
    "internal batch": lambda data, _: cvf.InternalAccumulator().update(data, LABELS),
}


@pytest.mark.parametrize("frames", [False, True])
@pytest.mark.parametrize("call", IN_MEMORY_ONLY)
def test_a_call_that_needs_all_rows_refuses_before_computing(call, frames):
    data, labels = da.from_array(DATA), da.from_array(LABELS)
    if frames:
        data, labels = dd.from_pandas(pd.DataFrame(DATA), 2), dd.from_pandas(pd.Series(LABELS), 2)
    graphs = []
    with Callback(start=graphs.append), pytest.raises(cvf.InputError, match=r"Dask.*\.compute"):
        IN_MEMORY_ONLY[call](data, labels)
    assert not graphs


def test_rank_leaves_the_labels_on_the_workers(monkeypatch):
    monkeypatch.setattr(da.Array, "__array__", lambda *_, **__: pytest.fail("gathered"))
    labelings = {"found": LABELS, "true": TRUTH}
    lazy = {name: da.from_array(labels, 25) for name, labels in labelings.items()}
    indices = ["calinski_harabasz", "ari"]
    ranking = cvf.rank(lazy, data=da.from_array(DATA, 20), truth=lazy["true"], indices=indices)
    assert ranking.clusters == {name: len(set(each) - {-1}) for name, each in labelings.items()}
    assert ranking.order == cvf.rank(labelings, data=DATA, truth=TRUTH, indices=indices).order
