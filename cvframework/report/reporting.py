"""Does the work that a report needs, for whichever inputs were given."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from cvframework.engine.stability import read_labelings
from cvframework.errors import InputError, import_optional
from cvframework.index import ExternalIndex, Index, InternalIndex
from cvframework.inputs.alignment import align
from cvframework.inputs.labels import read_labels
from cvframework.inputs.lazy import check_in_memory
from cvframework.metrics.choice import MetricLike, metric_name
from cvframework.plots.by_cluster import automatic_sample
from cvframework.registry import IndicesLike, get, select
from cvframework.report.page import Report
from cvframework.report.settings import describe
from cvframework.report.study import Study
from cvframework.scoring import DEFAULT_EXTERNAL, DEFAULT_INTERNAL, compare, evaluate
from cvframework.selection.choosing import choose_k
from cvframework.selection.clusterers import read_clusterer
from cvframework.selection.ranking import rank
from cvframework.selection.resampling import BOOTSTRAP_SHARE, resample
from cvframework.selection.verdicts import stability
from cvframework.selection.voting import select_among


def report(
    data: Any = None,
    labels: Any = None,
    *,
    truth: Any = None,
    indices: IndicesLike = None,
    metric: MetricLike = "euclidean",
    weights: Any = None,
    noise: object = "auto",
    truth_noise: object = "auto",
    sample: int | Literal["auto"] | None = "auto",
    clusterer: Any = None,
    ks: Iterable[int] | None = None,
    k: int | None = None,
    runs: int = 50,
    fraction: float = BOOTSTRAP_SHARE,
    references: Any = None,
    seed: int = 0,
    title: str = "Clustering report",
    about: Mapping[str, object] | None = None,
) -> Report:
    """Judge a clustering, for a page to send to a colleague: `report(...).save("report.html")`.

    Args:
        data, truth: what to judge by. Give either or both.
        labels: a clustering; or several, as for `rank`, of which the best is examined; or None, to
            choose k among `ks` and cluster the data.
        indices: the scores to show. The verdict always adds the silhouette and the adjusted Rand.
        metric, weights, noise, truth_noise: as for `evaluate` and `compare`.
        sample: as for `evaluate`. "auto" is 2000 past 50,000 rows, unless `indices` names an index
            that needs all the pairs.
        clusterer, k, runs, fraction, seed: as for `resample`. Without labels the clusterer is
            "kmeans". With labels, name the one that made them to test their stability.
        references: other partitions to test stability against, in place of subsamples.
        title, about: the page's heading, and more rows for its table of settings.
    """
    for package in "matplotlib", "jinja2":
        import_optional(package, package=package, purpose="A report")
    metric = metric if callable(metric) else metric_name(metric)
    if labels is None and clusterer is None:
        clusterer = "kmeans"
    _check(data, labels, truth, metric, weights, clusterer, references, ks, k)
    check_in_memory(labels, "labels")
    several = _several(labels)
    given = {f"labels[{name!r}]": each for name, each in several.items()} or {"labels": labels}
    inputs = align({"data": data, "truth": truth, "weights": weights, **given})
    data, truth, weights, *given_labels = (
        list(each) if isinstance(each, Iterator) else each for each in inputs
    )
    # A pipeline's clusters are scored where they were found: after its other steps.
    is_pipeline = hasattr(clusterer, "steps")
    points = read_clusterer(data, clusterer, seed)[0] if is_pipeline else data
    study = Study(given_labels[0], truth, weights, noise, truth_noise, resampled=references is None)
    chosen = _choose_indices(indices, has_data=data is not None, has_truth=truth is not None)

    if labels is None:
        study.choice = choose_k(data, clusterer, ks if k is None else [k], noise=noise, seed=seed)
        study.labels, k = study.choice.labels, study.choice.k
    rows = len(read_labels(study.labels, next(iter(given))).codes)
    if sample == "auto":
        wants_pairs = indices is not None and any(i.cost == "quadratic" for i in chosen)
        sample = None if wants_pairs or data is None else automatic_sample(rows, metric)
    if sample is not None and indices is None:
        chosen = [index for index in chosen if index.cost != "quadratic"]  # the silhouette returns
    shared = {"metric": metric, "weights": weights, "noise": noise}
    if len(several) > 1:
        labelings, voters = dict(zip(several, given_labels, strict=True)), chosen
        if sample is not None and indices is None:  # `rank` takes no sample
            voters = [get("simplified_" * (metric == "euclidean") + "silhouette"), *chosen]
        study.ranking = rank(
            labelings, data=points, truth=truth, indices=voters, truth_noise=truth_noise, **shared
        )
        study.labels = labelings[study.ranking.best]

    internal, external = (
        [i for i in chosen if i.kind == kind] for kind in ("internal", "external")
    )
    if data is not None:
        internal = select(["silhouette", *internal], InternalIndex)
        study.internal = evaluate(
            points, study.labels, internal, sample=sample, seed=seed, **shared
        )
    if truth is not None:
        external = select(["adjusted_rand", *external], ExternalIndex)
        study.external = compare(indices=external, **study.pairing)
    study.indices = {index.name: index for index in (*internal, *external)}

    settings = {"rows": rows, "data": data, "metric": None if data is None else metric}
    settings |= {"sample": sample, "clusterer": clusterer, "seed": seed}
    if study.k > 1 and (references is not None or clusterer is not None):
        if references is None:
            k = study.k if k is None and isinstance(clusterer, str) else k
            references = resample(data, clusterer, k=k, runs=runs, fraction=fraction, seed=seed)
            settings |= {"k": k, "runs": runs, "fraction": fraction}
        study.stability = stability(study.labels, references, noise=noise)
    return Report(study, title, {**(about or {}), **describe(study, **settings)})


def _check(
    data: Any,
    labels: Any,
    truth: Any,
    metric: MetricLike,
    weights: Any,
    clusterer: Any,
    references: Any,
    ks: Any,
    k: int | None,
) -> None:
    """Refuse what the report would otherwise have to ignore."""
    clusters = clusterer is not None
    faults = {
        "A report needs data to cluster, or labels with data or truth to judge them by.": (
            data is None and (clusters or truth is None)
        ),
        "Clustering needs coordinates, not precomputed distances. Give labels and no clusterer.": (
            clusters and metric == "precomputed" and (labels is None or isinstance(clusterer, str))
        ),
        "Choosing k and testing stability cannot honour weights. Repeat the rows, or give labels "
        "with no clusterer and no references.": (
            weights is not None and (clusters or references is not None)
        ),
        "Give references or a clusterer to test stability by, not both.": (
            labels is not None and clusters and references is not None
        ),
        "ks is for choosing k. Leave it out, or give neither labels nor k.": (
            ks is not None and (labels is not None or k is not None)
        ),
        "k is for a clusterer. Name the one that made the labels.": k is not None and not clusters,
    }
    for message in filter(faults.get, faults):
        raise InputError(message)


def _several(labels: Any) -> dict[Any, Any]:
    """The labelings by name, or nothing if `labels` is one vector."""
    first = labels[0] if isinstance(labels, list | tuple) and labels else None
    holds_vectors = isinstance(first, list) or getattr(first, "ndim", 0) > 0
    if holds_vectors or isinstance(labels, Mapping) or hasattr(labels, "columns"):
        return read_labelings(labels, "labels")
    return {}


def _choose_indices(indices: IndicesLike, *, has_data: bool, has_truth: bool) -> list[Index]:
    default = DEFAULT_INTERNAL * has_data + DEFAULT_EXTERNAL * has_truth
    kinds = (InternalIndex,) * has_data + (ExternalIndex,) * has_truth
    return select_among(
        indices, kinds, default, "Internal ones need data, and external ones truth."
    )
