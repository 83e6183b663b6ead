"""Whether a column of numbers may be an ID or another clustering, by its name and its company."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from cvframework.arrays import Array

ID, CLUSTERING = "an ID", "another clustering"
ROW_NAME = re.compile(
    r"(?i)(row|cell|sample|subject|patient|participant|customer|case|record|point|obs)"
    r"[ _.]?(id|names?)?|id|index|barcode|#"
)
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|idx|index|row|key|no|nr)(_?num(ber)?)?\W*$)|[a-z]I[Dd]$")
_CLUSTERING_NAME = re.compile(
    r"(?i)clust|label|k.?means|leiden|louvain|dbscan|partition|assign|snn_res"
    r"|(^|[\W_])(class|group|truth|target|pred)"
    r"|^(gmm|pam|ward|segment|community|(k|km|hc|run)[\W_]?\d)[\W_\d]*$"
)
_FEW_VALUES = 20
_MANY_ROWS = 30  # in fewer, it is no surprise if a measurement's values all differ, or repeat


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.search(name))


def doubts(
    names: Sequence[str], values: Array, groupings: Sequence[Array], *, may_lack_data: bool
) -> list[str | None]:
    """What each row of `values` may be, other than a feature. `groupings` are the labels' codes."""
    whole = {i: known for i, row in enumerate(values) if len(known := _whole_numbers(row))}
    distinct = {i: np.unique(column) for i, column in whole.items()}
    mixed = any(i not in whole and name.lower() != "id" for i, name in enumerate(names))
    spans = np.array([(each[0], each[-1]) for each in distinct.values()])
    coded = {i for i in whole if _are_codes(distinct[i], len(whole[i]))}
    small = sum(each[0] <= 1 or len(each) <= _FEW_VALUES for each in distinct.values())
    are_counts = not mixed and small >= 3 and 3 * small > 2 * len(names)
    if may_lack_data and len(coded) == len(names):  # perhaps a file of clusterings alone
        are_counts = False
    stems = [re.sub(r"[\W_\d]+$", "", name) for name in names]
    family = next((stem for stem, n in Counter(stems).items() if 2 * n > len(names)), None)
    whole_names = {names[i] for i in whole}
    axes = next((xy for xy in ({"x", "y"}, {"X", "Y"}) if xy <= whole_names), set())

    def judge(i: int) -> str | None:
        name, column, rows = names[i], whole[i], len(whole[i])
        all_differ, many = len(distinct[i]) == rows, rows >= _MANY_ROWS
        if is_id_name(name) or (all_differ and ROW_NAME.fullmatch(name)):
            return ID
        if _CLUSTERING_NAME.search(name) and not all_differ:
            return CLUSTERING
        if name in axes and not (many and counts_rows(column)):
            return None
        if counts_rows(column) or (all_differ and rows >= 10 and counts_rows(distinct[i])):
            return ID
        if all_differ:
            leads = i == 0 and rows >= 10 and (mixed or column.min() >= 1000)
            stands_out = (many or leads) and _is_alone(column, spans)
            return ID if stands_out or (many and _were_issued(column)) else None
        if are_counts:
            stands_out = family not in (None, stems[i])
            is_clustering = i in coded and (stands_out or _follows(values[i], groupings))
        else:
            few = 1 < len(distinct[i]) <= min(_FEW_VALUES, rows / 2)
            is_clustering = i in coded or (few and mixed and many)
        return CLUSTERING if is_clustering else None

    return [
        judge(i) if i in whole else ID if name.lower() == "id" else None
        for i, name in enumerate(names)
    ]


def counts_rows(values: Array) -> bool:
    return len(values) > 2 and bool(np.all(np.diff(values) == 1))


def _whole_numbers(column: Array) -> Array:
    """The values that are present, or none if any is fractional."""
    known: Array = column[~np.isnan(column)]
    return known if np.all(known == np.round(known)) else known[:0]


def _are_codes(distinct: Array, rows: int) -> bool:
    """Repeated values that count up from -1, 0 or 1. Among a few, a third may be absent."""
    filled = len(distinct) / (distinct[-1] - min(distinct[0], 1) + 1)
    least = 2 / 3 if len(distinct) <= _FEW_VALUES else 1
    return bool(1 < len(distinct) <= rows / 2 and distinct[0] >= -1 and filled >= least)


def _is_alone(column: Array, spans: Array) -> bool:
    """Whether no other column covers a similar range, as a second coordinate would."""
    low, high = column.min(), column.max()
    shared = np.minimum(spans[:, 1], high) - np.maximum(spans[:, 0], low)
    joint = np.maximum(spans[:, 1], high) - np.minimum(spans[:, 0], low)
    return bool(np.sum(4 * shared >= joint) == 1)


def _were_issued(column: Array) -> bool:
    """Whether different values rise, or are so close that chance would have repeated several."""
    expected_repeats = len(column) ** 2 / 2 / np.ptp(column)
    return bool(expected_repeats > 5 or np.all(np.diff(column) > 0))


def _follows(codes: Array, groupings: Sequence[Array]) -> bool:
    """Whether codes and labels predict each other, by Goodman and Kruskal's symmetric lambda."""
    known = ~np.isnan(codes)
    own = codes[known].astype(np.intp) + 1
    for labels in groupings:
        height, width = int(labels.max()) + 1, int(own.max()) + 1
        if height * width > 100 * len(own) or 2 * height > len(own):
            continue  # groups too small to tell by
        cells = labels[known].astype(np.intp) * width + own
        table = np.bincount(cells, minlength=height * width).reshape(height, width)
        guessed = table.sum(axis=0).max() + table.sum(axis=1).max()
        predicted = table.max(axis=0).sum() + table.max(axis=1).sum()
        if predicted - guessed > 0.55 * (2 * len(own) - guessed):
            return True
    return False
