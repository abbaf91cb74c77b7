"""What a study adds to an experiment."""

from collections.abc import Callable
from typing import NamedTuple

from cgpfc_cli.report.document import Document
from cgpfc_cli.report.numbers import Numbers


class Study(NamedTuple):
    report: Callable[[Numbers], Document]
    # Run by --check if the config has `check.published`: the misses, and what was compared.
    check: Callable[[Numbers], tuple[list[str], str]] | None = None
