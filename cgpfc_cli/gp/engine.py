"""A genetic programming search for one formula."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import AfterValidator, Field

from cgpfc_cli.formula.operators import (
    OPERATORS,
    Operator,
    check_elementwise,
    name_of,
    own_operators,
)
from cgpfc_cli.formula.tree import Formula
from cgpfc_cli.gp.breeding import Breeding
from cgpfc_cli.gp.criteria import Criterion
from cgpfc_cli.gp.fitness import Objective, in_python
from cgpfc_cli.gp.generation import Population, breed, new_workspace
from cgpfc_cli.gp.logistic import Batch
from cgpfc_cli.gp.memory import Memory
from cgpfc_cli.gp.trees import ADD, BUILT_IN, to_formula
from cgpfc_cli.parameters import Count, Natural, NonNegative, Share


def _with_sound_primitives(functions: tuple[Any, ...]) -> tuple[Any, ...]:
    for operator in own_operators(functions).values():
        check_elementwise(operator)
    return functions


FunctionName = Literal["add", "sub", "mul", "div", "min", "max", "if", "log", "sqrt", "abs", "tanh"]
Functions = Annotated[
    tuple[FunctionName | Callable[..., Any], ...],
    Field(min_length=1),
    AfterValidator(_with_sound_primitives),
]
NewDepth = Annotated[int, Field(ge=1, le=6)]


@dataclass(kw_only=True, eq=False, repr=False)
class SearchSettings:
    """What a search is told, apart from its size. `CGPFC` describes each setting."""

    generations: Natural = 50
    functions: Functions = ("add", "sub", "mul", "div", "min", "max", "if")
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


@np.errstate(all="ignore")  # a user's code meets every kind of value
def evolve(
    terminals: np.ndarray,
    names: Sequence[str],
    objective: Objective | Criterion,
    search: Search,
    rng: np.random.Generator,
) -> Evolved:
    """The fittest formula found, the smallest on ties. `terminals` is (features, samples)."""
    n_terminals, n_samples = terminals.shape
    size, own = search.population_size, own_operators(search.functions)
    rules = _breeding(search, n_terminals, own)
    work = new_workspace(rules, size, n_samples, rng)
    memory = Memory(terminals, list(own.values()), size, len(work.plan) + search.max_depth)
    perfect = 1.0
    if isinstance(objective, Criterion):
        score_batch = partial(_score_batch, objective, work.batch, n_samples)
        work = work._replace(score_batch=id(score_batch))
        perfect, objective = objective.perfect, in_python(n_samples)

    parents = elite = _population(0)
    best_fitness, best_size, best_rank = -np.inf, 0, (-np.inf, 0)
    n_evaluations, n_nodes, history = 0, 0, []
    for generation in range(search.generations + 1):
        roots, fitness, sizes = everyone = _population(size)
        n_elite = len(elite.roots)
        roots[:n_elite], fitness[:n_elite], sizes[:n_elite] = elite
        children = Population(*(column[n_elite:] for column in everyone))
        rate = float(search.mutation_rate_in(generation))
        made = 0
        while made < len(children.roots):
            litter = memory.make_room()
            made = breed(
                memory.pool,
                memory.rows,
                rules,
                objective,
                work,
                parents,
                children,
                made,
                litter,
                rate,
            )

        n_evaluations += size - n_elite
        n_nodes += int(sizes[n_elite:].sum())
        parents = Population(roots, fitness - search.parsimony * sizes, sizes)
        leaders = _leaders(parents.fitness, sizes, max(search.elites, 1))
        first, kept = leaders[0], leaders[: search.elites]
        if (rank := (parents.fitness[first], -sizes[first])) > best_rank:
            memory.best, best_rank = roots[first], rank
            best_fitness, best_size = float(fitness[first]), int(sizes[first])
        history.append((best_fitness, best_size))
        if search.early_stop and best_fitness >= perfect:
            break
        memory.keep_only(roots, int(sizes.max()))
        elite = Population(roots[kept], fitness[kept], sizes[kept])
    if not memory.best:
        raise ValueError("No formula has a fitness: each output or its fitness was not a number.")
    formula = to_formula(memory.pool, memory.best, names, own)
    return Evolved(formula, best_fitness, n_evaluations, n_nodes, history)


def _population(size: int) -> Population:
    return Population(np.empty(size, np.uint32), np.empty(size), np.empty(size, np.int64))


def _score_batch(criterion: Criterion, batch: Batch, n_samples: int, count: int) -> None:
    outputs = batch.outputs.reshape(len(batch.fitness), -1)[:count, :n_samples]
    batch.fitness[:count] = criterion.score(outputs)


def _breeding(search: Search, n_terminals: int, own: Mapping[str, Operator]) -> Breeding:
    known = [*BUILT_IN, *own]
    functions = [
        (ADD + known.index(name), (own.get(name) or OPERATORS[name]).arity)
        for name in map(name_of, search.functions)
    ]
    return Breeding(
        functions=np.array(functions, np.uint32),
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
