"""The `report` and `check` sections of a config."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PrivateAttr, ValidationInfo, field_validator, model_validator

from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.experiment.section import Name, Section, require_known
from cgpfc_cli.experiment.settings import folder_of

Tolerance = Annotated[float, Field(ge=0, allow_inf_nan=False)]

# The most that a cell may differ from the expected one, summed over the seeds that ran. These
# allow no change in a search. Counts are of features, nodes and clusters.
TOLERANCES = {name: measure.tolerance for name, measure in MEASURES.items()} | {
    "fitness": 0.002,
    "counts": 0.25,
    "silhouette": 0.005,
    "stability": 0.005,
}


class ReportSettings(Section):
    layout: Name = "plain"
    reference: Name | None = None  # the method that marks compare with; the last by default
    pdf: bool = False  # figures as PDF too, for pdflatex


class CheckSettings(Section):
    expected: Annotated[str, Field(min_length=1)] | None = None  # a CSV file, from the config
    tolerances: dict[str, Tolerance] = TOLERANCES
    published: dict[str, Tolerance] | None = None  # the study knows the keys
    _folder: Path = PrivateAttr(Path())  # private, so that no saved config holds it

    @field_validator("tolerances")
    @classmethod
    def _with_defaults(cls, given: dict[str, float]) -> dict[str, float]:
        require_known(given, TOLERANCES, "key")
        return TOLERANCES | given

    @model_validator(mode="after")
    def _located(self, info: ValidationInfo) -> Self:
        if info.context:
            self._folder = folder_of(info).absolute()
        return self

    @property
    def expected_path(self) -> Path | None:
        return self._folder / Path(self.expected).expanduser() if self.expected else None
