"""scikit-learn's penalised logistic regressions, reduced to small problems with the same optimum.

Each function takes standardised features and class codes. It returns weights of shape
(features, outputs) and one intercept an output: one output for two classes, else one a class.
"""

import numpy as np
from sklearn.linear_model import LogisticRegression

Linear = tuple[np.ndarray, np.ndarray]


def ridge_logistic(Z: np.ndarray, y: np.ndarray, C: float) -> Linear:
    """Multinomial, with an L2 penalty."""
    solver = LogisticRegression(C=C, solver="newton-cg", tol=1e-6)
    if Z.shape[1] <= len(Z):
        return solver.fit(Z, y).coef_.T, solver.intercept_
    # The optimal weights lie in the span of the samples, and a rotation keeps their norm.
    variances, directions = np.linalg.eigh(Z @ Z.T)
    spanned = variances > 1e-10 * variances[-1]
    lengths, directions = np.sqrt(variances[spanned]), directions[:, spanned]
    solver.fit(directions * lengths, y)
    return Z.T @ (directions / lengths @ solver.coef_.T), solver.intercept_


def sparse_logistic(Z: np.ndarray, y: np.ndarray, C: float, l1_ratio: float) -> Linear:
    """Each class against the rest, with an elastic net penalty: L1 alone if `l1_ratio` is 1."""
    solver = LogisticRegression(C=C, l1_ratio=l1_ratio, random_state=0)
    if l1_ratio == 1:
        solver.set_params(solver="liblinear", tol=1e-5, max_iter=1000)
    else:
        solver.set_params(solver="saga", tol=1e-5, max_iter=50_000)
    labels = [1] if y.max() == 1 else range(y.max() + 1)
    weights, intercepts = zip(*(_widened(solver, Z, y == label) for label in labels), strict=True)
    return np.column_stack(weights), np.array(intercepts)


def _widened(
    solver: LogisticRegression, Z: np.ndarray, target: np.ndarray
) -> tuple[np.ndarray, float]:
    """Fit a working set, and widen it until no feature outside would leave zero."""
    working = np.zeros(Z.shape[1], dtype=bool)
    pull = np.abs(target @ Z)
    entering = np.arange(Z.shape[1])
    while len(entering):
        working[entering[np.argsort(-pull[entering], kind="stable")[: max(len(Z), 100)]]] = True
        part = Z[:, working]
        residuals = target - solver.fit(part, target).predict_proba(part)[:, 1]
        pull = solver.C * np.abs(residuals @ Z)
        entering = np.flatnonzero((pull > solver.l1_ratio) & ~working)  # the penalty's slope at 0
    weights = np.zeros(Z.shape[1])
    weights[working] = solver.coef_[0]
    return weights, solver.intercept_[0]
