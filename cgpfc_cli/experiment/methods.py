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
_LFSAIRS = "selection.lfsairs.LFSAIRS"

METHODS = {
    "full": Method("construction.constructors.AllFeatures", "baseline", _FULL),
    "gpfc": Method("construction.constructors.GPFC", "constructor", _BOTH),
    "cgpfc": Method("construction.constructors.CGPFC", "constructor", _BOTH),
    "rfc": Method("relevance.clustering.RedundancyClustering", "selector", _SELECTED),
    "cfs": Method("selection.cfs.CFS", "selector", _SELECTED),
    "lfsairs1": Method(_LFSAIRS, "selector", _SELECTED, {"version": 1, "n_partitions": 1}),
    "lfsairs2": Method(_LFSAIRS, "selector", _SELECTED, {"version": 2, "n_partitions": 1}),
    "lfspairs1": Method(_LFSAIRS, "selector", _SELECTED, {"version": 1, "n_partitions": 2}),
    "lfspairs2": Method(_LFSAIRS, "selector", _SELECTED, {"version": 2, "n_partitions": 2}),
    "sga": Method("selection.genetic.GeneticSelector", "selector", _SELECTED),
    "sfs": Method("selection.sequential.ForwardSelector", "selector", _SELECTED),
    "bes": Method("selection.sequential.BackwardEliminator", "selector", _SELECTED),
    "stable": Method("selection.stable.StableSelector", "selector", _SELECTED),
    "f-filter": Method("selection.filter.FFilter", "selector", _SELECTED),
    "formula": Method("construction.classifier.FormulaClassifier", "classifier", ("constructed",)),
    "l2": Method("classifiers.baselines.RidgeLogistic", "classifier", _FULL),
    "l1": Method("classifiers.baselines.LassoLogistic", "classifier", _SELECTED),
    "top-f-svm": Method("classifiers.baselines.TopFSVM", "classifier", _SELECTED),
    "forest": Method("classifiers.baselines.Forest", "classifier", _FULL),
    "best-gene": Method("classifiers.baselines.BestGene", "classifier", _SELECTED),
}
