import json

import pytest

from cgpfc_cli.experiment.experiment import Experiment
from tests.support import files_in, invoke


@pytest.mark.parametrize("name", ["analysis", "experiment"])
@pytest.mark.parametrize("by_config", [True, False])
def test_report_reads_a_released_folder_and_loses_nothing(released, monkeypatch, name, by_config):
    monkeypatch.setattr(Experiment, "work", lambda *_: pytest.fail("computed"))
    folder, before = released / name, files_in(released / name)
    source = [folder / "config.yaml", "--out", folder] if by_config else [folder]
    done = json.loads(invoke("report", *source, "--json").stdout)
    assert {"formula", "stable"} <= {row["method"] for row in done["means"]}
    after = files_in(folder)
    assert set(before.values()) <= set(after.values())
    assert all(after[file] == before[file] for file in ("scores.csv", "run.json"))
    assert (after["report.html"] == before["report.html"]) == (name == "analysis")


@pytest.mark.parametrize("name", ["analysis", "experiment"])
def test_a_released_config_runs(released, name):
    folder, before = released / name, files_in(released / name)
    invoke("evaluate", folder / "config.yaml", "--out", folder, "--jobs", 1, "--method", "stable")
    assert before.items() <= files_in(folder).items()


def test_an_edited_config_is_not_taken_for_the_one_that_ran(released):
    config = released / "experiment/config.yaml"
    config.write_text(config.read_text().replace("generations: 5", "generations: 6"))
    result = invoke("report", config, "--out", config.parent, "--check", status=1)
    assert "Results are missing" in result.stderr
