"""A population's trees, as one pool of immutable nodes.

Trees share their subtrees, so a child costs only the new path from its root to the cut. A node
always comes after its children in the pool. Node 0 stands for "no child", and nodes 1 to
`n_terminals` are the features.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.formula.operators import Operator
from cgpfc_cli.formula.tree import Call, Constant, Feature, Formula

# Leaves, cheap operators, dear ones, and from OWN up a user's primitives.
_CODES = np.arange(14, dtype=np.uint32)  # Numba would compile a step anew for each plain int
FEATURE, CONSTANT, ADD, SUB, MUL, MIN, MAX, IF, DIV, LOG, SQRT, ABS, TANH, OWN = _CODES
BUILT_IN = ("add", "sub", "mul", "min", "max", "if", "div", "log", "sqrt", "abs", "tanh")

LEAVES, INNER = range(2)

NODE = np.dtype(
    [
        ("children", "u4", (3,)),
        ("counts", "u4", (2,)),  # of its tree's LEAVES and INNER nodes
        ("row", "u4"),  # where its outputs are kept; 0 if they are not
        ("value", "f4"),  # of a constant
        ("operator", "u2"),
        ("depth", "u2"),
    ],
    align=True,
)


class Pool(NamedTuple):
    nodes: np.ndarray
    used: np.ndarray  # one counter


def new_pool(n_terminals: int, n_more: int) -> Pool:
    nodes = np.zeros(n_terminals + 1, NODE)
    nodes["operator"] = FEATURE
    nodes["counts"][1:, LEAVES] = 1
    nodes["row"] = np.arange(len(nodes))
    nodes["row"][0] = 1  # "no child" never needs computing
    return with_room(Pool(nodes, np.array([len(nodes)])), n_more)


def with_room(pool: Pool, n_more: int) -> Pool:
    """The pool, or a larger copy. `add_node` never checks for room."""
    used = pool.used[0]
    if used + n_more <= len(pool.nodes):
        return pool
    nodes = np.empty(used + used // 2 + n_more, NODE)  # costs no memory until it is written
    nodes[:used].view(np.uint8)[:] = pool.nodes[:used].view(np.uint8)
    return Pool(nodes, pool.used)


@step
def size_of(node: Any) -> np.int64:
    return np.int64(node.counts[LEAVES] + node.counts[INNER])


@step
def add_node(pool: Pool, operator: int, left: int, right: int, third: int, row: int) -> np.uint32:
    index = np.uint32(pool.used[0])
    pool.used[0] += 1
    node, a, b, c = pool.nodes[index], pool.nodes[left], pool.nodes[right], pool.nodes[third]
    is_inner = operator > CONSTANT
    node.operator, node.row = operator, row
    node.children[0], node.children[1], node.children[2] = left, right, third
    node.counts[LEAVES] = 1 - is_inner + a.counts[LEAVES] + b.counts[LEAVES] + c.counts[LEAVES]
    node.counts[INNER] = is_inner + a.counts[INNER] + b.counts[INNER] + c.counts[INNER]
    node.depth = is_inner + max(a.depth, b.depth, c.depth)
    return index


@kernel
def drop_unreachable(pool: Pool, roots: np.ndarray, n_terminals: int, owners: np.ndarray) -> None:
    """Close up the pool around the nodes that `roots` reach, and renumber `roots` and `owners`.

    A dropped node's entry in `owners` may then point to another node. That is harmless: the
    entries only serve to take every cached row away at once.
    """
    nodes, first = pool.nodes, n_terminals + 1
    moved = np.zeros(pool.used[0], np.uint32)
    for root in roots:
        moved[root] = 1
    for index in range(len(moved) - 1, n_terminals, -1):
        if moved[index]:
            for branch in range(3):
                moved[nodes[index].children[branch]] = 1
    for index in range(first):
        moved[index] = index
    kept = first
    for index in range(first, len(moved)):
        if moved[index]:
            nodes[kept] = nodes[index]
            node = nodes[kept]
            for branch in range(3):
                node.children[branch] = moved[node.children[branch]]
            moved[index] = owners[node.row] = kept
            kept += 1
    for position in range(len(roots)):
        roots[position] = moved[roots[position]]
    pool.used[0] = kept


def to_formula(pool: Pool, root: int, names: Sequence[str], own: Mapping[str, Operator]) -> Formula:
    # A nested function that called itself would be a cycle, and keep the pool until a collection.
    children, _, _, value, operator, _ = pool.nodes[root].item()
    if operator == FEATURE:
        return Feature(names[root - 1])
    if operator == CONSTANT:
        return Constant(value)
    arguments = [to_formula(pool, child, names, own) for child in children.tolist() if child]
    name = (*BUILT_IN, *own)[operator - ADD]
    return Call(name, tuple(arguments), own.get(name))
