"""One pass of an artificial immune recognition system (AIRS) that also evolves feature masks.

Samples are antigens. Copies of the memory cell nearest to an antigen, called artificial
recognition balls (ARBs), mutate and compete for resources. The winner's stimulation sets how
widely the fittest mask is varied.
"""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness, Standing, best_mask


class ImmuneSettings(NamedTuple):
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


class _Memory(NamedTuple):
    """The memory cells of a class, one in each row, the oldest first."""

    vectors: np.ndarray
    masks: np.ndarray


def _distance(vectors: np.ndarray, antigen: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The root-mean-square difference over the mask. Stimulation is 1 minus this."""
    differences = vectors.compress(mask, axis=-1) - antigen[mask]
    return np.sqrt(np.square(differences, out=differences).sum(axis=-1) / differences.shape[-1])


def _most_stimulating(vectors: np.ndarray, antigen: np.ndarray, masks: np.ndarray) -> int:
    """The row of `masks` with the least distance, the first on ties; one vector, or one a row."""
    if len(masks) == 1:
        return 0
    # These sums run in another order than `_distance`'s, so it has the last word on close calls.
    squares = (np.square(vectors - antigen) * masks).sum(axis=1) / masks.sum(axis=1)
    close = np.flatnonzero(squares <= squares.min() * (1 + 1e-9)).tolist()
    vectors = np.broadcast_to(vectors, masks.shape)
    return min(close, key=lambda row: float(_distance(vectors[row], antigen, masks[row])))


def _rounded(amounts: np.ndarray) -> np.ndarray:
    """Halves go up."""
    return np.floor(amounts + 0.5).astype(np.int64)


class ImmuneSystem:
    """Memory cells, a pool of ARBs and a mask for each gene set, which `train` improves."""

    def __init__(
        self,
        settings: ImmuneSettings,
        fitness: NeighbourFitness,
        gene_sets: np.ndarray,
        rng: np.random.Generator,
    ) -> None:
        self.settings, self.fitness, self.rng = settings, fitness, rng
        self.masks = gene_sets.copy()
        self.gene_sets = gene_sets
        self.misses = fitness.misses(gene_sets)
        self.n_classes = int(fitness.y.max()) + 1
        self.memory: dict[int, _Memory] = {}
        self.pool = np.empty((0, fitness.n_features))
        self.pool_labels = np.empty(0, dtype=np.int64)

    def train(self, samples: np.ndarray) -> list[Standing]:
        """Present these samples as antigens; returns the best standing at first and after each."""
        standings = [best_mask(self.masks, self.misses)[1]]
        for sample in samples:
            if self._is_settled():
                break
            self._present(self.fitness.values[:, sample].copy(), self.fitness.y[sample])
            standings.append(best_mask(self.masks, self.misses)[1])
        return standings

    def _is_settled(self) -> bool:
        """Only a strictly fitter copy replaces a mask, so a faultless one ends all change."""
        return bool(self.misses.min() == 0)

    def _fittest_masks(self, cell: np.ndarray, label: int) -> np.ndarray:
        return np.flatnonzero(self.misses == self.misses.min())

    def _present(self, antigen: np.ndarray, label: int) -> None:
        if label not in self.memory:
            smallest = min(self.masks[self._fittest_masks(antigen, label)], key=np.count_nonzero)
            self.memory[label] = _Memory(antigen[None], smallest[None])
            return
        vectors, masks = self.memory[label]
        row = _most_stimulating(vectors, antigen, masks)
        match = vectors[row]
        fittest = self._fittest_masks(match, label)
        chosen = fittest[_most_stimulating(match, antigen, self.masks[fittest])]
        mask = self.masks[chosen]  # a view, which follows the mask as it improves
        self._seed_pool(match, label, 1 - _distance(match[None], antigen, mask))
        candidate = self._refine(antigen, label, chosen)
        if _distance(candidate, antigen, mask) < _distance(match, antigen, mask):
            if _distance(candidate, match, mask) < self.settings.replacement_distance:
                vectors, masks = np.delete(vectors, row, axis=0), np.delete(masks, row, axis=0)
            self.memory[label] = _Memory(np.vstack([vectors, candidate]), np.vstack([masks, mask]))

    def _seed_pool(self, vector: np.ndarray, label: int, stimulation: np.ndarray) -> None:
        kept = len(self.pool) if self.settings.version == 1 else 0
        self.pool = np.vstack([self.pool[:kept], vector])
        self.pool_labels = np.append(self.pool_labels[:kept], label)
        rate = self.settings.clonal_rate * self.settings.hypermutation_rate
        self._clone(np.array([kept]), stimulation, rate)

    def _refine(self, antigen: np.ndarray, label: int, chosen: int) -> np.ndarray:
        """Evolve the pool and the chosen mask together; returns the best ARB of the class."""
        for _ in range(self.settings.iterations):
            merit = self._compete(antigen, label, self.masks[chosen])
            candidate = self.pool[np.argmax(self.pool_labels == label)].copy()
            self._vary_mask(candidate, antigen, label, chosen)
            sizes = np.bincount(self.pool_labels)
            totals = np.bincount(self.pool_labels, weights=merit)
            if np.all(totals >= self.settings.stimulation_threshold * sizes):
                break
            self._clone(np.arange(len(merit)), merit, self.settings.clonal_rate)
        return candidate

    def _compete(self, antigen: np.ndarray, label: int, mask: np.ndarray) -> np.ndarray:
        """Cut the pool to the ARBs that get resources, best first, and return their merit.

        Merit is stimulation scaled from 0 to 1, and reversed for ARBs of other classes.
        """
        settings = self.settings
        stimulation = 1 - _distance(self.pool, antigen, mask)
        merit = stimulation - stimulation.min()
        spread = merit.max()
        merit = merit / spread if spread > 0 else np.ones(len(merit))
        merit = np.where(self.pool_labels == label, merit, 1 - merit)
        order = np.argsort(-merit, kind="stable")
        ranked_labels = self.pool_labels[order]
        own_budget = settings.resources * (settings.own_class_share if settings.version == 1 else 1)
        other_budget = (settings.resources - own_budget) / (self.n_classes - 1)
        survives = np.zeros(len(order), dtype=bool)
        for rival in range(self.n_classes) if settings.version == 1 else [label]:
            (places,) = (ranked_labels == rival).nonzero()
            claimed = np.cumsum(settings.clonal_rate * merit[order[places]])
            budget = own_budget if rival == label else other_budget
            survives[places[: np.searchsorted(claimed, budget) + 1]] = True
        survivors = order[survives]
        self.pool, self.pool_labels = self.pool[survivors], self.pool_labels[survivors]
        return merit[survivors]

    def _vary_mask(
        self, candidate: np.ndarray, antigen: np.ndarray, label: int, chosen: int
    ) -> None:
        """Replace the mask with the fittest of some mutated copies, if that is fitter."""
        mask = self.masks[chosen]
        distance = _distance(candidate, antigen, mask)
        n_copies = max(1, int(_rounded(self.settings.clonal_rate * (1 - distance))))
        rate = self.settings.mutation_rate if self.settings.version == 1 else distance
        flips = self.rng.random((n_copies, len(mask))) < rate
        self._challenge(chosen, flips, candidate, antigen, label)

    def _challenge(
        self, chosen: int, flips: np.ndarray, candidate: np.ndarray, antigen: np.ndarray, label: int
    ) -> None:
        mask, limit = self.masks[chosen], int(self.misses[chosen]) - 1
        fittest, misses = self.fitness.fittest_variants(mask, flips, limit)
        if len(fittest) > 0:
            rivals = mask ^ flips[fittest]
            self.masks[chosen] = rivals[_most_stimulating(candidate, antigen, rivals)]
            self.misses[chosen] = misses

    def _clone(self, parents: np.ndarray, stimulation: np.ndarray, rate: float) -> None:
        """Add mutated clones of these ARBs to the pool, in proportion to their stimulation."""
        counts = _rounded(rate * stimulation)
        parents = parents.repeat(counts)
        pool = np.empty((len(self.pool) + len(parents), self.pool.shape[1]))
        pool[: len(self.pool)] = self.pool
        clones, labels = self.rng.random(out=pool[len(self.pool) :]), self.pool_labels[parents]
        if self.settings.version == 1:
            chance = float(self.settings.mutation_rate)
            _redraw_some(self.pool, parents, chance, clones)
            draws = self.rng.random(len(labels))
            labels[draws < chance] = draws[draws < chance] / chance * self.n_classes
        else:
            _shift_all(self.pool, parents, ((1 - stimulation) / 2).repeat(counts), clones)
        self.pool, self.pool_labels = pool, np.concatenate([self.pool_labels, labels])


@kernel
def _redraw_some(pool: np.ndarray, parents: np.ndarray, chance: float, draws: np.ndarray) -> None:
    """Turn each row of uniform draws into a clone, whose values are new with this chance."""
    for clone, parent in enumerate(parents):
        for feature in range(pool.shape[1]):
            value, draw = pool[parent, feature], draws[clone, feature]
            # A draw below the chance, divided by it, is again uniform from 0 to 1.
            draws[clone, feature] = draw / chance if draw < chance else value


@kernel
def _shift_all(pool: np.ndarray, parents: np.ndarray, reach: np.ndarray, draws: np.ndarray) -> None:
    """Turn each row of uniform draws into a clone, whose values are within its reach."""
    for clone, parent in enumerate(parents):
        for feature in range(pool.shape[1]):
            value = pool[parent, feature]
            low, high = max(value - reach[clone], 0.0), min(value + reach[clone], 1.0)
            draws[clone, feature] = low + draws[clone, feature] * (high - low)


class LocalImmuneSystem(ImmuneSystem):
    """A mask keeps to its own gene set, and one cell judges it (the paper's steps 2.1 and 2.6)."""

    def _is_settled(self) -> bool:
        return False  # the next cell may judge otherwise

    def _fittest_masks(self, cell: np.ndarray, label: int) -> np.ndarray:
        intruders = self.fitness.intruders(cell, label, self.masks)
        return np.flatnonzero(intruders == intruders.min())

    def _challenge(
        self, chosen: int, flips: np.ndarray, candidate: np.ndarray, antigen: np.ndarray, label: int
    ) -> None:
        mask = self.masks[chosen]
        rivals = np.vstack([mask, mask ^ (flips & self.gene_sets[chosen])])
        intruders = self.fitness.intruders(candidate, label, rivals)
        if intruders.min() < intruders[0]:
            fittest = rivals[intruders == intruders.min()]
            self.masks[chosen] = fittest[_most_stimulating(candidate, antigen, fittest)]
            self.misses[chosen] = self.fitness.misses(self.masks[chosen][None])[0]
