"""Tran et al.'s reports on made-up results, where the right verdicts are known."""

import math
import re
from dataclasses import replace

import pytest

from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.report.document import Notice, Verdict
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.studies.tran import PAPER
from cgpfc_cli.studies.tran.check import against_published
from cgpfc_cli.studies.tran.claims import published_record
from tests.report.made_up import made_up
from tests.studies.reports import (
    as_published,
    blocks,
    changed,
    labels_by_reading,
    report_of,
    shortened,
    table,
    verdict,
)


@pytest.fixture
def config(monkeypatch):
    return shortened("tran", monkeypatch)


def test_the_transcribed_marks_give_the_counts_in_the_text():
    assert published_record("full", "full") == (16, 4, 4)
    assert published_record("gpfc", "constructed") == (16, 8, 0)


def test_the_published_means_reproduce(tmp_path):
    report = report_of(made_up("tran", tmp_path, as_published(PAPER)))
    assert not blocks(report, Notice)
    for words in ("Table 3", "counts of Table 4", "silhouettes", "fewer features", "84%"):
        assert verdict(report, words).outcome == "yes"
    full, gpfc, cgpfc = table(report, "table3").cells()[:3]
    assert (full[4].mark, gpfc[4].mark, cgpfc[4].mark) == ("-*", "-*", "")
    assert float(cgpfc[4].text) == pytest.approx(77.56, abs=0.4)
    assert cgpfc[4].strong
    combined = table(report, "figures2-5").cells()[1]
    assert (combined[1].text, combined[3].mark) == ("CGPFC", "+*")


def test_verdicts_follow_the_results(tmp_path, config):
    means = {"full": 90, "gpfc": 60, "cgpfc": 75}
    report = report_of(made_up(config, tmp_path, lambda _, method, __: means[method.name]))
    assert verdict(report, "Table 3").outcome == "no"
    assert verdict(report, "all the original").outcome == "no"
    win = verdict(report, "beats GPFC's")
    assert win.outcome == "yes"
    assert re.search(r"gain is \+1(4\.[89]|5\.[012]) points", win.evidence)
    assert "wins 24, draws 0 and loses 0" in win.evidence


def test_a_win_by_the_papers_test_alone_holds_only_on_these_data(tmp_path, config):
    def accuracy(dataset, method, classifier):
        return 70 if method.name != "full" else 90 if dataset == "yeoh" else 65

    report = report_of(made_up(config, tmp_path, accuracy))
    assert verdict(report, "all the original").label == "Holds on these data"


@pytest.mark.parametrize(
    ("share", "outcome"), [(0.0, "yes"), (0.22, "no"), (math.nan, "undecided")]
)
def test_one_exception_refutes_the_guarantee(tmp_path, config, share, outcome):
    results = made_up(config, tmp_path)
    clusters = results.clusters.assign(loose_pairs=share * (results.clusters.dataset == "colon"))
    found = verdict(report_of(replace(results, clusters=clusters)), "guarantees")
    assert (found.outcome, "22% on colon" in found.evidence) == (outcome, share > 0)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"seeds": 2}, "seeds"),
        ({"datasets": ["colon"]}, "dlbcl, leukemia"),
        ({"datasets": [{"name": "colon", "source": "cns"}]}, "colon, dlbcl"),
        ({"protocol": {"folds": 2}}, "protocol"),
        ({"feature_sets": ["constructed"]}, "feature_sets"),
        ({"methods": ["full", "gpfc", "cgpfc"]}, "cgpfc"),
        ({"classifiers": [{"name": "knn", "settings": {"k": 3}}, "nb", "dt"]}, "knn"),
    ],
)
def test_other_settings_never_pass_for_the_reproduction(tmp_path, config, changes, reason):
    other = Config.model_validate(config.model_dump() | changes)
    report = report_of(made_up(other, tmp_path, as_published(PAPER)))
    assert f"differs in {reason}" in blocks(report, Notice)[0].text
    assert {v.outcome for v in blocks(report, Verdict)} == {"undecided"}


def test_an_added_method_and_data_set_leave_the_verdicts_alone(tmp_path, config):
    wider = config.model_dump(mode="json")
    wider["methods"].append("f-filter")
    wider["datasets"].append("lung")
    plain = report_of(made_up(config, tmp_path / "plain"))
    added = report_of(made_up(Config.model_validate(wider), tmp_path / "added"))
    assert blocks(plain, Verdict) == blocks(added, Verdict)


def test_an_unknown_tolerance_is_named(tmp_path):
    config = changed("tran", seeds=1, datasets=["cns"], check={"published": {"acuracy": 0.1}})
    with pytest.raises(InputError, match=r"check\.published.*acuracy.*accuracy"):
        against_published(Numbers(made_up(config, tmp_path)))


def test_the_ablation_recovers_planted_effects(tmp_path, monkeypatch):
    def accuracy(dataset, method, classifier):
        planted = {
            ("fitness", "logistic"): 4,
            ("values", "standardised"): -2,
            ("threshold", 0.5): 9,
        }
        return 70 + sum(
            n for (key, value), n in planted.items() if method.settings.get(key) == value
        )

    report = report_of(made_up(shortened("tran-ablation", monkeypatch), tmp_path, accuracy))
    assert not blocks(report, Notice)
    means = [float(cell.text) for cell in table(report, "effects").cells()[-1][1:]]
    assert means == pytest.approx([0, 4, -2, 2], abs=0.2)
    found = [verdict(report, words).outcome for words in ("logistic", "continuous", "sensitive")]
    assert found == ["yes", "no", "yes"]
    # The planted gain is the fitness's, so it goes when GPFC has that fitness too.
    wins = [label == "Holds" for label in labels_by_reading(report, "readings", "beats GPFC's")]
    assert wins == [True, False, True, False]
    assert labels_by_reading(report, "cluster-readings", "counts") == ["Holds", "Does not hold"]
