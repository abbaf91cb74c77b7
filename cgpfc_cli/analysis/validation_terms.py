"""What a user asks of a validation, and which of a cohort's classes are which of the model's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from shlex import quote

import pandas as pd

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.labels import advice_on_labels, label_choices
from cgpfc_cli.data.names import listing
from cgpfc_cli.errors import InputError, suggestion
from cgpfc_cli.methods.formula_classifier.judging import Adapt

_ABSENCE = re.compile(
    r"\b(controls?|ctrl|normal|healthy|benign|latent|well|negative|neg|no|non|not|false|wt)\b|^-$"
)


@dataclass(frozen=True)
class Terms:
    """The options of `cgpfc validate` of the same names."""

    adapt: bool = False
    mixed: bool = False
    positive: str | None = None
    prevalence: float | None = None
    threshold: float | None = None
    same_class: Sequence[str] = ()

    @property
    def adaptation(self) -> Adapt:
        return "mixed" if self.mixed else self.adapt


def check_cohort(
    classes: Sequence[str], cohort: Dataset, terms: Terms
) -> tuple[pd.Series, str | None]:
    """Each sample's class as the model spells it (empty to leave it out), and the positive class.

    Only a model of more than two classes may have no positive one.
    """
    y = _class_field(classes, cohort) if cohort.y is None else cohort.y
    theirs = sorted(set(y) - {""})
    names = {name: found for name in theirs if (found := _spelt_as(name, classes))}
    names |= dict(_same_class(text, theirs, classes) for text in terms.same_class)
    if unknown := [name for name in theirs if name not in names]:
        free = [name for name in classes if name not in names.values()] or classes
        raise InputError(
            f"{cohort.name}: the model knows {listing(classes, 12)}, but {y.name!r} has "
            f"{listing(unknown, 12)}. Say which is which, as in --same-class "
            f"{quote(f'{unknown[0]}={free[0]}')}, leave a class out with --same-class "
            f"{quote(f'{unknown[0]}=')}, or choose another --label."
        )
    return y.map(names | {"": ""}), _positive(classes, names, terms)


def _class_field(classes: Sequence[str], cohort: Dataset) -> pd.Series:
    """The one field that holds the model's classes, or else the one that could hold any."""
    fields = cohort.fields.to_dict("list")
    fitting = [
        name
        for name, values in fields.items()
        if any(values) and all(_spelt_as(value, classes) for value in set(values) - {""})
    ]
    if len(choices := fitting or label_choices(fields)) != 1:
        raise InputError(f"{cohort.name}: {advice_on_labels(fields)}")
    return cohort.fields[choices[0]]


def _spelt_as(name: str, choices: Sequence[str]) -> str | None:
    """Signs count, as in ER+ and ER-; case and the mark between two words do not."""

    def folded(text: str) -> str:
        return re.sub(r"(?<=[a-z])[ _-](?=[a-z])", " ", text.strip().casefold())

    alike = [choice for choice in choices if folded(choice) == folded(name)]
    return name if name in choices else alike[0] if len(alike) == 1 else None


def _same_class(text: str, theirs: Sequence[str], ours: Sequence[str]) -> tuple[str, str]:
    for sign in re.finditer("=", text):  # a class may be called >=50
        left, right = _spelt_as(text[: sign.start()], theirs), text[sign.end() :]
        if left and (found := right and _spelt_as(right, ours)) is not None:
            return left, found
    raise InputError(
        f"--same-class {text!r}: write one of the file's classes ({listing(theirs, 12)}), then =, "
        f"then one of the model's ({listing(ours, 12)}) or nothing."
    )


def _positive(classes: Sequence[str], names: dict[str, str], terms: Terms) -> str | None:
    if terms.positive is not None:
        found = _spelt_as(terms.positive, classes) or names.get(terms.positive)
        if not found:
            advice = suggestion(terms.positive, classes)
            raise InputError(f"--positive: the model has no class {terms.positive!r}. {advice}")
        return found
    present = [c for c in classes if not _ABSENCE.search(c.casefold().replace("_", " "))]
    if len(classes) == 2 and len(present) == 1:
        return present[0]
    if terms.prevalence is not None or terms.threshold is not None:
        raise InputError(
            "--prevalence and --threshold are those of one class. Name it with --positive: "
            f"{listing(classes, 12)}."
        )
    return classes[1] if len(classes) == 2 else None
