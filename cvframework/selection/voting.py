"""Turns the orders of several indices into one."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np

from cvframework import registry
from cvframework.arrays import Floats
from cvframework.errors import InputError
from cvframework.index import Index
from cvframework.selection.merit import Merit


def select_among(
    indices: registry.IndicesLike, kinds: Sequence[type[Index]], default: Sequence[str], hint: str
) -> list[Index]:
    """The indices that an `indices=` argument stands for, in a call that takes several kinds."""
    asked = default if indices is None else indices
    chosen: list[Index] = []
    for each in asked if isinstance(asked, Iterable) and not isinstance(asked, str) else [asked]:
        if each == "all":
            chosen += [index for kind in kinds for index in registry.indices(kind=kind.kind)]
        elif isinstance(index := registry.get(each), tuple(kinds)):
            chosen.append(index)
        else:
            raise InputError(f"indices has {index.name}, which is {index.kind}. {hint}")
    return registry.select(chosen, Index)


def places(merits: Sequence[Merit]) -> Floats:
    """Each one's place from 1, best first. Ties share the mean of their places."""
    return np.array([0.5 + sum((b > a) + (b == a) / 2 for b in merits) for a in merits])


def vote_shares(opinions: Mapping[Index, Hashable]) -> dict[Index, float]:
    """A family of indices has one vote, split between its different opinions, then their holders.

    So neither many variants of one index nor copies of one variant add to the say of a family.
    """
    ballots = {index: ((index.kind, index.family), opinion) for index, opinion in opinions.items()}
    holders = Counter(ballots.values())
    variety = Counter(family for family, _ in holders)
    return {index: 1 / (holders[each] * variety[each[0]]) for index, each in ballots.items()}


def consensus(
    ranks: Mapping[Index, Floats], clusters: Sequence[int]
) -> tuple[Floats, dict[Index, float]]:
    """Each clustering's mean place, and each index's weight.

    Every pair of clusterings is put to the vote, and a place is 1 plus the shares of the votes
    lost. An index that drifts with k votes on pairs of equal k only, unless all of them drift.
    """
    same_k = np.equal.outer(clusters, clusters)
    steady = {index: own for index, own in ranks.items() if not index.drifts_with_k} or ranks
    lost, weights = np.zeros(same_k.shape), dict[Index, float]()
    for voters, pairs in (ranks, same_k), (steady, ~same_k):
        if np.triu(pairs, 1).any() or len(clusters) == 1:
            shares = vote_shares({index: own.tobytes() for index, own in voters.items()})
            losses = [(np.sign(np.subtract.outer(own, own)) + 1) / 2 for own in voters.values()]
            lost += pairs * np.average(losses, axis=0, weights=list(shares.values()))
            weights |= shares
    np.fill_diagonal(lost, 0)
    return 1 + lost.sum(axis=1), weights
