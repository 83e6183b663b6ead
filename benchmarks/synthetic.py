"""Generated data with a known number of clusters."""

import numpy as np

STRUCTURELESS = ["uniform", "Gaussian", "stretched uniform", "stretched Gaussian"]

# Each draws values of mean 0 and variance 1.
SHAPES = {
    "Gaussian": lambda random, size: random.normal(size=size),
    "boxes": lambda random, size: random.uniform(-(3**0.5), 3**0.5, size),
    "skewed": lambda random, size: (random.gamma(4, size=size) - 4) / 2,
    "heavy tails": lambda random, size: (
        random.normal(size=size) / np.sqrt(random.chisquare(6, (size[0], 1)) / 4)
    ),
}


def structureless(kind, n, d, random):
    data = random.random((n, d)) if "uniform" in kind else random.normal(size=(n, d))
    if "stretched" not in kind:
        return data
    longest = random.choice([2, 3, 5, 10])
    lengths = np.geomspace(longest, 1, d) if random.random() < 0.5 else [longest, *[1] * (d - 1)]
    return data * lengths @ _rotation(d, random)


def mixture(seed):
    """400 to 1,500 points in 2 to 12 uneven clusters, with their classes and their shape's name."""
    random = np.random.default_rng(seed)
    k, n = random.integers(2, 13), random.integers(400, 1501)
    d = random.choice([2, 2, 3, 5, 8, 15, 30])
    shares = random.dirichlet(np.full(k, random.choice([1, 3, 20])))
    sizes = 20 + random.multinomial(n - 20 * k, shares)
    spreads = np.exp(random.uniform(-1, 1, k) * random.choice([0.1, 0.4, 0.7]))
    stretch, gap = random.choice([0, 0.4, 0.8]), random.uniform(2, 4)
    shape = str(random.choice(list(SHAPES), p=[0.55, 0.15, 0.15, 0.15]))
    forms = [
        spread * np.exp(random.uniform(-stretch, stretch, (d, 1))) * _rotation(d, random)
        for spread in spreads
    ]
    centres = [np.zeros(d)]
    while len(centres) < k:
        centres.append(_place(centres, forms, gap * (1 + random.exponential(0.3)), random))
    clusters = zip(centres, sizes, forms, strict=True)
    data = [centre + SHAPES[shape](random, (size, d)) @ form for centre, size, form in clusters]
    return np.vstack(data), np.repeat(range(k), sizes), shape


def _place(centres, forms, gap, random):
    """Walk off until each centre is `gap` times the two standard deviations between them away."""
    centre, form = centres[random.integers(len(centres))], forms[len(centres)]
    step = 0.2 * _rotation(len(centre), random)[0]

    def is_near(line, other_form):
        return line @ line <= gap * (
            np.linalg.norm(form @ line) + np.linalg.norm(other_form @ line)
        )

    while any(is_near(centre - other, forms[i]) for i, other in enumerate(centres)):
        centre = centre + step
    return centre


def _rotation(d, random):
    return np.linalg.qr(random.normal(size=(d, d))).Q
