"""Distances between two blocks of rows, for each kind of metric."""

from cvframework.metrics.choice import read_points
from cvframework.metrics.metric import Metric, Points

__all__ = ["Metric", "Points", "read_points"]
