from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cgpfc_cli.cli.main import cli
from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.backend import Workers
from cgpfc_cli.experiment.config_file import load_config, validate_config
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.folder import publish
from cgpfc_cli.experiment.parts import Parts
from cgpfc_cli.experiment.reporting import CheckSettings
from cgpfc_cli.gp import fitness
from cgpfc_cli.report import check
from cgpfc_cli.report.check import accept_results
from cgpfc_cli.studies.catalogue import study_of
from cgpfc_cli.studies.tran import PAPER
from tests.report.made_up import made_up

CONFIG = """
seeds: 3
protocol: {folds: 3}
datasets: [srbct]
methods:
  - {name: cgpfc, settings: {population_size: 30, generations: 2}}
  - {name: "=a, b", method: f-filter, settings: {k: 3}}
classifiers: [knn]
check: {expected: kept/expected.csv}
"""


def check_results(results):
    return check.check_results(results, study_of(results.config))


def run(path, out, **narrowing):
    whole = load_config(path)
    asked = whole.narrowed(**narrowing)
    results = Experiment(whole, asked, out).compute("evaluate", Workers(1))
    publish(out, results.files, results.origins)
    return results


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "small.yaml"
    path.write_text(CONFIG)
    return path


@pytest.fixture(scope="module")
def accepted(config):
    results = run(config, config.parent / "out")
    accept_results(results)
    return results


@pytest.mark.parametrize(
    "narrowing", [{}, {"seeds": 1}, {"seeds": range(1, 3)}, {"seeds": 2, "methods": ["=a, b"]}]
)
def test_any_slice_passes(config, accepted, tmp_path, narrowing):
    assert check_results(run(config, tmp_path, **narrowing)).startswith("Check passed")


def test_the_saved_config_holds_no_absolute_path(config, accepted):
    assert str(config.parent) not in (accepted.folder / "config.yaml").read_text()


def test_a_wrong_fitness_turns_it_red(config, accepted, tmp_path, monkeypatch):
    logistic = fitness.logistic

    def without_inner_folds(positive, folds, ridge):
        return logistic(positive, [np.ones(len(positive), dtype=bool)], ridge)

    monkeypatch.setattr(fitness, "logistic", without_inner_folds)
    with pytest.raises(RunError, match="srbct / cgpfc / fitness") as failed:
        check_results(run(config, tmp_path, seeds=1))
    assert "=a, b" not in str(failed.value)


def test_a_leak_turns_it_red(config, accepted, tmp_path, monkeypatch):
    prepare = Parts.__init__

    def with_a_test_sample_in_training(self, X, split):
        rows, y = (
            np.append(a, b[0]) for a, b in zip(split.train[1:3], split.tests[0][1:3], strict=True)
        )
        prepare(self, X, split._replace(train=split.train._replace(rows=rows, y=y)))

    monkeypatch.setattr(Parts, "__init__", with_a_test_sample_in_training)
    with pytest.raises(RunError, match=r"(?s)/ accuracy: .*/ n_clusters: "):
        check_results(run(config, tmp_path, seeds=2))


def test_one_changed_prediction_passes(accepted):
    scores = accepted.scores.copy()
    scores.loc[0, "accuracy"] -= 1 / 21
    assert check_results(replace(accepted, scores=scores))


@pytest.mark.parametrize(
    ("name", "spoil", "message"),
    [
        ("scores", lambda t: t.assign(accuracy=t.accuracy - 0.02), "constructed / knn / accuracy"),
        ("scores", lambda t: t.assign(accuracy=t.accuracy + (t.seed - 1) / 10), "/ accuracy"),
        ("scores", lambda t: t.iloc[1:], "1 of 9 rows are missing"),
        ("scores", lambda t: t.iloc[:0], "9 of 9 rows are missing"),
        ("scores", lambda t: t[t.fold < 2], "3 of 9 rows are missing"),
        ("scores", lambda t: pd.concat([t, t.iloc[:1]]), "repeated"),
        ("scores", lambda t: t.assign(accuracy=t.accuracy.mask(t.index == 0)), "not a number"),
        ("scores", lambda t: t.assign(accuracy="high"), "holds text"),
        ("scores", lambda t: t.assign(dataset="other"), "not in the config"),
        ("scores", lambda t: t.assign(roc_auc=np.nan), "roc_auc: missing"),
        ("fits", lambda t: t.assign(n_features=t.n_features + 1), "cgpfc / n_features"),
        ("fits", lambda t: t.assign(fitness=t.fitness.mask(t.index == 0)), "cgpfc / fitness"),
        ("clusters", lambda t: t.assign(silhouette=t.silhouette - 0.01), "cgpfc / silhouette"),
        ("clusters", lambda t: t.iloc[:0], "clusters.csv"),
        ("stability", lambda t: t.assign(jaccard=t.jaccard + 0.01), "cgpfc / jaccard"),
        ("stability", lambda t: t.assign(nogueira=np.nan), "cgpfc / nogueira"),
    ],
)
def test_spoiled_results_fail_by_name(accepted, name, spoil, message):
    with pytest.raises(RunError, match=message):
        check_results(replace(accepted, **{name: spoil(getattr(accepted, name))}))


def with_expected(name, folder, **changes):
    content = load_config(name).model_dump() | changes
    content["check"]["expected"] = "expected.csv"
    return validate_config(content, name, folder)


def test_having_nothing_to_compare_with_fails(tmp_path):
    unchecked = load_config("demo").model_copy(update={"check": CheckSettings()})
    with pytest.raises(RunError, match="nothing to compare"):
        check_results(made_up(unchecked, tmp_path / "none", seeds=1))
    config = with_expected("demo", tmp_path)
    results = made_up(config, tmp_path / "two", seeds=2)
    with pytest.raises(RunError, match="does not exist"):
        check_results(results)
    accept_results(made_up(config, tmp_path / "one", seeds=1, methods=["full"]))
    with pytest.raises(RunError, match=r"(?s)full .* for seed 1.*gpfc .* for seed 0"):
        check_results(results)
    (tmp_path / "expected.csv").write_text("no,such\ncolumns,here\n")
    with pytest.raises(RunError, match="damaged"):
        check_results(results)


def test_accepting_a_slice_keeps_every_other_cell_and_seed(tmp_path):
    config, path = with_expected("demo", tmp_path), tmp_path / "expected.csv"
    accept_results(made_up(config, tmp_path / "all"))
    before = path.read_text()
    accept_results(made_up(config, tmp_path / "same", seeds=2, methods=["sfs"]))
    assert path.read_text() == before
    moved = made_up(config, tmp_path / "moved", lambda *_: 50, seeds=2, methods=["sfs"])
    accept_results(moved)
    assert check_results(moved)
    assert check_results(made_up(config, tmp_path / "other", methods=["sga"]))


def test_a_range_of_seeds_is_accepted_in_its_place_and_never_after_a_gap(tmp_path):
    config = with_expected("demo", tmp_path, methods=["full"], report={})
    accept_results(made_up(config, tmp_path / "first", seeds=2))
    with pytest.raises(RunError, match="has no seed 2"):
        accept_results(made_up(config, tmp_path / "gap", seeds=range(3, 5)))
    later = made_up(config, tmp_path / "later", lambda *_: 50, seeds=range(2, 4))
    accept_results(later)
    assert check_results(later)
    with pytest.raises(RunError, match=r"in seed [23];"):
        check_results(made_up(config, tmp_path / "all", seeds=4))
    assert check_results(made_up(config, tmp_path / "again", seeds=2))


@pytest.mark.parametrize(
    ("shift", "changes", "passes", "message"),
    [
        (0, {}, True, "88 published numbers are within tolerance"),
        (-3, {}, False, "from the published on average"),
        (-9, {"datasets": ["cns"]}, False, r"cns / cgpfc / dt / accuracy: .*published 56"),
        (-3, {"datasets": ["cns"]}, True, "mean distance from Table 3 was skipped"),
        (-9, {"seeds": 2}, True, "not compared: that needs the paper's settings and 10 seeds"),
        (-9, {"protocol": {"folds": 2}}, True, "not compared"),
    ],
)
def test_published_numbers(tmp_path, shift, changes, passes, message):
    means = PAPER.table("accuracy")["mean"].to_dict()
    config = with_expected("tran", tmp_path, **{"seeds": 10} | changes)
    results = made_up(config, tmp_path / "out", lambda d, m, c: means[d, m.name, c] + shift)
    accept_results(results)
    if passes:
        assert message in check_results(results)
    else:
        with pytest.raises(RunError, match=message):
            check_results(results)


def test_the_command_exits_1_and_names_the_cell(config, accepted, tmp_path):
    run(config, tmp_path)
    command = ["report", str(config), "--out", str(tmp_path), "--check"]
    assert CliRunner().invoke(cli, command).exit_code == 0
    accepted.fits.assign(fitness=0.5).to_csv(tmp_path / "fits.csv", index=False)
    failed = CliRunner().invoke(cli, command)
    assert failed.exit_code == 1
    assert "srbct / cgpfc / fitness: 0.5" in failed.stderr
