"""What every layout must cope with."""

import re
import shutil
from pathlib import Path

import pytest

from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.report.document import Notice, Verdict
from cgpfc_cli.report.markdown import markdown, terminal_table
from tests.report.made_up import made_up
from tests.studies.reports import blocks, report_of
from tests.support import invoke

LAYOUTS = ["plain", "tran", "tran-ablation", "batur", "batur-readings", "beyond"]
ODD = {
    "name": "odd",
    "seeds": 2,
    "protocol": {"folds": 2},
    "datasets": [
        {"name": "../x", "source": "colon"},
        {"name": "a|b", "source": "colon", "protocol": "holdout", "seeds": 1},
        {"name": "<script>", "source": "srbct", "standardise": True, "panel": "unseen"},
    ],
    "methods": [
        {"name": "=1+1", "method": "cgpfc", "datasets": ["../x", "a|b"]},
        {
            "name": "50%_x",
            "method": "cgpfc",
            "settings": {"threshold": 0.5},
            "classifiers": ["$x$"],
        },
        {"name": "gpfc", "datasets": ["a|b", "<script>"]},
        *["full", "l2", "sfs", "lfsairs2", "stable", "formula"],
    ],
    "classifiers": ["knn", {"name": "$x$", "classifier": "knn", "settings": {"k": 3}}, "rf"],
}


def assert_presentable(report):
    names = [table.name for table in report.tables]
    assert len(set(names)) == len(names)
    for one in report.tables:
        assert {len(row) for row in one.rows} == {len(one.columns)}
        assert re.search(r"\d+ seeds?\b", one.note)
        assert "Marks:" in one.note or not any(one.widths("mark"))
    assert not re.search(r"\b(nan|inf|None)\b", markdown(report) + terminal_table(report.tables[0]))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "narrowing",
    [
        {},
        *(
            {"seeds": 1, "datasets": ["a|b"], "methods": [m]}
            for m in ("l2", "=1+1", "gpfc", "stable")
        ),
    ],
    ids=lambda narrowing: "".join(narrowing.get("methods", ["all"])),
)
def test_every_layout_copes_with_any_config(tmp_path, layout, narrowing):
    config = Config.model_validate(ODD | {"report": {"layout": layout, "reference": "50%_x"}})
    report = report_of(made_up(config, tmp_path, **narrowing))
    assert_presentable(report)
    assert {v.outcome for v in blocks(report, Verdict)} <= {"undecided", "note"}


@pytest.mark.parametrize(
    "name", ["demo", "tran", "tran-ablation", "batur", "batur-readings", "beyond"]
)
@pytest.mark.parametrize("n_methods", [1, 2, None])
def test_every_built_in_config_copes_with_filters(tmp_path, name, n_methods):
    config = load_config(name)
    methods = [method.name for method in config.methods][:n_methods]
    results = made_up(
        config, tmp_path, seeds=1, datasets=[config.datasets[0].name], methods=methods
    )
    report = report_of(results)
    assert_presentable(report)
    assert blocks(report, Notice)


@pytest.mark.parametrize(("name", "title"), [("tran", "Table 3."), ("batur", "Table 5.")])
def test_a_released_folder_still_gives_a_report(tmp_path, name, title):
    """The archive has the tables of one seed and data set, as commit aa5ca8d wrote them."""
    shutil.unpack_archive(Path(__file__).parent / "released.tar.xz", tmp_path, filter="data")
    invoke("report", tmp_path / name / "config.yaml", "--out", tmp_path / name)
    assert title in (tmp_path / name / "report.md").read_text()
