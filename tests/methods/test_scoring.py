import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.stats import norm
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from cgpfc_cli.methods.scoring.classifiers import CLASSIFIERS
from cgpfc_cli.methods.scoring.distances import squared_distances
from cgpfc_cli.methods.scoring.levels import ranked, steps

every_classifier = pytest.mark.parametrize("name", CLASSIFIERS)


def classify(name, X, y, X_test, **settings):
    X, y, X_test = np.asarray(X, float), np.asarray(y), np.asarray(X_test, float)
    return CLASSIFIERS[name](X, y, X_test, np.random.default_rng(0), **settings)


def problem(seed, n_classes, shift=1.0):
    rng = np.random.default_rng(seed)
    y = np.arange(60) % n_classes
    X = rng.normal(size=(60, 8)) + shift * rng.normal(size=(n_classes, 8))[y]
    X *= 10 ** rng.uniform(-1, 2, 8)
    return X[:31], y[:31], X[31:], y[31:]


def plain_log_joint(X, y, sample, label):
    total = np.log(np.sum(y == label) + 1)
    for column, value in zip(X.T, sample, strict=True):
        distinct = np.unique(column)
        h = np.ptp(distinct) / (len(distinct) - 1) if len(distinct) > 1 else 0.01
        rounded = np.rint(column[y == label] / h) * h
        away, sigma = abs(np.rint(value / h) * h - rounded.mean()), max(rounded.std(), h / 6)
        mass = norm.sf((away - h / 2) / sigma) - norm.sf((away + h / 2) / sigma)
        total += np.log(max(mass / h, 1e-75))
    return total


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize(
    ("name", "settings", "reference"),
    [
        ("knn", {}, KNeighborsClassifier(1)),
        ("knn", {"k": 4}, KNeighborsClassifier(4)),
        ("svm", {}, SVC(kernel="linear")),
        ("svm", {"C": 0.2}, SVC(kernel="linear", C=0.2)),
    ],
)
def test_predicts_as_scikit_learn_on_scaled_values(name, settings, reference, n_classes):
    X, y, X_test, _ = problem(0, n_classes, shift=0.5)
    expected = make_pipeline(MinMaxScaler(), reference).fit(X, y).predict(X_test)
    np.testing.assert_array_equal(classify(name, X, y, X_test, **settings)[0], expected)


@given(seed=st.integers(0, 1000), n=st.integers(1, 40), width=st.integers(1, 30))
def test_distances_equal_scipys(seed, n, width):
    rng = np.random.default_rng(seed)
    new, X, weights = rng.normal(size=(3, width)), rng.normal(size=(n, width)), rng.random(width)
    expected = cdist(new, X, "sqeuclidean", w=weights)
    np.testing.assert_allclose(squared_distances(new, X, weights), expected, rtol=1e-14)


@given(
    seed=st.integers(0, 1000), n=st.integers(1, 12), most=st.integers(1, 5), odd=st.integers(0, 299)
)
def test_levels_equal_numpys_distinct_values(seed, n, most, odd):
    """Only one column may have more than three."""
    rng = np.random.default_rng(seed)
    X = rng.choice(rng.normal(size=3), (n, 300))
    X[:, odd] = rng.integers(most, size=n)
    for column, ranks, step in zip(X.T, ranked(X), steps(X), strict=True):
        distinct, positions = np.unique(column, return_inverse=True)
        assert ranks.tolist() == positions.tolist()
        assert step == np.ptp(distinct) / max(len(distinct) - 1, 1)


def test_the_first_of_equally_near_samples_wins():
    assert classify("knn", [[2], [0], [0]], [1, 0, 1], [[1], [0]])[0].tolist() == [1, 0]


def test_an_outlier_does_not_blur_the_nearest_neighbour():
    assert classify("knn", [[-3e38], [1], [2]], [0, 0, 1], [[1.1], [1.9]])[0].tolist() == [0, 1]


@given(seed=st.integers(0, 1000), coarse=st.booleans())
def test_naive_bayes_follows_its_formula(seed, coarse):
    X, y, X_test, _ = problem(seed, 2)
    X, X_test = np.sign(X) if coarse else X, X_test[:2]
    X[:, 0], X_test[1, :4] = 7, X_test[0, :4]  # a repeated value is looked up
    odds = [plain_log_joint(X, y, x, 1) - plain_log_joint(X, y, x, 0) for x in X_test]
    np.testing.assert_allclose(classify("nb", X, y, X_test)[1][:, 1], odds, atol=1e-6)


def test_leaf_size_and_trees_take_effect():
    X, y, _, _ = problem(0, 2, shift=0)
    assert np.all(classify("dt", X, y, X, leaf_size=1)[0] == y)
    assert not classify("dt", X, y, X, leaf_size=16)[0].any()
    assert set(classify("rf", X, y, X, trees=2)[1].ravel()) == {0, 0.5, 1}


@every_classifier
@pytest.mark.parametrize("n_classes", [2, 3])
def test_scores_rank_the_samples_of_each_class_first(name, n_classes):
    X, y, X_test, y_test = problem(1, n_classes, shift=4)
    predicted, scores = classify(name, X, y, X_test)
    assert np.mean(predicted == y_test) > 0.85
    assert roc_auc_score(np.eye(n_classes)[y_test], scores) > 0.85


@every_classifier
@given(data=st.data(), n=st.integers(1, 6), n_classes=st.integers(1, 3))
def test_degenerate_input_gives_finite_scores(name, data, n, n_classes):
    values = st.sampled_from([0, 1e-45, 1, -3e38, 3e38])
    X = np.array(data.draw(st.lists(values, min_size=n + 2, max_size=n + 2)), float)[:, None]
    X.flags.writeable = False
    y = np.arange(n) % n_classes
    predicted, scores = classify(name, X[:n], y, X[n:])
    assert set(predicted) <= set(y)
    assert scores.shape == (2, y.max() + 1)
    assert np.isfinite(scores).all()


@every_classifier
def test_a_constant_feature_predicts_the_majority(name):
    assert classify(name, np.ones((9, 1)), [1] * 7 + [0] * 2, [[1], [5]])[0].tolist() == [1, 1]


@every_classifier
def test_results_depend_on_the_generator_alone(name):
    X, y, X_test, _ = problem(0, 3)
    state = np.random.get_state()  # noqa: NPY002
    np.testing.assert_equal(classify(name, X, y, X_test), classify(name, X, y, X_test))
    np.testing.assert_equal(np.random.get_state(), state)  # noqa: NPY002
