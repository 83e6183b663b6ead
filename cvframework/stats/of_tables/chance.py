"""What agreement to expect of partitions drawn at random."""

import math

import numpy as np

from cvframework.arrays import Floats
from cvframework.inputs.tables.contingency import Contingency
from cvframework.runtime.compiled import compiled
from cvframework.runtime.threads import parallel_map, spans
from cvframework.stats.definition import statistic
from cvframework.stats.of_tables.entropies import Information, information
from cvframework.stats.of_tables.table import whole_counts

NEGLIGIBLE = 1e-17
WIDE = 1e5  # from this variance, an expansion about the mean is exact to rounding
NODES = 256  # on each side of a peak, for a sum that converges faster than any power
SIZE_PAIRS_PER_STEP = 2**14


@statistic(whole_counts, information, cost="groups")
def information_above_chance(table: Contingency, info: Information) -> np.float64:
    """The mutual information, less its mean over all shuffles of the labels.

    That is how much less is left unknown of one side, given the other, than after a shuffle.
    Where both are near 0, as among singletons, their difference is still accurate.
    """
    unknown, known, left = table.classes, table.clusters, info.class_only
    if info.cluster_only < left:
        unknown, known, left = known, unknown, info.cluster_only
    (sizes, counts), others, n = unknown.distinct, known.distinct, float(table.n)
    steps = spans(len(sizes), max(1, SIZE_PAIRS_PER_STEP // len(others[0])))
    totals = parallel_map(
        lambda step: _expected_entropy(sizes[step], counts[step], *others, n),
        steps,
        label="Expected information",
    )
    return np.float64(math.fsum(totals) / n - left)


@compiled
def _expected_entropy(
    sizes: Floats, counts: Floats, known_sizes: Floats, known_counts: Floats, n: float
) -> float:
    total = 0.0
    for i in range(len(sizes)):
        row = 0.0
        for j in range(len(known_sizes)):
            row += known_counts[j] * _expected_term(sizes[i], known_sizes[j], n)
        total += counts[i] * row
    return total


@compiled
def _expected_term(r: float, m: float, n: float) -> float:
    """The mean of x log(m/x), where x of m points drawn from n are among a given r."""
    mean = r * m / n
    variance = mean * (n - r) / n * (n - m) / max(n - 1, 1.0)
    if variance > WIDE:
        skew = variance * (n - 2 * r) / n * (n - 2 * m) / (n - 2)
        at_mean = mean * math.log1p((n - r) / r)
        return at_mean - variance / (2 * mean) + skew / (6 * mean**2) - variance**2 / (4 * mean**3)

    # Walk outward from the peak. Each probability is a simple multiple of the one before.
    spare = (n - r) - m
    lowest, highest = max(0.0, -spare), min(r, m)
    peak = min(max(np.floor(mean + 0.5), lowest), highest)
    mass, total = 1.0, _term(peak, m)
    for step in (1.0, -1.0):
        x, chance = peak, 1.0
        while lowest <= x + step <= highest:
            if step > 0:
                chance *= (r - x) * (m - x) / ((x + 1) * (spare + x + 1))
            else:
                chance *= x * (spare + x) / ((r - x + 1) * (m - x + 1))
            x += step
            term = _term(x, m)
            mass += chance
            total += chance * term
            if chance * (1 + term) <= NEGLIGIBLE * total:
                break
    return total / mass


@compiled
def _term(x: float, m: float) -> float:
    return x * math.log1p((m - x) / x) if x else 0.0


def together_among_k(n: float, k: float) -> float:
    """The chance that two given points share a group, over all partitions of n points into k.

    It is S(n-1, k) / S(n, k), in Stirling numbers of the second kind. Those are coefficients of
    (e^z - 1)^k, which Cauchy's integral gives on the circle through the saddle point.
    """
    spare = n - k
    if not spare:
        return 0.0
    if k == 1 or n > 45 * k:  # it falls short of 1/k by the share of lone points, about e^(-n/k)
        return 1 / k
    low, high = spare / k, 2 * spare / k
    for _ in range(52):
        radius = (low + high) / 2
        low, high = (radius, high) if radius / -math.expm1(-radius) < n / k else (low, radius)

    half = 32 + math.ceil(12 * math.sqrt(spare))
    angles = np.arange(min(half, NODES) + 1) * (2 * math.pi / (2 * half + 1))
    z = radius * np.exp(1j * angles)
    logs = z / 2 + z**2 / 24 - z**4 / 2880 + z**6 / 181440
    if radius > 0.05:  # below that the series of log((e^z - 1) / z) is the more accurate
        logs = np.log(np.expm1(z) / z)
    terms = np.exp(k * (logs - logs[0]) - 1j * spare * angles)
    terms[0] /= 2  # each of the others also stands for its mirror image
    return float((terms * z).real.sum() / terms.real.sum() / n)


def together_among_all(n: float) -> float:
    """The chance that two given points share a group, over all partitions of n points.

    It is B(n-1) / B(n), in Bell numbers. By Dobinski's formula that is the mean of 1/k under the
    weights k^n / k!, whose peak is so smooth that evenly spaced terms stand for all.
    """
    peak = n + 1.0
    for _ in range(8):  # Newton's method for k log k = n
        peak = (peak + n) / (1 + math.log(peak))
    step = max(1, int(peak / math.sqrt(n + peak) / 4))
    ks = round(peak) + step * np.arange(-NODES // 4, NODES // 4 + 1.0)
    ks = ks[ks >= 1]
    logs = n * np.log1p((ks - peak) / peak) - np.array([math.lgamma(k + 1) for k in ks.tolist()])
    return float(np.average(1 / ks, weights=np.exp(logs - logs.max())))
