"""Batur and Diri's standard genetic algorithm, on DEAP's operators."""

from collections.abc import Callable
from itertools import islice
from random import Random
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
from deap import tools

from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness, Standing, best_mask
from cgpfc_cli.methods.subset_search.gene_sets import GeneSetSelector, SearchSpace
from cgpfc_cli.parameters import Count, Natural, Seed, Share


class _Entrant(NamedTuple):
    row: int
    fitness: int


def _with_names(operator: Any, **names: Any) -> Callable[..., Any]:
    """A copy of a DEAP operator that sees these in place of its module's, such as `random`.

    Seeding that module and restoring it would disturb other threads, and they the search.
    """
    names = operator.__globals__ | names
    return FunctionType(operator.__code__, names, argdefs=operator.__defaults__)


def _winners(misses: np.ndarray, count: int, size: int, rng: np.random.Generator) -> list[int]:
    """Of `count` tournaments, whose entrants are all drawn at once."""
    entrants = list(map(_Entrant, range(len(misses)), (-misses).tolist()))
    drawn = map(entrants.__getitem__, rng.integers(len(misses), size=count * size).tolist())
    select = _with_names(tools.selTournament, selRandom=lambda _, size: islice(drawn, size))
    return [winner.row for winner in select(entrants, count, size)]


class GeneticSelector(GeneSetSelector):
    """A genetic algorithm (SGA) over the features of correlation-based gene sets.

    The first population holds copies of the sets. Parents win tournaments on leave-one-out
    nearest-neighbour accuracy. A child comes from two by uniform crossover, and may have one bit
    flipped. The best individual always survives: the most accurate, then the smallest.

    Parameters
    ----------
    population_size : int, default=100
    generations : int, default=50
    tournament_size : int, default=2
    swap_probability : float, default=0.5
        The chance that a bit comes from the second parent.
    mutation_probability : float, default=0.8
        The chance that a child has one bit flipped.
    search : {"union", "local"}, default="union"
        A chromosome spans the union of the gene sets, or only the fittest set.
    n_groups : int, default=10
        The number of bootstraps, each of which gives one gene set by CFS.
    n_neighbors : int, default=1
        Neighbours that vote in the fitness.
    random_state : int, Generator or None, default=None

    Attributes
    ----------
    fitness_ : float
        The subset's leave-one-out accuracy. It guided the search, so it is optimistic.
    groups_ : list of ndarray
        The columns of each initial gene set.
    history_ : list of (float, int)
        The best subset's fitness and size, in the first generation and each later one.
    n_evaluations_ : int
        Subsets scored, including those dropped part of the way as hopeless.
    """

    def __init__(
        self,
        *,
        population_size: Count = 100,
        generations: Natural = 50,
        tournament_size: Count = 2,
        swap_probability: Share = 0.5,
        mutation_probability: Share = 0.8,
        search: SearchSpace = "union",
        n_groups: Count = 10,
        n_neighbors: Count = 1,
        random_state: Seed = None,
    ) -> None:
        self.population_size = population_size
        self.generations = generations
        self.tournament_size = tournament_size
        self.swap_probability = swap_probability
        self.mutation_probability = mutation_probability
        self.search = search
        self.n_groups = n_groups
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def _search(
        self, fitness: NeighbourFitness, gene_sets: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, list[Standing]]:
        stream = Random(int(rng.integers(2**63)))
        cross = _with_names(tools.cxUniform, random=stream)
        n_children = self.population_size - 1
        if self.search == "local":
            gene_sets = best_mask(gene_sets, fitness.misses(gene_sets))[0][None]
        loci, n_sets = np.flatnonzero(gene_sets.any(axis=0)), len(gene_sets)
        # Every set competes at first, even if the population is too small to hold them all.
        population = gene_sets[np.arange(max(self.population_size, n_sets)) % n_sets]
        standings = []
        for generation in range(self.generations + 1):
            misses = fitness.misses(population)
            elite, standing = best_mask(population, misses)
            standings.append(standing)
            if generation == self.generations:
                break
            parents = population[_winners(misses, 2 * n_children, self.tournament_size, rng)]
            children, mates = parents[:n_children], parents[n_children:]
            # Swapping equal bits changes nothing, so the operator sees only those that differ,
            # as 0 for the child's bit and 1 for the mate's.
            differs = np.flatnonzero(children != mates)
            swaps, _ = cross([0] * len(differs), [1] * len(differs), self.swap_probability)
            children.reshape(-1)[differs] ^= np.frombuffer(bytearray(swaps), dtype=bool)
            mutants = np.flatnonzero(rng.random(n_children) < self.mutation_probability)
            children[mutants, loci[rng.integers(len(loci), size=len(mutants))]] ^= True
            population = np.vstack([elite, children])
        return elite, standings
