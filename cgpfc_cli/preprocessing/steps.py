"""Preprocessing as a list of fitted steps, which JSON can hold and exported code can repeat."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from cgpfc_cli.preprocessing import imputation, library_size, scaling


class Operation(NamedTuple):
    """`apply(X, **learn(training))` uses only NumPy, and treats each sample on its own."""

    apply: Callable[..., np.ndarray]
    learn: Callable[[np.ndarray], dict[str, Any]] | None = None


def take_columns(X: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return X.take(columns, axis=1)


def log2(X: np.ndarray) -> np.ndarray:
    """A value that is not positive counts as lower than any other."""
    return np.log2(np.maximum(X, 5e-324))


OPERATIONS = {
    "log2": Operation(log2),
    "log-cpm": Operation(library_size.log_cpm),
    "fill-low": Operation(imputation.fill_low),
    "fill-high": Operation(imputation.fill_high),
    "fill-medians": Operation(imputation.fill_medians, imputation.learn_medians),
    "columns": Operation(take_columns),
    "standardise": Operation(scaling.standardise, scaling.learn_moments),
}


class Step(NamedTuple):
    name: str
    learnt: dict[str, np.ndarray]

    @classmethod
    def fit(cls, name: str, training: np.ndarray) -> Self:
        learn = OPERATIONS[name].learn
        return cls(name, learn(training) if learn else {})

    def to_dict(self) -> dict[str, Any]:
        return {"step": self.name} | {key: value.tolist() for key, value in self.learnt.items()}

    @classmethod
    def from_dict(cls, content: dict[str, Any]) -> Self:
        return cls(content["step"], {k: np.array(v) for k, v in content.items() if k != "step"})


def apply_steps(steps: Iterable[Step], X: np.ndarray) -> np.ndarray:
    for step in steps:
        X = OPERATIONS[step.name].apply(X, **step.learnt)
    return X


def steps_source(steps: list[Step]) -> str:
    """Python that defines `preprocess(X)` from the very functions that `apply_steps` calls."""
    functions = [OPERATIONS[step.name].apply for step in steps]
    lines = ["def preprocess(X):"]
    for step, function in zip(steps, functions, strict=True):
        arguments = "".join(f", {k}=np.array({v.tolist()!r})" for k, v in step.learnt.items())
        lines.append(f"    X = {function.__name__}(X{arguments})")
    sources = map(inspect.getsource, dict.fromkeys(functions))
    return "\n\n".join([*sources, "\n".join([*lines, "    return X\n"])])
