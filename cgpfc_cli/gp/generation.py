"""The kernel that breeds and scores one generation."""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import lean_kernel, step
from cgpfc_cli.gp.breeding import (
    CUT,
    LEAF_RATE,
    Breeding,
    finish_cuts,
    graft,
    random_tree,
    start_cut,
    tournament,
)
from cgpfc_cli.gp.callback import call_python
from cgpfc_cli.gp.chance import below, stream, uniform
from cgpfc_cli.gp.fitness import (
    CORRELATION,
    IN_PYTHON,
    LOGISTIC,
    SIGN,
    Objective,
    correlation_fitness,
    is_finite,
    sign_fitness,
)
from cgpfc_cli.gp.lanes import WIDTH, load, prefetch, store
from cgpfc_cli.gp.logistic import Batch, logistic_fitness, new_batch
from cgpfc_cli.gp.memory import Litter
from cgpfc_cli.gp.outputs import LITTER, Rows, compute_trees
from cgpfc_cli.gp.trees import INNER, Pool, size_of

MEMO_BITS = 16
MEMO = np.dtype([("digest", "u8"), ("fitness", "f8")], align=True)


class Population(NamedTuple):
    roots: np.ndarray
    fitness: np.ndarray
    sizes: np.ndarray


class Workspace(NamedTuple):
    """Buffers that last for a search."""

    state: np.ndarray
    wins: np.ndarray
    cuts: np.ndarray  # two for each child of a litter: in its donor, and in its parent
    paths: np.ndarray  # (levels, cuts, 2)
    going: np.ndarray  # the cuts that have not ended
    digests: np.ndarray  # of the litter's outputs
    by_depth: np.ndarray
    plan: np.ndarray
    batch: Batch  # outputs that wait to be scored together
    batch_owner: np.ndarray
    batch_hash: np.ndarray
    multipliers: np.ndarray  # of the hash
    memo: np.ndarray  # outputs seen before
    score_batch: int = 0  # the `id` of a function that scores so many outputs of the batch


def largest_tree(depth: int) -> int:
    return (3 ** (depth + 1) - 1) // 2


def new_workspace(
    rules: Breeding, population_size: int, n_samples: int, rng: np.random.Generator
) -> Workspace:
    return Workspace(
        state=stream(rng),
        wins=np.empty(population_size, np.uint32),
        cuts=np.empty(2 * LITTER, CUT),
        paths=np.empty((rules.max_depth, 2 * LITTER, 2), np.uint32),
        going=np.empty(2 * LITTER, np.uint32),
        digests=np.empty(LITTER, np.uint64),
        by_depth=np.empty(rules.max_depth + 2, np.uint32),
        plan=np.empty((largest_tree(max(rules.initial_depth, rules.mutation_depth)), 4), np.uint32),
        batch=new_batch(n_samples),
        batch_owner=np.empty(WIDTH, np.uint32),
        batch_hash=np.empty(WIDTH, np.uint64),
        multipliers=rng.integers(2**64, size=n_samples, dtype=np.uint64),
        memo=np.zeros(2**MEMO_BITS, MEMO),
    )


@step
def _slot(digest: np.uint64) -> np.uint64:
    return digest >> np.uint64(64 - MEMO_BITS)


@step
def _hash(words: np.ndarray, multipliers: np.ndarray) -> np.uint64:
    digest = np.uint64(1)  # 0 marks an empty slot
    for i in range(len(multipliers)):
        digest += np.uint64(words[i]) * multipliers[i]
    return digest


@step
def _choose_parents(
    state: np.ndarray, parents: Population, size: int, wins: np.ndarray, chosen: np.ndarray
) -> None:
    """Tournament winners, in the order of the population.

    Relatives thus stay neighbours, and find the subtrees that they share in the processor's cache.
    """
    for position in range(len(wins)):
        wins[position] = 0
    for _ in range(len(chosen)):
        wins[tournament(state, parents.fitness, size)] += 1
    filled = 0
    for position in range(len(wins)):
        for _ in range(wins[position]):
            chosen[filled] = parents.roots[position]
            filled += 1


@step
def _draw(
    pool: Pool,
    rows: Rows,
    rules: Breeding,
    work: Workspace,
    parents: Population,
    roots: np.ndarray,
    first: int,
    mutation_rate: float,
) -> None:
    """All that chance decides for a litter, whose first child is number `first`."""
    state = work.state
    for at in range(len(roots)):
        child, donated = first + at, work.cuts[2 * at]
        if len(parents.roots) == 0:  # ramped half-and-half
            depth, leaf_rate = 1 + child // 2 % rules.initial_depth, LEAF_RATE * (child % 2)
            roots[at], grows = 1 + child % rules.n_terminals, True
        else:
            depth, leaf_rate = 1 + below(state, rules.mutation_depth), LEAF_RATE
            grows = uniform(state) < mutation_rate
        if grows:
            scratch = rows.first_scratch + at, rows.first_scratch + LITTER
            donated.node = random_tree(state, pool, rules, depth, leaf_rate, work.plan, scratch)
            donated.kind, donated.rank = INNER, 0  # all of it
        else:
            donor = parents.roots[tournament(state, parents.fitness, rules.tournament_size)]
            start_cut(state, donated, donor, rules.inner_rate)
            prefetch(pool.nodes, donor)
        start_cut(state, work.cuts[2 * at + 1], roots[at], rules.inner_rate)
        prefetch(pool.nodes, roots[at])


@step
def _join(
    pool: Pool, rows: Rows, rules: Breeding, work: Workspace, roots: np.ndarray, sizes: np.ndarray
) -> None:
    """Replace each parent in `roots` by its child, unless that would break a limit."""
    nodes = pool.nodes
    for at in range(len(roots)):
        subtree, cut = work.cuts[2 * at].node, work.cuts[2 * at + 1]
        size = size_of(nodes[roots[at]])
        new_size = size - size_of(nodes[cut.node]) + size_of(nodes[subtree])
        if cut.level + nodes[subtree].depth <= rules.max_depth and new_size <= rules.max_nodes:
            path, size = work.paths[:, 2 * at + 1], new_size
            roots[at] = graft(pool, path, cut, subtree, rows.first_scratch + at)
        sizes[at] = size


@step
def _enlist(
    work: Workspace, rows: Rows, start: int, digest: int, lane: int, scores: np.ndarray, child: int
) -> bool:
    """Whether an output is new. To spare a branch, it gets both the memo's fitness and a lane."""
    for i in range(0, rows.length, WIDTH):
        store(work.batch.outputs, lane * rows.length + i, load(rows.values, start + i))
    work.batch_owner[lane], work.batch_hash[lane] = child, digest
    scores[child] = work.memo[_slot(digest)].fitness
    return work.memo[_slot(digest)].digest != digest


@step
def _score_waiting(objective: Objective, work: Workspace, count: int, scores: np.ndarray) -> None:
    if objective.kind == IN_PYTHON:
        call_python(work.score_batch, (count,))
    else:
        logistic_fitness(work.batch, objective)
    for lane in range(count):
        fitness, digest = work.batch.fitness[lane], work.batch_hash[lane]
        scores[work.batch_owner[lane]] = fitness
        work.memo[_slot(digest)].digest, work.memo[_slot(digest)].fitness = digest, fitness


@lean_kernel
def breed(
    pool: Pool,
    rows: Rows,
    rules: Breeding,
    objective: Objective,
    work: Workspace,
    parents: Population,
    children: Population,
    made: int,
    litter: Litter,
    mutation_rate: float,
) -> int:
    """Fill `children` with offspring of `parents`, or with random trees if there are none.

    It goes on from the first `made`, until all are made or the pool lacks room for another litter,
    and returns how many there are then. A parent's fitness is only compared. A litter goes through
    each stage together, so that the processor fetches for one child while it works on another.
    """
    nodes, scores, words = pool.nodes, children.fitness, rows.values.view(np.uint32)
    waiting, is_done = np.int64(0), False
    if len(parents.roots) and made == 0:
        _choose_parents(work.state, parents, rules.tournament_size, work.wins, children.roots)
    while not is_done:
        first, roots, first_new = made, children.roots[made : made + litter.size], pool.used[0]
        _draw(pool, rows, rules, work, parents, roots, first, mutation_rate)
        finish_cuts(nodes, work.cuts[: 2 * len(roots)], work.paths, work.going)
        _join(pool, rows, rules, work, roots, children.sizes[first:])
        made += len(roots)
        is_done = made == len(scores) or pool.used[0] + litter.n_nodes > len(nodes)
        compute_trees(pool, roots, first_new, rows, work.by_depth)
        for at in range(len(roots) if objective.kind in (LOGISTIC, IN_PYTHON) else 0):
            work.digests[at] = _hash(words[nodes[roots[at]].row * rows.length :], work.multipliers)
            prefetch(work.memo, _slot(work.digests[at]))
        for at in range(len(roots)):
            child, start = first + at, nodes[roots[at]].row * rows.length
            if objective.kind == SIGN:
                scores[child] = sign_fitness(rows.values, start, objective)
            elif objective.kind == CORRELATION:
                scores[child] = correlation_fitness(rows.values, start, objective)
            elif objective.kind == IN_PYTHON and not is_finite(rows.values, start, rows.length):
                scores[child] = -np.inf
            else:
                waiting += _enlist(work, rows, start, work.digests[at], waiting, scores, child)
            if waiting == WIDTH or (is_done and child == made - 1 and waiting > 0):
                _score_waiting(objective, work, waiting, scores)
                waiting = np.int64(0)
        for index in range(first_new, pool.used[0]):
            nodes[np.uint32(index)].row = 0  # the next litter needs the scratch rows
    return made
