import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_score

from cgpfc_cli import FormulaClassifier, FormulaModel

pytestmark = pytest.mark.filterwarnings("error")


def planted(n_samples, n_classes=2, shift=1.0, seed=0):
    """Of 300 genes, ten are raised in each class but the first."""
    y = np.arange(n_samples) % n_classes
    X = np.random.default_rng(seed).normal(size=(n_samples, 300))
    X += shift * (np.arange(300) // 10 + 1 == y[:, None])
    return X, y


def fitted(X, y, groups=None, **settings):
    return FormulaClassifier(random_state=0, **settings).fit(X, y, groups)


def test_srbct_with_string_labels(benchmark_data):
    data = benchmark_data("srbct")
    assert cross_val_score(FormulaClassifier(random_state=0), data.X, data.y, cv=4).mean() > 0.93


@pytest.mark.parametrize(("n_classes", "limit", "most"), [(2, None, 20), (4, None, 60), (4, 2, 2)])
def test_the_model_is_small(n_classes, limit, most):
    model = fitted(*planted(80, n_classes), max_features=limit)
    assert min(most, 8) <= len(model.features_used_) <= most
    assert list(map(str, model.formulas_)) == model.features_used_  # one weight a gene


def test_more_genes_buy_accuracy():
    train, test = planted(100), planted(1000, seed=1)
    two, five, twenty = (fitted(*train, max_features=k).score(*test) for k in (2, 5, 20))
    assert 0.7 < two < five < twenty
    assert twenty > 0.9  # the best possible is 0.943


def test_genes_that_add_nothing_are_left_out():
    X, y = planted(80, shift=0)
    X[:, :2] += 6 * (y[:, None] - 0.5)
    model = fitted(X, y)
    assert set(model.features_used_) <= {"x0", "x1"}
    assert list(model.model_.accuracies) == list(range(1, 21))


def test_raw_and_logged_copies_give_one_model():
    X, y = planted(40)
    X = X.round(2)
    assert fitted(X, y).formula_ == fitted(2**X, y).formula_
    few = X[:, 5:20] * 2
    assert fitted(few, y).features_used_ == fitted(2**few, y).features_used_


@pytest.mark.parametrize("n_features", [12, 200])
def test_features_in_their_own_units_are_read_as_values(n_features):
    X, y = planted(600, shift=1.5)
    X = (100 + X[:, 6 : 6 + n_features]) * np.logspace(-6, 6, n_features)
    model = fitted(X[:80], y[:80])
    assert model.model_.reference.ranks is None
    assert model.score(X[80:], y[80:]) > 0.88


@pytest.mark.parametrize("max_nodes", [15, 11])
def test_finds_a_class_marked_by_either_a_high_gene_or_a_low_one(max_nodes):
    X, y = planted(1100, shift=0)
    subtype = np.arange(1100) // 2 % 2
    X[:, 0] += 5 * y * subtype
    X[:, 1] -= 5 * y * (1 - subtype)
    model = fitted(X[:100], y[:100], max_nodes=max_nodes)
    [evolved] = [formula for formula in model.formulas_ if formula.size > 1]
    assert evolved.operator in ("min", "max")
    assert {"x0", "x1"} <= set(evolved.features)
    assert max(formula.size for formula in model.formulas_) <= max_nodes
    assert model.score(X[100:], y[100:]) > 0.93


def test_a_class_between_two_others_is_predicted():
    recalls = []
    for seed in range(4):
        X, y = planted(1090, 3, shift=0, seed=seed)
        X[:, :10] += 1.2 * y[:, None]
        middle = X[90:][y[90:] == 1]
        recalls.append(np.mean(fitted(X[:90], y[:90]).predict(middle) == 1))
    assert np.mean(recalls) > 0.7


@pytest.mark.parametrize("shift", [0, 0.7, 1.2])
def test_confidence_matches_accuracy_on_new_samples(shift):
    model, (X, y) = fitted(*planted(80, shift=shift)), planted(2000, shift=shift, seed=1)
    assert model.predict_proba(X).max(axis=1).mean() == pytest.approx(model.score(X, y), abs=0.1)


def test_replicates_inflate_confidence_unless_grouped():
    X, y = (np.repeat(part, 4, axis=0) for part in planted(40, shift=0))
    new = planted(500, shift=0, seed=1)[0]
    grouped, naive = fitted(X, y, np.arange(160) // 4), fitted(X, y)
    assert grouped.predict_proba(new).max(axis=1).mean() < 0.65
    assert naive.predict_proba(new).max(axis=1).mean() > 0.75


def test_priors_trade_balanced_for_plain_accuracy():
    (X, y), (new, truth) = planted(120, shift=0.8), planted(2000, shift=0.8, seed=1)
    kept = (y == 0) | (np.arange(120) < 24)
    equal, observed = (fitted(X[kept], y[kept], priors=p) for p in ("equal", "observed"))
    assert np.mean(observed.predict(new)) < np.mean(equal.predict(new)) - 0.1
    assert balanced_accuracy_score(truth, equal.predict(new)) > 0.7


def test_awkward_input():
    X, y = planted(40, shift=2)
    X[:, :5] *= 1e30
    X[:, 5], X[:, 6], X[::7, ::3] = 3.0, np.nan, np.nan
    X = pd.DataFrame(X, columns=[f"HLA-{i}" for i in range(300)])
    labels = np.array(["ill", "well", "rare", "unique"])[[2, 2, 3, *y[3:]]]
    model = fitted(X, labels)
    assert not {"HLA-5", "HLA-6"} & set(model.features_used_)
    assert model.score(X, labels) > 0.9
    saved = FormulaModel.from_dict(model.model_.to_dict())
    np.testing.assert_array_equal(saved.judge(X).probabilities, model.predict_proba(X))


def test_with_only_constant_genes_it_predicts_the_priors():
    model = fitted(np.ones((4, 3)), [0, 1, 1, 1], priors="observed")
    assert model.features_used_ == []
    np.testing.assert_allclose(model.predict_proba(np.zeros((1, 3))), [[0.25, 0.75]], atol=1e-3)


def test_one_sample_a_class():
    assert fitted(np.eye(2), ["a", "b"]).predict(np.eye(2)).tolist() == ["a", "b"]


def test_one_seed_gives_one_model():
    X, y = planted(40)
    assert fitted(X, y).model_.to_dict() == fitted(X, y).model_.to_dict()
