"""A shift that follows the classes: real, or a matter of depth and brightness."""

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from cgpfc_cli import StableSelector

N_GENES = 1000


def shifted(shifts, n_classes=2, brightness=0.0):
    """The second class has `shifts`, and each sample a brightness of that deviation."""
    rng, y = np.random.default_rng(0), np.arange(60) % n_classes
    X = rng.normal(rng.normal(8, 2, N_GENES), rng.uniform(0.3, 1, N_GENES), (60, N_GENES))
    return X + np.outer(y == 1, shifts) + rng.normal(0, brightness, (60, 1)), y


@pytest.mark.parametrize("sizes", [1, -1, np.linspace(0.7, 2, N_GENES)], ids=["up", "down", "any"])
@pytest.mark.parametrize(("n_classes", "brightness"), [(2, 0), (2, 0.3), (3, 0)])
def test_a_real_shift_of_most_genes_is_found(sizes, n_classes, brightness):
    shifts = sizes * (np.arange(N_GENES) % 10 < 7)
    selector = StableSelector(resamples=3, random_state=0)
    selector.fit(*shifted(shifts, n_classes, brightness))
    is_found = selector.q_values_ <= 0.1
    assert is_found[shifts != 0].mean() > 0.9
    assert np.mean(shifts[is_found] == 0) < 0.1
    assert shifts[selector.frequencies_ > 0].all()
    assert abs(np.median(selector.log_fold_changes_[1] - shifts)) < 0.15
    assert not selector.brightness_.any()


@pytest.mark.parametrize("share", [0.7, 0.95, 1])
def test_a_classifier_on_the_list_sees_a_shift_of_most_genes(share):
    X, y = shifted(1.5 * (np.arange(N_GENES) < share * N_GENES))
    pipeline = make_pipeline(StableSelector(resamples=0), SVC(kernel="linear"))
    assert cross_val_score(pipeline, X, y, cv=3).mean() > 0.95


def test_a_shift_that_may_be_brightness_makes_no_finding_of_the_few_genes_without_it():
    shifts = np.r_[np.zeros(40), np.full(10, 3), np.ones(950)]
    selector = StableSelector(resamples=0, fdr=0.01).fit(*shifted(shifts))
    assert selector.get_support(indices=True).tolist() == list(range(40, 50))
    assert selector.brightness_ == pytest.approx([-1, 1], abs=0.1)


def test_where_brightness_varies_anyway_a_brighter_class_costs_no_gene():
    shifts = np.r_[np.zeros(40), np.ones(960)]
    selector = StableSelector(resamples=0, fdr=0.1).fit(*shifted(shifts, brightness=0.5))
    assert selector.support_[:40].mean() > 0.9


def test_a_batchs_brightness_is_no_shift_of_its_commonest_class():
    X, y = shifted(np.zeros(N_GENES))
    batches = np.where(np.arange(60) < 12, 1 - y, y)
    X[:, :700] += batches[:, None]
    selector = StableSelector(resamples=0, fdr=0.05).fit(X, y, batches=batches)
    assert not selector.support_.any()
    assert not selector.brightness_.any()
