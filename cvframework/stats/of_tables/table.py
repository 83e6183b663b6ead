"""The contingency table, on which every built-in external index rests."""

from cvframework.errors import require
from cvframework.inputs.tables.contingency import Contingency
from cvframework.stats.definition import statistic
from cvframework.stats.given import absent


@statistic()
def contingency() -> Contingency:
    """How many points each class shares with each cluster."""
    raise absent("classes to compare with")


@statistic(contingency)
def whole_counts(table: Contingency) -> Contingency:
    """The same table, for an index that counts pairs or arrangements of the points."""
    require(table.whole, "it counts points or pairs, and the weights or counts are fractional")
    require(table.n < 2**53, "it counts points or pairs, and its limit is 9e15 points")
    return table
