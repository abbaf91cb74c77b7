"""What an experiment is: data sets, methods, classifiers and a protocol."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.errors import InputError, suggestion
from cgpfc_cli.experiment.reporting import CheckSettings, ReportSettings
from cgpfc_cli.experiment.section import Name, Section, require_keys, require_known
from cgpfc_cli.methods.catalogue import METHODS, Method
from cgpfc_cli.methods.scoring.classifiers import CLASSIFIERS
from cgpfc_cli.parameters import Count, parameter_model

MAX_SEEDS = 10_000
Seeds = Annotated[int, Field(ge=1, le=MAX_SEEDS)]
Folds = Annotated[int, Field(ge=2)]


def _named(
    given: Any, key: str, known: Collection[str], name_of: Callable[[str], str] = str
) -> Any:
    """`x`, `{name: x}` and `{key: x}` all mean `{name: x, key: x}`. Known names ignore case."""
    given = {key: given} if isinstance(given, str) else given
    if isinstance(given, dict) and isinstance(value := given.get(key, given.get("name")), str):
        value = value.lower() if value.lower() in known else value
        return {"name": name_of(value), **given, key: value}
    return given


def _resolved(target: Callable[..., Any], given: dict[str, Any]) -> dict[str, Any]:
    """Every setting of an estimator or classifier, checked, with the defaults filled in."""
    model = parameter_model(target)
    require_keys(given, model)
    if "random_state" in given:
        raise ValueError("random_state follows from the experiment's seeds; remove it.")
    return model.model_validate(given).model_dump(exclude={"random_state"})


class Protocol(Section):
    kind: Literal["cross-validation", "holdout"] = "cross-validation"
    folds: Folds = 10
    test_size: Annotated[float, Field(gt=0, lt=1)] = 0.3
    fixed_split: bool = False
    folds_within_test: Folds | None = None

    @classmethod
    def _expanded(cls, given: Any) -> Any:
        return {"kind": given} if isinstance(given, str) else given


class DatasetEntry(Section, ReadOptions):
    name: Name
    source: str
    normalise: Literal["auto", "log-cpm", "none"] = "auto"
    keep_top: Count | None = None
    standardise: bool = False
    shuffle_labels: bool = False
    protocol: Protocol | None = None
    seeds: Seeds | None = None
    panel: Name | None = None

    @classmethod
    def _expanded(cls, given: Any) -> Any:
        return _named(given, "source", benchmarks(), lambda path: Path(path).name.partition(".")[0])

    @field_validator("source", "labels")
    @classmethod
    def _located(cls, source: str | None, info: ValidationInfo) -> str | None:
        if source is None or (info.field_name == "source" and source in benchmarks()):
            return source
        path = (info.context or {}).get("folder", Path()) / Path(source).expanduser()
        if not path.exists():
            near = f" Nor is it a benchmark. {suggestion(source, benchmarks())}"
            raise ValueError(f"There is no file {path}.{'' if path.suffix else near}")
        return str(path.absolute())

    @property
    def read_options(self) -> dict[str, Any]:
        return self.model_dump(include=set(ReadOptions.model_fields), exclude_defaults=True)


class ClassifierEntry(Section):
    name: Name
    classifier: str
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
    def _complete(cls, given: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        is_known = "classifier" in info.data
        return _resolved(CLASSIFIERS[info.data["classifier"]], given) if is_known else given


class MethodEntry(Section):
    name: Name
    method: str
    settings: dict[str, Any] = Field({}, validate_default=True)
    datasets: tuple[Name, ...] | None = None
    classifiers: tuple[Name, ...] | None = None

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
    def _complete(cls, given: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
        method = METHODS.get(info.data.get("method", ""))
        return _resolved(method.estimator, method.presets | given) if method else given

    @property
    def definition(self) -> Method:
        return METHODS[self.method]

    @property
    def threshold(self) -> float | None:
        """The redundancy threshold, if the method clusters."""
        is_clustered = self.settings.get("terminals") == "representatives"
        return self.settings["threshold"] if is_clustered else None


class Config(Section):
    """docs/config.md describes each key."""

    name: str
    description: str = ""
    seeds: Seeds = 30
    protocol: Protocol = Protocol()
    datasets: Annotated[tuple[DatasetEntry, ...], Field(min_length=1)]
    methods: Annotated[tuple[MethodEntry, ...], Field(min_length=1)]
    classifiers: Annotated[
        tuple[ClassifierEntry, ...], Field(min_length=1, validate_default=True)
    ] = ("knn", "nb", "dt")  # type: ignore[assignment]
    feature_sets: Annotated[tuple[Literal["constructed", "combined"], ...], Field(min_length=1)] = (
        "constructed",
        "combined",
    )
    report: ReportSettings = ReportSettings()
    check: CheckSettings = CheckSettings()

    @field_validator("name")
    @classmethod
    def _plain_folder_name(cls, name: str) -> str:
        if not name.strip(". ") or set(name) & set("/\\:\0") or len(name) > 200:
            raise ValueError("It names the output folder, so it cannot hold /, \\ or a colon.")
        return name

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("datasets", "methods", "classifiers"):
            name, count = Counter(_names(getattr(self, key))).most_common(1)[0]
            if count > 1:
                raise ValueError(f"{key} lists {name!r} twice. Give each entry its own `name`.")
        for method in self.methods:
            place = f"in the entry of method {method.name!r}:"
            require_known(method.datasets or (), _names(self.datasets), f"data set {place}")
            require_known(method.classifiers or (), _names(self.classifiers), f"classifier {place}")
        if self.report.reference:
            require_known([self.report.reference], _names(self.methods), "report.reference")
        for dataset in self.datasets:
            kinds = {method.definition.kind for method in self.methods_on(dataset)}
            if self.protocol_of(dataset).folds_within_test and "classifier" in kinds:
                raise ValueError("folds_within_test cannot score a method that is a classifier.")
        return self

    def protocol_of(self, dataset: DatasetEntry) -> Protocol:
        return dataset.protocol or self.protocol

    def seeds_of(self, dataset: DatasetEntry) -> int:
        return dataset.seeds or self.seeds

    def methods_on(self, dataset: DatasetEntry) -> list[MethodEntry]:
        return [m for m in self.methods if m.datasets is None or dataset.name in m.datasets]

    def classifiers_of(self, method: MethodEntry) -> list[ClassifierEntry]:
        wanted = method.classifiers
        return [c for c in self.classifiers if wanted is None or c.name in wanted]

    def feature_sets_of(self, method: MethodEntry) -> tuple[str, ...]:
        definition = method.definition
        return self.feature_sets if definition.kind == "constructor" else definition.feature_sets

    def narrowed(
        self, seeds: int | None = None, datasets: Sequence[str] = (), methods: Sequence[str] = ()
    ) -> Self:
        """The part of this experiment that `--seeds`, `--dataset` and `--method` ask for."""
        try:
            require_known(datasets, _names(self.datasets), "--dataset")
            require_known(methods, _names(self.methods), "--method")
        except ValueError as error:
            raise InputError(str(error)) from None
        wanted = [m for m in self.methods if not methods or m.name in methods]
        pairs = [
            (dataset.name, method.name)
            for dataset in self.datasets
            for method in self.methods_on(dataset)
            if method in wanted and (not datasets or dataset.name in datasets)
        ]
        if not pairs:
            raise InputError("None of these methods runs on these data sets.")
        kept_datasets, kept_methods = map(set, zip(*pairs, strict=True))
        parts = {
            "seeds": seeds or self.seeds,
            "datasets": tuple(
                d.model_copy(update={"seeds": min(d.seeds, seeds)}) if d.seeds and seeds else d
                for d in self.datasets
                if d.name in kept_datasets
            ),
            "methods": tuple(
                m.model_copy(update={"datasets": tuple(d for d, n in pairs if n == m.name)})
                if m.datasets
                else m
                for m in wanted
                if m.name in kept_methods
            ),
        }
        if self.report.reference not in kept_methods:
            parts["report"] = self.report.model_copy(update={"reference": None})
        return self.model_copy(update=parts)

    def coverage(self) -> dict[tuple[str, str], int]:
        """The number of seeds of each data set and method."""
        return {
            (d.name, m.name): self.seeds_of(d) for d in self.datasets for m in self.methods_on(d)
        }


def _names(entries: Sequence[DatasetEntry | MethodEntry | ClassifierEntry]) -> list[str]:
    return [entry.name for entry in entries]
