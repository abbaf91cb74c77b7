"""Estimators that a config names by their path."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline

from cgpfc_cli import ScoringClassifier, load_splits
from cgpfc_cli.methods import outside
from tests.support import expression, files_in, invoke, write_config

MINE = """
import json, pathlib
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import SelectFromModel, SelectorMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from beside import SIGN


class Spread(SelectorMixin, BaseEstimator):
    def __init__(self, n_groups=4, threshold=0):
        self.n_groups, self.threshold = n_groups, threshold

    def fit(self, X, y, groups=None):
        with open(pathlib.Path(__file__).with_name("fits.log"), "a") as log:
            print(json.dumps(None if groups is None else groups.tolist()), file=log)
        self.kept_ = np.argsort(-SIGN * X.var(axis=0)).argsort() < self.n_groups
        X[:] = 0
        return self

    def _get_support_mask(self):
        return self.kept_


class Unseeded(TransformerMixin, BaseEstimator):
    def fit(self, X, y):
        pathlib.Path(__file__).with_name(f"fit-{np.random.randint(2**31)}").touch()
        self.weights_ = np.random.normal(size=(X.shape[1], 2))
        return self

    def transform(self, X):
        return X @ self.weights_


class Broken(Unseeded):
    def fit(self, X, y):
        return np.linalg.inv(X)  # the faulty line


def nested(n=5):
    chooser = SelectFromModel(ExtraTreesClassifier(5), max_features=n, threshold=-np.inf)
    return make_pipeline(StandardScaler(), chooser, SVC())
"""
PROJECTION = {"estimator": "sklearn.decomposition.PCA", "settings": {"n_components": 3}}


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "beside.py").write_text("SIGN = 1\n")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(*options, command="evaluate", out="out", jobs=1, status=0, data=None, **keys):
        config = write_config(tmp_path, data, **keys)
        arguments = [command, config, "--out", tmp_path / out, "--jobs", jobs, *options]
        run.result = invoke(*arguments, status=status)
        return None if status else pd.read_csv(tmp_path / out / "scores.csv")

    yield run
    sys.modules.pop("beside", None)


def test_every_kind_is_recognised_seeded_and_free_of_the_workers(run, tmp_path):
    eliminator = {"estimator": "sklearn.svm.LinearSVC", "n_features_to_select": 6, "step": 0.5}
    keys = {
        "methods": [
            *(PROJECTION, {"estimator": "mine.py:Unseeded"}, {"estimator": "mine.py:nested"}),
            {"estimator": "sklearn.feature_selection.RFE", "settings": eliminator},
            {"estimator": "sklearn.discriminant_analysis.LinearDiscriminantAnalysis"},
        ],
        "classifiers": ["knn", {"estimator": "sklearn.tree.ExtraTreeClassifier"}],
    }
    scores = run(command="run", **keys)
    shapes = scores.groupby("method")[["feature_set", "classifier", "n_features"]].last()
    assert shapes.T.to_dict("list") == {
        "PCA": ["transformed", "ExtraTreeClassifier", 3],
        "Unseeded": ["transformed", "ExtraTreeClassifier", 2],
        "RFE": ["selected", "ExtraTreeClassifier", 6],
        "nested": ["selected", "own", 5],
        "LinearDiscriminantAnalysis": ["full", "own", 60],
    }
    assert len(list(tmp_path.glob("fit-*"))) == 6
    run(command="run", out="again", jobs=2, **keys)
    assert files_in(tmp_path / "again") == files_in(tmp_path / "out")


def test_it_is_fitted_once_a_split_with_the_groups_and_cannot_spoil_the_data(run, tmp_path):
    X, y = expression(48)
    X["patient"] = [f"P{i % 16}" for i in range(48)]
    keys = {"data": (X, y), "classifiers": ["knn", "nb"]}
    scores = run(methods=[{"estimator": "mine.py:Spread"}, "f-filter"], **keys)
    fits = list(map(json.loads, (tmp_path / "fits.log").read_text().splitlines()))
    assert len(fits) == 6
    assert all(len(groups) == 3 * len(set(groups)) for groups in fits)
    alone = run(methods=["f-filter"], out="alone", **keys)
    assert scores[scores.method == "f-filter"].accuracy.tolist() == alone.accuracy.tolist()


@pytest.mark.parametrize("edited", ["mine.py", "beside.py"])
def test_an_edit_computes_it_again_and_fails_the_check(run, tmp_path, edited):
    keys = {"methods": [{"estimator": "mine.py:Spread"}], "check": {"expected": "expected.csv"}}
    run("--accept", command="run", **keys)
    path = tmp_path / edited
    path.write_text(path.read_text().replace("-SIGN", "SIGN").replace("SIGN = 1", "SIGN = -1"))
    run("--check", command="report", status=1, **keys)
    assert "mine.py has changed" in run.result.stderr
    del sys.modules["beside"]  # as in a new process
    outside._file_module.cache_clear()
    run("--check", command="run", status=1, **keys)
    assert "Check failed" in run.result.stderr


def test_reading_a_finished_folder_imports_nothing(run, tmp_path, monkeypatch):
    keys = {"methods": [{"estimator": "mine.py:Spread"}], "check": {"expected": "expected.csv"}}
    run("--accept", command="run", **keys)
    monkeypatch.setattr("cgpfc_cli.methods.outside.load", lambda _: pytest.fail("imported"))
    run("--check", command="report", **keys)
    (tmp_path / "mine.py").unlink()
    (tmp_path / "toy.csv").unlink()
    assert "Spread" in invoke("report", tmp_path / "out").stdout


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"estimator": "yours.py:Spread"}, "There is no file"),
        ({"estimator": "mine.py:Spraed"}, "Did you mean 'Spread'?"),
        ({"estimator": "sklearn.decomposition.PCB"}, "Did you mean 'PCA'?"),
        ({"estimator": "sklaern.decomposition.PCA"}, "no package 'sklaern'"),
        ({"estimator": "PCA"}, "Write package.module.Class"),
        ({"estimator": "mine.py:Spread", "settings": {"n_group": 1}}, "Did you mean 'n_groups'?"),
        (PROJECTION | {"settings": {"n_components": -1}}, "'n_components' parameter of PCA"),
        (PROJECTION | {"tune": {"whiten": [True, "very"]}}, "'whiten' parameter of PCA"),
        ({"estimator": "sklearn.feature_selection.RFE"}, "needs the setting 'estimator'"),
        ({"estimator": "sklearn.linear_model.Ridge"}, "is no classifier"),
        ({"estimator": "fractions.Fraction"}, "is no scikit-learn estimator"),
        (PROJECTION | {"method": "sfs"}, "not both"),
    ],
)
def test_a_mistake_is_named_before_any_work(run, tmp_path, entry, message):
    run(methods=["full", entry], status=2)
    assert message in run.result.stderr
    assert not (tmp_path / "out").exists()


def test_an_exception_shows_the_users_own_line_once(run):
    run(methods=[{"estimator": "mine.py:Broken"}], status=1)
    assert run.result.stderr.count("in fit: return np.linalg.inv(X)  # the faulty line") == 1


def test_a_selector_that_keeps_nothing_scores_chance(run):
    scores = run(
        command="run", methods=[{"estimator": "mine.py:Spread", "settings": {"n_groups": 0}}]
    )
    assert (scores.n_features == 0).all()
    assert (scores.balanced_accuracy == 0.5).all()


@pytest.mark.parametrize("classifier", ["knn", "rf"])
def test_a_script_can_repeat_an_experiments_rows(run, tmp_path, classifier):
    scores = run(methods=[PROJECTION], classifiers=[classifier], data=expression(effect=0.7))
    found = []
    for fold in load_splits(tmp_path / "study.yaml"):
        seeded = {"random_state": fold.random_state}
        model = make_pipeline(PCA(3, **seeded), ScoringClassifier(classifier, **seeded))
        accuracy = model.fit(fold.X_train, fold.y_train).score(fold.X_test, fold.y_test)
        found.append([fold.seed, fold.fold, accuracy])
    np.testing.assert_allclose(found, scores[["seed", "fold", "accuracy"]], atol=1e-6)
