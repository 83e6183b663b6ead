"""Scores for rows that come in batches, from a state that does not grow with the rows."""

from cvframework.accumulators.external import ExternalAccumulator
from cvframework.accumulators.internal import InternalAccumulator

__all__ = ["ExternalAccumulator", "InternalAccumulator"]
