"""Penalised logistic regressions, reduced to small problems for scikit-learn's solvers.

Each function takes standardised float32 features and class codes. It returns weights of shape
(features, outputs) and one intercept an output: one output for two classes, else one a class.
"""

import warnings

import numpy as np
from scipy.linalg import lapack, solve_triangular
from scipy.special import expit, log_expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, enet_path

Linear = tuple[np.ndarray, np.ndarray]

MOST_STEPS, SWEEPS, FEWEST_ENTERING = 200, 300, 50
TOLERANCE = 1e-4  # of the objective's slope along any weight


def ridge_logistic(Z: np.ndarray, y: np.ndarray, C: float) -> Linear:
    """Multinomial, with an L2 penalty."""
    solver = LogisticRegression(C=C, solver="newton-cg", tol=1e-6)
    if Z.shape[1] <= len(Z):
        return solver.fit(Z.astype(float), y).coef_.T, solver.intercept_
    # The optimal weights lie in the span of the samples, and a rotation keeps their norm.
    products = (Z @ Z.T).astype(float)
    factor, pivots, rank, _ = lapack.dpstrf(products, 1e-6 * products.max(), lower=True)
    rotated, order = np.tril(factor[:, :rank]), pivots - 1
    solver.fit(rotated, y[order])
    shares = np.zeros((len(solver.coef_), len(Z)), Z.dtype)
    shares[:, order[:rank]] = solve_triangular(rotated[:rank].T, solver.coef_.T).T
    return (shares @ Z).T, solver.intercept_


def sparse_logistic(Z: np.ndarray, y: np.ndarray, C: float, l1_ratio: float) -> Linear:
    """Each class against the rest, with an elastic net penalty: L1 alone if `l1_ratio` is 1."""
    labels = [1] if y.max() == 1 else range(y.max() + 1)
    fits = np.column_stack([_newton(Z, y == label, C, l1_ratio) for label in labels])
    return fits[:-1], fits[-1]


def _newton(Z: np.ndarray, target: np.ndarray, C: float, l1_ratio: float) -> np.ndarray:
    """The weights, and then the intercept.

    Each step solves a weighted least squares on the features in use and those that pull most.
    """

    def objective(part: np.ndarray, weights: np.ndarray) -> float:
        penalty = l1_ratio * np.abs(weights).sum() + (1 - l1_ratio) * weights @ weights / 2
        return penalty - C * log_expit(np.where(target, 1, -1) * (part @ weights)).sum()

    # The intercept is the weight of a constant. L1 alone penalises it, as liblinear does. A larger
    # constant needs so small a weight that it is as good as free.
    constant = 1 if l1_ratio == 1 else 100
    weights, logits = np.zeros(Z.shape[1] + 1), np.zeros(len(Z))
    for _ in range(MOST_STEPS):
        residuals, used = target - expit(logits), np.flatnonzero(weights)
        pull = C * np.append(residuals.astype(Z.dtype) @ Z, constant * residuals.sum())
        excess = np.abs(pull) - l1_ratio  # over the penalty's slope at 0
        slopes = l1_ratio * np.sign(weights[used]) + (1 - l1_ratio) * weights[used]
        excess[used] = np.abs(pull[used] - slopes)
        if excess.max() < TOLERANCE:
            break
        entering = np.setdiff1d(np.flatnonzero(excess > 0), used, assume_unique=True)
        entering = entering[np.argsort(-excess[entering])[: max(len(used), FEWEST_ENTERING)]]
        working = np.unique([*used, *entering, Z.shape[1]])
        part = np.column_stack([Z.take(working[:-1], axis=1), np.full(len(Z), float(constant))])
        start = weights[working]
        move = _least_squares(part, logits, residuals, start, C, l1_ratio) - start
        before = objective(part, start)
        while objective(part, start + move) > before:
            move /= 2
        weights[working], logits = start + move, part @ (start + move)
    weights[-1] *= constant
    return weights


def _least_squares(
    Z: np.ndarray,
    logits: np.ndarray,
    residuals: np.ndarray,
    start: np.ndarray,
    C: float,
    l1_ratio: float,
) -> np.ndarray:
    """Weights near the optimum of the loss's quadratic approximation."""
    roots = np.sqrt(np.maximum(expit(logits) * expit(-logits), 1e-10))
    design, response = Z * roots[:, None], logits * roots + residuals / roots
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # more steps follow
        _, path, _ = enet_path(
            design,
            response,
            l1_ratio=l1_ratio,
            alphas=[1 / (C * len(Z))],
            precompute=design.T @ design,
            Xy=response @ design,
            coef_init=start.copy(),
            max_iter=SWEEPS,
            tol=1e-9,
            check_input=False,
            random_state=0,  # has no effect; without one it draws from the global generator
        )
    return path[:, 0]
