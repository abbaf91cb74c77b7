"""The report of `beyond` on made-up results, where the right findings are known."""

import pytest

from cgpfc_cli.report import figures, tree
from cgpfc_cli.report.document import Notice, Verdict
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.studies.beyond.report import build
from tests.report.made_up import made_up


def accuracy(dataset, method, classifier):
    if (dataset, method.name) == ("cns", "forest"):
        return 96
    return {"formula": 70, "l2": 93, "f-filter": 85}.get(method.name, 80)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for module in (figures, tree):  # drawing takes most of a report's time
            patch.setattr(module, "render", lambda *_: "<svg/>")
        return build(Numbers(made_up("beyond", tmp_path_factory.mktemp("beyond"), accuracy)))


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
