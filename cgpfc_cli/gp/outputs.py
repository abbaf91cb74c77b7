"""The outputs of trees on the training samples.

A row holds one node's outputs for all samples. A new tree is computed along its new nodes only,
in scratch rows. The older subtrees that it needs are computed once and kept, until the cache is
full and starts afresh.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.formula.operators import OPERATORS, Operator
from cgpfc_cli.gp.callback import call_python
from cgpfc_cli.gp.lanes import (
    WIDTH,
    filled,
    fits_a_register,
    greater,
    lesser,
    load,
    store,
    where,
)
from cgpfc_cli.gp.trees import (
    ADD,
    CONSTANT,
    DIV,
    IF,
    LOG,
    MAX,
    MIN,
    MUL,
    OWN,
    SQRT,
    SUB,
    TANH,
    Pool,
)

SHORT_ROW = 192  # samples

Places = tuple[int, ...]  # a row's length, and where a node's row and its three children's start

_log, _sqrt, _abs, _tanh = (step(OPERATORS[n].function) for n in ("log", "sqrt", "abs", "tanh"))


class Rows(NamedTuple):
    values: np.ndarray  # flat: an unused row, the features, the scratch rows, then the cache
    length: int  # of a row
    first_scratch: int
    first_cached: int
    end: int
    next_free: np.ndarray  # one counter
    owners: np.ndarray  # the node of each cached row
    apply_primitive: int = 0  # the `id` of that function, with its first two arguments bound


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
    owners = np.zeros(end, np.uint32)
    return Rows(values, length, first_scratch, first_cached, end, np.array([first_cached]), owners)


def apply_primitive(
    own: Sequence[Operator], table: np.ndarray, operator: int, row: int, *children: int
) -> None:
    """Fill a row with a user's primitive, which gets copies because it might overwrite them."""
    arity, _, _, _, primitive = own[operator - OWN]
    assert primitive is not None
    table[row] = primitive(*[table[child].copy() for child in children[:arity]])


@step
def _apply_cheap(operator: Any, constant: float, values: np.ndarray, places: Places) -> None:
    """As `OPERATORS` says in NumPy. Given a fixed operator, only its own line is compiled."""
    length, out, a, b, c = places
    for i in range(0, length, WIDTH):
        x, y, z = load(values, a + i), load(values, b + i), load(values, c + i)
        result = where(operator == IF, where(x > 0.0, y, z), constant)
        result = where(operator == ADD, x + y, result)
        result = where(operator == SUB, x - y, result)
        result = where(operator == MUL, x * y, result)
        result = where(operator == MIN, lesser(x, y), result)
        store(values, out + i, where(operator == MAX, greater(x, y), result))


@partial(kernel, _nrt=False, forceinline=False)  # it would inherit that flag from its caller
def _apply(operator: int, constant: float, values: np.ndarray, places: Places) -> None:
    """Any built-in operator but division. Inlined, this would double the time to compile."""
    length, out, a, _, _ = places
    if operator == ADD:
        _apply_cheap(ADD, constant, values, places)
    elif operator == SUB:
        _apply_cheap(SUB, constant, values, places)
    elif operator == MUL:
        _apply_cheap(MUL, constant, values, places)
    elif operator == MIN:
        _apply_cheap(MIN, constant, values, places)
    elif operator == MAX:
        _apply_cheap(MAX, constant, values, places)
    elif operator == IF:
        _apply_cheap(IF, constant, values, places)
    elif operator == CONSTANT:
        _apply_cheap(CONSTANT, constant, values, places)
    else:
        for i in range(0, length, WIDTH):
            x = load(values, a + i)
            if operator == LOG:
                x = _log(x)
            elif operator == TANH:
                x = _tanh(x)
            else:
                x = _sqrt(x) if operator == SQRT else _abs(x)
            store(values, out + i, x)


@step
def _compute(node: Any, left: int, right: int, third: int, rows: Rows, row: int) -> None:
    """Apply a node to its children's rows."""
    operator, values, length = node.operator, rows.values, rows.length
    _, out, a, b, _ = places = length, row * length, left * length, right * length, third * length
    if operator < DIV and length <= SHORT_ROW and fits_a_register(filled(operator)):
        # Working out all the cheap operators costs less than a mispredicted branch to one.
        _apply_cheap(filled(operator), node.value, values, places)
    elif operator == DIV:
        for i in range(0, length, WIDTH):
            x, y = load(values, a + i), load(values, b + i)
            store(values, out + i, where(y == 0.0, 0.0, x / y))
    elif operator < OWN:
        _apply(operator, node.value, values, places)
    else:
        call_python(rows.apply_primitive, (operator, row, left, right, third))


@step
def _cache(nodes: np.ndarray, top: int, rows: Rows, stack: np.ndarray) -> None:
    """Give a row to a subtree, and first to whatever below it has none."""
    stack[0], height = top, 1
    while height:
        node = nodes[stack[height - 1]]
        left, right, third = nodes[node.left].row, nodes[node.right].row, nodes[node.third].row
        if min(left, right, third) == 0:
            stack[height] = node.left if left == 0 else node.right if right == 0 else node.third
            height += 1
        else:
            node.row = rows.next_free[0]
            rows.owners[node.row] = stack[height - 1]
            rows.next_free[0] += 1
            _compute(node, left, right, third, rows, node.row)
            height -= 1


@step
def _row(nodes: np.ndarray, index: int, first_new: int, rows: Rows, stack: np.ndarray) -> np.uint32:
    is_old = index < first_new
    if is_old & (nodes[index].row == 0):
        _cache(nodes, index, rows, stack)
    kept, scratch = nodes[index].row, np.uint32(rows.first_scratch + index - first_new)
    return kept if is_old else scratch


@step
def output_of(pool: Pool, root: int, first_new: int, rows: Rows, stack: np.ndarray) -> int:
    """Where in `rows.values` the tree's outputs start; they last until the next call.

    The tree's own nodes are those from `first_new` to the end of the pool.
    """
    nodes = pool.nodes
    if rows.next_free[0] + nodes[root].n_nodes > rows.end:
        for row in range(rows.first_cached, rows.next_free[0]):
            nodes[rows.owners[row]].row = 0
        rows.next_free[0] = rows.first_cached
    for new in range(first_new, pool.used[0]):
        node = nodes[np.uint32(new)]
        left = _row(nodes, node.left, first_new, rows, stack)
        right = _row(nodes, node.right, first_new, rows, stack)
        third = _row(nodes, node.third, first_new, rows, stack)
        _compute(node, left, right, third, rows, np.uint32(rows.first_scratch + new - first_new))
    return _row(nodes, root, first_new, rows, stack) * rows.length
