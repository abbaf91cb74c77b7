"""What holds for every estimator, including the inputs that break other tools."""

import pickle
import random
import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import cgpfc_cli
from cgpfc_cli import CGPFC, parse_formula
from cgpfc_cli.methods.catalogue import METHODS
from tests.support import expression

SMALL = {"population_size": 30, "generations": 5, "n_groups": 3, "resamples": 3, "trees": 20}


def small(kind):
    estimator = kind()
    settings = SMALL | {"random_state": 0, "k": 10}
    return estimator.set_params(**{k: settings[k] for k in estimator.get_params() if k in settings})


ESTIMATORS = [small(kind) for kind in dict.fromkeys(m.estimator for m in METHODS.values())]
ESTIMATORS.append(cgpfc_cli.ScoringClassifier())


@pytest.fixture(params=ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def estimator(request):
    return clone(request.param)


def output(estimator, X):
    ways = (
        getattr(estimator, way, None) for way in ("predict_proba", "decision_function", "transform")
    )
    return np.asarray(next(filter(None, ways))(X))


def test_every_public_estimator_is_checked():
    public = {getattr(cgpfc_cli, name) for name in cgpfc_cli.__all__}
    assert {kind for kind in public if hasattr(kind, "fit")} <= set(map(type, ESTIMATORS))


@parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline_with_named_output(estimator):
    X, y = expression(classes=("a", "b", "c"), effect=3)
    steps = [estimator] if is_classifier(estimator) else [estimator, SimpleImputer(), GaussianNB()]
    pipeline = make_pipeline(*steps).set_output(transform="pandas")
    grid = {f"{pipeline.steps[0][0]}__{k}": [v] for k, v in estimator.get_params().items()}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.5
    assert set(search.predict(X)) == {"a", "b", "c"}
    if not is_classifier(estimator):
        fitted = search.best_estimator_[0]
        assert list(fitted.transform(X).columns) == list(fitted.get_feature_names_out())


def test_reordered_or_extra_columns_are_refused(estimator):
    X, y = expression()
    estimator.fit(X, y)
    for other in (X.iloc[:, ::-1], X.assign(extra=1.0)):
        with pytest.raises(ValueError, match="feature names"):
            output(estimator, other)


def test_a_class_of_two_works_and_a_lone_class_is_named(estimator):
    X, y = expression()
    assert np.isfinite(output(estimator.fit(X, ["rare"] * 2 + ["common"] * 38), X)).all()
    with pytest.raises(ValueError, match="one class, 'ill'"):
        estimator.fit(X, ["ill"] * len(y))


def test_missing_cells_count_as_the_training_median(estimator):
    X, y = expression()
    holed = X.mask(np.random.default_rng(0).random(X.shape) < 0.05)
    filled = holed.fillna(holed.median())
    expected = output(clone(estimator).fit(filled, y), filled)
    np.testing.assert_allclose(output(estimator.fit(holed, y), filled), expected, atol=1e-6)
    # A selector passes its columns on unchanged. The model leaves a missing cell out of the ranks.
    if not hasattr(estimator, "get_support") and not hasattr(estimator, "model_"):
        np.testing.assert_allclose(output(estimator, holed), expected, atol=1e-3)


def test_a_constant_column_is_never_chosen(estimator):
    X, y = expression(n_genes=5)
    X.insert(0, "flat", 3.0)
    estimator.fit(X, y)
    if hasattr(estimator, "get_support"):
        assert not estimator.get_support()[0]
    else:
        np.testing.assert_array_equal(output(estimator, X), output(estimator, X.assign(flat=-9.0)))


def test_huge_values_and_zeros_give_finite_outputs(estimator):
    X, y = expression()
    X.iloc[:, ::2] *= 1e29
    X.iloc[::3] = 0
    assert np.isfinite(output(estimator.fit(X, y), pd.concat([X, X * 1e6]))).all()


def test_one_seed_gives_one_result_and_global_state_is_untouched(estimator):
    X, y = expression(effect=0.7)
    X, state = X.to_numpy(), pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
    X.setflags(write=False)
    first = pickle.loads(pickle.dumps(clone(estimator).fit(X, y)))
    np.testing.assert_array_equal(output(first, X), output(estimator.fit(X, y), X))
    assert pickle.dumps((random.getstate(), np.random.get_state())) == state  # noqa: NPY002


def test_awkward_names_survive_and_a_printed_formula_gives_the_same_values(tmp_path):
    X, y = expression(200, n_genes=4)
    X.columns = ["HLA-DRB1", "1007_s_at", "NA", "if"]
    model = CGPFC(terminals="all", population_size=300, random_state=0).fit(X, y)
    assert set(model.features_used_) == set(X.columns)
    standardised = (X - X.mean()) / X.std(ddof=0)
    typed = parse_formula(model.formula_).evaluate(dict(standardised.items()), len(X))
    np.testing.assert_allclose(typed, model.transform(X)[:, 0], rtol=1e-4)
    (tmp_path / "exported.py").write_text(model.to_python())
    exported = runpy.run_path(tmp_path / "exported.py")["construct"](X)
    np.testing.assert_array_equal(exported, model.transform(X))


def test_several_formulas_are_distinct():
    X, y = expression(60, classes=("a", "b", "c"))
    for model in (CGPFC(random_state=0), cgpfc_cli.FormulaClassifier(random_state=0)):
        formulas = model.fit(X, y).formulas_
        assert len(set(formulas)) == len(formulas) >= 3


def test_a_long_search_keeps_memory_flat():
    import tracemalloc

    X, y = expression(effect=0.5)

    def peak(generations):
        model = CGPFC(population_size=200, generations=generations, max_nodes=60, early_stop=False)
        tracemalloc.start()
        model.set_params(random_state=0).fit(X, y)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(1)
    assert peak(3000) < 1.5 * peak(300)


def test_a_wrong_parameter_is_named():
    with pytest.raises(ValueError, match="CGPFC: tournament_size=0"):
        CGPFC(tournament_size=0).fit(*expression())


def test_repeated_column_names_are_refused(estimator):
    X, y = expression()
    with pytest.raises(ValueError, match="several columns named 'GENE0'"):
        estimator.fit(X.rename(columns={"GENE9": "GENE0"}), y)
