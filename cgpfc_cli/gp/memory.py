"""Where a search keeps its trees and their outputs. No result depends on what is decided here."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from cgpfc_cli.formula.operators import Operator
from cgpfc_cli.gp.outputs import apply_primitive, new_rows
from cgpfc_cli.gp.trees import drop_unreachable, new_pool, with_room

CACHE_BYTES = 2**27  # of subtree outputs, at most
CACHED_PER_INDIVIDUAL = 8
RESERVED_NODES = 2**20  # room for children yet to be bred, at most
SPARE_NODES = 2**21  # new nodes between collections: fewer save memory, more save time


class Memory:
    """The pool of nodes and the rows of outputs, each grown only as the search needs."""

    def __init__(
        self, terminals: np.ndarray, own: Sequence[Operator], size: int, new_per_child: int
    ) -> None:
        """For a population of `size`, in which a child adds at most `new_per_child` nodes."""
        self._terminals, self._own, self._new_per_child = terminals, own, new_per_child
        self._n_live = len(terminals)
        self.pool = new_pool(len(terminals))
        self.best = 0  # a root that is kept even if it leaves the population
        n_cached = min(CACHED_PER_INDIVIDUAL * size, CACHE_BYTES // (4 * terminals.shape[1]))
        self._renew_rows(n_cached + new_per_child)

    def broods(self, n_children: int) -> Iterator[tuple[int, int]]:
        """The start and stop of each run of children, once the pool has room for it."""
        length = max(RESERVED_NODES // self._new_per_child, 1)
        for start in range(0, n_children, length):
            stop = min(start + length, n_children)
            self.pool = with_room(self.pool, (stop - start) * self._new_per_child)
            yield start, stop

    def sizes(self, roots: np.ndarray) -> np.ndarray:
        return self.pool.nodes["n_nodes"][roots].astype(np.int64)

    def keep_only(self, roots: np.ndarray, largest: int) -> None:
        """Get ready to breed from `roots`, of up to `largest` nodes. May renumber them in place."""
        n_live, n_terminals = self._n_live, len(self._terminals)
        if self.pool.used[0] > n_live + min(3 * n_live, max(SPARE_NODES, n_live // 2)):
            alive = np.append(roots, np.uint32(self.best))
            drop_unreachable(self.pool, alive, n_terminals, self.rows.owners)
            roots[:], self.best, self._n_live = alive[:-1], alive[-1], self.pool.used[0]
        largest_child = 2 * largest + self._new_per_child
        if largest_child > self.rows.end - self.rows.first_cached:
            self.pool.nodes["row"][n_terminals + 1 : self.pool.used[0]] = 0
            self._renew_rows(2 * largest_child)

    def _renew_rows(self, n_cached: int) -> None:
        rows = new_rows(self._terminals, self._new_per_child, n_cached)
        self._apply = partial(apply_primitive, self._own, rows.values.reshape(-1, rows.length))
        self.rows = rows._replace(apply_primitive=id(self._apply))
