"""Building a study's report, and finding its parts."""

from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.report.document import Verdict
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.studies import claims
from cgpfc_cli.studies.catalogue import study_of


def report_of(results):
    return study_of(results.config).report(Numbers(results))


def blocks(document, kind):
    return [block for block in document.blocks if isinstance(block, kind)]


def verdict(document, words):
    (found,) = [v for v in blocks(document, Verdict) if words in v.claim]
    return found


def table(document, name):
    (found,) = [t for t in document.tables if t.name == name]
    return found


def labels_by_reading(document, name, words):
    (row,) = [row for row in table(document, name).rows if words in row[0]]
    return [cell.partition(":")[0] for cell in row[1:]]


def changed(name, **changes):
    return Config.model_validate(load_config(name).model_dump() | changes)


def shortened(name, monkeypatch):
    """The config with few seeds, standing in for the built-in one."""
    config = changed(name, seeds=12)
    monkeypatch.setattr(claims, "load_config", lambda _: config)
    return config


def as_published(paper, shift=0):
    means = paper.table("accuracy")["mean"].to_dict()
    return lambda dataset, method, classifier: means[dataset, method.name, classifier] + shift
