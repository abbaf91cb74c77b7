"""The `report` and `check` sections of a config."""

from typing import Literal

from cgpfc_cli.experiment.section import Name, Section


class ReportSettings(Section):
    layout: Literal["plain", "tran", "tran-ablation", "batur", "beyond"] = "plain"
    reference: Name | None = None  # the method that marks compare with; the last by default


class CheckSettings(Section):
    pass
