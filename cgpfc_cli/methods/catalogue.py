"""The table of methods that a config can name."""

from importlib import import_module
from typing import Any, Literal, NamedTuple

Kind = Literal["baseline", "constructor", "selector", "classifier"]

OWN = "own"  # the classifier of a method that predicts by itself


class Method(NamedTuple):
    """An estimator, and how an experiment uses it.

    A "baseline" transforms every feature, a "constructor" evolves formulas and a "selector" picks
    features; the config's classifiers score what they give. A "classifier" predicts by itself.
    Raise `version` whenever the same settings would give other results: stored ones are then
    computed again.
    """

    path: str
    kind: Kind
    feature_sets: tuple[str, ...]
    presets: dict[str, Any] = {}  # noqa: RUF012  (never changed)
    version: int = 1

    @property
    def estimator(self) -> type:
        module, _, name = self.path.rpartition(".")
        return getattr(import_module(f"cgpfc_cli.{module}"), name)


_FULL, _SELECTED, _BOTH = ("full",), ("selected",), ("constructed", "combined")
_LFSAIRS = "methods.subset_search.lfsairs.LFSAIRS"

METHODS = {
    "full": Method("methods.constructors.AllFeatures", "baseline", _FULL),
    "gpfc": Method("methods.constructors.GPFC", "constructor", _BOTH),
    "cgpfc": Method("methods.constructors.CGPFC", "constructor", _BOTH),
    "rfc": Method("methods.clustering.RedundancyClustering", "selector", _SELECTED),
    "cfs": Method("methods.cfs.CFS", "selector", _SELECTED),
    "lfsairs1": Method(_LFSAIRS, "selector", _SELECTED, {"version": 1, "n_partitions": 1}),
    "lfsairs2": Method(_LFSAIRS, "selector", _SELECTED, {"version": 2, "n_partitions": 1}),
    "lfspairs1": Method(_LFSAIRS, "selector", _SELECTED, {"version": 1, "n_partitions": 2}),
    "lfspairs2": Method(_LFSAIRS, "selector", _SELECTED, {"version": 2, "n_partitions": 2}),
    "sga": Method("methods.subset_search.genetic.GeneticSelector", "selector", _SELECTED),
    "sfs": Method("methods.subset_search.sequential.ForwardSelector", "selector", _SELECTED),
    "bes": Method("methods.subset_search.sequential.BackwardEliminator", "selector", _SELECTED),
    "stable": Method("methods.stable.selector.StableSelector", "selector", _SELECTED),
    "f-filter": Method("methods.f_filter.FFilter", "selector", _SELECTED),
    "formula": Method(
        "methods.formula_classifier.classifier.FormulaClassifier", "classifier", ("constructed",)
    ),
    "l2": Method("methods.baselines.classifiers.RidgeLogistic", "classifier", _FULL),
    "l1": Method("methods.baselines.classifiers.LassoLogistic", "classifier", _SELECTED),
    "top-f-svm": Method("methods.baselines.classifiers.TopFSVM", "classifier", _SELECTED),
    "forest": Method("methods.baselines.classifiers.Forest", "classifier", _FULL),
    "best-gene": Method("methods.baselines.classifiers.BestGene", "classifier", _SELECTED),
}
