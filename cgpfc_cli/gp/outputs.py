"""The outputs of trees on the training samples.

A row holds one node's outputs for all samples. New trees are computed along their new nodes only,
in scratch rows: one for each tree of a litter, then some that they share. The older subtrees that
they need are computed once and kept, until the cache is full and starts afresh.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.formula.operators import OPERATORS, Operator
from cgpfc_cli.gp.callback import call_python
from cgpfc_cli.gp.lanes import (
    REGISTER,
    WIDTH,
    filled,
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
    size_of,
)

SHORT_ROW = 192  # samples
LITTER = 32  # trees computed together, at most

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
    order: np.ndarray  # of the nodes that wait to be computed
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
    first_cached = first_scratch + LITTER + n_scratch
    values = aligned((first_cached + n_cached) * length)
    features = values.reshape(-1, length)[1:first_scratch]
    features[:, :n_samples] = terminals
    # Padding repeats a sample, so it is finite or constant exactly when the samples are.
    features[:, n_samples:] = terminals[:, :1]
    end = first_cached + n_cached
    owners, order = np.zeros(end + 1, np.uint32), np.empty(n_cached + LITTER * n_scratch, np.uint32)
    return Rows(
        values, length, first_scratch, first_cached, end, np.array([first_cached]), owners, order
    )


def apply_primitive(
    own: Sequence[Operator], table: np.ndarray, operator: int, row: int, *children: int
) -> None:
    """Fill a row with a user's primitive, which gets copies because it might overwrite them."""
    arity, _, _, _, primitive = own[operator - int(OWN)]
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
def _inputs(nodes: np.ndarray, index: int) -> tuple[int, int, int]:
    children = nodes[index].children
    return nodes[children[0]].row, nodes[children[1]].row, nodes[children[2]].row


@step
def _compute(nodes: np.ndarray, index: int, rows: Rows) -> None:
    """Fill a node's row from its children's rows."""
    node = nodes[index]
    row, (left, right, third) = node.row, _inputs(nodes, index)
    operator, values, length = node.operator, rows.values, rows.length
    _, out, a, b, _ = places = length, row * length, left * length, right * length, third * length
    if operator < DIV and length <= SHORT_ROW and REGISTER == WIDTH:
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
def _reserve(nodes: np.ndarray, index: int, owners: np.ndarray, free: int) -> int:
    """Give a node the row `free` if it has none, without a branch. Returns the next free row."""
    lacks_row = nodes[index].row == 0
    owners[np.uint32(free)] = index
    nodes[index].row += lacks_row * free
    return free + lacks_row


@step
def _reserve_below(nodes: np.ndarray, index: int, owners: np.ndarray, free: int) -> int:
    for branch in range(3):
        free = _reserve(nodes, nodes[index].children[branch], owners, free)
    return free


@step
def _reserve_rows(pool: Pool, roots: np.ndarray, first_new: int, rows: Rows) -> int:
    """Give a cached row to each older node that the trees need. Returns the first of those rows."""
    nodes, owners, most = pool.nodes, rows.owners, 0
    for root in roots:
        most += size_of(nodes[root])
    if rows.next_free[0] + most > rows.end:
        for index in owners[rows.first_cached : rows.next_free[0]]:
            nodes[index].row *= index >= first_new  # a dropped owner's place may be a new node's
        rows.next_free[0] = rows.first_cached
    first = row = free = rows.next_free[0]
    for root in roots:
        free = _reserve(nodes, root, owners, free)
    for new in range(first_new, pool.used[0]):
        free = _reserve_below(nodes, np.uint32(new), owners, free)
    while row < free:
        free = _reserve_below(nodes, owners[np.uint32(row)], owners, free)
        row += 1
    rows.next_free[0] = free
    return first


@step
def _sort_by_depth(
    nodes: np.ndarray, indices: np.ndarray, order: np.ndarray, starts: np.ndarray
) -> None:
    """A counting sort, which puts each node after its children."""
    for depth in range(len(starts)):
        starts[depth] = 0
    for index in indices:
        starts[nodes[index].depth + 1] += 1
    for depth in range(1, len(starts)):
        starts[depth] += starts[depth - 1]
    for index in indices:
        order[starts[nodes[index].depth]] = index
        starts[nodes[index].depth] += 1


@step
def compute_trees(
    pool: Pool, roots: np.ndarray, first_new: int, rows: Rows, by_depth: np.ndarray
) -> None:
    """Fill the rows of `roots`. The nodes from `first_new` on must come with scratch rows."""
    first = _reserve_rows(pool, roots, first_new, rows)
    older, n_new = rows.owners[first : rows.next_free[0]], pool.used[0] - first_new
    _sort_by_depth(pool.nodes, older, rows.order, by_depth)
    for new in range(n_new):
        rows.order[np.uint32(len(older) + new)] = first_new + new
    for index in rows.order[: len(older) + n_new]:
        _compute(pool.nodes, index, rows)
