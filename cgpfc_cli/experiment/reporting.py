"""The `report` and `check` sections of a config."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, PrivateAttr, ValidationInfo, model_validator

from cgpfc_cli.experiment.section import Name, Section

Tolerance = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class ReportSettings(Section):
    layout: Name = "plain"
    reference: Name | None = None  # the method that marks compare with; the last by default


class Tolerances(Section):
    """The most that a cell may differ from the expected one, summed over the seeds that ran.

    Scores run from 0 to 1. The defaults allow one changed prediction in a cross-validation of
    some 40 samples, and no change in a search.
    """

    accuracy: Tolerance = 0.03
    balanced_accuracy: Tolerance = 0.06
    roc_auc: Tolerance = 0.06
    fitness: Tolerance = 0.002
    counts: Tolerance = 0.25  # of features, nodes and clusters
    silhouette: Tolerance = 0.005
    stability: Tolerance = 0.005


class PublishedTolerances(Section):
    """The most that our means may differ from Tran et al.'s Tables 3 and 4."""

    accuracy: Tolerance = 0.08
    mean_accuracy: Tolerance = 0.025  # on average over Table 3
    clusters: Tolerance = 0.1  # as a share of the published count
    silhouette: Tolerance = 0.1
    fewest_seeds: Annotated[int, Field(ge=1)] = 10  # fewer are too noisy to compare


class CheckSettings(Section):
    expected: Annotated[str, Field(min_length=1)] | None = None  # a CSV file, from the config
    tolerances: Tolerances = Tolerances()
    published: PublishedTolerances | None = None
    _folder: Path = PrivateAttr(Path())  # private, so that no saved config holds it

    @model_validator(mode="after")
    def _located(self, info: ValidationInfo) -> Self:
        if info.context and "folder" in info.context:
            self._folder = info.context["folder"].absolute()
        return self

    @property
    def expected_path(self) -> Path | None:
        return self._folder / Path(self.expected).expanduser() if self.expected else None
