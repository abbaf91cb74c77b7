"""What `analyze` was asked for, and the experiment that answers it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cgpfc_cli.analysis.design import Design
from cgpfc_cli.analysis.findings import BASELINES, BY_BATCH, CONTROL, MODEL
from cgpfc_cli.analysis.validation_terms import Terms
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import validate_config
from cgpfc_cli.experiment.entries import DatasetEntry

FOLDS = 5
RIVALS: tuple[dict[str, Any], ...] = (
    {"name": "stable", "settings": {"resamples": 0}, "classifiers": ["svm"]},
    {"name": "cgpfc", "classifiers": ["knn"]},
    *({"name": baseline} for baseline in BASELINES),
)
_EXTENSIONS = re.compile(r"(\.\w+)?\.(gz|bz2|xz|zip)$|\.\w+$", re.IGNORECASE)


@dataclass(frozen=True)
class Request:
    file: str
    options: dict[str, Any] = field(default_factory=dict)  # keys of a config's data set
    seeds: int = 5
    shuffles: int | None = None  # None leaves it to the design
    max_genes: int | None = None
    rivals: Sequence[dict[str, Any]] = RIVALS
    validate: str | None = None  # another cohort's file
    validate_label: str | None = None
    validate_labels: str | None = None
    terms: Terms = field(default_factory=Terms)

    @property
    def files(self) -> list[str]:
        named = [self.options.get(key) for key in ("labels", "gene_map")]
        return [file for file in (self.file, *named, self.validate, self.validate_labels) if file]

    @property
    def validate_options(self) -> dict[str, Any]:
        gene_map = self.options.get("gene_map")
        given = {"label": self.validate_label, "labels": self.validate_labels, "gene_map": gene_map}
        return {key: value for key, value in given.items() if value}

    @property
    def name(self) -> str:
        return _EXTENSIONS.sub("", Path(self.file).name)[-80:] or "data"

    @property
    def folder_name(self) -> str:
        return re.sub(r"\W+", "-", f"{self.name} {self.options.get('label', '')}".strip())[:120]

    def entry(self) -> DatasetEntry:
        """The data set alone, which must be read before the rest can be planned."""
        return self._validated([self._dataset], [{"name": MODEL}]).datasets[0]

    def config(self, design: Design, other: Dataset | None) -> Config:
        """`other` is the cohort to validate on."""
        real = self._dataset | {"sort_samples": True, "batches": list(design.batches)}
        if other:
            layout = {"orientation": other.orientation, "gene_map": self.options.get("gene_map")}
            real["genes_of"] = {"source": self.validate, **layout}
        copies = {
            CONTROL: {
                "name": f"{self.name}-shuffled",
                "shuffle_labels": True,
                "seeds": design.n_shuffles(self.shuffles),
            }
        }
        if design.left_out:
            copies[BY_BATCH] = {
                "name": f"{self.name}-by-batch",
                "batches": [design.left_out],
                "protocol": "leave-one-batch-out",
                "seeds": 1,
            }
        model = {"method": "formula", "settings": {"max_features": self.max_genes}}
        methods = [
            *(m | {"datasets": [self.name]} for m in [model | {"name": MODEL}, *self.rivals]),
            *(model | {"name": name, "datasets": [copy["name"]]} for name, copy in copies.items()),
        ]
        return self._validated([real, *(real | copy for copy in copies.values())], methods)

    @property
    def _dataset(self) -> dict[str, Any]:
        return {"name": self.name, "source": self.file, **self.options}

    def _validated(self, datasets: list[dict[str, Any]], methods: list[dict[str, Any]]) -> Config:
        content = {
            "name": self.folder_name,
            "seeds": self.seeds,
            "protocol": {"folds": FOLDS},
            "datasets": datasets,
            "methods": methods,
            "classifiers": ["knn", "svm"],
            "feature_sets": ["constructed"],
            "stability_shuffles": 1,
            "report": {"reference": MODEL},
        }
        try:
            return validate_config(content, "", Path())
        except InputError as error:  # the user wrote no config, so its keys would mean nothing
            raise InputError(str(error).splitlines()[0].partition(": ")[2]) from None
