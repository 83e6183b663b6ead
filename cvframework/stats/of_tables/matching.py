"""The best one-to-one matching of classes to clusters.

SciPy's dense solver needs the whole table, and its sparse one is slow among many thousands of
groups. This one looks only at the cells near each group that it adds.
"""

import heapq
from typing import Any

import numpy as np

from cvframework.arrays import Array, Floats, Ints
from cvframework.inputs.tables.contingency import Contingency
from cvframework.runtime.compiled import compiled
from cvframework.runtime.progress import progress
from cvframework.runtime.threads import spans
from cvframework.stats.definition import statistic
from cvframework.stats.of_tables.table import contingency

NONE = -1
ROWS_PER_STEP = 1024
VISITS_PER_CALL = 2**19  # then the compiled loop returns, so that Ctrl-C is noticed


def best_matching(table: Contingency, gains: Array) -> Floats:
    """How many copies of each cell are in the matching with the largest sum of `gains`.

    That is 0 or 1, but for a cell that is noise on both sides, whose copies are all matched.
    """
    few, many = sorted((table.classes, table.clusters), key=lambda groups: len(groups.sizes))
    order = np.argsort(few.of_cell, kind="stable")
    rows, columns = few.of_cell[order], many.of_cell[order]
    height, width = len(few.sizes), len(many.sizes)
    starts = np.searchsorted(rows, np.arange(height + 1))
    graph = starts, rows, columns, np.asarray(gains, np.float64)[order]
    held = np.full(height, NONE)
    state = held, np.full(width, NONE), np.zeros(height), np.zeros(width)
    search = np.full(width, np.inf), np.full(width, NONE)

    # Rows with few choices go first. Shuffled, or each in a long chain could search all of it.
    newcomers = np.random.default_rng(0).permutation(height)
    newcomers = newcomers[np.argsort(np.diff(starts)[newcomers], kind="stable")]
    steps = spans(height, ROWS_PER_STEP)
    with progress(len(steps), "Matching") as advance:
        for step in steps:
            waiting = newcomers[step]
            while len(waiting):
                waiting = waiting[_add_rows(waiting, graph, state, search) :]
            advance()

    chosen = order[held[held != NONE]]
    matched = np.zeros(len(order))
    matched[chosen] = np.minimum(few.copies[few.of_cell[chosen]], many.copies[many.of_cell[chosen]])
    return matched


@statistic(contingency, cost="groups")
def matched_cells(table: Contingency) -> Floats:
    """`best_matching` for the most points."""
    return best_matching(table, table.cells.sizes)


@statistic(contingency, cost="groups")
def matched_names(table: Contingency) -> tuple[Array, Array]:
    """The labels of the matched clusters and those of their classes. Noise takes no part."""
    classes, clusters = table.classes, table.clusters
    named = (classes.of_cell < len(classes.names)) & (clusters.of_cell < len(clusters.names))
    cells = np.flatnonzero(best_matching(table, table.cells.sizes * named) * named)
    cells = cells[clusters.of_cell[cells].argsort()]
    return clusters.name_at(cells), classes.name_at(cells)


@compiled
def _add_rows(newcomers: Ints, graph: Any, state: Any, search: Any) -> int:
    """The Hungarian method: Dijkstra's search finds each row the cheapest chain of exchanges.

    A row's profit plus a column's price never falls below their cell's gain, and equals it where
    they are matched. A chain ends at a free column, or at a row that gives up its profit.
    Returns how many rows it added.
    """
    starts, rows, columns, gains = graph
    held, owners, profits, prices = state  # each row's cell, and each column's row
    costs, reached_by = search
    visits = 0
    for added, newcomer in enumerate(newcomers):
        if visits > VISITS_PER_CALL:
            return added
        for cell in range(starts[newcomer], starts[newcomer + 1]):
            profits[newcomer] = max(profits[newcomer], gains[cell] - prices[columns[cell]])
        row, cost = newcomer, 0.0
        cheapest, last_row, last_cell = np.inf, NONE, NONE
        queue, seen = [(0.0, 0, 0)][:0], [0][:0]  # empty, with types that Numba can tell
        while True:
            if cost + profits[row] < cheapest:
                cheapest, last_row, last_cell = cost + profits[row], row, NONE
            for cell in range(starts[row], starts[row + 1]):
                column = columns[cell]
                further = cost + max(0.0, profits[row] + prices[column] - gains[cell])
                if further >= cheapest or further >= costs[column]:
                    continue
                if owners[column] == NONE:
                    cheapest, last_row, last_cell = further, row, cell
                else:
                    costs[column], reached_by[column] = further, cell
                    seen.append(column)
                    heapq.heappush(queue, (further, len(seen), column))  # ties go breadth first
            while queue and queue[0][0] > costs[queue[0][2]]:
                heapq.heappop(queue)
            if not queue or queue[0][0] >= cheapest:
                break
            cost, _, column = heapq.heappop(queue)
            row = owners[column]

        visits += len(seen)
        profits[newcomer] -= cheapest
        for column in seen:
            rise = max(0.0, cheapest - costs[column])
            prices[column] += rise
            profits[owners[column]] -= rise
            costs[column] = np.inf
        row, cell = last_row, last_cell
        while True:
            given_up, held[row] = held[row], cell
            if cell != NONE:
                owners[columns[cell]] = row
            if row == newcomer:
                break
            cell = reached_by[columns[given_up]]
            row = rows[cell]
    return len(newcomers)
