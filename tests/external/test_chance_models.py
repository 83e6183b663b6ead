"""The ratios of Stirling and Bell numbers, against exact integers and known closed forms."""

import math

import pytest

from cvframework import stats
from support.external_reference import bell, stirling


@pytest.mark.parametrize("n", [2, 3, 7, 20, 44, 91, 130, 400])
def test_stirling_ratio(n):
    for k in {*range(1, n + 1, max(1, n // 25)), 2, n - 1, n}:
        exact = stirling(n - 1, k) / stirling(n, k)
        assert stats.together_among_k(n, k) == pytest.approx(exact, rel=1e-12, abs=0), k


@pytest.mark.parametrize("k", [120, 300])
def test_stirling_ratio_of_thousands(k):
    exact = stirling(4999, k) / stirling(5000, k)
    assert stats.together_among_k(5000, k) == pytest.approx(exact, rel=1e-12, abs=0)


@pytest.mark.parametrize("n", [10**4, 10**9, 10**14])
def test_stirling_ratio_with_nearly_all_points_alone(n):
    def two_short(m):  # S(m, m - 2)
        return math.comb(m, 3) + 3 * math.comb(m, 4)

    one, two = 1 / math.comb(n, 2), math.comb(n - 1, 2) / two_short(n)
    assert stats.together_among_k(n, n - 1) == pytest.approx(one, rel=1e-11, abs=0)
    assert stats.together_among_k(n, n - 2) == pytest.approx(two, rel=1e-11, abs=0)


@pytest.mark.parametrize("share", [0.03, 0.5, 0.97, 0.99])
def test_stirling_ratio_of_billions_is_the_saddle_point(share):
    n = 10**12
    radius = n * stats.together_among_k(n, n * share)
    assert -math.expm1(-radius) / radius == pytest.approx(share, rel=1e-10)


@pytest.mark.parametrize("n", [2, 3, 10, 57, 300, 1500])
def test_bell_ratio(n):
    assert stats.together_among_all(n) == pytest.approx(bell(n - 1) / bell(n), rel=1e-12, abs=0)


@pytest.mark.parametrize("n", [10**9, 10**12, 10**15])
def test_bell_ratio_of_billions_is_the_saddle_point(n):
    groups = 1 / stats.together_among_all(n)
    assert groups * math.log(groups) == pytest.approx(n, rel=1e-7)
