"""Batur and Diri's feature selection by an artificial immune recognition system."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.spatial.distance import pdist

from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness, best_mask
from cgpfc_cli.methods.subset_search.gene_sets import GroupSelector
from cgpfc_cli.methods.subset_search.immune import ImmuneSystem, Rules
from cgpfc_cli.parameters import Count, NonNegative, Positive, Seed, Share


class LFSAIRS(GroupSelector):
    """Improve correlation-based feature groups while an immune system learns the samples.

    For each sample, recognition balls (ARBs) cloned from a memory cell compete for resources,
    and mutated copies of the fittest group challenge it. Fitness is leave-one-out
    nearest-neighbour accuracy. The result is the fittest group, the smallest on ties.

    Parameters
    ----------
    version : {1, 2}, default=2
        Version 1 keeps its ARBs from sample to sample, mutates their classes too, and mutates at
        a fixed rate. Version 2 starts each sample afresh, and mutates less the closer it gets.
    n_partitions : int, default=1
        The samples are dealt to this many independent systems. The paper's parallel forms use 2.
    n_groups : int, default=10
        The number of bootstraps, each of which gives one group by CFS.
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
        The columns of each initial group.
    """

    def __init__(
        self,
        version: Literal[1, 2] = 2,
        *,
        n_partitions: Count = 1,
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
        self, fitness: NeighbourFitness, groups: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        affinity_threshold = pdist(fitness.values.T.copy()).mean() / np.sqrt(fitness.n_features)
        settings = self.get_params() | {
            "replacement_distance": self.affinity_threshold_scalar * affinity_threshold
        }
        rules = Rules(*(settings[name] for name in Rules._fields))
        parts = np.array_split(rng.permutation(fitness.n_samples), self.n_partitions)
        masks = []
        for samples, stream in zip(parts, rng.spawn(len(parts)), strict=True):
            system = ImmuneSystem(rules, fitness, groups, stream)
            system.train(samples)
            # A memory cell's mask is a group or a less fit forerunner of one, so it cannot win.
            masks.append(system.groups)
        finalists = np.vstack(masks)
        return best_mask(finalists, fitness.misses(finalists))
