"""Poses the problem of comparing two partitions."""

from typing import Any

from cvframework.engine.problem import Problem


def external_problem(truth: Any, labels: Any, **options: Any) -> Problem:
    raise NotImplementedError


def table_problem(table: Any) -> Problem:
    raise NotImplementedError
