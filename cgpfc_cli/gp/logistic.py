"""CGPFC's fitness: cross-validated balanced accuracy of a logistic regression on the output.

Each lane holds another individual, so the regressions advance together with no sums across lanes.
A lane stops changing once it has converged: its result never depends on its neighbours.

The classes are -1 and 1, and the model of their mean is tanh(a + b z), with log odds 2 (a + b z).
The loss then has the derivatives tanh - class, 1 - tanh^2 and -2 tanh (1 - tanh^2).
"""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import lean_kernel, step
from cgpfc_cli.gp.fitness import Objective
from cgpfc_cli.gp.lanes import (
    REGISTER,
    WIDTH,
    Lanes,
    add_exact_product,
    filled_register,
    greater,
    interleave_high,
    interleave_low,
    lesser,
    load,
    load_register,
    magnitude,
    root,
    shifted_to_exponent,
    store,
    total,
    where,
)
from cgpfc_cli.gp.outputs import aligned, padded_length

ROUNDER = 1.5 * 2**23 + 127  # float32 has no fractions at this size; 127 makes an exponent of it
BITS = 2.88539008  # exp(2 t) = 2 ** (BITS t)
STEEPEST_START = 5.0  # the most that a + b z then differs between the class means
MAX_STEPS = 30
TOLERANCE = 5e-4  # on the Newton decrement squared, before the last step

Line = tuple[Lanes, Lanes]  # a and b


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
def _tanh(bits: Lanes) -> Lanes:
    """Of `bits` / BITS, within 1e-6."""
    bits = lesser(greater(bits, -40.0), 40.0)
    whole = bits + ROUNDER
    part = bits - (whole - ROUNDER)
    even, odd = part * part + 25.038919, part * 8.677774
    above, below, power = even + odd, even - odd, shifted_to_exponent(whole)
    # 2 ** bits is above * power / below.
    return add_exact_product(above, power, below * -1.0) / add_exact_product(above, power, below)


@step
def _standardise(z: np.ndarray, y: np.ndarray) -> tuple[Lanes, Lanes, Lanes]:
    """In place. Tells which lanes are finite, which of those vary, and their covariances with y.

    The lanes that do not vary become 0.
    """
    origin, reach = load_register(z, 0) * 0.5, filled_register(1e-37)  # halves cannot overflow
    for i in range(len(y)):
        reach = greater(magnitude(load_register(z, i * WIDTH) * 0.5 - origin), reach)
    shrink, sum_of_y = 1.0 / reach, np.float32(0)
    sums = squares = products = filled_register(0.0)
    for i in range(len(y)):
        x = (load_register(z, i * WIDTH) * 0.5 - origin) * shrink
        store(z, i * WIDTH, x)
        sums, squares, products = sums + x, squares + x * x, products + x * y[i]
        sum_of_y += y[i]
    mean, varies = sums / len(y), squares > 0.0  # both sums are NaN if an output is not finite
    scale = 1.0 / root(squares / len(y) - mean * mean)
    for i in range(len(y)):
        store(z, i * WIDTH, where(varies, (load_register(z, i * WIDTH) - mean) * scale, 0.0))
    return mean == mean, varies, where(varies, (products - mean * sum_of_y) * scale / len(y), 0.0)


@step
def _discriminant(covariance: Lanes, share: float) -> Line:
    """Nearly the fit, if the classes are normal. `share` of the samples are positive."""
    gap = covariance / (2 * share * (1 - share))  # between the class means
    variance = 1.0 - gap * covariance * 0.5  # within the classes
    b = gap / greater(variance * 2.0, gap * gap / STEEPEST_START)
    quartic = np.sqrt(np.sqrt(share / (1 - share)))  # a logarithm would differ between processors
    return quartic - 1 / quartic - b * gap * (0.5 - share), b


@step
def _halley(
    z: np.ndarray, y: np.ndarray, train: np.ndarray, ridge: float, line: Line, fitted: np.ndarray
) -> tuple[Line, Line, Lanes]:
    """The gradient, the step to subtract, and the Newton decrement squared.

    The step has Newton's direction. The third derivative sets its length, at most twice Newton's.
    """
    offset, slope, zero = line[0] * BITS, line[1] * BITS, filled_register(0.0)
    # In a loop of its own, the processor overlaps more samples and spills no registers.
    for i in train:
        store(fitted, i * WIDTH, _tanh(load_register(z, i * WIDTH) * slope + offset))
    # The first, second and third derivatives, numbered by their powers of z.
    g0, g1, h0, h1, h2 = zero, line[1] * ridge, zero + 1e-9, zero, zero + ridge
    t0 = t1 = t2 = t3 = zero
    for i in train:
        x, tanh = load_register(z, i * WIDTH), load_register(fitted, i * WIDTH)
        error, weight = tanh - y[i], 1.0 - tanh * tanh
        g0, g1 = g0 + error, g1 + error * x
        h0, h1, h2 = h0 + weight, h1 + weight * x, h2 + weight * x * x
        skew = weight * tanh
        t0, t1, t2, t3 = t0 + skew, t1 + skew * x, t2 + skew * x * x, t3 + skew * x * x * x
    inverse = 1.0 / (h0 * h2 - h1 * h1)
    da, db = (h2 * g0 - h1 * g1) * inverse, (h0 * g1 - h1 * g0) * inverse
    decrement = g0 * da + g1 * db
    bend = da * da * (t0 * da + t1 * db * 3.0) + db * db * (t2 * da * 3.0 + t3 * db)
    length = where(decrement > 0.0, decrement / greater(decrement + bend, decrement * 0.5), 0.0)
    return (g0, g1), (da * length, db * length), decrement


@step
def _fit(
    z: np.ndarray, y: np.ndarray, train: np.ndarray, ridge: float, start: Line, spare: np.ndarray
) -> Line:
    """The line with the least sum(log-loss) + ridge (2 b)^2 / 2."""
    (a, b), active = start, filled_register(1.0)
    last_a = last_b = descent = filled_register(0.0)  # the last step, and the slope where it began
    for _ in range(MAX_STEPS):
        (ga, gb), (da, db), decrement = _halley(z, y, train, 4 * ridge, (a, b), spare)
        # Outliers can make a step end on a steeper rise than it descended. Half is taken back.
        too_far = ga * last_a + gb * last_b + descent < 0.0
        last_a, last_b = where(too_far, last_a * 0.5, da), where(too_far, last_b * 0.5, db)
        descent = where(too_far, descent * 0.5, ga * da + gb * db)
        way = where(too_far, 1.0, -1.0)
        a, b = where(active, a + way * last_a, a), where(active, b + way * last_b, b)
        active = active * (too_far + (decrement > TOLERANCE))
        if total(active) == 0:
            break
    return a, b


@step
def _score(z: np.ndarray, objective: Objective, spare: np.ndarray, recalls: np.ndarray) -> None:
    """The fitness of as many individuals as a register holds."""
    y, folds, sizes = objective.target[: objective.n_samples], objective.folds, objective.sizes
    finite, varies, covariance = _standardise(z, y)
    start = _discriminant(covariance, objective.n_positive / objective.n_samples)
    for lane in range(REGISTER):
        recalls[lane] = 0
    for fold in range(len(folds)):
        n_train, n_negative, n_positive = sizes[fold, 0], sizes[fold, 1], sizes[fold, 2]
        a, b = _fit(z, y, folds[fold, :n_train], objective.ridge, start, spare)
        misses = hits = filled_register(0.0)
        for i in folds[fold, n_train : n_train + n_negative]:
            misses = misses + (load_register(z, i * WIDTH) * b + a > 0.0)
        for i in folds[fold, n_train + n_negative :]:
            hits = hits + (load_register(z, i * WIDTH) * b + a > 0.0)
        store(spare, 0, hits * n_negative + (n_negative - misses) * n_positive)
        for lane in range(REGISTER):
            recalls[lane] += spare[lane] / (2 * n_negative * n_positive)
    for lane in range(REGISTER):
        spare[lane] = recalls[lane] / len(folds)  # in float32, equal accuracies tie exactly
    store(spare, 0, where(varies, load_register(spare, 0), finite * 0.5))
    for lane in range(REGISTER):
        recalls[lane] = spare[lane]


@lean_kernel
def logistic_fitness(batch: Batch, objective: Objective) -> None:
    """Fill `batch.fitness`. The outputs are overwritten."""
    for _ in range(2):
        _riffle(batch.outputs, batch.spare)
        _riffle(batch.spare, batch.outputs)
    for first in range(0, WIDTH, REGISTER):
        _score(batch.outputs[first:], objective, batch.spare, batch.fitness[first:])
