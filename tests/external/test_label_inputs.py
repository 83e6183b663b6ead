"""Labels and tables in the forms that people have them, and what is refused."""

from collections import Counter, deque
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import cvframework as cvf
from cvframework.inputs.labels import read_labels

ari = cvf.get("adjusted_rand")


class Tensor:
    """As PyTorch's: one that tracks gradients must be detached before NumPy can read it."""

    def __init__(self, values, tracked=True):
        self.values, self.tracked, self.shape = values, tracked, values.shape

    def detach(self):
        return Tensor(self.values, tracked=False)

    def __array__(self, dtype=None, copy=None):
        if self.tracked:
            raise RuntimeError("detach it first")
        return self.values


def words(codes):
    return np.array(["", "b", "é", "a b", "B", "long " * 9, "-1"])[codes]


def two_dictionaries(codes):
    half = len(codes) // 2
    parts = words(codes[:half]), words(codes[half:])
    return pa.chunked_array([pa.array(part).dictionary_encode() for part in parts])


FORMS = {
    "list": lambda c: c.tolist(),
    "tuple": lambda c: tuple(c.tolist()),
    "deque": lambda c: deque(c.tolist()),
    "iterator": lambda c: iter(c.tolist()),
    "numpy scalars": list,
    "int8 extremes": lambda c: np.array([-128, 127, 0, 1, 2, 3, -5], np.int8)[c],
    "big-endian": lambda c: c.astype(">i4"),
    "strided": lambda c: np.stack([c, c], axis=1)[:, 0],
    "uint64": lambda c: c.astype(np.uint64),
    "top of uint64": lambda c: np.uint64(2**64 - 1) - c.astype(np.uint64),
    "top of int64": lambda c: 2**63 - 1 - c,
    "bottom of int64": lambda c: -(2**63) + c,
    "far apart": lambda c: (c - 3) * 2**61 + 1,
    "beyond 64 bits": lambda c: [2**70 + x for x in c.tolist()],
    "big beside a float": lambda c: [2**60 + x if x else 0.0 for x in c.tolist()],
    "floats and -0.0": lambda c: np.where(c, c, (-1.0) ** np.arange(len(c)) * 0),
    "float32": lambda c: c.astype(np.float32),
    "dates": lambda c: c.astype("datetime64[ns]"),
    "text array": words,
    "bytes array": lambda c: c.astype("S3"),
    "variable-width text": lambda c: words(c).astype("T"),
    "object array": lambda c: words(c).astype(object),
    "text list": lambda c: words(c).tolist(),
    "text with zeros": lambda c: ["a" + "\0" * x for x in c.tolist()],
    "mixed": lambda c: [[1, "1", b"1", (1,), 2, "2", frozenset()][x] for x in c],
    "tuples": lambda c: [divmod(x, 3) for x in c.tolist()],
    "records": lambda c: np.rec.fromarrays(divmod(c, 3)),
    "tensor": Tensor,
    "pandas": pd.Series,
    "pandas index": lambda c: pd.Index(words(c)),
    "pandas multi-index": lambda c: pd.MultiIndex.from_arrays(divmod(c, 3)),
    "pandas nullable": lambda c: pd.Series(c, dtype="Int64") + 2**60,
    "pandas text": lambda c: pd.Series(words(c), dtype="string[pyarrow]"),
    "pandas categorical": lambda c: pd.Categorical(c, categories=range(9, -2, -1)),
    "pandas intervals": lambda c: pd.cut(c, 7),
    "polars": pl.Series,
    "polars objects": lambda c: pl.Series([divmod(x, 3) for x in c.tolist()], dtype=pl.Object),
    "polars 128-bit": lambda c: pl.Series(c, dtype=pl.Int128),
    "polars text": lambda c: pl.Series(words(c)),
    "polars categorical": lambda c: pl.Series(words(c)).cast(pl.Categorical),
    "polars enum": lambda c: pl.Series(words(c)).cast(pl.Enum(words(np.arange(7)).tolist())),
    "arrow": pa.array,
    "arrow slice": lambda c: pa.array(words(np.append(0, c)))[1:],
    "arrow dictionaries": two_dictionaries,
    "arrow repeated entry": lambda c: pa.DictionaryArray.from_arrays(
        c + 7 * (np.arange(len(c)) % 2), list("abcdefg") * 2
    ),
}


@pytest.fixture(scope="module", params=[60, 40_000], ids=["short", "long"])
def sample(request):
    rng = np.random.default_rng(1)
    codes = rng.integers(0, 7, request.param)
    other = np.where(rng.random(len(codes)) < 0.7, codes, 8)
    return codes, other, adjusted_rand_score(codes, other)


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_labels(form, sample):
    codes, other, expected = sample
    assert ari(FORMS[form](codes), other) == pytest.approx(expected, rel=1e-12)
    assert ari(other, FORMS[form](codes)) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("form", ["text array", "text list", "polars text", "far apart", "tuples"])
def test_names_are_the_labels_in_order(form, sample):
    given = FORMS[form](sample[0])
    labels = read_labels(given, "labels")
    assert labels.names[labels.codes].tolist() == list(given)
    assert labels.names.tolist() == sorted(set(given))


def test_a_memory_map_is_read_and_not_changed(tmp_path, sample):
    codes, other, expected = sample
    np.save(tmp_path / "labels.npy", codes)
    assert ari(np.load(tmp_path / "labels.npy", mmap_mode="r"), other) == pytest.approx(expected)


def test_threads_count_every_row_once():
    truth, labels = np.random.default_rng(2).integers(5, 9, (2, 400_001))
    with cvf.configure(threads=3):
        scores = cvf.compare(truth, labels, "purity")
    counts = Counter(zip(truth.tolist(), labels.tolist(), strict=True))
    right = sum(max(counts[t, label] for t in range(5, 9)) for label in range(5, 9))
    assert scores["purity"] == pytest.approx(right / len(truth), rel=1e-14)


def test_labels_are_equal_where_python_finds_them_so():
    assert ari([1, 1.0, True, "1", "1"], [0, 0, 0, 1, 1]) == 1


MISSING = {
    "None": ["a", None, "b"],
    "None among integers": [1, None, 2],
    "NaN among text": ["a", float("nan"), "b"],
    "NaN in a tuple": [(1, 2), (1, float("nan")), (1, 2)],
    "decimal NaN": [Decimal(1), Decimal("NaN"), Decimal(1)],
    "NaN": np.array([1, np.nan, 2]),
    "NaT": np.array([1, "NaT", 2], "timedelta64[s]"),
    "masked": np.ma.array([1, 1, 2], mask=[0, 1, 0]),
    "variable-width text": np.array(["a", None, "b"], np.dtypes.StringDType(na_object=None)),
    "pandas NA": ["a", pd.NA, "b"],
    "pandas NaT": ["a", pd.NaT, "b"],
    "pandas nullable": pd.Series([1, None, 2], dtype="Int64"),
    "pandas categorical": pd.Series(["a", None, "b"], dtype="category"),
    "polars null": pl.Series([1, None, 2]),
    "polars NaN": pl.Series([1.0, np.nan, 2.0]),
    "arrow null": pa.array(["a", None, "b"]),
    "arrow null entry": pa.DictionaryArray.from_arrays([0, 1, 0], ["a", None]),
}


@pytest.mark.parametrize("form", MISSING)
def test_missing_labels_are_refused(form):
    with pytest.raises(cvf.InputError, match=r"labels has missing values.*1 of 3.*row 1"):
        ari([0, 1, 2], MISSING[form])


@pytest.mark.parametrize("convert", [np.array, list, pd.Series, pl.Series, np.float32])
@pytest.mark.parametrize("values", [[0.1, 0.7, 0.7, 2.0], list(np.arange(300) % 30 + 0.5)])
def test_measurements_are_refused(values, convert):
    with pytest.raises(cvf.InputError, match="truth has continuous values"):
        ari(convert(values), [0] * len(values))


def test_a_few_repeated_fractions_are_names():
    assert ari([0.5, 0.5, 1.5, 1.5], [0, 0, 1, 1]) == 1


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([], "is empty"),
        (pl.Series([], dtype=pl.String), "is empty"),
        ([0, 1], "has 2 rows but truth has 3"),
        (np.eye(3), "has shape"),
        (np.array(3), "has shape"),
        (sparse.eye_array(3), "has shape"),
        (pd.DataFrame({"a": [0, 1, 2]}), "has shape"),
        ([[0], [1], [2]], "has a value that cannot be a label"),
        ([Tensor(np.array(0))] * 3, "holds a Tensor"),
        ("abc", "is a str"),
        ({0, 1, 2}, "is a set"),
        (None, "is None"),
    ],
)
def test_what_is_not_a_column_of_labels(labels, cause):
    for arguments, message in [(([0, 1, 2], labels), f"labels {cause}"), ((labels, [0] * 3), "")]:
        with pytest.raises(cvf.InputError, match=message or "truth"):
            ari(*arguments)


def test_pandas_rows_are_paired_by_key():
    truth = pd.Series([0, 0, 1, 2], index=list("abcd"))
    weights = pd.Series([1, 2, 3, 4], index=truth.index)
    labels = pd.Series([5, 5, 5, 6], index=truth.index)
    paired = ari(truth, labels.iloc[::-1], weights=weights.iloc[[1, 3, 0, 2]])
    assert paired == ari([0, 0, 1, 2], [5, 5, 5, 6], weights=[1, 2, 3, 4])


@pytest.mark.parametrize(
    ("keys", "other", "cause"),
    [
        ([0, 1, 2], [2, 1, 0], "row numbers"),
        ([5, 5, 6], [6, 5, 5], "keys repeat"),
        ([5, 6, 7], [5, 6, 8], "same keys"),
    ],
)
def test_ambiguous_pandas_indexes_are_refused(keys, other, cause):
    with pytest.raises(cvf.InputError, match=cause):
        ari(pd.Series([0, 0, 1], index=keys), pd.Series([0, 0, 1], index=other))


TABLE = [[200, 0, 100], [0, 0, 0], [100, 0, 250]]


@pytest.mark.parametrize(
    "table",
    [
        np.array(TABLE, np.uint8),
        np.array(TABLE, np.float32),
        sparse.csc_matrix(TABLE),
        sparse.coo_array(([150, 50, 100, 100, 250, 0], ([0, 0, 0, 2, 2, 1], [0, 0, 2, 0, 2, 1]))),
        pd.DataFrame(TABLE, dtype="Int64"),
        pl.DataFrame(TABLE, orient="row"),
    ],
    ids=lambda table: type(table).__name__,
)
def test_forms_of_tables(table):
    expected = cvf.compare([0, 0, 2, 2], [0, 2, 0, 2], "all", weights=[200, 100, 100, 250])
    scores = cvf.compare_table(table, "all")
    assert scores.to_dict() == expected.to_dict()
    assert scores.per_cluster["purity"] == {0: 2 / 3, 2: 5 / 7}


def test_a_crosstab_with_margins_is_refused():
    classes, clusters = pd.Series(["A", "A", "All"]), pd.Series(list("xxy"))
    with pytest.raises(cvf.InputError, match="totals in its last row"):
        cvf.compare_table(pd.crosstab(classes, clusters, margins=True, margins_name="Total"))
    assert cvf.compare_table(pd.crosstab(classes, clusters))["purity"] == 1


def test_a_crosstab_keeps_its_names():
    scores = cvf.compare_table(pd.crosstab(pd.Series(list("aab")), pd.Series(list("xxy"))))
    assert scores.per_class["f_measure.cluster"] == {"a": "x", "b": "y"}


@pytest.mark.parametrize(
    "table",
    [[], [[]], [1, 2], [[0, 0]], [[1, -1]], [[1, np.nan]], [[1], [1, 2]], [["1"]], [[1e308] * 2]],
    ids=str,
)
def test_what_is_not_a_table(table):
    with pytest.raises(cvf.InputError, match=r"^table "):
        cvf.compare_table(table)
