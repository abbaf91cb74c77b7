"""What an experiment is: data sets, methods, classifiers and a protocol."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.entries import (
    ClassifierEntry,
    DatasetEntry,
    MethodEntry,
    Protocol,
    Seeds,
    Source,
)
from cgpfc_cli.experiment.reporting import CheckSettings, ReportSettings
from cgpfc_cli.experiment.section import Section, require_known
from cgpfc_cli.parameters import Natural

STABILITY_SHUFFLES = 2


class Config(Section):
    """docs/config.md describes each key."""

    name: str
    description: str = ""
    seeds: Seeds = 30
    first_seed: Natural = 0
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
    stability_shuffles: Natural | None = None
    report: ReportSettings = ReportSettings()
    check: CheckSettings = CheckSettings()

    @field_validator("name")
    @classmethod
    def _plain_folder_name(cls, name: str) -> str:
        if not name.strip(". ") or set(name) & set("/\\:\0") or len(name) > 200:
            raise ValueError("It names the output folder, so it cannot hold /, \\ or a colon.")
        return name

    @field_validator("datasets", mode="before")
    @classmethod
    def _cohorts_looked_up(cls, given: Any) -> Any:
        if not isinstance(given, list | tuple):
            return given
        entries = [DatasetEntry._expanded(entry) for entry in given]
        by_name = {str(e.get("name")): e for e in entries if isinstance(e, dict)}
        return [
            entry | {"validation": [_cohort(c, entry, by_name) for c in entry["validation"]]}
            if isinstance(entry, dict) and isinstance(entry.get("validation"), list)
            else entry
            for entry in entries
        ]

    @field_validator("datasets")
    @classmethod
    def _with_validation(
        cls, datasets: tuple[DatasetEntry, ...], info: ValidationInfo
    ) -> tuple[DatasetEntry, ...]:
        protocol = info.data.get("protocol", Protocol())
        return tuple(one for dataset in datasets for one in dataset.spelled_out(protocol))

    @field_validator("methods")
    @classmethod
    def _with_grids(cls, methods: tuple[MethodEntry, ...]) -> tuple[MethodEntry, ...]:
        return tuple(one for method in methods for one in method.spelled_out())

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("datasets", "methods", "classifiers"):
            name, count = Counter(entry.name for entry in getattr(self, key)).most_common(1)[0]
            if count > 1:
                raise ValueError(f"{key} lists {name!r} twice. Give each entry its own `name`.")
        for method in self.methods:
            place = f"in the entry of method {method.name!r}:"
            require_known(method.datasets or (), _names(self.datasets), f"data set {place}")
            require_known(method.classifiers or (), _names(self.classifiers), f"classifier {place}")
        if self.report.reference:
            names = [method.name for method in self.methods]
            require_known([self.report.reference], names, "report.reference")
        return self

    @property
    def references(self) -> tuple[str, ...]:
        """All the outside code that it names."""
        entries = (*self.methods, *self.classifiers)
        return tuple(sorted({one for entry in entries for one in entry.references}))

    def protocol_of(self, dataset: DatasetEntry) -> Protocol:
        return dataset.protocol or self.protocol

    def seeds_of(self, dataset: DatasetEntry) -> int:
        return dataset.seeds or self.seeds

    def seed_range(self, dataset: DatasetEntry) -> range:
        return range(self.first_seed, self.first_seed + self.seeds_of(dataset))

    def methods_on(self, dataset: DatasetEntry) -> list[MethodEntry]:
        return [m for m in self.methods if m.datasets is None or _is_among(dataset, m.datasets)]

    def classifiers_of(self, method: MethodEntry) -> list[ClassifierEntry]:
        wanted = method.classifiers
        return [c for c in self.classifiers if wanted is None or c.name in wanted]

    def feature_sets_of(self, method: MethodEntry) -> tuple[str, ...]:
        definition = method.definition
        return self.feature_sets if definition.kind == "constructor" else definition.feature_sets

    def shuffles_of(self, method: MethodEntry) -> int:
        """An outside estimator's cost is unknown, so it is fitted again only on request."""
        default = 0 if method.estimator else STABILITY_SHUFFLES
        wanted = default if self.stability_shuffles is None else self.stability_shuffles
        return wanted if method.definition.chooses_features else 0

    def narrowed(
        self,
        seeds: int | range | None = None,
        datasets: Sequence[str] = (),
        methods: Sequence[str] = (),
    ) -> Self:
        """The part of this experiment that `--seeds`, `--dataset` and `--method` ask for."""
        try:
            require_known(datasets, _names(self.datasets), "--dataset")
            require_known(methods, _names(self.methods), "--method")
        except ValueError as error:
            raise InputError(str(error)) from None
        if not isinstance(seeds, range):
            seeds = range(self.first_seed, self.first_seed + (seeds or self.seeds))
            is_cut = seeds.stop != self.first_seed + self.seeds
        else:
            is_cut = True
        wanted = [m for m in self.methods if not methods or _is_among(m, methods)]
        kept = []
        for dataset in self.datasets:
            if dataset.seeds and is_cut:
                count = min(self.seed_range(dataset).stop, seeds.stop) - seeds.start
                dataset = dataset.model_copy(update={"seeds": count})
            is_wanted = not datasets or _is_among(dataset, datasets)
            has_work = any(method in wanted for method in self.methods_on(dataset))
            if is_wanted and has_work and (dataset.seeds is None or dataset.seeds > 0):
                kept.append(dataset)
        if not kept:
            raise InputError("None of these methods runs on these data sets.")
        present = _names(kept)
        wanted = [
            m.model_copy(update={"datasets": tuple(d for d in m.datasets if d in present)})
            if m.datasets
            else m
            for m in wanted
            if any(m in self.methods_on(dataset) for dataset in kept)
        ]
        parts: dict[str, Any] = {"seeds": len(seeds), "first_seed": seeds.start}
        if self.report.reference not in _names(wanted):
            parts["report"] = self.report.model_copy(update={"reference": None})
        return self.model_copy(update=parts | {"datasets": tuple(kept), "methods": tuple(wanted)})

    def coverage(self) -> dict[tuple[str, str], range]:
        """The seeds of each data set and method."""
        return {
            (d.name, m.name): self.seed_range(d) for d in self.datasets for m in self.methods_on(d)
        }


def _cohort(given: Any, training: dict[str, Any], datasets: dict[str, dict[str, Any]]) -> Any:
    """A validation cohort may be another of the data sets. A file takes the training's label."""
    if isinstance(given, str) and given in datasets:
        return {key: value for key, value in datasets[given].items() if key in Source.model_fields}
    cohort = Source._expanded(given)
    if not isinstance(cohort, dict):
        return cohort
    is_unlabelled = cohort.get("source") not in benchmarks() and "labels" not in cohort
    inherited = (
        ["normalise", "label"] if is_unlabelled and isinstance(given, str) else ["normalise"]
    )
    return {key: training[key] for key in inherited if key in training} | cohort


def _own_names(entry: DatasetEntry | MethodEntry | ClassifierEntry) -> list[str]:
    """Its name, and that of the entry which `validation` or `grid` made it from."""
    parent = getattr(entry, "trained_on", None) or getattr(entry, "grid_of", None)
    return [entry.name, parent] if parent else [entry.name]


def _names(entries: Sequence[DatasetEntry | MethodEntry | ClassifierEntry]) -> list[str]:
    return [name for entry in entries for name in _own_names(entry)]


def _is_among(entry: DatasetEntry | MethodEntry, names: Collection[str]) -> bool:
    return any(name in names for name in _own_names(entry))
