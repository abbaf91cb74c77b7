"""LFSAIRS cell by cell with the paper's settings, drawing the estimator's random numbers.

It takes no short cuts: it scores every mask in full, presents every antigen, and in the union
search lets the memory cells' masks compete for the result.
"""

from dataclasses import dataclass
from itertools import combinations
from math import floor

import numpy as np

from tests.methods.reference import accuracy, scaled


@dataclass(eq=False)
class Cell:
    vector: np.ndarray
    label: int
    mask: np.ndarray | None = None
    score: float = 0.0


def distance(a, b, mask):
    return np.sqrt(np.mean((a.vector[mask] - b.vector[mask]) ** 2))


def stimulation(a, b, mask):
    return 1 - distance(a, b, mask)


def rounded(amount):
    return floor(amount + 0.5)


def own_class_nearby(cell, samples, mask):
    size = sum(sample.label == cell.label for sample in samples)
    nearest = sorted(samples, key=lambda sample: distance(sample, cell, mask))[:size]
    return sum(sample.label == cell.label for sample in nearest)


def clones(parents, rate, version, n_classes, rng):
    children = []
    for parent in parents:
        for _ in range(rounded(rate * parent.score)):
            vector = parent.vector.copy()
            for i, value in enumerate(parent.vector):
                draw, reach = rng.random(), (1 - parent.score) / 2
                if version == 2:
                    low, high = max(value - reach, 0), min(value + reach, 1)
                    vector[i] = low + draw * (high - low)
                elif draw < 0.15:
                    vector[i] = draw / 0.15
            children.append(Cell(vector, parent.label))
    for child in children:
        if version == 1 and (draw := rng.random()) < 0.15:
            child.label = int(draw / 0.15 * n_classes)
    return children


def survivors(pool, antigen, mask, version, n_classes):
    raw = [stimulation(cell, antigen, mask) for cell in pool]
    low, high = min(raw), max(raw)
    for cell, value in zip(pool, raw, strict=True):
        cell.score = (value - low) / (high - low) if high > low else 1.0
        if cell.label != antigen.label:
            cell.score = 1 - cell.score
    budgets = [75 / (n_classes - 1)] * n_classes
    budgets[antigen.label] = 75 if version == 1 else 150
    kept, claimed = [], [0.0] * n_classes
    for cell in sorted(pool, key=lambda cell: -cell.score):
        if claimed[cell.label] < budgets[cell.label]:
            kept.append(cell)
            claimed[cell.label] += 10 * cell.score
    return kept


def train(antigens, gene_sets, reaches, fitness, version, n_classes, too_close, iterations, rng):
    gene_sets, memory, pool = list(gene_sets), [], []
    for antigen in antigens:
        own = [cell for cell in memory if cell.label == antigen.label]
        if not own:
            fittest = max(gene_sets, key=lambda mask: (fitness(mask, antigen), -mask.sum()))
            memory.append(Cell(antigen.vector, antigen.label, fittest))
            continue
        match = max(own, key=lambda cell: stimulation(cell, antigen, cell.mask))
        ranks = [(fitness(mask, match), stimulation(match, antigen, mask)) for mask in gene_sets]
        number = ranks.index(max(ranks))
        mask = gene_sets[number]
        seed = Cell(match.vector, match.label, score=stimulation(match, antigen, mask))
        pool = [*(pool if version == 1 else []), seed, *clones([seed], 20, version, n_classes, rng)]
        for _ in range(iterations):
            pool = survivors(pool, antigen, mask, version, n_classes)
            candidate = next(cell for cell in pool if cell.label == antigen.label)
            s = stimulation(candidate, antigen, mask)
            rate = 0.15 if version == 1 else 1 - s
            flips = [rng.random(len(mask)) < rate for _ in range(max(1, rounded(10 * s)))]
            copies = [mask ^ (bits & reaches[number]) for bits in flips]
            copy = max(
                filter(np.any, copies),
                key=lambda copy: (fitness(copy, candidate), stimulation(candidate, antigen, copy)),
                default=mask,
            )
            if fitness(copy, candidate) > fitness(mask, candidate):
                mask = copy
            present = {cell.label for cell in pool}
            if all(np.mean([c.score for c in pool if c.label == k]) >= 0.9 for k in present):
                break
            pool += clones(pool, 10, version, n_classes, rng)
        gene_sets[number] = mask
        if stimulation(candidate, antigen, mask) > stimulation(match, antigen, mask):
            memory.append(Cell(candidate.vector, candidate.label, mask))
            if distance(candidate, match, mask) < too_close:
                memory.remove(match)
    return gene_sets, [cell.mask for cell in memory]


def lfsairs(
    X,
    y,
    gene_sets,
    version,
    n_partitions,
    affinity_threshold_scalar,
    iterations,
    seed,
    search="union",
):
    rng = np.random.default_rng(np.random.default_rng(seed).integers(2**63))
    union = np.unique(np.concatenate(gene_sets))
    masks = [np.isin(union, gene_set) for gene_set in gene_sets]
    antigens = [Cell(row, label) for row, label in zip(scaled(X[:, union]), y, strict=True)]
    mean_distance = np.mean([distance(a, b, slice(None)) for a, b in combinations(antigens, 2)])
    too_close = affinity_threshold_scalar * mean_distance

    reaches = masks if search == "local" else [True] * len(masks)

    def fitness(mask, cell=None):
        if cell and search == "local":
            return own_class_nearby(cell, antigens, mask)
        return accuracy(X, y, union[mask])

    finalists = []
    parts = np.array_split(rng.permutation(len(y)), n_partitions)
    for part, stream in zip(parts, rng.spawn(n_partitions), strict=True):
        dealt = [antigens[sample] for sample in part]
        improved, remembered = train(
            dealt, masks, reaches, fitness, version, max(y) + 1, too_close, iterations, stream
        )
        finalists += improved if search == "local" else improved + remembered
    return union[max(finalists, key=lambda mask: (fitness(mask), -mask.sum()))]
