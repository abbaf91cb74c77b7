"""The verdicts on made-up studies that invite a wrong one."""

import json

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.analysis.analysis import Analysis
from cgpfc_cli.analysis.request import Request
from cgpfc_cli.analysis.verdicts import against_chance, missing_cells, obstacle
from cgpfc_cli.experiment.backend import Workers
from tests.support import TRAPS, expression, invoke


@pytest.fixture
def examine(tmp_path):
    """Without the other methods, which the verdict on chance does not need."""

    def findings(source, shuffles=19, **options):
        file = TRAPS / f"{source}.csv" if isinstance(source, str) else tmp_path / "study.csv"
        if not isinstance(source, str):
            source.to_csv(file)
        request = Request(str(file), {"label": "diagnosis", **options}, 2, shuffles, rivals=())
        return Analysis.of(request, tmp_path).examine(Workers(1, None))[0]

    return findings


@pytest.mark.parametrize("name", ["duplicates", "replicates", "rep_mouse"])
def test_replicated_noise_is_noise(examine, name):
    findings = examine(name)
    verdict = against_chance(findings)
    assert verdict.outcome == "no"
    assert "40 samples count as 20 subjects" in verdict.evidence
    low, high = findings.interval
    assert low < 50 < high
    assert high - low > 47  # 40 independent samples would give 40 at most


def test_a_batch_that_equals_the_class_is_named(tmp_path):
    files = [TRAPS / "batch_expr.csv", "--labels", TRAPS / "batch_sheet.csv", "--out", tmp_path]
    values = json.loads(invoke("analyze", *files, "--seeds", 1, "--jobs", 1, "--json").stdout)
    assert (values["better_than_chance"], values["undecided_because"]) == ("undecided", "batch")
    assert values["confounded_with"] == ["batch"]
    assert "'batch'" in values["evidence"]
    assert (values["interval"], values["p_value"], values["supported_genes"]) == (None, None, 0)


@pytest.mark.parametrize(("effect", "expected"), [(0, "no"), (3, "yes")])
def test_a_batch_that_partly_follows_the_class_earns_no_credit(examine, effect, expected):
    X, y = expression(effect=effect)
    batch = np.where(np.arange(40) < 8, y == "healthy", y == "ill").astype(int)
    X.iloc[:, 20:] += np.outer(batch, np.random.default_rng(0).normal(0, 1, 40))
    findings = examine(X.join(y).assign(freezer=batch), batch="freezer")
    verdict = against_chance(findings)
    assert findings.scores("formula").mean > 70
    assert verdict.outcome == expected
    assert "within 'freezer'" in verdict.evidence
    assert (findings.by_batch > 70) == bool(effect)


def test_missing_cells_that_follow_the_class_are_reported_and_earn_no_yes(examine):
    findings = examine("missing")
    assert against_chance(findings).outcome != "yes"
    assert "apart, with a balanced accuracy of 100.0%" in missing_cells(findings).evidence


def test_three_against_three_is_too_small_to_tell(examine):
    findings = examine("tiny_signal", shuffles=None)
    assert obstacle(findings) == "too-small"
    assert against_chance(findings).outcome == "undecided"


@pytest.mark.parametrize(("name", "p"), [("pairs6", 1 / 32), ("four_reordered", 1 / 35)])
def test_a_small_study_gets_its_exact_p(examine, name, p):
    findings = examine(name, shuffles=None)
    assert (against_chance(findings).outcome, findings.permutation_p) == ("yes", p)


def test_no_number_depends_on_the_order_of_rows(examine):
    table = pd.read_csv(TRAPS / "noise.csv", index_col=0).iloc[12:28]
    mixed = table.sample(frac=1, random_state=0).set_axis(table.index)
    one, other = (examine(rows, shuffles=2).numbers.results.scores for rows in (table, mixed))
    pd.testing.assert_frame_equal(one, other)
