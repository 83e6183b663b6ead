"""The external indices as their definitions read, on a dense table, in 80-digit decimals.

Nothing here is shared with the package. A value is None where its definition divides by zero.
"""

import math
from collections import Counter
from decimal import Decimal, DivisionByZero, InvalidOperation, localcontext
from functools import cache
from itertools import permutations

from scipy.optimize import linear_sum_assignment

PI = Decimal("3.14159265358979323846264338327950288419716939937510582097494459230781640628620899")
MODELS = {
    f"adjusted_rand_{model}{side}"
    for model in ("fixed_k", "all_partitions")
    for side in ("", "_one_sided")
}


def dense_table(truth, labels, weights=None):
    cells = Counter()
    for pair, weight in zip(
        zip(truth, labels, strict=True), weights or [1] * len(truth), strict=True
    ):
        cells[pair] += weight
    return [[cells[t, p] for p in dict.fromkeys(labels)] for t in dict.fromkeys(truth)]


def reference(table, names):
    """The named indices of a table that has no empty row or column."""
    with localcontext(prec=80):
        t = Table(table)
        formulas = _pair_counting(t) | _information(t) | _set_matching(t)
        return {name: _evaluate(formulas[name]) for name in names}


def _evaluate(formula):
    try:
        return float(formula())
    except (DivisionByZero, InvalidOperation):
        return None


def _clean(x):
    """Zero, where only the rounding of 80 digits is left."""
    return x if abs(x) > Decimal("1e-60") else Decimal(0)


class Table:
    def __init__(self, table):
        self.counts = [[Decimal(x) for x in row] for row in table]
        self.columns = list(zip(*self.counts, strict=True))
        self.r, self.m = [sum(row) for row in self.counts], [sum(col) for col in self.columns]
        self.n = sum(self.r)
        self.all_cells = [
            (x, r, m)
            for row, r in zip(self.counts, self.r, strict=True)
            for x, m in zip(row, self.m, strict=True)
        ]
        self.cells = [cell for cell in self.all_cells if cell[0]]

    def scored(self, score):
        return [
            [score(x, r, m) for x, m in zip(row, self.m, strict=True)]
            for row, r in zip(self.counts, self.r, strict=True)
        ]


def _two(x):
    return x * (x - 1) / 2


@cache
def stirling(n, k):
    terms = ((-1) ** (k - j) * math.comb(k, j) * j**n for j in range(k + 1))
    return sum(terms) // math.factorial(k)


@cache
def bell(n):
    row = [1]
    for _ in range(n):
        above, row = row, [row[-1]]
        for value in above:
            row.append(row[-1] + value)
    return row[0]


def _pair_counting(t):
    n, total, counts = t.n, _two(t.n), [x for x, _, _ in t.cells]
    a = sum(map(_two, counts))
    b, c = sum(map(_two, t.r)) - a, sum(map(_two, t.m)) - a
    d = total - a - b - c
    disjoint = (a + b) * (a + c) - a - sum(x * ((r - 1) * (m - 1) - (x - 1)) for x, r, m in t.cells)

    def adjusted(expected, most):
        return (a - expected) / _clean(most - expected)

    def among_k(sizes):
        return Decimal(stirling(int(n) - 1, len(sizes))) / stirling(int(n), len(sizes))

    def among_all():
        return Decimal(bell(int(n) - 1)) / bell(int(n))

    def model(p, q):
        expected = p * q + (1 - p) * (1 - q)
        return ((a + d) / total - expected) / (1 - expected)

    def katz_powell():
        x, y, both = (sum(s * s for s in sizes) / n**2 for sizes in (t.r, t.m, counts))
        return (both - x * y) / (x * (1 - x) * y * (1 - y)).sqrt()

    def worst_cluster():
        shares = [sum(map(_two, col)) / _two(sum(col)) for col in t.columns if sum(col) > 1]
        return min(shares) if shares else Decimal(0) / 0

    root = abs((a + b) * (a + c)).sqrt()
    return {
        "rand": lambda: (a + d) / total,
        "rand_distance": lambda: (b + c) / total,
        "hamann": lambda: (a + d - b - c) / total,
        "mirkin": lambda: 2 * (b + c),
        "adjusted_rand": lambda: adjusted((a + b) * (a + c) / total, a + (b + c) / 2),
        "adjusted_rand_fixed_k": lambda: model(among_k(t.r), among_k(t.m)),
        "adjusted_rand_fixed_k_one_sided": lambda: model((a + b) / total, among_k(t.m)),
        "adjusted_rand_all_partitions": lambda: model(among_all(), among_all()),
        "adjusted_rand_all_partitions_one_sided": lambda: model((a + b) / total, among_all()),
        "modified_adjusted_rand": lambda: adjusted(disjoint / _two(n - 2), a + (b + c) / 2),
        "modified_adjusted_rand_raw": lambda: (a - disjoint / _two(n - 2)) / total,
        "jaccard": lambda: a / (a + b + c),
        "fowlkes_mallows": lambda: a / root,
        "adjusted_fowlkes_mallows": lambda: adjusted((a + b) * (a + c) / total, root),
        "pair_precision": lambda: a / (a + c),
        "pair_recall": lambda: a / (a + b),
        "pair_f_measure": lambda: 2 * a / (2 * a + b + c),
        "kulczynski": lambda: (a / (a + b) + a / (a + c)) / 2,
        "phi": lambda: (a * d - b * c) / ((a + b) * (a + c) * (b + d) * (c + d)).sqrt(),
        "katz_powell": katz_powell,
        "mcnemar": lambda: (b - c) / (b + c).sqrt(),
        "rogers_tanimoto": lambda: (a + d) / (a + d + 2 * (b + c)),
        "russell_rao": lambda: a / total,
        "sokal_sneath_1": lambda: a / (a + 2 * (b + c)),
        "sokal_sneath_2": lambda: (a + d) / (a + d + (b + c) / 2),
        "southwood": lambda: a / (b + c),
        "min_cluster_pair_precision": worst_cluster,
    }


@cache
def log_gamma(x):
    product, x = Decimal(1), Decimal(x)
    while x < 60:
        product, x = product * x, x + 1
    series = sum(1 / (q * x ** (2 * i + 1)) for i, q in enumerate((12, -360, 1260, -1680, 1188)))
    return (x - Decimal("0.5")) * x.ln() - x + (2 * PI).ln() / 2 + series - product.ln()


@cache
def _ln(x):
    return Decimal(x).ln()


@cache
def _expected_term(r, m, n):
    """The hypergeometric mean of one cell's term in the mutual information."""
    overlaps = range(max(0, r + m - n), min(r, m) + 1)
    if len(overlaps) > 100:  # the rest is beyond 12 standard deviations
        spread = 40 + int(12 * math.sqrt(r * m * (n - r) * (n - m) / n**3))
        middle = r * m // n
        overlaps = range(max(overlaps.start, middle - spread), min(overlaps.stop, middle + spread))
    chance, mass, total = Decimal(1), 0, 0
    for x in overlaps:
        mass += chance
        total += chance * x / n * (_ln(n) + _ln(x) - _ln(r) - _ln(m)) if x else 0
        chance *= Decimal((r - x) * (m - x)) / ((x + 1) * (n - r - m + x + 1))
    return total / mass


def _log_tables(rows, columns):
    n, r, k = sum(rows), Decimal(len(rows)), Decimal(len(columns))
    w = n / (n + r * k / 2)
    x = [(1 - w) / r + w * size / n for size in rows]
    y = [(1 - w) / k + w * size / n for size in columns]
    u = (r + 1) / (r * sum(s * s for s in y)) - 1 / r
    v = (k + 1) / (k * sum(s * s for s in x)) - 1 / k
    g = log_gamma
    return (
        (r - 1) * (k - 1) * _ln(n + r * k / 2)
        + (r + v - 2) / 2 * sum(map(_ln, y))
        + (k + u - 2) / 2 * sum(map(_ln, x))
        + (g(u * r) + g(v * k) - k * (g(v) + g(r)) - r * (g(u) + g(k))) / 2
    )


def _information(t):
    n, counts = t.n, [x for x, _, _ in t.cells]
    ht, hp, hj = (sum(s / n * (_ln(n) - _ln(s)) for s in sizes) for sizes in (t.r, t.m, counts))
    i = _clean(ht + hp - hj)
    means = {"": (ht + hp) / 2, "_geometric": (ht * hp).sqrt(), "_min": min(ht, hp)}
    means["_max"] = max(ht, hp)

    def adjusted(mean):
        expected = sum(_expected_term(int(r), int(m), int(n)) for _, r, m in t.all_cells)
        return _clean(i - expected) / _clean(mean - expected)

    def factorials(sizes):
        return sum(log_gamma(size + 1) for size in sizes)

    def reduced():
        return factorials([n, *counts]) - factorials(t.r + t.m) - _log_tables(t.r, t.m)

    def normalized_reduced():
        own = [round(factorials([n]) - factorials(s) - _log_tables(s, s), 18) for s in (t.r, t.m)]
        impossible = min(own) < 0 and _clean(hj - i)  # more tables than ways to label the points
        return 2 * reduced() / (0 if impossible else sum(own))

    return {
        "mutual_info": lambda: i,
        **{f"normalized_mutual_info{s}": lambda h=h: i / h for s, h in means.items()},
        **{f"adjusted_mutual_info{s}": lambda h=h: adjusted(h) for s, h in means.items()},
        "normalized_mutual_info_joint": lambda: i / hj,
        "homogeneity": lambda: i / ht,
        "completeness": lambda: i / hp,
        "v_measure": lambda: 2 * i / (ht + hp),
        "variation_of_information": lambda: _clean(ht + hp - 2 * i),
        "normalized_variation_of_information": lambda: _clean(1 - i / hj),
        "information_distance": lambda: _clean(max(ht, hp) - i),
        "normalized_information_distance": lambda: _clean(1 - i / max(ht, hp)),
        "joint_entropy": lambda: hj,
        "entropy": lambda: _clean(hj - hp) / _ln(2),
        "reduced_mutual_info": lambda: reduced() / n,
        "normalized_reduced_mutual_info": normalized_reduced,
        "chi_squared": lambda: sum((x - r * m / n) ** 2 / (r * m / n) for x, r, m in t.all_cells),
    }


def _best_matching(gains):
    gains = gains if len(gains) <= len(gains[0]) else list(zip(*gains, strict=True))
    if len(gains[0]) <= 5:
        choices = permutations(range(len(gains[0])), len(gains))
    else:
        choices = [linear_sum_assignment([list(map(float, r)) for r in gains], maximize=True)[1]]
    return max(sum(row[j] for row, j in zip(gains, choice, strict=True)) for choice in choices)


def _set_matching(t):
    n, most = t.n, max(len(t.r), len(t.m))
    purity, inverse = sum(map(max, t.columns)) / n, sum(map(max, t.counts)) / n
    precision = sum(x * x / m for x, _, m in t.cells) / n
    recall = sum(x * x / r for x, r, _ in t.cells) / n
    f = t.scored(lambda x, r, m: 2 * x / (r + m))

    def weighted(sizes, lines):
        return sum(size * max(line) for size, line in zip(sizes, lines, strict=True)) / n

    def pair_sets(expected):
        matched = _best_matching(t.scored(lambda x, r, m: x / max(r, m)))
        return max(0, (matched - expected) / (most - expected))

    return {
        "purity": lambda: purity,
        "inverse_purity": lambda: inverse,
        "purity_f_measure": lambda: 2 / (1 / purity + 1 / inverse),
        "geometric_accuracy": lambda: (purity * inverse).sqrt(),
        "f_measure": lambda: weighted(t.r, f),
        "f_measure_cluster_weighted": lambda: weighted(t.m, zip(*f, strict=True)),
        "accuracy": lambda: _best_matching(t.counts) / n,
        "normalized_pivoted_accuracy": lambda: (
            (most * _best_matching(t.counts) / n - 1) / (most - 1)
        ),
        "normalized_clustering_accuracy": lambda: (
            (_best_matching(t.scored(lambda x, r, m: x / r)) - 1) / (len(t.r) - 1)
        ),
        "pair_sets_index": lambda: pair_sets(
            sum(map(min, sorted(t.r, reverse=True), sorted(t.m, reverse=True))) / n
        ),
        "simplified_pair_sets_index": lambda: pair_sets(1),
        "bcubed_precision": lambda: precision,
        "bcubed_recall": lambda: recall,
        "bcubed_f": lambda: 2 / (1 / precision + 1 / recall),
        "symmetric_gini": lambda: (precision + recall) / 2,
        "edit_similarity": lambda: 1 - (len(t.m) + n - purity * n) / n,
        "element_centric_similarity": lambda: sum(x * x / max(r, m) for x, r, m in t.cells) / n,
    }
