"""How the built-in names are printed. `Numbers.label` names a config's own methods."""

from cgpfc_cli.methods.catalogue import METHODS, OWN

_CLASSIFIERS = {"knn": "k-NN", "nb": "NB", "dt": "DT", "svm": "SVM", "rf": "RF", OWN: "Own"}


def classifier_label(name: str) -> str:
    return _CLASSIFIERS.get(name, name)


def method_label(name: str) -> str:
    return METHODS[name].title if name in METHODS else name
