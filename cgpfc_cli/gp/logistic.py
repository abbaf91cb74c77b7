"""CGPFC's fitness: cross-validated balanced accuracy of a logistic regression on the output.

Each lane holds another individual, so sixteen regressions advance together with no sums across
lanes. A lane stops changing once it has converged: its result never depends on its neighbours.
"""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import lean_kernel, step
from cgpfc_cli.gp.fitness import Objective
from cgpfc_cli.gp.lanes import (
    WIDTH,
    Lanes,
    add_exact_product,
    filled,
    greater,
    interleave_high,
    interleave_low,
    lesser,
    load,
    magnitude,
    multiply_add,
    root,
    shifted_to_exponent,
    store,
    total,
    where,
)
from cgpfc_cli.gp.outputs import aligned, padded_length

ROUNDER = 1.5 * 2**23 + 128  # float32 has no fractions at this size; 128 makes an exponent of it
MAX_STEPS = 30
TOLERANCE = 1e-4  # on the Newton decrement squared, before the last step


class Batch(NamedTuple):
    outputs: np.ndarray  # flat: one row for each of WIDTH individuals
    spare: np.ndarray
    fitness: np.ndarray  # float64


def new_batch(n_samples: int) -> Batch:
    size = WIDTH * padded_length(n_samples)
    batch = Batch(aligned(size), aligned(size), np.empty(WIDTH))
    batch.outputs[:] = 0
    return batch


@step
def _riffle(source: np.ndarray, target: np.ndarray) -> None:
    """Interleave the two halves. Four riffles turn sixteen rows into sixteen columns."""
    half = len(source) // 2
    for i in range(0, half, WIDTH):
        a, b = load(source, i), load(source, half + i)
        store(target, 2 * i, interleave_low(a, b))
        store(target, 2 * i + WIDTH, interleave_high(a, b))


@step
def _sigmoid(t: Lanes) -> Lanes:
    exponent = lesser(greater(t * -1.44269504, -40.0), 40.0)  # exp(-t) = 2 ** exponent
    whole = exponent + ROUNDER
    part = exponent - (whole - ROUNDER)
    half = multiply_add(part, 0.00957010 / 2, 0.05591786 / 2)  # of 2 ** part, within 3e-6
    half = multiply_add(part, multiply_add(part, half, 0.24024745 / 2), 0.69312181 / 2)
    half = multiply_add(part, half, 0.99999926 / 2)
    return 1.0 / add_exact_product(half, shifted_to_exponent(whole), 1.0)


@step
def _standardise(z: np.ndarray, n_samples: int) -> tuple[Lanes, Lanes]:
    """In place. Also tells which lanes are finite, and which of those vary; the rest become 0."""
    origin, reach, poison = load(z, 0) * 0.5, filled(0.0), filled(0.0)
    for i in range(n_samples):
        x = load(z, i * WIDTH)
        reach = greater(magnitude(x * 0.5 - origin), reach)  # halves cannot overflow
        poison = add_exact_product(x, 0.0, poison)
    finite = poison == 0.0
    varies = finite * (reach > 0.0)
    sums, squares = filled(0.0), filled(0.0)
    for i in range(n_samples):
        x = where(varies, (load(z, i * WIDTH) * 0.5 - origin) / reach, 0.0)
        store(z, i * WIDTH, x)
        sums, squares = sums + x, multiply_add(x, x, squares)
    mean = sums / n_samples
    scale = where(varies, 1.0 / root(squares / n_samples - mean * mean), 0.0)
    for i in range(n_samples):
        store(z, i * WIDTH, (load(z, i * WIDTH) - mean) * scale)
    return finite, varies


@step
def _fit(
    z: np.ndarray, y: np.ndarray, train: np.ndarray, ridge: float, spare: np.ndarray
) -> tuple[Lanes, Lanes]:
    """Newton's method on sum(log-loss of a + b z) + ridge b^2 / 2."""
    a, b, active = filled(0.0), filled(0.0), filled(1.0)
    even = _sigmoid(a)  # every sample's probability at the start
    for n_steps in range(MAX_STEPS):
        if n_steps:
            # In a loop of its own, the processor overlaps more samples and spills no registers.
            for i in train:
                store(spare, i * WIDTH, _sigmoid(multiply_add(b, load(z, i * WIDTH), a)))
        ga, gb, haa, hab, hbb = filled(0.0), b * ridge, filled(1e-9), filled(0.0), filled(ridge)
        for i in train:
            x = load(z, i * WIDTH)
            p = load(spare, i * WIDTH) if n_steps else even
            error, weight = p - y[i], p * (1.0 - p)
            moment = weight * x
            ga, gb = ga + error, multiply_add(error, x, gb)
            haa, hab, hbb = haa + weight, hab + moment, multiply_add(moment, x, hbb)
        inverse = 1.0 / (haa * hbb - hab * hab)
        da, db = (hbb * ga - hab * gb) * inverse, (haa * gb - hab * ga) * inverse
        a, b = where(active, a - da, a), where(active, b - db, b)
        active = active * (ga * da + gb * db > TOLERANCE)
        if total(active) == 0:
            break
    return a, b


@lean_kernel
def logistic_fitness(batch: Batch, objective: Objective) -> None:
    """Fill `batch.fitness`. The outputs are overwritten."""
    z, recalls, out = batch.outputs, batch.fitness, batch.spare
    y, folds, sizes, ridge = objective.target, objective.folds, objective.sizes, objective.ridge
    for _ in range(2):
        _riffle(z, batch.spare)
        _riffle(batch.spare, z)
    finite, varies = _standardise(z, objective.n_samples)
    for lane in range(WIDTH):
        recalls[lane] = 0
    for fold in range(len(folds)):
        n_train, n_negative, n_positive = sizes[fold, 0], sizes[fold, 1], sizes[fold, 2]
        a, b = _fit(z, y, folds[fold, :n_train], ridge, batch.spare)
        right = filled(n_negative * n_positive)  # a negative counts n_positive, and vice versa
        for position in range(n_train, n_train + n_negative + n_positive):
            i = folds[fold, position]
            called = multiply_add(b, load(z, i * WIDTH), a) > 0.0
            right = add_exact_product(called, n_negative if y[i] else -n_positive, right)
        store(out, 0, right)
        for lane in range(WIDTH):
            recalls[lane] += out[lane] / (2 * n_negative * n_positive)
    for lane in range(WIDTH):
        out[lane] = recalls[lane] / len(folds)  # in float32, equal accuracies tie exactly
    store(out, 0, where(varies, load(out, 0), finite * 0.5))
    for lane in range(WIDTH):
        batch.fitness[lane] = out[lane]
