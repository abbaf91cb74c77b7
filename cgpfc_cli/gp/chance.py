"""Random numbers inside kernels: SplitMix64, whose state is one word in an array."""

import numpy as np

from cgpfc_cli.compiled import step


def stream(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(2**64, size=1, dtype=np.uint64)


@step
def _bits(state: np.ndarray) -> np.uint64:
    """32 random bits."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z >> np.uint64(32)


@step
def below(state: np.ndarray, limit: int) -> np.uint32:
    """A whole number from 0 to `limit` - 1."""
    return np.uint32((_bits(state) * np.uint64(limit)) >> np.uint64(32))


@step
def uniform(state: np.ndarray) -> np.float64:
    """A number from 0 up to, but not including, 1."""
    return np.uint32(_bits(state)) * 2.0**-32
