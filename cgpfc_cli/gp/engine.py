"""A genetic programming search for one formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, get_args

import numpy as np
from pydantic import Field

from cgpfc_cli.formula.tree import OPERATORS, Formula
from cgpfc_cli.gp.breeding import Rules
from cgpfc_cli.gp.fitness import Objective
from cgpfc_cli.gp.generation import Population, breed, new_workspace
from cgpfc_cli.gp.outputs import new_rows
from cgpfc_cli.gp.trees import drop_unreachable, new_pool, to_formula, with_room
from cgpfc_cli.parameters import Count, Natural, NonNegative, Share

CACHE_BYTES = 2**27  # of subtree outputs, at most
CACHED_PER_INDIVIDUAL = 8
SPARE_NODES = 2**21  # new nodes between collections: fewer save memory, more save time


Function = Literal["add", "sub", "mul", "div", "min", "max", "if"]
NewDepth = Annotated[int, Field(ge=1, le=6)]


@dataclass(kw_only=True, eq=False, repr=False)
class SearchSettings:
    """What a search is told, apart from its size. `CGPFC` describes each setting."""

    generations: Natural = 50
    functions: Annotated[tuple[Function, ...], Field(min_length=1)] = get_args(Function)
    initial_depth: NewDepth = 2
    mutation_depth: NewDepth = 3
    max_depth: Annotated[int, Field(ge=1, le=50)] = 17
    max_nodes: Count = 20_000
    tournament_size: Count = 7
    elites: Natural = 1
    mutation_rate: Share = 0.2
    mutation_step: Share = 0.02
    mutation_delay: Natural = 10
    constant_rate: Share = 0.05
    inner_rate: Share = 0.9
    parsimony: NonNegative = 0.0
    early_stop: bool = True

    def mutation_rate_in(self, generation: int) -> float:
        return self.mutation_rate + self.mutation_step * max(generation - self.mutation_delay, 0)


@dataclass
class Search(SearchSettings):
    population_size: int


class Evolved(NamedTuple):
    formula: Formula
    fitness: float  # before parsimony
    n_evaluations: int
    n_nodes_evaluated: int
    history: list[tuple[float, int]]  # after each generation, the fitness and size of the best yet


def evolve(
    terminals: np.ndarray,
    names: Sequence[str],
    objective: Objective,
    search: Search,
    rng: np.random.Generator,
) -> Evolved:
    """The fittest formula found, the smallest on ties. `terminals` is (features, samples)."""
    n_terminals, n_samples = terminals.shape
    size = search.population_size
    rules = _rules(search, n_terminals)
    work = new_workspace(rules, size, n_samples, rng)
    new_per_child = len(work.plan) + len(work.path)
    pool, n_live = new_pool(n_terminals), n_terminals
    n_cached = min(CACHED_PER_INDIVIDUAL * size, CACHE_BYTES // (4 * n_samples)) + new_per_child
    rows = new_rows(terminals, new_per_child, n_cached)

    parents = Population(np.empty(0, np.uint32), np.empty(0))
    elite, elite_fitness = parents.roots, parents.fitness
    best, best_fitness, best_rank = 0, 0.0, (-np.inf, 0)
    n_evaluations = n_nodes = 0
    history = []
    for generation in range(search.generations + 1):
        alive, fitness, n_elite = np.empty(size + 1, np.uint32), np.empty(size), len(elite)
        roots, alive[size] = alive[:size], best  # without elites, the best may leave the population
        roots[:n_elite], fitness[:n_elite] = elite, elite_fitness
        pool = with_room(pool, size * new_per_child)
        offspring = Population(roots[n_elite:], fitness[n_elite:])
        rate = float(search.mutation_rate_in(generation))
        breed(pool, rows, rules, objective, work, parents, offspring, rate)
        if pool.used[0] > n_live + min(3 * n_live, max(SPARE_NODES, n_live // 2)):
            drop_unreachable(pool, alive, n_terminals, rows.owners)
            n_live, best = pool.used[0], alive[size]

        sizes = pool.nodes["n_nodes"][roots].astype(np.int64)
        n_evaluations += size - n_elite
        n_nodes += int(sizes[n_elite:].sum())
        parents = Population(roots, fitness - search.parsimony * sizes)
        leaders = _leaders(parents.fitness, sizes, max(search.elites, 1))
        first, kept = leaders[0], leaders[: search.elites]
        elite, elite_fitness = roots[kept], fitness[kept]
        if (rank := (parents.fitness[first], -sizes[first])) > best_rank:
            best, best_fitness, best_rank = roots[first], float(fitness[first]), rank
        history.append((best_fitness, int(-best_rank[1])))
        if search.early_stop and best_fitness >= 1:
            break
        if (largest_child := 2 * int(sizes.max()) + new_per_child) > n_cached:
            n_cached = 2 * largest_child
            pool.nodes["row"][n_terminals + 1 : pool.used[0]] = 0
            rows = new_rows(terminals, new_per_child, n_cached)
    return Evolved(to_formula(pool, best, names), best_fitness, n_evaluations, n_nodes, history)


def _rules(search: Search, n_terminals: int) -> Rules:
    return Rules(
        functions=np.array([list(OPERATORS).index(name) for name in search.functions], np.uint32),
        n_terminals=n_terminals,
        initial_depth=int(search.initial_depth),
        mutation_depth=int(search.mutation_depth),
        max_depth=int(search.max_depth),
        max_nodes=int(search.max_nodes),
        tournament_size=int(search.tournament_size),
        constant_rate=float(search.constant_rate),
        inner_rate=float(search.inner_rate),
    )


def _leaders(fitness: np.ndarray, sizes: np.ndarray, count: int) -> np.ndarray:
    """The first `count` individuals by falling fitness, then rising size, then position."""
    bar = fitness.max() if count == 1 else np.sort(fitness)[-count:][0]
    contenders = np.flatnonzero(fitness >= bar)
    return contenders[np.lexsort((sizes[contenders], -fitness[contenders]))[:count]]
