"""The outputs of trees on the training samples.

A row holds one node's outputs for all samples. A new tree is computed along its new nodes only,
in scratch rows. The older subtrees that it needs are computed once and kept, until the cache is
full and starts afresh.
"""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import step
from cgpfc_cli.construction.gp.lanes import WIDTH, filled, greater, lesser, load, store, where
from cgpfc_cli.construction.gp.trees import ADD, DIV, IF, MAX, MIN, MUL, SUB, Pool


class Rows(NamedTuple):
    values: np.ndarray  # flat: an unused row, the features, the scratch rows, then the cache
    length: int  # of a row
    first_scratch: int
    first_cached: int
    end: int
    next_free: np.ndarray  # one counter


def aligned(size: int) -> np.ndarray:
    """Uninitialised float32 values that start on a cache line, so no load straddles two."""
    buffer = np.empty(size + WIDTH, np.float32)
    start = -buffer.ctypes.data % 64 // 4
    return buffer[start : start + size]


def padded_length(n_samples: int) -> int:
    return -(-n_samples // WIDTH) * WIDTH


def new_rows(terminals: np.ndarray, n_scratch: int, n_cached: int) -> Rows:
    n_terminals, n_samples = terminals.shape
    length, first_scratch = padded_length(n_samples), n_terminals + 1
    first_cached = first_scratch + n_scratch
    values = aligned((first_cached + n_cached) * length)
    features = values.reshape(-1, length)[1:first_scratch]
    features[:, :n_samples] = terminals
    # Padding repeats a sample, so it is finite or constant exactly when the samples are.
    features[:, n_samples:] = terminals[:, :1]
    end = first_cached + n_cached
    return Rows(values, length, first_scratch, first_cached, end, np.array([end]))


@step
def _compute(nodes: np.ndarray, index: int, rows: Rows, row: int) -> None:
    """Apply one node to its children's rows. OPERATORS in formula.py states the same in NumPy."""
    node, values, length = nodes[index], rows.values, rows.length
    a, b = nodes[node.left].row * length, nodes[node.right].row * length
    c, out = nodes[node.third].row * length, row * length
    operator = node.operator
    for i in range(0, length, WIDTH):
        x, y = load(values, a + i), load(values, b + i)
        if operator == ADD:
            result = x + y
        elif operator == SUB:
            result = x - y
        elif operator == MUL:
            result = x * y
        elif operator == DIV:
            result = where(y == 0.0, 0.0, x / y)
        elif operator == MIN:
            result = lesser(x, y)
        elif operator == MAX:
            result = greater(x, y)
        elif operator == IF:
            result = where(x > 0.0, y, load(values, c + i))
        else:
            result = filled(node.value)
        store(values, out + i, result)
    node.row = row


@step
def _child_without_row(nodes: np.ndarray, index: int) -> np.uint32:
    """0 if all have one."""
    node = nodes[index]
    missing = node.third if nodes[node.third].row == 0 else np.uint32(0)
    missing = node.right if nodes[node.right].row == 0 else missing
    return node.left if nodes[node.left].row == 0 else missing


@step
def output_of(pool: Pool, root: int, first_new: int, rows: Rows, stack: np.ndarray) -> int:
    """Where in `rows.values` the tree's outputs start; they last until the next call.

    The tree's own nodes are those from `first_new` to the end of the pool.
    """
    nodes, used = pool.nodes, pool.used[0]
    free = rows.next_free[0]
    if free + nodes[root].n_nodes > rows.end:
        for stale in range(rows.first_scratch, used):
            nodes[stale].row = 0
        free = rows.first_cached
    height, index = 0, np.uint32(root)
    while height >= 0 and nodes[root].row == 0:
        child = _child_without_row(nodes, index)
        if child:
            stack[height], height, index = index, height + 1, child
        else:
            is_new = index >= first_new
            _compute(nodes, index, rows, rows.first_scratch + index - first_new if is_new else free)
            free += not is_new
            height -= 1
            index = stack[max(height, 0)]
    rows.next_free[0] = free
    start = nodes[root].row * rows.length
    for new in range(first_new, used):
        nodes[new].row = 0
    return start
