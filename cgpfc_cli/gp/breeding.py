"""Random trees, tournaments, crossover and mutation."""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import step
from cgpfc_cli.gp.chance import below, uniform
from cgpfc_cli.gp.trees import CONSTANT, FEATURE, Pool, add_node

LEAF_RATE = 0.5  # where a growing branch may either end or go on


class Breeding(NamedTuple):
    """The settings that breeding reads; `Search` describes them."""

    functions: np.ndarray  # (functions, 2) code and arity
    n_terminals: int
    initial_depth: int
    mutation_depth: int
    max_depth: int
    max_nodes: int
    tournament_size: int
    constant_rate: float
    inner_rate: float


@step
def tournament(state: np.ndarray, fitness: np.ndarray, size: int) -> np.uint32:
    """The fittest of `size` individuals drawn with replacement; the first drawn on ties."""
    winner = below(state, len(fitness))
    best = fitness[winner]
    for _ in range(size - 1):
        rival = below(state, len(fitness))
        winner = rival if fitness[rival] > best else winner
        best = max(best, fitness[rival])
    return winner


@step
def random_tree(
    state: np.ndarray, pool: Pool, rules: Breeding, depth: int, leaf_rate: float, plan: np.ndarray
) -> np.uint32:
    """A tree of at most `depth`; exactly that deep on every branch if `leaf_rate` is 0."""
    # The shape is drawn level by level, then built from the leaves up, as the pool requires.
    operators, first_child, arities, built = 0, 1, 2, 3
    count, level_end, level, position = 1, 1, 0, 0
    while position < count:
        if position == level_end:
            level, level_end = level + 1, count
        plan[position, first_child] = count
        if level == depth or (level > 0 and uniform(state) < leaf_rate):
            plan[position, operators] = FEATURE
        else:
            chosen = below(state, len(rules.functions))
            plan[position, operators] = rules.functions[chosen, 0]
            plan[position, arities] = rules.functions[chosen, 1]
            count += plan[position, arities]
        position += 1
    none = np.uint32(0)
    for position in range(count - 1, -1, -1):
        operator, child = plan[position, operators], plan[position, first_child]
        if operator != FEATURE:
            right = plan[child + 1, built] if plan[position, arities] > 1 else none
            third = plan[child + 2, built] if plan[position, arities] > 2 else none
            node = add_node(pool, operator, plan[child, built], right, third)
        elif uniform(state) < rules.constant_rate:
            node = add_node(pool, np.uint32(CONSTANT), none, none, none)
            pool.nodes[node].value = 2 * uniform(state) - 1
        else:
            node = np.uint32(1 + below(state, rules.n_terminals))
        plan[position, built] = node
    return plan[0, built]


@step
def _count(nodes: np.ndarray, index: int, inner: bool) -> np.int64:
    node = nodes[index]
    return np.int64(node.n_inner if inner else node.n_nodes - node.n_inner)


@step
def cut(
    state: np.ndarray, nodes: np.ndarray, root: int, inner_rate: float, path: np.ndarray
) -> tuple[np.uint32, int]:
    """A random subtree and its level. `path` gets each ancestor, and the branch taken from it."""
    inner = (uniform(state) < inner_rate) & (nodes[root].n_inner > 0)
    rank = np.int64(below(state, _count(nodes, root, inner)))  # in prefix order, among its kind
    index, level = np.uint32(root), 0
    while rank > 0 if inner else nodes[index].n_inner > 0:
        node = nodes[index]
        rank -= inner
        before_right = _count(nodes, node.left, inner)
        before_third = before_right + _count(nodes, node.right, inner)
        past_left, past_right = rank >= before_right, rank >= before_third
        path[level, 0], path[level, 1] = index, past_left + past_right
        # Arithmetic, because the processor could not predict a branch here.
        rank -= before_right * past_left + (before_third - before_right) * past_right
        index = np.uint32(
            node.left
            + (node.right - node.left) * past_left
            + (node.third - node.right) * past_right
        )
        level += 1
    return index, level


@step
def graft(pool: Pool, path: np.ndarray, level: int, subtree: int) -> np.uint32:
    """A copy of the tree that `path` descends, with `subtree` at the end of the path."""
    child = np.uint32(subtree)
    for above in range(level - 1, -1, -1):
        node, branch = pool.nodes[path[above, 0]], path[above, 1]
        left, right, third = node.left, node.right, node.third
        child = add_node(
            pool,
            np.uint32(node.operator),
            child if branch == 0 else left,
            child if branch == 1 else right,
            child if branch == 2 else third,
        )
    return child
