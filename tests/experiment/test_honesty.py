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
from cgpfc_cli.experiment.config import DatasetEntry, Protocol
from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.metrics import metrics
from cgpfc_cli.experiment.parts import Parts
from cgpfc_cli.experiment.splits import splits
from cgpfc_cli.experiment.worker import perform
from cgpfc_cli.methods.catalogue import METHODS
from tests.support import expression, invoke, write_config

SCORES = {"accuracy", "balanced_accuracy", "roc_auc"}


def first_task(folder, data=None, **keys):
    config = load_config(write_config(folder, data, **keys))
    experiment = Experiment(config, config, folder / "out")
    return experiment.cohorts["toy"].X, experiment.tasks[0]


def test_changing_held_out_rows_changes_nothing_fitted(tmp_path):
    X, y = expression(effect=1)
    X = X.mask(np.random.default_rng(0).random(X.shape) < 0.05)
    dataset = {"source": "toy.csv", "label": "diagnosis", "keep_top": 40, "standardise": True}
    X, task = first_task(tmp_path, (X, y), datasets=[dataset], methods=list(METHODS))
    split, witness = task.split, np.flatnonzero(task.split.held_out)[0]
    others = split.held_out & (np.arange(len(X)) != witness)
    changed = np.where(others[:, None], 1000 - 50 * X[::-1], X)
    relabelled = task._replace(split=split._replace(y=np.where(others, 1 - split.y, split.y)))

    def fitted(outcome):
        """Of a classifier, its answer for the one unchanged held-out row."""
        assert not outcome.failures
        return {
            (key, field): value[0] if field in ("predicted", "probabilities") else value
            for key, record in outcome.records.items()
            for field, value in record.items()
            if field not in SCORES
        }

    before, after = perform(X, task, {}), perform(changed, relabelled, {})
    assert fitted(before) == fitted(after)
    assert before.records != after.records
    np.testing.assert_array_equal(Parts(X, split).train, Parts(changed, split).train)
    np.testing.assert_array_equal(Parts(X, split).test[0], Parts(changed, split).test[0])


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
    records, parts = perform(X, task, {}).records, Parts(X, task.split)
    estimator.set_params(random_state=parts.random_state(0))
    pipeline = make_pipeline(estimator, MinMaxScaler(), KNeighborsClassifier(1))
    accuracy = pipeline.fit(parts.train, parts.y_train).score(parts.test, parts.y_test)
    (record,) = (records[key] for key in records if f"/{feature_set}/" in key)
    assert record["accuracy"] == accuracy
    assert record["n_features"] == pipeline[-1].n_features_in_


def test_with_shuffled_labels_every_method_scores_near_chance(tmp_path):
    dataset = {"source": "toy.csv", "label": "diagnosis", "shuffle_labels": True}
    keys = {"datasets": [dataset], "methods": list(METHODS), "seeds": 8}
    config = write_config(tmp_path, expression(40, 300, effect=3), **keys)
    invoke("evaluate", config, "--out", tmp_path / "out", "--jobs", 1)
    scores = pd.read_csv(tmp_path / "out/scores.csv")
    means = scores.groupby(["method", "feature_set"]).balanced_accuracy.mean()
    assert set(scores.method) == set(METHODS)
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
    cohort = Cohort(np.empty((len(y), 0)), y, groups, ["a", "b"], [], False, "")
    entry = DatasetEntry(source="srbct", shuffle_labels=shuffle)
    found = list(splits(cohort, entry, Protocol(kind=kind), seed))
    for split in found:
        assert 0 < split.held_out.sum() < len(y)
        assert not set(groups[split.held_out]) & set(groups[~split.held_out])
        if not paired:
            assert all(np.ptp(split.y[groups == group]) == 0 for group in groups)
    if kind == "cross-validation":
        assert (sum(split.held_out.astype(int) for split in found) == 1).all()


def test_groups_reach_the_inner_folds(tmp_path, monkeypatch):
    from cgpfc_cli.gp import fitness

    X, y = expression(48)
    X["patient"] = [f"P{i % 16}" for i in range(48)]
    dataset = {"source": "toy.csv", "label": "diagnosis", "groups": "patient"}
    X, task = first_task(tmp_path, (X, y), datasets=[dataset], methods=["cgpfc"])
    seen, logistic = [], fitness.logistic
    monkeypatch.setattr(fitness, "logistic", lambda *a: seen.extend(a[1]) or logistic(*a))
    perform(X, task, {})
    groups = Parts(X, task.split).groups
    assert len(seen) == 3
    assert all(not set(groups[inner]) & set(groups[~inner]) for inner in seen)


@given(seed=st.integers(0, 1000), n_classes=st.integers(2, 4))
def test_metrics_equal_scikit_learns(seed, n_classes):
    rng = np.random.default_rng(seed)
    y, scores = np.arange(13) % n_classes, rng.integers(4, size=(13, n_classes)).astype(float)
    found = metrics(y, scores.argmax(axis=1), scores)
    assert found["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(y, scores.argmax(1)))
    assert found["roc_auc"] == pytest.approx(roc_auc_score(np.eye(n_classes)[y], scores))
