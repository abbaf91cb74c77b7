"""`tune`, `grid`, `validation`, batches and the control for stability."""

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli import load_splits
from cgpfc_cli.experiment.config_file import config_text, load_config
from cgpfc_cli.methods.f_filter import FFilter
from tests.support import expression, invoke, write_config

TOY = {"source": "toy.csv", "label": "diagnosis"}


@pytest.fixture
def run(tmp_path):
    def run(*options, data=None, command="evaluate", status=0, **keys):
        config, out = write_config(tmp_path, data, **keys), tmp_path / "out"
        run.result = invoke(command, config, "--out", out, "--jobs", 1, *options, status=status)
        if not status:
            assert (
                config_text(load_config(out / "config.yaml")) == (out / "config.yaml").read_text()
            )
        return {path.stem: pd.read_csv(path) for path in out.glob("*.csv")}

    return run


@pytest.fixture
def fits(monkeypatch):
    seen, fit = [], FFilter.fit
    monkeypatch.setattr(FFilter, "fit", lambda self, X, y: seen.append(X) or fit(self, X, y))
    return seen


def test_tuning_finds_the_better_setting_and_records_it(run):
    method = {"name": "f-filter", "tune": {"k": [600, 8]}}
    tables = run(methods=[method], data=expression(60, 600, effect=2), command="run")
    assert tables["tuning"].value.tolist() == tables["fits"].n_features.tolist() == [8] * 6


def test_tuning_keeps_patients_together_and_inside_the_training_part(run, fits):
    X, y = expression(48)
    X["GENE0"], X["patient"] = np.arange(48) % 16, [f"P{i % 16}" for i in range(48)]
    keys = {"methods": [{"name": "f-filter", "tune": {"k": [1, 2]}}], "stability_shuffles": 0}
    run(data=(X, y), datasets=[TOY | {"keep": ["GENE0"]}], seeds=1, **keys)
    assert len(fits) == 3 * (3 * 2 + 1)
    for *inner, outer in (fits[at : at + 7] for at in (0, 7, 14)):
        for values in inner:
            assert set(values[:, 0]) < set(outer[:, 0])
            assert len(values) == 3 * len(set(values[:, 0]))


def test_a_grid_is_its_methods_written_out(run):
    grid = {"name": "f-filter", "grid": {"k": [2, 5]}}
    scores = run(methods=[grid, {"name": "five", "method": "f-filter", "settings": {"k": 5}}])[
        "scores"
    ]
    by_method = scores.groupby("method").accuracy.apply(list)
    assert by_method["f-filter k=5"] == by_method["five"] != by_method["f-filter k=2"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"grid": {"j": [1]}}, "Did you mean 'k'?"),
        ({"tune": {"k": [5, 0]}}, "greater than or equal to 1"),
        ({"tune": {"k": []}}, "at least 1 item"),
        ({"tune": {"k": [1]}, "grid": {"k": [2]}}, "both"),
        ({"grid": {"k": list(range(1, 1002))}}, "more than 1,000"),
    ],
)
def test_wrong_choices_are_named(run, keys, message):
    run(methods=[{"name": "f-filter", **keys}], status=2)
    assert message in run.result.stderr


def test_validation_trains_once_on_shared_genes_and_leaves_out_known_samples(run, tmp_path, fits):
    X, y = expression(effect=3)
    other, labels = expression(30, effect=3, seed=1)
    other.iloc[:4] = X.iloc[:4] + 0.5
    other.iloc[:, :-5].iloc[:, ::-1].join(labels.str.upper()).to_csv(tmp_path / "near.csv")
    expression(20, effect=0, seed=2)[0].join(y).to_csv(tmp_path / "noise.csv")
    dataset = TOY | {"validation": ["near.csv", "noise.csv"], "protocol": "validation"}
    tables = run(
        data=(X, y), datasets=[dataset], methods=["f-filter", "l2"], seeds=1, command="run"
    )
    assert [values.shape for values in fits] == [(40, 55)]
    found = tables["validation"].query("measure == 'accuracy'").set_index("dataset")
    near, noise = found.loc["toy to near"], found.loc["toy to noise"]
    assert near.value.tolist() == [1, 1]
    assert near.low.tolist() == pytest.approx([26 / (26 + 1.96**2)] * 2, abs=0.02)
    assert ((noise.low < 0.5) & (noise.high > 0.5)).all()


def test_a_validation_cohort_changes_nothing_fitted(run, tmp_path, fits):
    dataset = TOY | {"validation": ["other.csv"], "standardise": True, "keep_top": 20}
    for seed in (1, 2):
        other, labels = expression(seed=seed)
        (seed * other).join(labels).to_csv(tmp_path / "other.csv")
        tables = run(datasets=[dataset], methods=["f-filter"], seeds=1, stability_shuffles=0)
    assert set(tables["scores"].dataset) == {"toy", "toy to other"}
    first, second = (values for values in fits if len(values) == 40)
    np.testing.assert_array_equal(first, second)


def test_a_validation_cohort_with_other_classes_is_refused(run, tmp_path):
    other, labels = expression(classes=("healthy", "sick"), seed=1)
    other.join(labels).to_csv(tmp_path / "other.csv")
    run(datasets=[TOY | {"validation": ["other.csv"]}], status=2)
    assert "'sick' is not among those of training" in run.result.stderr


def test_each_batch_is_left_out_with_its_patients(tmp_path):
    X, y = expression(36)
    X["site"], X["patient"] = np.repeat(list("abc"), 12), [f"P{(i + 1) // 2}" for i in range(36)]
    dataset = TOY | {"batch": "site", "protocol": "leave-one-batch-out"}
    folds = list(load_splits(write_config(tmp_path, (X, y), datasets=[dataset], seeds=1)))
    assert [set(X.site.iloc[fold.test]) for fold in folds] == [{"a"}, {"b"}, {"c"}]
    for fold in folds:
        assert not set(X.patient.iloc[fold.train]) & set(X.patient.iloc[fold.test])


def test_shuffled_labels_expose_a_selector_that_ignores_them(run):
    methods = [
        {"name": "f-filter", "settings": {"k": 8}},
        {"estimator": "sklearn.feature_selection.VarianceThreshold", "settings": {"threshold": 3}},
    ]
    data = expression(60, 300, effect=5)
    stability = run(data=data, methods=methods, seeds=3, stability_shuffles=2)["stability"]
    assert stability.jaccard.tolist() == [1, 1]
    assert stability.shuffled_jaccard.round().tolist() == [0, 1]


def test_a_missing_cell_on_another_scale_takes_no_training_median(run, tmp_path):
    other, labels = expression(seed=1, effect=3, n_genes=300)
    ratios = (other - 20).mask(np.random.default_rng(0).random(other.shape) < 0.3)
    ratios.join(labels).to_csv(tmp_path / "ratios.csv")
    dataset = TOY | {"validation": ["ratios.csv"], "protocol": "validation"}
    data = expression(effect=3, n_genes=300)
    scores = run(data=data, datasets=[dataset], methods=["formula"], seeds=1)["scores"]
    assert scores.roc_auc[0] > 0.98
