"""One pass of an artificial immune recognition system (AIRS) that also evolves feature masks.

Samples are antigens. Copies of the memory cell nearest to an antigen, called artificial
recognition balls (ARBs), mutate and compete for resources. The winner's stimulation sets how
widely the fittest mask is varied.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness


class Rules(NamedTuple):
    """The settings of a pass; `LFSAIRS` documents them."""

    version: int
    clonal_rate: float
    hypermutation_rate: float
    mutation_rate: float
    resources: float
    own_class_share: float
    stimulation_threshold: float
    iterations: int
    replacement_distance: float


@dataclass(eq=False)
class _MemoryCell:
    vector: np.ndarray
    mask: np.ndarray


def _distance(vectors: np.ndarray, antigen: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The root-mean-square difference over the mask. Stimulation is 1 minus this."""
    differences = vectors.compress(mask, axis=-1) - antigen[mask]
    return np.sqrt(np.square(differences, out=differences).sum(axis=-1) / differences.shape[-1])


def _rounded(amounts: np.ndarray) -> np.ndarray:
    """Halves go up."""
    return np.floor(amounts + 0.5).astype(np.int64)


class ImmuneSystem:
    """Memory cells, a pool of ARBs and its own copy of the groups, which `train` improves."""

    def __init__(
        self, rules: Rules, fitness: NeighbourFitness, groups: np.ndarray, rng: np.random.Generator
    ) -> None:
        self.rules, self.fitness, self.rng = rules, fitness, rng
        self.groups = groups.copy()
        self.misses = fitness.misses(groups)
        self.n_classes = int(fitness.y.max()) + 1
        self.memory: list[list[_MemoryCell]] = [[] for _ in range(self.n_classes)]
        self.pool = np.empty((0, fitness.n_features))
        self.pool_labels = np.empty(0, dtype=np.int64)

    def train(self, samples: np.ndarray) -> None:
        """Present these samples as antigens, in order."""
        for sample in samples:
            # Only a strictly fitter mask replaces a group, so a faultless one ends all change.
            if self.misses.min() == 0:
                return
            self._present(self.fitness.values[:, sample].copy(), self.fitness.y[sample])

    def _present(self, antigen: np.ndarray, label: int) -> None:
        cells = self.memory[label]
        fittest = np.flatnonzero(self.misses == self.misses.min()).tolist()
        if not cells:
            smallest = min(fittest, key=lambda group: self.groups[group].sum())
            cells.append(_MemoryCell(antigen, self.groups[smallest].copy()))
            return
        match = min(cells, key=lambda cell: float(_distance(cell.vector, antigen, cell.mask)))
        group = min(fittest, key=lambda g: float(_distance(match.vector, antigen, self.groups[g])))
        mask = self.groups[group]  # a view, which follows the group as it improves
        self._seed_pool(match.vector, label, 1 - _distance(match.vector[None], antigen, mask))
        candidate = self._refine(antigen, label, group)
        if _distance(candidate, antigen, mask) < _distance(match.vector, antigen, mask):
            cells.append(_MemoryCell(candidate, mask.copy()))
            if _distance(candidate, match.vector, mask) < self.rules.replacement_distance:
                cells.remove(match)

    def _seed_pool(self, vector: np.ndarray, label: int, stimulation: np.ndarray) -> None:
        kept = len(self.pool) if self.rules.version == 1 else 0
        self.pool = np.vstack([self.pool[:kept], vector])
        self.pool_labels = np.append(self.pool_labels[:kept], label)
        rate = self.rules.clonal_rate * self.rules.hypermutation_rate
        self._clone(np.array([kept]), stimulation, rate)

    def _refine(self, antigen: np.ndarray, label: int, group: int) -> np.ndarray:
        """Evolve the pool and the group's mask together; returns the best ARB of the class."""
        for _ in range(self.rules.iterations):
            standing = self._compete(antigen, label, self.groups[group])
            candidate = self.pool[np.argmax(self.pool_labels == label)].copy()
            self._vary_mask(candidate, antigen, group)
            sizes = np.bincount(self.pool_labels)
            totals = np.bincount(self.pool_labels, weights=standing)
            if np.all(totals >= self.rules.stimulation_threshold * sizes):
                break
            self._clone(np.arange(len(standing)), standing, self.rules.clonal_rate)
        return candidate

    def _compete(self, antigen: np.ndarray, label: int, mask: np.ndarray) -> np.ndarray:
        """Cut the pool to the ARBs that get resources, best first, and return their standing.

        Standing is stimulation scaled from 0 to 1, and reversed for ARBs of other classes.
        """
        rules = self.rules
        stimulation = 1 - _distance(self.pool, antigen, mask)
        standing = stimulation - stimulation.min()
        spread = standing.max()
        standing = standing / spread if spread > 0 else np.ones(len(standing))
        standing = np.where(self.pool_labels == label, standing, 1 - standing)
        order = np.argsort(-standing, kind="stable")
        ranked_labels = self.pool_labels[order]
        own_budget = rules.resources * (rules.own_class_share if rules.version == 1 else 1)
        other_budget = (rules.resources - own_budget) / (self.n_classes - 1)
        survives = np.zeros(len(order), dtype=bool)
        for rival in range(self.n_classes) if rules.version == 1 else [label]:
            (places,) = (ranked_labels == rival).nonzero()
            claimed = np.cumsum(rules.clonal_rate * standing[order[places]])
            budget = own_budget if rival == label else other_budget
            survives[places[: np.searchsorted(claimed, budget) + 1]] = True
        survivors = order[survives]
        self.pool, self.pool_labels = self.pool[survivors], self.pool_labels[survivors]
        return standing[survivors]

    def _vary_mask(self, candidate: np.ndarray, antigen: np.ndarray, group: int) -> None:
        """Replace the group with the fittest of some mutated copies, if that is fitter."""
        mask = self.groups[group]
        distance = _distance(candidate, antigen, mask)
        n_copies = max(1, int(_rounded(self.rules.clonal_rate * (1 - distance))))
        rate = self.rules.mutation_rate if self.rules.version == 1 else distance
        flips = self.rng.random((n_copies, len(mask))) < rate
        fittest, misses = self.fitness.fittest_variants(mask, flips, int(self.misses[group]) - 1)
        if len(fittest) > 0:
            self.groups[group] = min(
                mask ^ flips[fittest], key=lambda copy: float(_distance(candidate, antigen, copy))
            )
            self.misses[group] = misses

    def _clone(self, parents: np.ndarray, stimulation: np.ndarray, rate: float) -> None:
        """Add mutated clones of these ARBs to the pool, in proportion to their stimulation."""
        counts = _rounded(rate * stimulation)
        parents = parents.repeat(counts)
        clones, labels = self.pool[parents], self.pool_labels[parents]
        draws = self.rng.random(clones.shape)
        if self.rules.version == 1:
            # A draw below the rate, divided by the rate, is again uniform from 0 to 1.
            chance = self.rules.mutation_rate
            np.divide(draws, chance, out=clones, where=draws < chance)
            draws = self.rng.random(len(labels))
            labels[draws < chance] = draws[draws < chance] / chance * self.n_classes
        else:
            reach = ((1 - stimulation) / 2).repeat(counts)[:, None]
            low, high = np.maximum(clones - reach, 0), np.minimum(clones + reach, 1)
            clones = low + draws * (high - low)
        self.pool = np.concatenate([self.pool, clones])
        self.pool_labels = np.concatenate([self.pool_labels, labels])
