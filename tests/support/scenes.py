"""Generated data on which simple advice goes wrong. Each function returns points and classes."""

import numpy as np
from scipy import sparse
from sklearn.datasets import make_circles, make_moons
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import scale


def moons():
    return make_moons(300, noise=0.05, random_state=0)


def rings():
    return make_circles(400, noise=0.04, factor=0.5, random_state=0)


def simplex(k=4, dimensions=4, gap=8, rows=400):
    """Round clusters whose centres are all `gap` standard deviations apart."""
    classes = np.arange(rows) % k
    centres = np.eye(k, dimensions) * gap / 2**0.5
    return centres[classes] + np.random.default_rng(0).normal(size=(rows, dimensions)), classes


def beside_flags(data, seed=1):
    """With two coin-flip columns at the end, standardised."""
    flags = np.random.default_rng(seed).integers(2, size=(len(data), 2))
    return scale(np.column_stack([data, flags]))


def embeddings():
    """Six directions in 128 dimensions, at lengths that mean nothing."""
    random, classes = np.random.default_rng(0), np.arange(480) % 6
    points = random.normal(0, 0.6, (6, 128))[classes] + random.normal(size=(480, 128))
    return points * random.lognormal(0, 0.7, (480, 1)), classes


def documents(rows=3000, words=30_000, k=6):
    """TF-IDF of documents of 60 words, a third of them from one topic's 300."""
    random, classes = np.random.default_rng(0), np.arange(rows) % k
    common = 1 / np.arange(1, words + 1)
    own = random.integers(words, size=(k, 300))[
        classes[:, None], random.integers(300, size=(rows, 20))
    ]
    drawn = np.hstack([own, random.choice(words, (rows, 40), p=common / common.sum())])
    cells = np.repeat(range(rows), 60), drawn.ravel()
    counts = sparse.csr_array((np.ones(drawn.size), cells), shape=(rows, words))
    return TfidfTransformer().fit_transform(counts), classes
