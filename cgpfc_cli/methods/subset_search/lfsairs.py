"""Batur and Diri's feature selection by an artificial immune recognition system."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.spatial.distance import pdist

from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness, Standing, best_mask
from cgpfc_cli.methods.subset_search.gene_sets import GeneSetSelector, SearchSpace
from cgpfc_cli.methods.subset_search.immune import ImmuneSettings, ImmuneSystem, LocalImmuneSystem
from cgpfc_cli.parameters import Count, NonNegative, Positive, Seed, Share


class LFSAIRS(GeneSetSelector):
    """Improve correlation-based gene sets while an immune system learns the samples.

    For each sample, recognition balls (ARBs) cloned from a memory cell compete for resources,
    and mutated copies of the fittest set challenge it. Fitness is leave-one-out
    nearest-neighbour accuracy. The result is the fittest set, the smallest on ties.

    Parameters
    ----------
    version : {1, 2}, default=2
        Version 1 keeps its ARBs from sample to sample, mutates their classes too, and mutates at
        a fixed rate. Version 2 starts each sample afresh, and mutates less the closer it gets.
    n_partitions : int, default=1
        The samples are dealt to this many independent systems. The paper's parallel forms use 2.
    search : {"union", "local"}, default="union"
        With "union", a set may gain the genes of any other. With "local" it keeps to its own, and
        its copies are judged by one cell: by how many of that cell's nearest samples share its
        class. Leave-one-out accuracy then only picks the result among the sets.
    n_groups : int, default=10
        The number of bootstraps, each of which gives one gene set by CFS.
    affinity_threshold_scalar : float, default=0.1
        A new memory cell replaces its parent if they are closer than this times the mean
        distance between samples.
    clonal_rate : float, default=10
        The clones, resources and copies of the mask due to a fully stimulated ARB.
    hypermutation_rate : float, default=2
        A memory cell has this many times the clones of an ARB.
    mutation_rate : float, default=0.15
        In version 1, the chance that a value, a class or a bit of a mask mutates.
    resources : float, default=150
        The budget that limits the pool of ARBs.
    own_class_share : float, default=0.5
        In version 1, the part of the budget for ARBs of the sample's class.
    stimulation_threshold : float, default=0.9
        Work on a sample ends once the ARBs of each class reach this mean scaled stimulation.
    iterations : int, default=50
        The most rounds of competition for one sample.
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
        The best subset's fitness and size, at the start and after each sample that a system
        learns. The "union" search ends at a fitness of 1.
    n_evaluations_ : int
        Subsets scored, including those dropped part of the way as hopeless.
    """

    def __init__(
        self,
        version: Literal[1, 2] = 2,
        *,
        n_partitions: Count = 1,
        search: SearchSpace = "union",
        n_groups: Count = 10,
        affinity_threshold_scalar: NonNegative = 0.1,
        clonal_rate: Positive = 10,
        hypermutation_rate: NonNegative = 2,
        mutation_rate: Share = 0.15,
        resources: Positive = 150,
        own_class_share: Annotated[float, Field(gt=0, lt=1)] = 0.5,
        stimulation_threshold: Share = 0.9,
        iterations: Count = 50,
        n_neighbors: Count = 1,
        random_state: Seed = None,
    ) -> None:
        self.version = version
        self.n_partitions = n_partitions
        self.search = search
        self.n_groups = n_groups
        self.affinity_threshold_scalar = affinity_threshold_scalar
        self.clonal_rate = clonal_rate
        self.hypermutation_rate = hypermutation_rate
        self.mutation_rate = mutation_rate
        self.resources = resources
        self.own_class_share = own_class_share
        self.stimulation_threshold = stimulation_threshold
        self.iterations = iterations
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def _search(
        self, fitness: NeighbourFitness, gene_sets: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, list[Standing]]:
        affinity_threshold = pdist(fitness.values.T.copy()).mean() / np.sqrt(fitness.n_features)
        given = self.get_params() | {
            "replacement_distance": self.affinity_threshold_scalar * affinity_threshold
        }
        settings = ImmuneSettings(*(given[name] for name in ImmuneSettings._fields))
        kind = LocalImmuneSystem if self.search == "local" else ImmuneSystem
        parts = np.array_split(rng.permutation(fitness.n_samples), self.n_partitions)
        systems = [kind(settings, fitness, gene_sets, stream) for stream in rng.spawn(len(parts))]
        courses = [system.train(samples) for system, samples in zip(systems, parts, strict=True)]
        # The systems count as running side by side. One that has ended keeps its last standing.
        standings = [
            min(course[min(step, len(course) - 1)] for course in courses)
            for step in range(max(map(len, courses)))
        ]
        # Memory cells hold only the sets' forerunners, so they do not compete.
        finalists = np.vstack([system.masks for system in systems])
        best, _ = best_mask(finalists, np.concatenate([system.misses for system in systems]))
        return best, standings
