"""How the built-in names are printed. `Numbers.label` names a config's own methods."""

from cgpfc_cli.methods.catalogue import CLASSIFIER_TITLES, METHODS


def classifier_label(name: str) -> str:
    return CLASSIFIER_TITLES.get(name, name)


def method_label(name: str) -> str:
    return METHODS[name].title if name in METHODS else name
