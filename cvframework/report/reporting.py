"""Does the work that a report needs, for whichever inputs were given."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from cvframework.engine.stability import read_labelings
from cvframework.errors import InputError, import_optional
from cvframework.index import ExternalIndex, InternalIndex
from cvframework.inputs.alignment import align
from cvframework.inputs.labels import read_labels
from cvframework.inputs.lazy import check_in_memory
from cvframework.metrics.choice import MetricLike, metric_name
from cvframework.plots.by_cluster import automatic_sample
from cvframework.registry import IndicesLike, select
from cvframework.report.page import Report
from cvframework.report.settings import describe
from cvframework.report.study import Study
from cvframework.scoring import compare, evaluate
from cvframework.selection.choosing import choose_k
from cvframework.selection.clusterers import AUTO, own_k, transformed
from cvframework.selection.columns import Columns
from cvframework.selection.judging import AGREEMENT, JUDGE, SEPARATION
from cvframework.selection.ranking import rank_by, select_scores
from cvframework.selection.reproducing import for_labels, withhold
from cvframework.selection.resampling import BOOTSTRAP_SHARE, resample
from cvframework.selection.verdicts import stability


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

    Parameters
    ----------
    data, truth : array-like, optional
        What to judge by. Give either or both.
    labels : array-like, dict or data frame, optional
        A clustering; or several, as for `rank`, of which the best is examined; or None, to cluster
        the data as `choose_k` does, with k among `ks`.
    indices : optional
        The scores to show. Those that the verdict rests on are always added.
    metric, weights, noise, truth_noise
        As for `evaluate` and `compare`.
    sample : int, "auto" or None
        As for `evaluate`. "auto" is 2000 past 50,000 rows, unless `indices` names an index that
        needs all the pairs.
    clusterer, k, runs, fraction, seed
        As for `resample`. Without labels the clusterer is "auto". With labels, name the one that
        made them to test their stability, or give "auto" to look for one that reproduces them.
    references : optional
        Other partitions to test stability against, in place of subsamples.
    title, about
        The page's heading, and more rows for its table of settings.

    Returns
    -------
    Report
        The verdict, the findings and the page.
    """
    for package in "matplotlib", "jinja2":
        import_optional(package, package=package, purpose="A report")
    metric = metric if callable(metric) else metric_name(metric)
    if labels is None and clusterer is None:
        clusterer = AUTO
    _check(data, labels, truth, weights, clusterer, references, ks, k)
    check_in_memory(labels, "labels")
    several = _several(labels)
    given = {f"labels[{name!r}]": each for name, each in several.items()} or {"labels": labels}
    inputs = align({"data": data, "truth": truth, "weights": weights, **given})
    data, truth, weights, *given_labels = (
        list(each) if isinstance(each, Iterator) else each for each in inputs
    )
    study = Study(given_labels[0], truth, weights, noise, truth_noise, resampled=references is None)
    chosen = select_scores(indices, has_data=data is not None, has_truth=truth is not None)

    if labels is None:
        ks = ks if k is None else [k]
        study.choice = choice = choose_k(data, clusterer, ks, metric=metric, noise=noise, seed=seed)
        study.labels, clusterer, k = choice.labels, choice.clusterer, choice.k
    # Clusters are scored where they were found: after a pipeline's other steps, say.
    points = data if clusterer is None else transformed(data, clusterer, seed)[0]
    rows = len(read_labels(study.labels, next(iter(given))).codes)
    if sample == "auto":
        wants_pairs = indices is not None and any(i.cost == "quadratic" for i in chosen)
        sample = None if wants_pairs or data is None else automatic_sample(rows, metric)
    if sample is not None and indices is None:
        chosen = [index for index in chosen if index.cost != "quadratic"]  # the silhouette returns
    shared = {"metric": metric, "weights": weights, "noise": noise}
    if len(several) > 1:
        labelings = dict(zip(several, given_labels, strict=True))
        study.ranking = rank_by(
            chosen, indices is not None, labelings, points, truth, truth_noise=truth_noise, **shared
        )
        study.labels = labelings[study.ranking.best]

    internal, external = (
        [i for i in chosen if i.kind == kind] for kind in ("internal", "external")
    )
    if data is not None:
        internal = select([JUDGE, SEPARATION, "silhouette", *internal], InternalIndex)
        study.internal = evaluate(
            points, study.labels, internal, sample=sample, seed=seed, **shared
        )
        study.cautions = (
            study.choice.cautions
            if study.choice
            else Columns(points, study.labels, metric, noise).cautions()
        )
    if truth is not None:
        external = select([AGREEMENT, *external], ExternalIndex)
        study.external = compare(indices=external, **study.pairing)
    study.indices = {index.name: index for index in (*internal, *external)}

    settings = {"rows": rows, "data": data, "metric": None if data is None else metric}
    settings |= {"sample": sample, "clusterer": clusterer, "seed": seed}
    # Subsets with fewer rows than a k that we chose are no fault of the caller's.
    is_too_few = study.choice is not None and references is None and 0 < fraction * rows < study.k
    if study.k > 1 and not is_too_few and (references is not None or clusterer is not None):
        match = None
        if references is None:
            clusterer, match = for_labels(data, study.labels, clusterer, k, metric, noise, seed)
            k = own_k(clusterer, k)
            references = resample(data, clusterer, k=k, runs=runs, fraction=fraction, seed=seed)
            settings |= {"clusterer": clusterer, "k": k, "runs": runs, "fraction": fraction}
        study.stability = stability(study.labels, references, noise=noise)
        withhold(study.stability, clusterer, match)
    return Report(study, title, {**(about or {}), **describe(study, **settings)})


def _check(
    data: Any,
    labels: Any,
    truth: Any,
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
