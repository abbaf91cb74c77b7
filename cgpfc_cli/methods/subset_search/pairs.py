"""Squared distances between samples in float32, a block of pairs at a time.

Between samples i and j, sum(sign (x_i - x_j)^2) = norm_i + norm_j - 2 sum(sign x_i x_j), which
costs one multiply-add a feature. A block pairs a batch of `BATCH` samples with a tile of `WIDTH`.
Distances are symmetric, so a batch meets only its own tile and the later ones.
"""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.gp.lanes import (
    REGISTER,
    WIDTH,
    Lanes,
    add_exact_product,
    filled,
    greater,
    load,
    store,
)

BATCH = 8 if REGISTER == WIDTH else 4  # running sums: enough to keep busy, and few enough to hold
BLOCK = BATCH * WIDTH
FAR = np.float32(1e30)  # from a sample to itself and to padding

Quartet = tuple[Lanes, Lanes, Lanes, Lanes]


class Terms(NamedTuple):
    """Room for some features' values, with the samples in a chosen order, in whole tiles."""

    tiles: np.ndarray  # (tiles, features, WIDTH)
    signs: np.ndarray  # (features,)
    norms: np.ndarray  # (padded samples,) sum(sign x^2)
    own: np.ndarray  # (features, WIDTH) -2 sign x, in the tile of the current batch
    highest: np.ndarray  # (WIDTH,) each lane's highest sum(x^2)


@kernel
def new_terms(n_features: int, width: int) -> Terms:
    """Room for up to `n_features`, all of them to be added."""
    return Terms(
        np.empty((width // WIDTH, n_features, WIDTH), np.float32),
        np.ones(n_features, np.float32),
        np.empty(width, np.float32),
        np.empty((n_features, WIDTH), np.float32),
        np.empty(WIDTH, np.float32),
    )


@kernel
def all_blocks(
    rough: np.ndarray, features: np.ndarray, order: np.ndarray
) -> tuple[np.ndarray, float]:
    """Every block, flat, batch after batch; and the most that a distance can be off."""
    n_samples, n_tiles = rough.shape[1], len(order) // WIDTH
    terms = new_terms(len(features), len(order))
    error = lay_out(rough, features, order, terms)
    terms.norms[n_samples:].fill(FAR)
    blocks, position = np.empty(n_tiles * (n_tiles + 1) // 2 * WIDTH**2, np.float32), 0
    for start in range(0, len(order), BATCH):
        begin_batch(terms, len(features), start)
        diagonal = position + start % WIDTH
        for tile in range(start // WIDTH, n_tiles):
            distances = block(terms, len(features), start, tile)
            for place in range(BATCH):
                store(blocks, position + place * WIDTH, distances[place])
            position += BLOCK
        for place in range(BATCH):
            blocks[diagonal + place * WIDTH + place] = FAR
    return blocks, error


@step
def lay_out(rough: np.ndarray, features: np.ndarray, order: np.ndarray, terms: Terms) -> float:
    """Fill the tiles and norms, given the signs. Returns the most that a distance can be off."""
    tiles = terms.tiles
    for row, feature in enumerate(features):
        values = rough[feature]
        for tile in range(len(tiles)):
            for lane in range(WIDTH):
                tiles[tile, row, lane] = values[order[tile * WIDTH + lane]]
    highest = filled(0)
    for tile in range(len(tiles)):
        norms = squares = filled(0)
        for row in range(len(features)):
            x = load(tiles[tile], row * WIDTH)
            norms, squares = norms + terms.signs[row] * x * x, squares + x * x
        store(terms.norms, tile * WIDTH, norms)
        highest = greater(highest, squares)
    store(terms.highest, 0, highest)
    magnitude = 0.0
    for lane in range(WIDTH):
        magnitude = max(magnitude, terms.highest[lane])
    # Each feature may lose 2^-24 of the running sum, of up to 4 magnitudes, and of both norms.
    # Eight more such steps cover the rounding of the values, and the joining of two parts.
    return (len(features) + 8) * 6 * magnitude * 2.0**-24


@step
def begin_batch(terms: Terms, n_features: int, start: int) -> None:
    """Prepare for the blocks of the batch at `start`."""
    for row in range(n_features):
        x = load(terms.tiles[start // WIDTH], row * WIDTH)
        store(terms.own, row * WIDTH, x * terms.signs[row] * -2)


@step
def block(terms: Terms, n_features: int, start: int, tile: int) -> tuple[Lanes, ...]:
    """The distances to a tile, from each sample of the batch at `start`: the first `BATCH`."""
    norms, values, lane = load(terms.norms, tile * WIDTH), terms.tiles[tile], start % WIDTH
    low = high = norms, norms, norms, norms
    low = _plus_products(low, filled(1), terms.norms[start:])
    if BATCH > 4:
        high = _plus_products(high, filled(1), terms.norms[start + 4 :])
    for row in range(n_features):
        others = load(values, row * WIDTH)
        low = _plus_products(low, others, terms.own[row, lane:])
        if BATCH > 4:
            high = _plus_products(high, others, terms.own[row, lane + 4 :])
    return low + high


@step
def _plus_products(sums: Quartet, others: Lanes, own: np.ndarray) -> Quartet:
    """Fused or not, as the processor likes: the error bound covers both."""
    return (
        add_exact_product(own[0], others, sums[0]),
        add_exact_product(own[1], others, sums[1]),
        add_exact_product(own[2], others, sums[2]),
        add_exact_product(own[3], others, sums[3]),
    )
