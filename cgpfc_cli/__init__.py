"""Small readable models and stable gene lists for wide, small-sample data."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `cgpfc --help` loads neither scikit-learn nor Numba.
_HOMES = {
    "BackwardEliminator": "methods.subset_search.sequential",
    "CFS": "methods.cfs",
    "CGPFC": "methods.constructors",
    "Formula": "formula.tree",
    "FormulaClassifier": "methods.formula_classifier.classifier",
    "FormulaModel": "methods.formula_classifier.model",
    "ForwardSelector": "methods.subset_search.sequential",
    "GPFC": "methods.constructors",
    "GeneticSelector": "methods.subset_search.genetic",
    "InputError": "errors",
    "LFSAIRS": "methods.subset_search.lfsairs",
    "RedundancyClustering": "methods.clustering",
    "ScoringClassifier": "methods.scoring.scorer",
    "StableSelector": "methods.stable.selector",
    "load_dataset": "data.loading",
    "load_splits": "experiment.pairing",
    "log_cpm": "preprocessing.library_size",
    "parse_formula": "formula.syntax",
    "simplify": "formula.simplify",
    "to_deap": "formula.export",
    "to_latex": "formula.export",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
