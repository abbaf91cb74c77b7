"""The studies that a config's `report.layout` can name."""

from importlib import import_module

from cgpfc_cli.errors import InputError, suggestion
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.report.study import Study

# Each module has a `STUDY`.
STUDIES = {
    "plain": "report.plain",
    "tran": "studies.tran.report",
    "tran-ablation": "studies.tran.ablation",
    "batur": "studies.batur.report",
    "batur-readings": "studies.batur.readings",
    "beyond": "studies.beyond.report",
    "transfer": "studies.transfer.report",
}


def study_of(config: Config) -> Study:
    layout = config.report.layout
    if layout not in STUDIES:
        raise InputError(f"report.layout: Unknown value {layout!r}. {suggestion(layout, STUDIES)}")
    study: Study = import_module(f"cgpfc_cli.{STUDIES[layout]}").STUDY
    if config.check.published is not None and study.check is None:
        return study._replace(check=import_module("cgpfc_cli.studies.tran.check").against_published)
    return study
