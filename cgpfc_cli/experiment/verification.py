"""Trying a config's outside code before any work. This is what first runs it."""

from pydantic import ValidationError

from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.entries import ClassifierEntry, MethodEntry, combinations
from cgpfc_cli.methods import outside
from cgpfc_cli.methods.adapter import Method, checked_estimator
from cgpfc_cli.parameters import parameter_model


def verify(config: Config) -> None:
    for entry in (*config.methods, *config.classifiers):
        try:
            for reference in entry.references:
                outside.fingerprint(reference)
            if isinstance(entry, MethodEntry):
                _verify_method(config, entry)
            elif isinstance(entry, ClassifierEntry) and entry.estimator:
                Method.of(entry.estimator, entry.settings, "classifier")
        except InputError as error:
            raise InputError(f"{config.name}: {entry.name}: {error}") from None


def _verify_method(config: Config, method: MethodEntry) -> None:
    for choice in combinations(method.tune or {}) if method.references else ():
        settings = method.settings | choice
        if method.estimator:
            checked_estimator(method.estimator, settings)
            continue
        try:
            model = parameter_model(method.definition.estimator)
            model.model_validate(outside.mapped(settings, outside.load))
        except ValidationError as error:
            first = error.errors()[-1]
            raise InputError(f"{first['loc'][0]}: {first['msg']}.") from None
    if method.definition.kind == "classifier":
        datasets = [d for d in config.datasets if method in config.methods_on(d)]
        if any(config.protocol_of(dataset).folds_within_test for dataset in datasets):
            raise InputError("folds_within_test cannot score a method that is a classifier.")
    elif method.tune and not config.classifiers_of(method):
        raise InputError("`tune` needs a classifier to score the candidates.")
