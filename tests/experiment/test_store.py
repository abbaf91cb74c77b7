"""What is computed again, what is kept, and what is never passed off as complete."""

import json
from collections import Counter
from functools import partial

import pandas as pd
import pytest

from cgpfc_cli.experiment import actions, plan
from cgpfc_cli.methods.catalogue import METHODS
from tests.support import expression, files_in, invoke, write_config


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a stage, and counts the actions that it took."""
    calls = Counter()

    def counted(action, *arguments, **options):
        calls[action.__name__] += 1
        return action(*arguments, **options)

    for action in (actions.share, actions.fit, actions.score):
        monkeypatch.setattr(actions, action.__name__, partial(counted, action))

    def run(*options, stage="evaluate", status=0, data=None, **keys):
        calls.clear()
        config = write_config(tmp_path, data, **{"stability_shuffles": 0} | keys)
        run.result = invoke(stage, config, "--out", run.out, "--jobs", 1, *options, status=status)
        return dict(calls)

    run.out = tmp_path / "out"
    return run


def test_each_stage_does_only_what_is_lacking(run):
    assert run(stage="cluster") == {"share": 6}
    assert len(pd.read_csv(run.out / "clusters.csv")) == 6
    assert run(stage="construct") == {"fit": 6}
    assert run("--dry-run") == {}
    assert run.result.stdout == "6 tasks: 0 done, 6 left.\n"
    assert run(stage="select") == {"fit": 6}
    assert run() == {"fit": 6, "score": 24}
    complete = files_in(run.out)
    assert run(stage="select") == run(stage="cluster") == run() == run("--dry-run") == {}
    assert run.result.stdout == "6 tasks: 6 done, 0 left.\n"
    assert files_in(run.out) == complete


def test_methods_and_seeds_share_the_work_of_a_split(run):
    methods = ["cgpfc", {"name": "sign", "method": "cgpfc", "settings": {"fitness": "sign"}}]
    protocol = {"kind": "holdout", "fixed_split": True, "folds_within_test": 10}
    calls = run(methods=[*methods, "lfsairs1", "lfspairs2"], protocol=protocol, seeds=3)
    assert (calls["share"], calls["fit"]) == (2, 12)


def test_more_seeds_methods_or_classifiers_add_only_what_is_new(run):
    run(methods=["sfs"])
    assert run(methods=["sfs"], seeds=3) == {"fit": 3, "score": 3}
    assert run(methods=["bes", {"name": "renamed", "method": "sfs"}]) == {"fit": 6, "score": 6}
    assert run(methods=["sfs"], classifiers=["knn", "nb"]) == {"score": 6}


def test_a_change_never_reuses_or_destroys_a_result(run, monkeypatch):
    redone = {"fit": 6, "score": 6}
    assert run(methods=["sfs"]) == redone
    scores = (run.out / "scores.csv").read_bytes()
    assert run(methods=[{"name": "sfs", "settings": {"max_features": 1}}]) == redone
    X, y = expression()
    X.iloc[0, 0] += 0.001
    assert run(methods=["sfs"], data=(X, y)) == redone
    with monkeypatch.context() as patch:
        patch.setattr(plan, "versions", lambda: {"numpy": "99"})
        assert run(methods=["sfs"]) == redone
    assert run(methods=["sfs"]) == {}
    assert (run.out / "scores.csv").read_bytes() == scores


@pytest.mark.parametrize("narrowing", [("--seeds", 1), ("--method", "sfs")])
def test_a_filtered_run_leaves_a_full_runs_tables(run, narrowing):
    run()
    before = files_in(run.out)
    assert run(*narrowing) == {}
    assert before.items() < files_in(run.out).items()
    assert 0 < len(pd.read_csv(run.out / "partial/scores.csv")) < 24


def test_a_failure_stops_nothing_else_and_is_retried(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(METHODS["cgpfc"].estimator, "fit", lambda *_, **__: 1 / 0)
        assert run(status=1) == {"share": 6, "fit": 18, "score": 12}
    assert (
        "toy, seed 0, fold 0, cgpfc (and 5 more): ZeroDivisionError: division by zero"
        in run.result.stderr
    )
    assert not (run.out / "scores.csv").exists()
    assert run() == {"fit": 6, "score": 12}


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_truncated_file_is_computed_again(run, kept):
    run()
    before, victim = files_in(run.out), next(run.out.glob("store/*/*.json"))
    victim.write_bytes(victim.read_bytes()[: int(kept * victim.stat().st_size)])
    assert run()["share"] == 1
    assert files_in(run.out) == before


@pytest.mark.parametrize("pattern", ["run.json", "store/*/*.json"])
def test_a_later_format_is_refused_and_left_alone(run, pattern):
    run()
    path = next(run.out.glob(pattern))
    path.write_text(json.dumps({"format_version": 3}))
    before = files_in(run.out)
    run(status=2)
    assert "format version 3" in run.result.stderr
    assert files_in(run.out) == before


@pytest.mark.parametrize("name", ["config.yaml", "run.json"])
def test_a_users_own_files_are_not_replaced(run, name):
    run.out.mkdir()
    (run.out / name).write_text("{}")
    run(status=2)
    assert files_in(run.out) == {name: b"{}"}


def test_small_classes_lower_the_folds_or_are_named(run, caplog):
    X, y = expression()
    y.iloc[:2] = "rare"
    with caplog.at_level("INFO"):
        run(data=(X, y))
    assert "only 2 folds" in caplog.text
    assert set(pd.read_csv(run.out / "scores.csv").fold) == {0, 1}
    y.iloc[0] = "ill"
    run(data=(X, y), status=2)
    assert "only one sample has the class 'rare'" in run.result.stderr


def test_a_check_follows_a_moved_project_but_not_changed_data(tmp_path):
    before, after = tmp_path / "before", tmp_path / "after"
    before.mkdir()
    keys = {"methods": ["sfs"], "check": {"expected": "expected.csv"}}
    invoke("run", write_config(before, **keys), "--out", before / "out", "--jobs", 1, "--accept")
    before.rename(after)
    check = ["report", after / "study.yaml", "--out", after / "out", "--check"]
    assert "Check passed" in invoke(*check).stdout
    write_config(after, expression(seed=1), **keys)
    assert "has changed since" in invoke(*check, status=1).stderr
