"""The report of `beyond` on made-up results, where the right findings are known."""

import re

import pytest

from cgpfc_cli.report.document import Notice, Verdict
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.studies.beyond.report import build
from tests.report.made_up import made_up


def accuracy(dataset, method, classifier):
    if (dataset, method.name) == ("cns", "forest"):
        return 96
    return {"formula": 70, "l2": 93, "cgpfc": 77}.get(method.name, 80)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return build(Numbers(made_up("beyond", tmp_path_factory.mktemp("beyond"), accuracy)))


def finding(report, kind):
    return next(b for b in report.blocks if isinstance(b, Verdict) and b.label == kind)


def test_findings_name_the_leader_and_where_our_method_stands(report):
    assert not any(isinstance(block, Notice) for block in report.blocks)
    findings = [block for block in report.blocks if isinstance(block, Verdict)]
    assert {finding.outcome for finding in findings} == {"note"}
    assert "L2 logistic (93.0%" in findings[0].claim
    assert findings[0].evidence.startswith("Next: Random forest (")
    assert "FormulaClassifier (70.0%" in findings[0].evidence


def test_a_win_on_one_data_set_shows(report):
    (table,) = [table for table in report.tables if table.name == "by-dataset"]
    leaders = {row[0].text: row[1].text for row in table.rows if row[2].strong}
    assert (leaders["cns"], leaders["colon"]) == ("Random forest", "L2 logistic")


def test_the_gain_of_several_formulas_is_given(report):
    gain = re.search(r"by (\S+) points", finding(report, "Formulas").claim)
    assert float(gain[1]) == pytest.approx(3, abs=0.2)
    assert "ahead on 8 of 8" in finding(report, "Formulas").evidence


def test_every_stability_has_that_of_shuffled_labels_beside_it(report):
    assert "StableSelector (Jaccard 1.00, shuffled 0.05)" in finding(report, "Stability").claim
    for table in report.tables[:-1]:
        assert list(table.columns[-2:]) == ["Jaccard", "Jaccard, shuffled"]
        assert all(bool(row[-2].text) == bool(row[-1].text) for row in table.rows)
