"""Scores as a JSON record, and as tables by index, cluster, class and point."""

import argparse
import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from cvframework.cli.output import in_option_terms
from cvframework.cli.results import Columns, deliver
from cvframework.display import text_table
from cvframework.errors import InputError
from cvframework.inputs.labels import Labels
from cvframework.scores import Scores

if TYPE_CHECKING:
    from cvframework.files.dataset import Dataset

MOST_GROUPS_IN_JSON = 10_000
MOST_GROUPS_ON_SCREEN = 20


def deliver_scores(args: argparse.Namespace, dataset: "Dataset", *parts: Scores) -> None:
    """Deliver the scores of one clustering, from one call or several."""
    per_cluster, per_class = _merged(parts, "per_cluster"), _merged(parts, "per_class")
    text = [in_option_terms(str(scores)) for scores in parts]
    if 0 < _groups(per_cluster) <= MOST_GROUPS_ON_SCREEN and len(per_cluster) <= 6:
        text.append(text_table(by_group("cluster", per_cluster)))

    def by_point() -> Columns:
        values = _required("point", _merged(parts, "per_point"))
        columns = {name: column.tolist() for name, column in values.items()}
        return point_columns(dataset, dataset.labels) | columns

    deliver(
        args,
        dataset,
        "\n\n".join(text),
        record_of(*parts),
        output=lambda: by_index(*parts),
        per_cluster=lambda: by_group("cluster", _required("cluster", per_cluster)),
        per_class=lambda: by_group("class", _required("class", per_class)),
        per_point=by_point,
    )


def record_of(*parts: Scores) -> dict[str, Any]:
    """The scores, with a reason for each that JSON can only give as null."""
    values = {name: value for scores in parts for name, value in scores.items()}
    reasons = {name: in_option_terms(why) for name, why in _merged(parts, "undefined").items()}
    for name, value in values.items():
        if math.isinf(value):
            reasons[name] = "it is infinite" if value > 0 else "it is minus infinity"
    record = {
        "scores": values,
        "undefined": reasons,
        "best": _merged(parts, "best"),
        "interval": _merged(parts, "interval"),
        "coverage": min(scores.coverage for scores in parts),
    }
    for table in ("per_cluster", "per_class"):
        if _groups(breakdown := _merged(parts, table)) <= MOST_GROUPS_IN_JSON:
            record[table] = breakdown
    return record


def by_index(*parts: Scores) -> Columns:
    record = record_of(*parts)
    names = list(record["scores"])
    columns = {
        "index": names,
        "score": list(record["scores"].values()),
        "best": [record["best"].get(name) for name in names],
        "coverage": [scores.coverage for scores in parts for _ in scores],
        "undefined": [record["undefined"].get(name) for name in names],
    }
    for i, end in enumerate(("low", "high") if record["interval"] else ()):
        columns[end] = [record["interval"].get(name, (None, None))[i] for name in names]
    return columns


def by_group(heading: str, breakdown: Mapping[str, Mapping[Any, Any]]) -> Columns:
    labels = list(dict.fromkeys(label for values in breakdown.values() for label in values))
    columns = {name: list(map(values.get, labels)) for name, values in breakdown.items()}
    return {heading: labels, **columns}


def point_columns(dataset: "Dataset", labels: Labels) -> dict[str, Any]:
    """Each point's ID or row, and its cluster."""
    heading, names = dataset.row_names()
    return {heading: names, "cluster": labels.names[labels.codes].tolist()}


def _merged(parts: tuple[Scores, ...], attribute: str) -> dict[str, Any]:
    return {name: each for scores in parts for name, each in getattr(scores, attribute).items()}


def _groups(breakdown: Mapping[str, Mapping[Any, Any]]) -> int:
    return max(map(len, breakdown.values()), default=0)


def _required(unit: str, breakdown: dict[str, Any]) -> dict[str, Any]:
    if not breakdown:
        example = "f_measure" if unit == "class" else "silhouette"
        raise InputError(
            f"--per-{unit}: none of these scores has a value for each {unit}. "
            f"Choose an index that has, such as {example}."
        )
    return breakdown
