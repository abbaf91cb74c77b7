import pandas as pd
import pytest

from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.experiment.config_file import load_config
from tests.support import expression, invoke, write_config


def test_the_config_has_every_ordered_pair_of_a_task_and_its_control():
    cohorts = [entry for entry in benchmarks().values() if entry.task]
    pairs = [(a.name, b.name) for a in cohorts for b in cohorts if a.task == b.task and a != b]
    config = load_config("transfer")
    for is_shuffled in (False, True):
        entries = [d for d in config.datasets if d.tested_on and d.shuffle_labels == is_shuffled]
        assert [(entry.source, entry.tested_on) for entry in entries] == pairs
    assert len({(benchmarks()[d.source].task, d.suite) for d in config.datasets}) == 6


def test_tasks_count_equally_however_many_pairs_they_have(tmp_path):
    datasets = []
    for suite, effect, seeds in [("design", 3, [1, 2, 3]), ("unseen", 0.5, [4, 5])]:
        for seed in seeds:
            X, y = expression(20, 30, effect=effect, seed=seed)
            X.join(y).to_csv(tmp_path / f"lab{seed}.csv")
            others = [f"lab{other}.csv" for other in seeds if other != seed]
            datasets.append({"source": f"lab{seed}.csv", "suite": suite, "validation": others})
    control = datasets[0] | {"name": "control", "shuffle_labels": True, "protocol": "validation"}
    config = write_config(
        tmp_path,
        seeds=1,
        datasets=[*datasets, control],
        methods=[{"name": "formula", "method": "best-gene"}, "top-pairs"],
        stability_shuffles=0,
        report={"layout": "transfer", "reference": "top-pairs"},
    )
    out = tmp_path / "out"
    invoke("run", config, "--out", out, "--jobs", 1)
    scores = pd.read_csv(out / "scores.csv").query("method == 'top-pairs'")
    tasks = [scores[scores.dataset.str.match(f"lab[{n}] to")] for n in ("123", "45")]
    assert list(map(len, tasks)) == [6, 2]
    expected = sum(50 * task.roc_auc.mean() for task in tasks)
    summary = pd.read_csv(out / "tables/summary.csv")
    assert summary["In another cohort ROC AUC"][1] == pytest.approx(expected, abs=0.051)
    assert summary["Method"][2].endswith("shuffled")
    assert "of 2 tasks: design" in (out / "report.md").read_text()
    invoke(
        "run",
        config,
        "--out",
        tmp_path / "part",
        "--jobs",
        1,
        "--method",
        "top-pairs",
        "--dataset",
        "lab4",
    )
