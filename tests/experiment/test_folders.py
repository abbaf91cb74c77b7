"""Shards and slices join into one run's files, and no result is lost or half replaced."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.folder import publish
from tests.support import expression, files_in, invoke, write_config

METHODS = ["full", "sfs", "f-filter"]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    config = write_config(folder, methods=METHODS, seeds=3)
    evaluate(config, folder / "out")
    return config, files_in(folder / "out")


def evaluate(config, out, *options, command="evaluate", status=0):
    return invoke(command, config, "--out", out, "--jobs", 1, *options, status=status)


@pytest.mark.parametrize(
    "slices",
    [
        [("--shard", f"{i}/4") for i in (3, 1, 4, 2)],
        [("--method", "sfs"), ("--method", "full", "--method", "f-filter")],
    ],
)
def test_merged_parts_equal_one_run(whole, tmp_path, slices):
    config, expected = whole
    folders = [tmp_path / str(number) for number in range(len(slices))]
    for folder, options in zip(folders, slices, strict=True):
        evaluate(config, folder, *options)
    invoke("merge", *folders, "--out", tmp_path / "out")
    assert files_in(tmp_path / "out") == expected
    assert len(pd.read_csv(tmp_path / "out/times.csv")) == 27


def test_ranges_of_seeds_hold_those_seeds_and_merge(whole, tmp_path):
    config, expected = whole
    evaluate(config, tmp_path / "a", "--seeds", "0-0")
    evaluate(config, tmp_path / "b", "--seeds", "1-2", command="run")
    rows = (tmp_path / "b/scores.csv").read_bytes().splitlines()
    assert rows[1:] == expected["scores.csv"].splitlines()[10:]
    invoke("merge", tmp_path / "a", tmp_path / "b", "--out", tmp_path / "out")
    for name in ("scores.csv", "stability.csv", "run.json"):
        assert (tmp_path / "out" / name).read_bytes() == expected[name]
    assert (tmp_path / "out/report.html").exists()


def test_stores_copied_over_each_other_lose_nothing(whole, tmp_path):
    config, expected = whole
    for method in METHODS:
        evaluate(config, tmp_path / method, "--method", method)
        shutil.copytree(tmp_path / method / "store", tmp_path / "out/store", dirs_exist_ok=True)
    done = json.loads(evaluate(config, tmp_path / "out", "--json").stdout)
    assert done["tasks"] == {"total": 9, "done": 9, "left": 0, "computed": 0}
    assert Path(done["folder"], "scores.csv").read_bytes() == expected["scores.csv"]


def test_a_missing_or_foreign_shard_is_refused(whole, tmp_path):
    evaluate(whole[0], tmp_path / "a", "--shard", "1/2")
    merge = ["merge", tmp_path / "a", "--out", tmp_path / "out"]
    assert "4 of 9 tasks are in none" in invoke(*merge, status=1).stderr
    evaluate(write_config(tmp_path, methods=METHODS), tmp_path / "b", "--shard", "2/2")
    assert "different configs" in invoke(*merge, tmp_path / "b", status=2).stderr
    other_data = write_config(tmp_path, expression(seed=1), methods=METHODS, seeds=3)
    evaluate(other_data, tmp_path / "b", "--shard", "2/2")
    assert "other data" in invoke(*merge, tmp_path / "b", status=2).stderr
    assert not (tmp_path / "out/scores.csv").exists()


@pytest.mark.parametrize("option", ["--shard=0/2", "--shard=3/2", "--seeds=5-2", "--seeds=0"])
def test_a_wrong_slice_is_refused(whole, tmp_path, option):
    evaluate(whole[0], tmp_path, option, status=2)


def test_a_result_of_other_data_or_settings_is_kept_and_a_smaller_one_is_not(tmp_path):
    out, scores = tmp_path / "out", []
    for keys in (
        {"methods": ["sfs"]},
        {"methods": ["sfs", "full"], "seeds": 3},
        {"methods": ["sfs", "full"], "seeds": 3, "data": expression(seed=1)},
        {"methods": ["bes"]},
    ):
        evaluate(write_config(tmp_path, **keys), out)
        scores.append((out / "scores.csv").read_bytes())
    assert [path.read_bytes() for path in sorted(out.glob("earlier/*/scores.csv"))] == scores[1:3]


@pytest.mark.parametrize("failing", range(10))
def test_a_folders_files_change_together(tmp_path, monkeypatch, failing):
    publish(tmp_path, {"a": "old", "tables/b": "old", "c": "old"}, ["one"])
    before, calls, replace = files_in(tmp_path), iter(range(99)), Path.replace

    def sometimes(self, target):
        if next(calls) == failing:
            raise OSError(28, "No space left on device", str(target))
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", sometimes)
    with pytest.raises(RunError, match="No space left"):
        publish(tmp_path, {"a": "new", "tables/b": "new"}, ["two"])
    assert files_in(tmp_path) == before


def test_a_users_files_are_never_deleted(tmp_path):
    publish(tmp_path, {"tables/outdated": "ours"}, ["one"])
    for name in ("tables/mine", "tables/new"):
        (tmp_path / name).write_text("theirs")
    publish(tmp_path, {"tables/new": "ours"}, ["one"])
    kept = [name for name, content in files_in(tmp_path).items() if content == b"theirs"]
    assert kept == ["earlier/1/tables/new", "tables/mine"]
    assert not (tmp_path / "tables/outdated").exists()
