"""Each class's mean and mean square of each gene, in several overlapping parts of the samples."""

from typing import NamedTuple, Self

import numpy as np

from cgpfc_cli.compiled import kernel

STRETCH = 2048  # columns, whose sums stay in the processor's nearest cache


class Moments(NamedTuple):
    means: np.ndarray  # (parts, classes, genes)
    squares: np.ndarray
    counts: np.ndarray  # (parts, classes)

    @classmethod
    def of(cls, X: np.ndarray, y: np.ndarray, parts: np.ndarray) -> Self:
        """`parts` has a mask of the samples in each row. One pass over `X` serves them all."""
        members = parts[:, None] & (y == np.arange(y.max() + 1)[:, None])
        counts = members.sum(axis=2)
        averaging = (members / counts[..., None]).astype(X.dtype).reshape(-1, len(y))
        kinds = (2 ** np.arange(len(parts)) @ parts) * (y.max() + 1) + y
        _, first, kinds = np.unique(kinds, return_index=True, return_inverse=True)
        both = _weighted_sums(X, kinds, np.ascontiguousarray(averaging[:, first]))
        means, squares = both.reshape(2, *counts.shape, -1)
        return cls(means, squares, counts)

    def separation(self) -> float:
        """Variance between the classes over that within, for the last part's best three genes."""
        means, counts = self.means[-1], self.counts[-1].astype(self.means.dtype)
        shares = counts / counts.sum()
        with np.errstate(all="ignore"):
            explained, total = shares @ means**2, shares @ self.squares[-1]
            between = explained - (shares @ means) ** 2
            ratios = between / (total - explained + 1e-5 * total)
        ratios[~np.isfinite(ratios)] = 0
        return float(np.partition(ratios, -3)[-3:].sum())


@kernel
def _weighted_sums(X: np.ndarray, kinds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """`weights[:, kinds] @ X`, and the same of `X**2`. Rows of a kind are added up first."""
    found, sums = np.zeros((2, len(weights), X.shape[1]), X.dtype), np.empty((2, STRETCH), X.dtype)
    for start in range(0, X.shape[1], STRETCH):
        stretch = slice(start, start + STRETCH)
        for kind in range(weights.shape[1]):
            sums[:] = 0
            for i in range(len(X)):
                row = X[i, stretch]
                for j in range(len(row) if kinds[i] == kind else 0):
                    sums[0, j] += row[j]
                    sums[1, j] += row[j] * row[j]
            for power in range(2):
                for at in range(len(weights)):
                    target, weight = found[power, at, stretch], weights[at, kind]
                    for j in range(len(target) if weight else 0):
                        target[j] += weight * sums[power, j]
    return found
