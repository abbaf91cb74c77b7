"""What the papers' methods share within a split, and how a formula is applied from its record."""

from functools import lru_cache

import numpy as np

from cgpfc_cli.formula.syntax import parse_formula
from cgpfc_cli.methods import outside
from cgpfc_cli.methods.adapter import Record, Settings, Shared
from cgpfc_cli.methods.clustering import RedundancyClustering, loose_pairs, silhouettes
from cgpfc_cli.methods.constructors import combined_features
from cgpfc_cli.methods.subset_search.gene_sets import bootstrap_gene_sets
from cgpfc_cli.preprocessing.scaling import Scaling

_parsed = lru_cache(maxsize=16)(parse_formula)  # each feature set replays the same formulas


def clusters(settings: Settings) -> Shared | None:
    is_clustered = settings["terminals"] == "representatives"
    return (
        Shared("cluster", cluster, {"threshold": settings["threshold"]}) if is_clustered else None
    )


def gene_sets(settings: Settings) -> Shared:
    return Shared("gene sets", draw_gene_sets, {"n_sets": settings["n_groups"]})


def cluster(X: np.ndarray, y: np.ndarray, seed: int, threshold: float) -> Record:
    clustering = RedundancyClustering(threshold).fit(X, y)
    published, usual = silhouettes(X, clustering.labels_)
    return {
        "fit_arguments": {"representatives": clustering.representatives_.tolist()},
        "n_clusters": clustering.n_clusters_,
        "silhouette": _rounded(published),
        "usual_silhouette": _rounded(usual),
        "loose_pairs": _rounded(loose_pairs(X, clustering.labels_, threshold)),
        "n_relevant": int(np.count_nonzero(clustering.labels_ >= 0)),
        "used_fallback": clustering.used_fallback_,
        "threshold": threshold,
    }


def _rounded(value: float) -> float | None:
    """It comes from float32 matrix products, whose last digits mean nothing."""
    return None if np.isnan(value) else round(float(value), 4)


def draw_gene_sets(X: np.ndarray, y: np.ndarray, seed: int, n_sets: int) -> Record:
    codes = np.unique(y, return_inverse=True)[1]
    drawn = bootstrap_gene_sets(X, codes, n_sets, np.random.default_rng(seed))
    return {"fit_arguments": {"feature_groups": [columns.tolist() for columns in drawn]}}


def replay_formulas(
    record: Record, settings: Settings, feature_set: str, train: np.ndarray, test: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    functions = outside.mapped(settings["functions"], outside.load)
    formulas = [_parsed(text, tuple(functions)) for text in record["formulas"]]
    scaled = Scaling.fit(train, settings["values"]).transform(np.vstack([train, test]))
    width = None if feature_set == "combined" else len(formulas)
    features = combined_features(formulas, scaled)[:, :width]
    return features[: len(train)], features[len(train) :]
