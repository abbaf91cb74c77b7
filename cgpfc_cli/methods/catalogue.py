"""The methods that a config can name."""

from typing import Any

from cgpfc_cli.methods.adapter import Method
from cgpfc_cli.methods.formula_classifier.ranking import rank_scores
from cgpfc_cli.methods.shared import clusters, gene_sets, replay_formulas

OWN = "own"  # the classifier of a method that predicts by itself
CLASSIFIER_TITLES = {"knn": "k-NN", "nb": "NB", "dt": "DT", "svm": "SVM", "rf": "RF", OWN: "Own"}


def _selector(path: str, title: str, **more: Any) -> Method:
    return Method(path, "selector", ("selected",), title, **more)


def _classifier(path: str, title: str, feature_set: str = "selected", **more: Any) -> Method:
    return Method(path, "classifier", (feature_set,), title, **more)


def _constructor(name: str) -> Method:
    path, feature_sets = f"constructors.{name}", ("constructed", "combined")
    return Method(path, "constructor", feature_sets, name, shared=clusters, replay=replay_formulas)


def _immune(title: str, version: int, n_partitions: int) -> Method:
    presets = {"version": version, "n_partitions": n_partitions}
    return _selector("subset_search.lfsairs.LFSAIRS", title, presets=presets, shared=gene_sets)


METHODS = {
    "full": Method("constructors.AllFeatures", "transformer", ("full",), "Full"),
    "gpfc": _constructor("GPFC"),
    "cgpfc": _constructor("CGPFC"),
    "rfc": _selector("clustering.RedundancyClustering", "RFC"),
    "cfs": _selector("cfs.CFS", "CFS"),
    "lfsairs1": _immune("LFSAIRS1", version=1, n_partitions=1),
    "lfsairs2": _immune("LFSAIRS2", version=2, n_partitions=1),
    "lfspairs1": _immune("LFSPAIRS1", version=1, n_partitions=2),
    "lfspairs2": _immune("LFSPAIRS2", version=2, n_partitions=2),
    "sga": _selector("subset_search.genetic.GeneticSelector", "SGA", shared=gene_sets),
    "sfs": _selector("subset_search.sequential.ForwardSelector", "SFS"),
    "bes": _selector("subset_search.sequential.BackwardEliminator", "BES"),
    "stable": _selector("stable.selector.StableSelector", "StableSelector"),
    "f-filter": _selector("f_filter.FFilter", "F filter"),
    "formula": _classifier(
        "formula_classifier.classifier.FormulaClassifier",
        "FormulaClassifier",
        "constructed",
        per_sample=rank_scores,
    ),
    "l2": _classifier("baselines.classifiers.RidgeLogistic", "L2 logistic", "full"),
    "l1": _classifier("baselines.classifiers.LassoLogistic", "L1 logistic"),
    "elastic-net": _classifier("baselines.classifiers.ElasticNetLogistic", "Elastic net"),
    "top-pairs": _classifier("baselines.top_pairs.TopScoringPairs", "Top-scoring pairs"),
    "top-f-svm": _classifier("baselines.classifiers.TopFSVM", "Top-F SVM"),
    "forest": _classifier("baselines.classifiers.Forest", "Random forest", "full"),
    "best-gene": _classifier("baselines.classifiers.BestGene", "Best gene"),
}
