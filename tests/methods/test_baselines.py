import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from cgpfc_cli.methods.baselines.classifiers import (
    BestGene,
    ElasticNetLogistic,
    Forest,
    LassoLogistic,
    RidgeLogistic,
    TopFSVM,
)

every_baseline = pytest.mark.parametrize(
    "model",
    [
        RidgeLogistic(),
        LassoLogistic(),
        ElasticNetLogistic(),
        TopFSVM(),
        Forest(random_state=0),
        BestGene(),
    ],
    ids=lambda model: type(model).__name__,
)


def problem(n_classes, n_features=600):
    rng = np.random.default_rng(0)
    y = np.minimum(np.arange(90) % (n_classes + 1), n_classes - 1)
    X = rng.normal(size=(90, n_features)) + rng.normal(size=(90, 1))
    X[:, :10] += rng.normal(size=(n_classes, 10))[y]
    X = 5 + X * rng.uniform(0.1, 30, n_features)
    return X[:45], y[:45], X[45:]


def lasso(C):
    solver = LogisticRegression(C=C, l1_ratio=1, solver="liblinear", tol=1e-7, random_state=0)
    return OneVsRestClassifier(solver)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("n_features", [20, 600])
@pytest.mark.parametrize(
    ("model", "steps"),
    [
        (RidgeLogistic(C=0.3), [LogisticRegression(C=0.3, tol=1e-9, max_iter=1000)]),
        (LassoLogistic(), [lasso(1)]),
        (LassoLogistic(C=0.3), [lasso(0.3)]),
        (BestGene(), [SelectKBest(k=1), LogisticRegression()]),
    ],
)
def test_gives_the_probabilities_of_the_plain_pipeline(model, steps, n_features, n_classes):
    X, y, X_test = problem(n_classes, n_features)
    expected = make_pipeline(StandardScaler(), *steps).fit(X, y).predict_proba(X_test)
    np.testing.assert_allclose(model.fit(X, y).predict_proba(X_test), expected, atol=0.005)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_elastic_net_gives_the_probabilities_of_the_plain_pipeline(n_classes):
    X, y, X_test = problem(n_classes, 200)
    solver = LogisticRegression(C=0.5, l1_ratio=0.3, solver="saga", tol=1e-6, max_iter=50_000)
    plain = make_pipeline(StandardScaler(), OneVsRestClassifier(solver)).fit(X, y)
    model = ElasticNetLogistic(C=0.5, l1_ratio=0.3).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X_test), plain.predict_proba(X_test), atol=0.01)


@pytest.mark.parametrize("C", [0.05, 1, 100])
@pytest.mark.parametrize("model", [RidgeLogistic, LassoLogistic])
def test_copied_samples_and_nearly_equal_features_leave_the_optimum(model, C):
    X, y, X_test = problem(2, 10)
    rng = np.random.default_rng(0)
    X, X_test = (np.tile(x, 20) + rng.normal(size=(45, 200)) for x in (X, X_test))
    X[30:], y[30:40] = X[:15], y[:10]
    plain = lasso(C) if model is LassoLogistic else LogisticRegression(C=C, tol=1e-9)
    plain.set_params(**{"estimator__max_iter" if model is LassoLogistic else "max_iter": 10_000})
    expected = make_pipeline(StandardScaler(), plain).fit(X, y).predict_proba(X_test)
    np.testing.assert_allclose(model(C=C).fit(X, y).predict_proba(X_test), expected, atol=0.01)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_svm_predicts_as_the_plain_pipeline(n_classes):
    X, y, X_test = problem(n_classes)
    plain = make_pipeline(SelectKBest(k=9), MinMaxScaler(), SVC(kernel="linear", break_ties=True))
    model = TopFSVM(k=9).fit(X, y)
    np.testing.assert_array_equal(model.predict(X_test), plain.fit(X, y).predict(X_test))
    assert model.features_used_ == list(plain[0].get_feature_names_out())


@every_baseline
def test_predictions_depend_on_the_features_used_and_no_others(model):
    X, y, X_test = problem(2)
    X[:, 3] = 0.1
    used = np.isin([f"x{i}" for i in range(600)], model.fit(X, y).features_used_)
    expected = model.predict_proba(X_test)
    assert not used[3]
    np.testing.assert_array_equal(model.predict_proba(np.where(used, X_test, 99)), expected)
    assert not np.allclose(model.predict_proba(np.where(used, 99, X_test)), expected)


@every_baseline
def test_awkward_table(model):
    y = np.array(["ill"] * 8 + ["well"] * 8)
    X = pd.DataFrame({"flat": 0.1, "HLA-DRB1": np.r_[1:9, 21:29] * 1e30, "empty": np.nan})
    X.loc[0, "HLA-DRB1"] = np.nan
    assert model.fit(X, y).features_used_ == ["HLA-DRB1"]
    assert list(model.predict(X[1:])) == list(y[1:])
    filled = X.fillna(X.median())
    np.testing.assert_allclose(model.predict_proba(X[:1]), model.predict_proba(filled[:1]))


@every_baseline
def test_constant_data_predicts_the_majority(model):
    X, y = np.ones((12, 30)), [0] * 2 + [1] * 10
    assert set(model.fit(X, y).predict(X)) == {1}
