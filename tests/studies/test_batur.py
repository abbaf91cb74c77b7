"""Batur and Diri's reports on made-up results, where the right verdicts are known."""

from dataclasses import replace

import pytest

from cgpfc_cli.report.document import Notice, Verdict
from cgpfc_cli.report.markdown import markdown
from cgpfc_cli.studies.batur import PAPER
from tests.report.made_up import made_up
from tests.studies.reports import (
    as_published,
    blocks,
    labels_by_reading,
    report_of,
    shortened,
    table,
    verdict,
)


def test_the_transcribed_tables_give_the_figures_in_the_text():
    accuracy, subsets = PAPER.table("accuracy")["mean"], PAPER.table("subsets")
    assert (accuracy.idxmax(), accuracy.max()) == (("lung", "bes", "knn"), 98.1)
    assert (accuracy["srbct", "sga", "nb"], accuracy["lung", "lfsairs2", "nb"]) == (36.1, 97.2)
    assert subsets["size"].idxmax() == ("leukemia", "lfspairs1")
    assert subsets["jaccard"].xs("sfs", level="method").idxmax() == "lymphoma"


def test_the_published_protocol_is_called_unsound_everywhere(tmp_path):
    report = report_of(made_up("batur-as-published", tmp_path, as_published(PAPER)))
    texts = [t.note for t in report.tables if t.name != "tests-guide"]
    texts += [f.caption for f in report.figures] + [v.evidence for v in blocks(report, Verdict)]
    assert all("Unsound protocol" in text for text in [*texts, blocks(report, Notice)[0].text])
    assert verdict(report, "Tables 2-4").outcome == "yes"
    assert verdict(report, "0.8-0.9").outcome == "no"
    assert verdict(report, "more stable than SFS").label == "Cannot be tested"


def test_there_are_six_tables_and_intervals_around_the_difference(tmp_path):
    report = report_of(made_up("batur", tmp_path, as_published(PAPER, shift=-5)))
    assert {f"table{n}" for n in range(1, 7)} <= {t.name for t in report.tables}
    assert "nsound protocol" not in markdown(report)
    paper, _, difference = table(report, "published-accuracy").cells()[0][2:5]
    low, high = map(float, difference.interval)
    assert paper.text == "80.0"
    assert -7 < low < -5 < high < -3
    assert verdict(report, "as accurate as published").outcome == "no"
    assert verdict(report, "SFS chooses").outcome == "yes"
    assert verdict(report, "fewer genes than BES").label == "Cannot be tested"
    assert verdict(report, "more stable than SFS").outcome != "undecided"


def test_table_5_is_compared_with_one_minus_our_jaccard(tmp_path, monkeypatch):
    results, table5 = made_up(shortened("batur", monkeypatch), tmp_path), PAPER.table("subsets")
    ours = [1 - table5["jaccard"][r.dataset, r.method] for r in results.stability.itertuples()]
    stability = results.stability.assign(jaccard=ours, shuffled_jaccard=0.03)
    report = report_of(replace(results, stability=stability))
    assert verdict(report, "distance").label == "Inference"
    assert "is 0.00 from Table 5" in verdict(report, "distance").evidence
    assert "(0.03 on shuffled labels)" in verdict(report, "0.8-0.9").evidence


def test_each_reading_of_the_search_is_judged_on_its_own_runs(tmp_path, monkeypatch):
    def accuracy(dataset, method, classifier):
        return 30 if method.settings.get("search") == "local" and "one-split" in dataset else 100

    report = report_of(made_up(shortened("batur-readings", monkeypatch), tmp_path, accuracy))
    assert labels_by_reading(report, "readings", "as accurate") == [*["Holds"] * 3, "Does not hold"]
    assert labels_by_reading(report, "readings", "more stable")[2:] == ["Cannot be tested"] * 2
    paper, union, local = map(float, table(report, "one-split").rows[0][-3:])
    assert (paper, union, local) == pytest.approx((76.5, 100, 30), abs=1)
