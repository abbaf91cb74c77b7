"""`python -m benchmarks.kernel`: how near the logistic fitness is to the processor's limit."""

from time import process_time
from timeit import repeat

import numpy as np
from numba import njit

from cgpfc_cli.gp import logistic
from cgpfc_cli.gp.lanes import WIDTH, load, multiply_add, total

N_SAMPLES, ROUNDS = 256, 2000
MULTIPLIES = 11  # vector multiplications and fused multiply-adds for a sample, in a Newton step

logistic.TOLERANCE = -np.inf  # every fit then takes MAX_STEPS steps, so the work is known


@njit
def newton(z, y, train):
    spare = np.empty_like(z)
    return sum([total(logistic._fit(z, y, train, 0.01, spare)[1]) for _ in range(ROUNDS)])


@njit
def peak(z, rounds):
    """Ten independent chains keep the multipliers busy."""
    x, a, b, c, d = load(z, 0), load(z, 1), load(z, 2), load(z, 3), load(z, 4)
    e, f, g, h, i, j = load(z, 5), load(z, 6), load(z, 7), load(z, 8), load(z, 9), load(z, 10)
    for _ in range(rounds):
        a, b, c = multiply_add(x, x, a), multiply_add(x, x, b), multiply_add(x, x, c)
        d, e, f = multiply_add(x, x, d), multiply_add(x, x, e), multiply_add(x, x, f)
        g, h = multiply_add(x, x, g), multiply_add(x, x, h)
        i, j = multiply_add(x, x, i), multiply_add(x, x, j)
    return total(a + b + c + d + e + f + g + h + i + j)


z = np.random.default_rng(0).normal(size=N_SAMPLES * WIDTH).astype(np.float32)
y, train = np.arange(N_SAMPLES, dtype=np.float32) % 2, np.arange(N_SAMPLES, dtype=np.uint32)
n_steps = ROUNDS * logistic.MAX_STEPS * N_SAMPLES
step = min(repeat(lambda: newton(z, y, train), number=1, timer=process_time)) / n_steps
limit = (
    min(repeat(lambda: peak(z, n_steps), number=1, timer=process_time)) / n_steps / 10 * MULTIPLIES
)
print(f"A Newton step takes {step * 1e9:.2f} ns for one sample of {WIDTH} individuals.")
print(f"Its multiplications alone need {limit * 1e9:.2f} ns: {limit / step:.0%} of the limit.")
