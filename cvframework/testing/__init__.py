"""Tests what an index claims, and finds out what it does. Built on Hypothesis."""

from cvframework.testing import strategies
from cvframework.testing.auditing import Audit, audit
from cvframework.testing.baseline import Baseline, baselines
from cvframework.testing.check import Report, check_index
from cvframework.testing.findings import Counterexample, Finding
from cvframework.testing.scrambling import degradation
from cvframework.testing.suite import trait_tests
from cvframework.testing.trial import small_tiles

__all__ = [
    "Audit",
    "Baseline",
    "Counterexample",
    "Finding",
    "Report",
    "audit",
    "baselines",
    "check_index",
    "degradation",
    "small_tiles",
    "strategies",
    "trait_tests",
]
