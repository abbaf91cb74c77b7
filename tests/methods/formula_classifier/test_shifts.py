"""A model of values, and samples that come alone on another scale."""

import json

import numpy as np
import pytest

from cgpfc_cli import FormulaClassifier, FormulaModel, InputError
from cgpfc_cli.methods.formula_classifier.reading import SHIFTED, UNPROVEN

pytestmark = pytest.mark.filterwarnings("error")

Y = np.arange(80) % 2
SOME_UP, ALL_UP = np.r_[np.full(6, 1.5), np.zeros(34)], np.full(12, 1.5)


def panel(y, effects, seed):
    rng = np.random.default_rng(seed)
    return 8 + np.outer(y, effects) + rng.normal(size=(len(y), len(effects)))


def trained(X):
    model = FormulaClassifier(random_state=0).fit(X, Y).model_
    return FormulaModel.from_dict(json.loads(json.dumps(model.to_dict())))


def reasons_alone(model, X, **options):
    return np.array([model.judge(row[None], **options).reasons[0] for row in X])


@pytest.mark.parametrize(
    "prepared", [np.asarray, np.exp2, lambda X: np.floor(2**X - 2**5).clip(0)], ids=range(3)
)
def test_a_lone_control_that_is_shifted_to_look_like_a_case_is_declined(prepared):
    model = trained(prepared(panel(Y, SOME_UP, 0)))
    sound, shifted = prepared(panel(Y, SOME_UP, 1)), prepared(panel([0] * 40, SOME_UP, 2) + 1.3)
    assert np.mean(model.judge(shifted, force=True).probabilities[:, 1] > 0.5) > 0.6
    is_declined = reasons_alone(model, shifted) != ""
    assert np.mean(~is_declined & (model.judge(shifted).probabilities[:, 1] > 0.9)) < 0.05
    assert np.mean(reasons_alone(model, sound) != "") < 0.03


def test_a_wild_gene_or_a_missing_one_is_no_shift():
    model, X = trained(panel(Y, SOME_UP, 0)), panel(Y, SOME_UP, 1)
    X[:, -1], X[:, [0, 10, 11]] = 1000, np.nan
    assert np.mean(reasons_alone(model, X) != "") < 0.05


def test_where_a_shift_is_just_what_a_case_looks_like_one_class_alone_is_declined():
    model, X = trained(panel(Y, ALL_UP, 0)), panel(Y, ALL_UP, 1)
    assert set(model.judge(X[Y == 0][:3] + 1.5).reasons) == {UNPROVEN}
    assert set(model.judge(X[:2]).reasons) == {""}
    assert set(reasons_alone(model, X[:10], same_scale=True)) == {""}
    assert reasons_alone(model, X[:1] + 10, same_scale=True)[0]


def test_noise_in_many_genes_does_not_pass_for_a_way_to_tell_a_shift_from_a_class():
    effects = np.full(400, 2.0)
    model = FormulaClassifier(random_state=0).fit(panel(Y[:30], effects, 0), Y[:30]).model_
    assert reasons_alone(model, panel([0] * 10, effects, 1) + 2).all()
    assert not any(model.judge(panel(Y, effects, 1)).reasons)


def test_vouching_for_the_scale_hides_no_shift_that_shows():
    model, X = trained(panel(Y, SOME_UP, 0)), panel([0] * 20, SOME_UP, 1) + 1.3
    assert SHIFTED in reasons_alone(model, X, same_scale=True)


def test_adapting_rescues_a_cohort_with_a_small_shift_but_not_an_odd_sample():
    model, X = trained(panel(Y, SOME_UP, 0)), panel(Y, SOME_UP, 1)
    assert 0.2 < np.mean(np.array(model.judge(X + 0.65).reasons) == SHIFTED) < 0.9
    adapted = model.predict_proba(X + 0.65, "mixed")
    assert np.mean(adapted[range(80), Y] > 0.5) > 0.9
    odd = model.judge(X + 0.65).reasons.index(SHIFTED)
    X[odd] += 0.65
    assert model.judge(X, "mixed").reasons[odd] == SHIFTED


def test_a_saved_model_may_lack_the_scatter_but_not_hold_a_wrong_one():
    saved, X = trained(panel(Y, ALL_UP, 0)).to_dict(), panel(Y, ALL_UP, 1)
    expected = FormulaModel.from_dict(saved).judge(X).probabilities
    saved["training"]["scatter"]["noise"].pop()
    with pytest.raises(InputError, match="scatter"):
        FormulaModel.from_dict(saved)
    del saved["training"]["scatter"]
    np.testing.assert_array_equal(FormulaModel.from_dict(saved).predict_proba(X), expected)
