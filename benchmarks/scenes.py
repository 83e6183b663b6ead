"""Generated data whose clusters are not a plain mixture. Each function takes a seed, and returns
the points and their classes, with -1 for noise.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree
from sklearn.feature_extraction.text import TfidfTransformer

from synthetic import SHAPES

CLOUDS = {
    "uniform": lambda random, size: random.random(size),
    "Gaussian": lambda random, size: random.normal(size=size),
    "lognormal": lambda random, size: random.lognormal(size=size),
    "exponential": lambda random, size: random.exponential(size=size),
    "Student t": lambda random, size: random.standard_t(3, size),
    "correlated lognormal": lambda random, size: np.exp(
        0.6 * (random.normal(size=size) + random.normal(size=(size[0], 1)))
    ),
    "counts": lambda random, size: random.poisson(random.uniform(0.5, 8, size[1]), size),
}


def shapes(seed):
    """2 to 7 arcs, rings, bars, boxes and blobs in the plane, or curves that wrap each other."""
    random = np.random.default_rng([seed, 1])
    n = random.choice([250, 500, 1000, 1400])
    parts = _wrapped(n, random) if random.random() < 0.35 else _scattered(n, random)
    return _with_noise(parts, random)


def blobs(seed):
    """2 to 40 round or oval clusters in 2 or 3 dimensions, which often touch."""
    random = np.random.default_rng([seed, 2])
    k, d = int(np.exp(random.uniform(np.log(2), np.log(41)))), random.choice([2, 2, 2, 3])
    gap, centres = random.uniform(3.3, 6.5), [np.zeros(d)]
    while len(centres) < k:
        step = random.normal(size=d)
        step *= gap * (1 + random.exponential(0.3)) / np.linalg.norm(step)
        centre = centres[random.integers(len(centres))] + step
        if np.linalg.norm(np.array(centres) - centre, axis=1).min() >= gap:
            centres.append(centre)
    n = np.clip(k * random.choice([30, 60, 150, 400]), 120, 1500)
    sizes = 12 + random.multinomial(n - 12 * k, random.dirichlet([random.choice([4, 50])] * k))
    draw, stretch = SHAPES[random.choice(["Gaussian"] * 3 + ["boxes"])], random.choice([0, 0.3])
    parts = [
        centre + draw(random, (size, d)) * np.exp(random.uniform(-stretch, stretch, d))
        for centre, size in zip(centres, sizes, strict=True)
    ]
    return _with_noise(parts, random)


def table(seed):
    """Like measurements: 2 to 10 overlapping, lumpy classes seen through 4 to 40 skewed columns."""
    random = np.random.default_rng([seed, 3])
    k, n = random.choice([2, 2, 2, 3, 3, 4, 5, 7, 10]), random.choice([200, 600, 1500])
    hidden = random.choice([3, 5, 8, 12])
    d = max(hidden, random.choice([4, 8, 16, 40]))
    sizes = 10 + random.multinomial(n - 10 * k, random.dirichlet([random.choice([3, 30])] * k))
    apart, lumpy = random.uniform(3.5, 8) / np.sqrt(2 * hidden), random.choice([0, 0.6, 1])
    draw = SHAPES[random.choice(["Gaussian", "skewed", "heavy tails"])]
    parts = []
    for size in sizes:
        form = np.exp(random.normal(0, 0.35, (hidden, 1)) + random.normal(0, 0.2))
        lumps = random.normal(0, lumpy, (random.integers(1, 6), hidden))
        points = draw(random, (size, hidden)) + lumps[random.integers(len(lumps), size=size)]
        turn = np.linalg.qr(random.normal(size=(hidden, hidden))).Q
        parts.append(points @ (form * turn) + random.normal(0, apart * (1 + lumpy / 3), hidden))
    data = standardised(np.vstack(parts) @ random.normal(size=(hidden, d)))
    data += random.normal(0, random.choice([0.05, 0.2, 0.5]), data.shape)
    skews = random.normal(0, random.choice([0.05, 0.3, 0.6]), d)
    return standardised(np.exp(skews * data.clip(-5, 5))), np.repeat(range(k), sizes)


def extremes(seed):
    """Round clusters: very many, very uneven, small, tiny, heavy-tailed, or in many dimensions."""
    random = np.random.default_rng([seed, 4])
    d, gap, tails = random.choice([2, 3, 8, 20]), random.uniform(6, 12), 1000
    match seed % 6:
        case 0:
            sizes = random.integers(8, 22, random.integers(30, 100))
        case 1:
            sizes = [random.integers(400, 1200), *random.integers(15, 90, random.integers(1, 4))]
        case 2:
            sizes = random.integers(5, 20, random.integers(2, 6))
        case 3:
            sizes, gap = random.integers(3, 8, random.integers(3, 6)), 1.5 * gap
        case 4:
            sizes, tails = random.integers(40, 250, random.integers(2, 7)), random.uniform(1.5, 4)
        case _:
            d = random.choice([32, 64, 200, 500])
            sizes, gap = random.integers(20, 130, random.integers(2, 16)), gap * (d / 100) ** 0.25
    centres = random.normal(size=(len(sizes) * 20, d))
    while len(centres) > len(sizes):  # thin out the closest, so that none overlap
        centres = np.delete(centres, KDTree(centres).query(centres, 2)[0][:, 1].argmin(), axis=0)
        centres = centres[: max(len(sizes), int(len(centres) * 0.97))]
    centres *= gap / KDTree(centres).query(centres, 2)[0][:, 1].min()
    classes = np.repeat(range(len(sizes)), sizes)
    spreads = np.sqrt(tails / random.chisquare(tails, (len(classes), 1)))
    return centres[classes] + spreads * random.normal(size=(len(classes), d)), classes


def topics(seed, rows=None, words=5000):
    """Sparse TF-IDF of documents that draw some words from their topic, and the rest from all."""
    random = np.random.default_rng([seed, 6])
    k, rows, length = random.integers(2, 13), rows or random.choice([400, 1200]), 80
    classes = random.choice(k, rows, p=random.dirichlet([10] * k))
    own = random.integers(words, size=(k, random.choice([50, 200, 600])))
    common = 1 / np.arange(1, words + 1)
    drawn = np.where(
        random.random((rows, length)) < random.uniform(0.15, 0.5),
        own[classes[:, None], random.integers(own.shape[1], size=(rows, length))],
        random.choice(words, (rows, length), p=common / common.sum()),
    )
    cells = np.repeat(range(rows), length), drawn.ravel()
    counts = csr_array((np.ones(drawn.size), cells), shape=(rows, words))
    return TfidfTransformer().fit_transform(counts), classes


def cloud(seed):
    """One cloud without clusters, of a kind in `CLOUDS`, in 1 to 20 dimensions."""
    random = np.random.default_rng([seed, 5])
    size = random.choice([150, 500, 1200]), random.choice([1, 2, 2, 3, 5, 10, 20])
    data = list(CLOUDS.values())[seed % len(CLOUDS)](random, size).astype(float)
    return standardised(data) if random.random() < 0.5 else data, np.zeros(len(data), int)


def standardised(data):
    data = data[:, data.std(axis=0) > 0]
    return (data - data.mean(axis=0)) / data.std(axis=0)


def _scattered(n, random):
    k, gap = random.integers(2, 8), random.uniform(1.2, 4)
    parts = []
    for size in 20 + random.multinomial(n - 20 * k, random.dirichlet([6] * k)):
        part = _figure(size, random) @ np.linalg.qr(random.normal(size=(2, 2))).Q
        spacing = np.median(KDTree(part).query(part, 6)[0][:, -1])
        part *= np.exp(random.normal(0, 0.25)) / spacing
        step = random.normal(size=2)
        while parts and KDTree(np.vstack(parts)).query(part)[0].min() < gap:
            part += step / np.linalg.norm(step) / 2
        parts.append(part)
    return parts


def _figure(size, random):
    along, blur = _along(size, random), random.normal(size=(size, 2))
    match random.choice(["blob", "blob", "box", "bar", "arc", "ring", "wave"]):
        case "blob":
            return blur * [1, random.uniform(0.4, 1)]
        case "box":
            return random.random((size, 2)) * [1, random.uniform(0.15, 1)]
        case "bar":
            return np.outer(along, [1, 0]) + blur * random.uniform(0.005, 0.05)
        case "arc":
            return _polar(1, along * random.uniform(2, 5)) + blur * random.uniform(0.02, 0.12)
        case "ring":
            return _polar(1, along * 2 * np.pi) + blur * random.uniform(0.02, 0.12)
    wave = np.column_stack([along, np.sin(along * random.uniform(5, 12)) / 4])
    return wave + blur * random.uniform(0.005, 0.03)


def _wrapped(n, random):
    kind, k = random.choice(["rings", "spirals", "moons", "stripes"]), random.integers(2, 5)
    k = 2 if kind == "moons" else k
    blur, turns, core = random.uniform(0.03, 0.16), random.uniform(0.6, 1.4), random.integers(2)
    parts = []
    for i in range(k):
        along = _along(n // k, random)
        match kind:
            case "rings":
                part = _polar(i + core, 2 * np.pi * along)
            case "spirals":
                along = np.sqrt(along)
                part = _polar(1 + k * turns * along, 2 * np.pi * (turns * along + i / k))
            case "moons":
                part = 1.4 * (_polar(1, np.pi * (along + i)) + np.multiply(i, [1, 0.5]))
            case _:
                part = np.column_stack([6 * turns * along, i + core * np.sin(6 * along) / 2])
        parts.append(part + random.normal(0, blur, part.shape))
    return parts


def _along(size, random):
    """Places on a curve, at random or evenly spaced."""
    return random.random(size) if random.random() < 0.75 else np.arange(size) / size


def _polar(radius, angle):
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _with_noise(parts, random):
    data = np.vstack(parts)
    count = int(len(data) * random.choice([0, 0, 0, 0.02, 0.08]))
    margin = np.ptp(data, axis=0) / 10
    ends = data.min(axis=0) - margin, data.max(axis=0) + margin
    noise = random.uniform(*ends, (count, data.shape[1]))
    classes = np.repeat([*range(len(parts)), -1], [*map(len, parts), count])
    return np.vstack([data, noise]), classes
