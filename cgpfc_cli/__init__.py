"""Small readable models and stable gene lists for wide, small-sample data."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `cgpfc --help` loads neither scikit-learn nor Numba.
_HOMES = {
    "BackwardEliminator": "selection.sequential",
    "CFS": "selection.cfs",
    "CGPFC": "construction.constructors",
    "Formula": "construction.formula",
    "FormulaClassifier": "construction.classifier",
    "FormulaModel": "construction.model",
    "ForwardSelector": "selection.sequential",
    "GPFC": "construction.constructors",
    "GeneticSelector": "selection.genetic",
    "InputError": "errors",
    "LFSAIRS": "selection.lfsairs",
    "RedundancyClustering": "relevance.clustering",
    "StableSelector": "selection.stable",
    "load_dataset": "data.loading",
    "log_cpm": "data.counts",
    "parse_formula": "construction.syntax",
    "simplify": "construction.simplify",
    "to_deap": "construction.export",
    "to_latex": "construction.export",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
