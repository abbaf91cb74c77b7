"""Where a search keeps its trees and their outputs. No result depends on what is decided here."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cgpfc_cli.formula.operators import Operator
from cgpfc_cli.gp.outputs import LITTER, apply_primitive, new_rows
from cgpfc_cli.gp.trees import drop_unreachable, new_pool, with_room

CACHE_BYTES = 2**23  # of subtree outputs; computing them again beats fetching them from further off
CACHED_PER_INDIVIDUAL = 8
FIRST_NODES = 2**19  # room in a new pool, at most
SPARE_NODES = 2**21  # new nodes between collections: fewer save memory, more save time


class Litter(NamedTuple):
    """Children that go through each stage of breeding together."""

    size: int
    n_nodes: int  # that they add to the pool, at most


class Memory:
    """The pool of nodes and the rows of outputs, each grown only as the search needs."""

    def __init__(
        self, terminals: np.ndarray, own: Sequence[Operator], size: int, new_per_child: int
    ) -> None:
        """For a population of `size`, in which a child adds at most `new_per_child` nodes."""
        self._terminals, self._own, self._new_per_child = terminals, own, new_per_child
        self._n_live, self._largest_child = len(terminals), new_per_child
        self.pool = new_pool(len(terminals), min(128 * size, FIRST_NODES))
        self.best = 0  # a root that is kept even if it leaves the population
        n_cached = min(CACHED_PER_INDIVIDUAL * size, CACHE_BYTES // (4 * terminals.shape[1]))
        self._renew_rows(n_cached + new_per_child)

    def make_room(self) -> Litter:
        """How many children to breed together. The pool then has room for them."""
        n_cached = self.rows.end - self.rows.first_cached
        size = min(n_cached // self._largest_child, LITTER)
        self.pool = with_room(self.pool, size * self._new_per_child)
        return Litter(size, size * self._new_per_child)

    def keep_only(self, roots: np.ndarray, largest: int) -> None:
        """Get ready to breed from `roots`, of up to `largest` nodes. May renumber them in place."""
        n_live, n_terminals = self._n_live, len(self._terminals)
        if self.pool.used[0] > n_live + min(3 * n_live, max(SPARE_NODES, n_live // 2)):
            alive = np.append(roots, np.uint32(self.best))
            drop_unreachable(self.pool, alive, n_terminals, self.rows.owners)
            roots[:], self.best, self._n_live = alive[:-1], alive[-1], self.pool.used[0]
        self._largest_child = largest_child = 2 * largest + self._new_per_child
        if largest_child > self.rows.end - self.rows.first_cached:
            self.pool.nodes["row"][n_terminals + 1 : self.pool.used[0]] = 0
            self._renew_rows(2 * largest_child)

    def _renew_rows(self, n_cached: int) -> None:
        rows = new_rows(self._terminals, self._new_per_child, n_cached)
        self._apply = partial(apply_primitive, self._own, rows.values.reshape(-1, rows.length))
        self.rows = rows._replace(apply_primitive=id(self._apply))
