"""Nothing fitted sees a held-out row, and scores mean what they say."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from cgpfc_cli import CGPFC, LFSAIRS
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.experiment.entries import DatasetEntry, Protocol
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.measures import measured
from cgpfc_cli.experiment.parts import Parts
from cgpfc_cli.experiment.splits import splits
from cgpfc_cli.experiment.worker import perform
from cgpfc_cli.methods.catalogue import METHODS
from tests.support import expression, invoke, write_config

SCORES = {"accuracy", "balanced_accuracy", "roc_auc"}
OTHERS = [
    {"name": "tuned", "method": "f-filter", "tune": {"k": [1, 5, 20]}},
    {"estimator": "sklearn.decomposition.PCA", "tune": {"n_components": [1, 5]}},
    {"estimator": "sklearn.svm.SVC", "tune": {"C": [0.01, 1]}},
]


def first_task(folder, data=None, **keys):
    config = load_config(write_config(folder, data, stability_shuffles=0, **keys))
    experiment = Experiment(config, config, folder / "out")
    return experiment.cohorts["toy"].X, experiment.tasks[0]


def performed(X, task):
    return perform({task.split.train.matrix: X}, task, {})


def parts_of(X, split):
    return Parts({split.train.matrix: X}, split)


def test_changing_held_out_rows_changes_nothing_fitted(tmp_path):
    X, y = expression(effect=1)
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.05)
    dataset = {"source": "toy.csv", "label": "diagnosis", "keep_top": 40, "standardise": True}
    X, task = first_task(tmp_path, (X, y), datasets=[dataset], methods=[*METHODS, *OTHERS])
    split, (tested,) = task.split, task.split.tests
    changed = X.copy()
    changed[tested.rows[1:]] = 1000 - 50 * X[::-1][tested.rows[1:]]
    relabelled = task._replace(split=split._replace(tests=(tested._replace(y=1 - tested.y),)))

    def fitted(outcome):
        """Of a classifier, its answer for the one unchanged held-out row."""
        assert not outcome.failures
        return {
            (key, field): value[0] if field in ("predicted", "probabilities") else value
            for key, record in outcome.records.items()
            for field, value in record.items()
            if field not in SCORES
        }

    before, after = performed(X, task), performed(changed, relabelled)
    assert fitted(before) == fitted(after)
    assert before.records != after.records
    np.testing.assert_array_equal(parts_of(X, split).train, parts_of(changed, split).train)
    np.testing.assert_array_equal(
        parts_of(X, split).tests[0][0], parts_of(changed, split).tests[0][0]
    )


@pytest.mark.parametrize(
    ("method", "feature_set", "estimator"),
    [
        ("cgpfc", "constructed", CGPFC()),
        ("cgpfc", "combined", CGPFC(output="combined")),
        ("lfsairs2", "selected", LFSAIRS(version=2)),
    ],
)
def test_an_experiment_scores_what_a_pipeline_would(tmp_path, method, feature_set, estimator):
    X, task = first_task(tmp_path, expression(120, effect=0.8), methods=[method])
    records, parts = performed(X, task).records, parts_of(X, task.split)
    estimator.set_params(random_state=task.split.random_state(0))
    pipeline = make_pipeline(estimator, MinMaxScaler(), KNeighborsClassifier(1))
    accuracy = pipeline.fit(parts.train, task.split.train.y).score(
        parts.tests[0], task.split.tests[0].y
    )
    (record,) = (records[key] for key in records if f"/{feature_set}/" in key)
    assert record["accuracy"] == accuracy
    assert record["n_features"] == pipeline[-1].n_features_in_


def test_with_shuffled_labels_every_method_scores_near_chance(tmp_path):
    dataset = {"source": "toy.csv", "label": "diagnosis", "shuffle_labels": True}
    keys = {"datasets": [dataset], "methods": [*METHODS, *OTHERS], "seeds": 8}
    config = write_config(tmp_path, expression(40, 300, effect=3), **keys)
    invoke("evaluate", config, "--out", tmp_path / "out", "--jobs", 1)
    scores = pd.read_csv(tmp_path / "out/scores.csv")
    means = scores.groupby(["method", "feature_set"]).balanced_accuracy.mean()
    assert set(scores.method) > set(METHODS)
    assert means.between(0.38, 0.62).all(), means  # 320 predictions: four standard errors


@given(
    seed=st.integers(0, 1000),
    kind=st.sampled_from(["cross-validation", "holdout"]),
    per_group=st.integers(1, 3),
    paired=st.booleans(),
    shuffle=st.booleans(),
)
def test_a_group_is_never_divided(seed, kind, per_group, paired, shuffle):
    groups = np.arange(12 * per_group) // per_group
    y = (np.arange(len(groups)) if paired else groups) % 2
    cohort = Cohort(np.empty((len(y), 0)), y, groups, ["a", "b"], [])
    entry = DatasetEntry(source="srbct", shuffle_labels=shuffle)
    found = list(splits(cohort, entry, Protocol(kind=kind), seed))
    for split in found:
        train, (test,) = split.train, split.tests
        assert 0 < len(test.rows) == len(y) - len(train.rows) < len(y)
        assert not set(groups[test.rows]) & set(groups[train.rows])
        if not paired:
            assert all(np.ptp(train.y[train.groups == group]) == 0 for group in train.groups)
    if kind == "cross-validation":
        assert sorted(np.concatenate([split.held_out for split in found])) == list(range(len(y)))


def test_groups_reach_the_inner_folds(tmp_path, monkeypatch):
    from cgpfc_cli.gp import fitness

    X, y = expression(48)
    X["patient"] = [f"P{i % 16}" for i in range(48)]
    dataset = {"source": "toy.csv", "label": "diagnosis", "groups": "patient"}
    X, task = first_task(tmp_path, (X, y), datasets=[dataset], methods=["cgpfc"])
    seen, logistic = [], fitness.logistic
    monkeypatch.setattr(fitness, "logistic", lambda *a: seen.extend(a[1]) or logistic(*a))
    performed(X, task)
    groups = task.split.train.groups
    assert len(seen) == 3
    assert all(not set(groups[inner]) & set(groups[~inner]) for inner in seen)


@given(seed=st.integers(0, 1000), n_classes=st.integers(2, 4))
def test_metrics_equal_scikit_learns(seed, n_classes):
    rng = np.random.default_rng(seed)
    y, scores = np.arange(13) % n_classes, rng.integers(4, size=(13, n_classes)).astype(float)
    found = measured(y, scores.argmax(axis=1), scores)
    assert found["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(y, scores.argmax(1)))
    assert found["roc_auc"] == pytest.approx(roc_auc_score(np.eye(n_classes)[y], scores))
