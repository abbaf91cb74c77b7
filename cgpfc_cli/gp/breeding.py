"""Random trees, tournaments, crossover and mutation."""

from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.compiled import step
from cgpfc_cli.gp.chance import below, uniform
from cgpfc_cli.gp.trees import CONSTANT, FEATURE, INNER, LEAVES, Pool, add_node

LEAF_RATE = 0.5  # where a growing branch may either end or go on

# A search for a random subtree. It starts at a root, and ends with the subtree as its `node`.
CUT = np.dtype([("node", "u4"), ("level", "u4"), ("rank", "u4"), ("kind", "u4")], align=True)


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
    state: np.ndarray,
    pool: Pool,
    rules: Breeding,
    depth: int,
    leaf_rate: float,
    plan: np.ndarray,
    rows: tuple[int, int],
) -> np.uint32:
    """A tree of at most `depth`; exactly that deep on every branch if `leaf_rate` is 0.

    Its root is given the first of `rows`, and its other nodes those after the second.
    """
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
        row = rows[1] + position if position else rows[0]
        if operator != FEATURE:
            right = plan[child + 1, built] if plan[position, arities] > 1 else none
            third = plan[child + 2, built] if plan[position, arities] > 2 else none
            node = add_node(pool, operator, plan[child, built], right, third, row)
        elif uniform(state) < rules.constant_rate:
            node = add_node(pool, CONSTANT, none, none, none, row)
            pool.nodes[node].value = 2 * uniform(state) - 1
        else:
            node = np.uint32(1 + below(state, rules.n_terminals))
        plan[position, built] = node
    return plan[0, built]


@step
def start_cut(state: np.ndarray, cut: Any, root: int, inner_rate: float) -> None:
    """Draw a subtree without looking at the tree, which may be far from the processor's cache."""
    cut.node, cut.kind = root, INNER if uniform(state) < inner_rate else LEAVES
    cut.rank = below(state, 2**32)  # `finish_cuts` scales it to the tree


@step
def _goes_on(node: Any, kind: int, rank: int) -> bool:
    """A cut ends at the first inner node of rank 0, or else at a leaf."""
    return (rank >= kind) & (node.counts[INNER] > 0)


@step
def finish_cuts(nodes: np.ndarray, cuts: np.ndarray, paths: np.ndarray, going: np.ndarray) -> None:
    """Descend to each cut's subtree. Its path gets each ancestor, and the branch taken from it.

    The cuts take each step together, so that they wait for memory together. Arithmetic stands in
    for branches, which the processor could not predict.
    """
    n_going, level = 0, 0
    for number in range(len(cuts)):
        cut, root = cuts[number], nodes[cuts[number].node]
        cut.level, cut.kind = 0, min(cut.kind, root.counts[INNER])
        cut.rank = cut.rank * root.counts[cut.kind] >> 32  # in prefix order, among its kind
        going[np.uint32(n_going)] = number
        n_going += _goes_on(root, cut.kind, cut.rank)
    while n_going:
        were_going, n_going = going[:n_going], 0
        for number in were_going:
            cut = cuts[number]
            index, kind, children = cut.node, cut.kind, nodes[cut.node].children
            # The rank as counted from each child on. Where it wraps round, the cut lies before.
            from_left = np.uint32(cut.rank - kind)
            from_right = np.uint32(from_left - nodes[children[0]].counts[kind])
            from_third = np.uint32(from_right - nodes[children[1]].counts[kind])
            branch = np.uint32((from_right <= from_left) + (from_third <= from_left))
            child, rank = children[branch], min(from_left, from_right, from_third)
            cut.node, cut.rank, cut.level = child, rank, level + 1
            paths[np.uint32(level), number, 0], paths[np.uint32(level), number, 1] = index, branch
            going[np.uint32(n_going)] = number
            n_going += _goes_on(nodes[child], kind, rank)
        level += 1


@step
def graft(pool: Pool, path: np.ndarray, cut: Any, subtree: int, row: int) -> np.uint32:
    """A copy of the tree that `path` descends, with `subtree` in place of the cut's.

    The new nodes share one `row`, since each is needed only by the next.
    """
    nodes, child, index = pool.nodes, np.uint32(subtree), np.uint32(pool.used[0])
    more_leaves = nodes[child].counts[LEAVES] - nodes[cut.node].counts[LEAVES]
    more_inner = nodes[child].counts[INNER] - nodes[cut.node].counts[INNER]
    for above in range(np.int64(cut.level) - 1, -1, -1):
        nodes[index] = nodes[path[np.uint32(above), 0]]
        node, children = nodes[index], nodes[index].children
        node.row, children[path[np.uint32(above), 1]] = row, child
        node.counts[LEAVES] += more_leaves
        node.counts[INNER] += more_inner
        a, b, c = nodes[children[0]], nodes[children[1]], nodes[children[2]]
        node.depth = 1 + max(a.depth, b.depth, c.depth)
        child, index = index, np.uint32(index + 1)
    pool.used[0] = index
    return child
