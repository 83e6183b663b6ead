"""Pictures of results. Each function draws on Matplotlib axes and returns them.

`ax` is the axes to draw on, or an empty `Figure` to size and fill, or None for a new figure of
pyplot's. Matplotlib is imported when the first plot is drawn.
"""

from cvframework.plots.by_cluster import silhouette, stability
from cvframework.plots.grids import contingency, ranking
from cvframework.plots.over_k import curves

__all__ = ["contingency", "curves", "ranking", "silhouette", "stability"]
