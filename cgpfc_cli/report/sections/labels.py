"""How the built-in names are printed. A name that a user chose stays as it is."""

from cgpfc_cli.methods.catalogue import OWN

_CLASSIFIERS = {"knn": "k-NN", "nb": "NB", "dt": "DT", "svm": "SVM", "rf": "RF", OWN: "Own"}
_METHODS = {
    name: name.upper()
    for name in [
        "gpfc",
        "cgpfc",
        "lfsairs1",
        "lfsairs2",
        "lfspairs1",
        "lfspairs2",
        "sga",
        "sfs",
        "bes",
    ]
} | {
    "full": "Full",
    "formula": "FormulaClassifier",
    "stable": "StableSelector",
    "f-filter": "F filter",
    "l2": "L2 logistic",
    "l1": "L1 logistic",
    "top-f-svm": "Top-F SVM",
    "forest": "Random forest",
    "best-gene": "Best gene",
}


def classifier_label(name: str) -> str:
    return _CLASSIFIERS.get(name, name)


def method_label(name: str) -> str:
    return _METHODS.get(name, name)
