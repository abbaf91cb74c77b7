"""The kernel that breeds and scores one generation."""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import lean_kernel, step
from cgpfc_cli.gp.breeding import LEAF_RATE, Breeding, cut, graft, random_tree, tournament
from cgpfc_cli.gp.callback import call_python
from cgpfc_cli.gp.chance import below, stream, uniform
from cgpfc_cli.gp.fitness import (
    CORRELATION,
    IN_PYTHON,
    SIGN,
    Objective,
    correlation_fitness,
    is_finite,
    sign_fitness,
)
from cgpfc_cli.gp.lanes import WIDTH, load, store
from cgpfc_cli.gp.logistic import Batch, logistic_fitness, new_batch
from cgpfc_cli.gp.outputs import Rows, output_of
from cgpfc_cli.gp.trees import Pool

MEMO_BITS = 14


class Population(NamedTuple):
    roots: np.ndarray
    fitness: np.ndarray


class Workspace(NamedTuple):
    """Buffers that last for a search."""

    state: np.ndarray
    wins: np.ndarray
    path: np.ndarray
    stack: np.ndarray
    plan: np.ndarray
    batch: Batch  # outputs that wait to be scored together
    batch_owner: np.ndarray
    batch_hash: np.ndarray
    multipliers: np.ndarray  # of the hash
    memo_hash: np.ndarray  # outputs seen before, and their fitness
    memo_fitness: np.ndarray
    score_batch: int = 0  # the `id` of a function that scores so many outputs of the batch


def largest_tree(depth: int) -> int:
    return (3 ** (depth + 1) - 1) // 2


def new_workspace(
    rules: Breeding, population_size: int, n_samples: int, rng: np.random.Generator
) -> Workspace:
    return Workspace(
        state=stream(rng),
        wins=np.empty(population_size, np.uint32),
        path=np.empty((rules.max_depth + 1, 2), np.uint32),
        stack=np.zeros(rules.max_depth + 1, np.uint32),
        plan=np.empty((largest_tree(max(rules.initial_depth, rules.mutation_depth)), 4), np.uint32),
        batch=new_batch(n_samples),
        batch_owner=np.empty(WIDTH, np.uint32),
        batch_hash=np.empty(WIDTH, np.uint64),
        multipliers=rng.integers(2**64, size=n_samples, dtype=np.uint64),
        memo_hash=np.zeros(2**MEMO_BITS, np.uint64),
        memo_fitness=np.empty(2**MEMO_BITS),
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


@lean_kernel
def breed(
    pool: Pool,
    rows: Rows,
    rules: Breeding,
    objective: Objective,
    work: Workspace,
    parents: Population,
    children: Population,
    brood: tuple[int, int],
    mutation_rate: float,
) -> None:
    """Fill `children` with offspring of `parents`, or with random trees if there are none.

    Only those from the start of `brood` to its stop are made; broods must come in order.
    A parent's fitness is only compared. A child that breaks a limit is replaced by its parent.
    """
    nodes, state, words = pool.nodes, work.state, rows.values.view(np.uint32)
    waiting = 0
    if len(parents.roots) and brood[0] == 0:
        _choose_parents(state, parents, rules.tournament_size, work.wins, children.roots)
    for child in range(brood[0], brood[1]):
        first_new = pool.used[0]
        if len(parents.roots) == 0:  # ramped half-and-half
            depth, leaf_rate = 1 + child // 2 % rules.initial_depth, LEAF_RATE * (child % 2)
            parent, grows = np.uint32(1 + child % rules.n_terminals), True
        else:
            depth, leaf_rate = 1 + below(state, rules.mutation_depth), LEAF_RATE
            parent, grows = children.roots[child], uniform(state) < mutation_rate
        if grows:
            subtree = random_tree(state, pool, rules, depth, leaf_rate, work.plan)
        else:
            donor = parents.roots[tournament(state, parents.fitness, rules.tournament_size)]
            subtree, _ = cut(state, nodes, donor, rules.inner_rate, work.path)
        removed, level = cut(state, nodes, parent, rules.inner_rate, work.path)
        n_nodes = nodes[parent].n_nodes - nodes[removed].n_nodes + nodes[subtree].n_nodes
        if level + nodes[subtree].depth > rules.max_depth or n_nodes > rules.max_nodes:
            pool.used[0], root = first_new, parent
        else:
            root = graft(pool, work.path, level, subtree)
        children.roots[child] = root

        start = output_of(pool, root, first_new, rows, work.stack)
        if objective.kind == SIGN:
            children.fitness[child] = sign_fitness(rows.values, start, objective)
        elif objective.kind == CORRELATION:
            children.fitness[child] = correlation_fitness(rows.values, start, objective)
        elif objective.kind == IN_PYTHON and not is_finite(rows.values, start, rows.length):
            children.fitness[child] = -np.inf
        else:
            digest = _hash(words[start:], work.multipliers)
            if work.memo_hash[_slot(digest)] == digest:
                children.fitness[child] = work.memo_fitness[_slot(digest)]
            else:
                for i in range(0, rows.length, WIDTH):
                    store(
                        work.batch.outputs, waiting * rows.length + i, load(rows.values, start + i)
                    )
                work.batch_owner[waiting], work.batch_hash[waiting] = child, digest
                waiting += 1
        if waiting == WIDTH or (waiting > 0 and child == brood[1] - 1):
            if objective.kind == IN_PYTHON:
                call_python(work.score_batch, (waiting,))
            else:
                logistic_fitness(work.batch, objective)
            for lane in range(waiting):
                fitness, digest = work.batch.fitness[lane], work.batch_hash[lane]
                children.fitness[work.batch_owner[lane]] = fitness
                work.memo_hash[_slot(digest)], work.memo_fitness[_slot(digest)] = digest, fitness
            waiting = 0
