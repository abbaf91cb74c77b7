"""A config's protocols, data sets, methods and classifiers."""

import json
import math
from collections.abc import Collection
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, PrivateAttr, ValidationInfo, field_validator, model_validator

from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.errors import suggestion
from cgpfc_cli.experiment.section import Name, Section, require_known
from cgpfc_cli.experiment.settings import completed, folder_of
from cgpfc_cli.methods import outside
from cgpfc_cli.methods.adapter import Kind, Method, Settings, Shared
from cgpfc_cli.methods.catalogue import METHODS
from cgpfc_cli.methods.scoring.classifiers import CLASSIFIERS
from cgpfc_cli.parameters import Count

MAX_SEEDS = 10_000
MAX_COMBINATIONS = 1000
FILE_KEYS = ("source", "labels", "gene_map")
Seeds = Annotated[int, Field(ge=1, le=MAX_SEEDS)]
Folds = Annotated[int, Field(ge=2)]
Choices = dict[str, Annotated[list[JsonValue], Field(min_length=1)]]


def _named(given: Any, key: str, known: Collection[str]) -> Any:
    """`x`, `{name: x}` and `{key: x}` all mean `{name: x, key: x}`. Known names ignore case."""
    given = {key: given} if isinstance(given, str) else given
    if isinstance(given, dict) and isinstance(reference := given.get("estimator"), str):
        if key in given:
            raise ValueError(f"Give `{key}` or `estimator`, not both.")
        return {"name": outside.split(reference)[1] or reference, **given}
    if isinstance(given, dict) and isinstance(value := given.get(key, given.get("name")), str):
        value = value.lower() if value.lower() in known else value
        name = Path(value).name.partition(".")[0] if key == "source" else value
        return {"name": name, **given, key: value}
    return given


def combinations(choices: Choices) -> list[Settings]:
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


class Protocol(Section):
    kind: Literal["cross-validation", "holdout", "leave-one-batch-out", "validation"] = (
        "cross-validation"
    )
    folds: Folds = 10
    test_size: Annotated[float, Field(gt=0, lt=1)] = 0.3
    fixed_split: bool = False
    folds_within_test: Folds | None = None

    @classmethod
    def _expanded(cls, given: Any) -> Any:
        return {"kind": given} if isinstance(given, str) else given


class Source(Section, ReadOptions):
    """A benchmark or a file, and how to read it."""

    name: Name
    source: str
    normalise: Literal["auto", "log-cpm", "none"] = "auto"
    sort_samples: bool = False
    genes_of: "Source | None" = None
    batches: tuple[Name, ...] = ()  # several fields that together make the batch

    @classmethod
    def _expanded(cls, given: Any) -> Any:
        return _named(given, "source", benchmarks())

    @field_validator(*FILE_KEYS, check_fields=False)
    @classmethod
    def _located(cls, source: str | None, info: ValidationInfo) -> str | None:
        if source is None or (info.field_name == "source" and source in benchmarks()):
            return source
        path = folder_of(info) / Path(source).expanduser()
        if not path.exists() and not (info.context or {}).get("is_stored"):
            near = f" Nor is it a benchmark. {suggestion(source, benchmarks())}"
            raise ValueError(f"There is no file {path}.{'' if path.suffix else near}")
        return str(path.absolute())

    @property
    def batch_fields(self) -> tuple[str, ...]:
        return self.batches or ((self.batch,) if self.batch else ())

    @property
    def read_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(ReadOptions.model_fields), exclude_defaults=True)


class DatasetEntry(Source):
    keep_top: Count | None = None
    standardise: bool = False
    shuffle_labels: bool = False
    protocol: Protocol | None = None
    seeds: Seeds | None = None
    suite: Name | None = None
    validation: tuple[Source, ...] = ()
    # Set in the entries that `validation` makes, one for each of its cohorts.
    trained_on: Name | None = None
    tested_on: Name | None = None

    @classmethod
    def _expanded(cls, given: Any) -> Any:
        if isinstance(given, dict):
            given = {"suite" if key == "panel" else key: value for key, value in given.items()}
        return super()._expanded(given)

    @property
    def test_position(self) -> int:
        return [c.name for c in self.validation].index(self.tested_on) if self.tested_on else 0

    def spelled_out(self, protocol: Protocol) -> list[Self]:
        """This data set under its protocol, then trained on whole for each validation cohort."""
        is_only_validated = (self.protocol or protocol).kind == "validation"
        if is_only_validated and not self.validation:
            raise ValueError(f"{self.name} has the protocol `validation`, but no such key.")
        if self.tested_on:
            require_known([self.tested_on], [c.name for c in self.validation], "tested_on")
            return [self]
        common = {"trained_on": self.name, "protocol": Protocol(kind="validation")}
        pairs = [
            self.model_copy(
                update=common | {"name": f"{self.name} to {c.name}", "tested_on": c.name}
            )
            for c in self.validation
        ]
        return pairs if is_only_validated else [self.model_copy(update={"validation": ()}), *pairs]


class _Estimator(Section):
    name: Name
    estimator: str | None = None

    @field_validator("estimator")
    @classmethod
    def _located(cls, reference: str, info: ValidationInfo) -> str:
        return outside.located(reference, folder_of(info))

    @property
    def references(self) -> list[str]:
        """All the outside code that it names."""
        named = outside.references(self.model_dump(include={"settings", "tune"}))
        return [self.estimator, *named] if self.estimator else named


class ClassifierEntry(_Estimator):
    classifier: str | None = None
    settings: dict[str, Any] = Field({}, validate_default=True)

    @classmethod
    def _expanded(cls, given: Any) -> Any:
        return _named(given, "classifier", CLASSIFIERS)

    @field_validator("classifier")
    @classmethod
    def _known(cls, classifier: str) -> str:
        require_known([classifier], CLASSIFIERS, "classifier")
        return classifier

    @field_validator("settings")
    @classmethod
    def _complete(cls, given: Settings, info: ValidationInfo) -> Settings:
        return completed(CLASSIFIERS.get(info.data.get("classifier") or ""), given, info)


class MethodEntry(_Estimator):
    method: str | None = None
    kind: Kind | None = None
    settings: dict[str, Any] = Field({}, validate_default=True)
    tune: Choices | None = None
    tune_folds: Folds | None = None
    grid: Choices | None = None
    grid_of: Name | None = None  # set in the entries that `grid` makes, one for each combination
    datasets: tuple[Name, ...] | None = None
    classifiers: tuple[Name, ...] | None = None
    _definition: Method | None = PrivateAttr(None)

    @classmethod
    def _expanded(cls, given: Any) -> Any:
        return _named(given, "method", METHODS)

    @field_validator("method")
    @classmethod
    def _known(cls, method: str) -> str:
        require_known([method], METHODS, "method")
        return method

    @field_validator("settings")
    @classmethod
    def _complete(cls, given: Settings, info: ValidationInfo) -> Settings:
        if method := METHODS.get(info.data.get("method") or ""):
            return completed(method.estimator, method.presets | given, info)
        return completed(None, given, info)

    @field_validator("tune", "grid")
    @classmethod
    def _valid_choices(cls, choices: Choices, info: ValidationInfo) -> Choices:
        if (count := math.prod(map(len, choices.values()))) > MAX_COMBINATIONS:
            raise ValueError(f"{count:,} combinations are more than {MAX_COMBINATIONS:,}.")
        checked = {
            key: [cls._complete({key: value}, info).get(key) for value in values]
            for key, values in choices.items()
        }
        return json.loads(json.dumps(checked))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.kind and not self.estimator:
            raise ValueError("`kind` goes with `estimator`; a built-in method has its own.")
        if both := sorted((self.tune or {}).keys() & (self.grid or {}).keys()):
            raise ValueError(f"{both[0]} cannot be in both `tune` and `grid`.")
        return self

    def spelled_out(self) -> list[Self]:
        """One method for each combination of `grid`."""
        if not self.grid or self.grid_of:
            return [self]
        return [
            self.model_copy(
                update={
                    "name": " ".join(
                        [self.name, *(f"{k}={value_text(v)}" for k, v in point.items())]
                    ),
                    "settings": self.settings | point,
                    "grid": {key: [value] for key, value in point.items()},
                    "grid_of": self.name,
                }
            )
            for point in combinations(self.grid)
        ]

    @property
    def definition(self) -> Method:
        """Imports an outside estimator, unless a finished run has said what it is."""
        if self.estimator and not self._definition:
            first = self.settings | combinations(self.tune or {})[0]
            self._definition = Method.of(self.estimator, first, self.kind)
        return self._definition or METHODS[self.method or ""]

    def declare(self, kind: Kind, feature_sets: list[str]) -> None:
        if self.estimator:
            self._definition = Method(self.estimator, kind, tuple(feature_sets), is_outside=True)

    @property
    def shared(self) -> Shared | None:
        """A tuned method shares nothing: its settings are not known beforehand."""
        declared = None if self.tune else self.definition.shared
        return declared(self.settings) if declared else None

    @property
    def threshold(self) -> float | None:
        """Its key in clusters.csv, if the method clusters."""
        return shared.settings.get("threshold") if (shared := self.shared) else None


def value_text(value: Any) -> str:
    """A file's folder would make the name differ between machines."""
    short = outside.mapped(value, lambda reference: outside.split(reference)[1])
    return short if isinstance(short, str) else json.dumps(short)
