"""The forms that data may come in, and the messages for bad ones."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances, silhouette_score
from sklearn.neighbors import kneighbors_graph

import cvframework as cvf
from support.blobs import blobs

DATA, LABELS = blobs(30)
MATRIX = squareform(pdist(DATA))
EXPECTED = pytest.approx(silhouette_score(DATA, LABELS))
silhouette = cvf.get("silhouette")


class Tensor:
    """Behaves as a PyTorch tensor that tracks gradients does."""

    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad.")

    def detach(self):
        return DATA


@pytest.mark.parametrize(
    "data",
    [
        DATA.tolist(),
        np.asfortranarray(DATA),
        DATA.astype(">f8"),
        DATA.astype(object),
        np.ma.array(DATA),
        pd.DataFrame(DATA),
        pd.DataFrame(DATA).astype("Float64"),
        pl.DataFrame(DATA),
        sparse.lil_matrix(DATA),
        Tensor(),
    ],
    ids=lambda data: type(data).__name__,
)
def test_forms_of_data(data):
    assert silhouette(data, LABELS) == EXPECTED


def test_a_read_only_memory_map(tmp_path):
    np.save(tmp_path / "data.npy", DATA)
    scores = cvf.evaluate(np.load(tmp_path / "data.npy", mmap_mode="r"), LABELS, "all")
    assert scores["silhouette"] == EXPECTED


def test_pandas_rows_are_paired_by_key():
    keys = [f"row {i}" for i in range(30)]
    labels = pd.Series(LABELS, keys).sample(frac=1, random_state=0)
    assert silhouette(pd.DataFrame(DATA, keys), labels) == EXPECTED
    with pytest.raises(cvf.InputError, match="pandas indexes"):
        silhouette(pd.DataFrame(DATA), labels)


def test_inputs_are_not_modified():
    repeated = sparse.csr_array(([1.0, 2.0, 3.0, 4.0, 5.0], [1, 1, 0, 1, 0], [0, 2, 3, 4, 5]))
    data, labels, weights = DATA.copy(), LABELS.copy(), np.arange(30.0)
    cvf.evaluate(data, labels, "all", weights=weights)
    cvf.evaluate(data, labels, "all", metric="correlation")
    assert cvf.evaluate(repeated, [0, 1, 0, 1], "sse")["sse"] == 2.5
    assert repeated.data.tolist() == [1, 2, 3, 4, 5]
    assert (data == DATA).all()
    assert (labels == LABELS).all()
    assert (weights == np.arange(30)).all()


def with_value(array, place, value):
    changed = array.copy()
    changed[place] = value
    return changed


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (with_value(DATA, (4, 2), np.nan), "NaN at row 4, column 2"),
        (with_value(DATA, (7, 0), -np.inf), "infinite value at row 7, column 0"),
        (sparse.csr_array(with_value(DATA, (4, 2), np.nan)), "NaN at row 4, column 2"),
        (pd.DataFrame(with_value(DATA, (4, 2), np.nan)).astype("Float64"), "missing"),
        (np.ma.masked_greater(DATA, 2), "masked"),
        (DATA[:20], "30 rows but data has 20"),
        (DATA[:0], "empty"),
        (DATA[:, :0], "empty"),
        (DATA[:, :, None], "shape"),
        (DATA + 1j, "complex"),
        (DATA.astype(str), "text"),
        (pd.DataFrame(DATA).assign(name="7"), "text"),
        ([[1, 2], [3]], "one length"),
        (DATA * 1e200, "Rescale"),
        (DATA * 1e-200, "Rescale"),
        (None, "data"),
    ],
)
def test_bad_data(data, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.evaluate(data, LABELS)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        (np.triu(MATRIX), "not symmetric"),
        (np.tril(MATRIX).astype(np.uint8), "not symmetric"),
        (MATRIX + np.eye(30), "diagonal"),
        (np.exp(-MATRIX), "similarities"),
        (-MATRIX, "negative"),
        (with_value(MATRIX, (20, 3), np.nan), "NaN"),
        (with_value(MATRIX, (3, 20), np.inf), "infinite"),
        (with_value(pdist(DATA), 5, np.nan), "NaN"),
        (DATA, "square"),
        (pdist(DATA)[1:], "condensed"),
        (kneighbors_graph(DATA, 5, mode="distance"), "absent"),
    ],
)
def test_bad_distances(matrix, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.evaluate(matrix, LABELS, metric="precomputed")


def test_distances_with_rounding_noise_or_in_full_sparse_form():
    noisy = pairwise_distances(DATA.astype(np.float32)) + 1e-7 * np.tri(30)
    assert silhouette(noisy, LABELS, metric="precomputed") == EXPECTED
    assert silhouette(sparse.csr_array(MATRIX), LABELS, metric="precomputed") == EXPECTED


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "euclidian"}, "Did you mean 'euclidean'"),
        ({"metric": "haversine"}, "2 columns"),
        ({"weights": -np.ones(30)}, "negative"),
        ({"weights": np.zeros(30)}, "all zero"),
        ({"weights": np.ones(3)}, "3 rows"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.evaluate(DATA, LABELS, **options)


def test_latitudes_in_degrees():
    with pytest.raises(cvf.InputError, match="in radians"):
        cvf.evaluate(DATA[:, :2] + 45, LABELS, metric="haversine")


def test_a_row_without_a_direction():
    with pytest.raises(cvf.InputError, match="all zeros"):
        cvf.evaluate(with_value(DATA, 3, 0), LABELS, metric="cosine")


TREE = linkage(DATA)


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (TREE[1:], "29 merges"),
        (TREE[::-1], "not a tree"),
        (TREE + np.array([1, 1, 0, 0]), "counting from 0"),
        (with_value(TREE, (3, 2), np.nan), "heights"),
    ],
)
def test_bad_trees(tree, message):
    with pytest.raises(cvf.InputError, match=message):
        cvf.evaluate_hierarchy(DATA, tree)
