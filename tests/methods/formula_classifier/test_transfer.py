"""A made-up second platform: each gene has an offset there, and the values are unlogged."""

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli import FormulaClassifier, InputError

pytestmark = pytest.mark.filterwarnings("error")

GENES = [f"G{j}" for j in range(600)]
LEVELS = np.random.default_rng(0).normal(8, 1.5, 600)
EFFECTS = np.r_[np.full(15, 1.2), np.full(15, -1.2), np.zeros(570)]


def cohort(y, seed, offsets=0):
    noise = np.random.default_rng(seed).normal(0, 0.7, (len(y), 600))
    return pd.DataFrame(LEVELS + offsets + np.outer(y, EFFECTS) + noise, columns=GENES)


Y = np.arange(60) % 2
ELSEWHERE = np.random.default_rng(1).normal(0, 0.6, 600)


@pytest.fixture(scope="module")
def model():
    return FormulaClassifier(random_state=0).fit(cohort(Y, 2), Y).model_


def accuracy(model, X, y, adapt=False):
    probabilities = model.predict_proba(X, adapt)
    assert not np.isnan(probabilities).any()
    return np.mean(probabilities.argmax(axis=1) == y)


def test_it_holds_on_another_platform_and_is_less_sure_there(model):
    home, away = cohort(Y, 3), 2 ** cohort(Y, 3, ELSEWHERE)
    assert accuracy(model, away, Y) > 0.9
    assert model.judge(away).reading.doubts.mean() > 0.3
    assert np.median(model.judge(home).reading.doubts) == 0


def test_it_holds_for_ratios_to_a_common_reference(model):
    assert accuracy(model, cohort(Y, 3) - LEVELS - EFFECTS / 2, Y) > 0.9


def test_a_model_of_ratios_is_less_sure_of_intensities():
    model = FormulaClassifier(random_state=0).fit(cohort(Y, 2) - LEVELS, Y).model_
    assert not model.judge(2 ** (cohort(Y, 3) - LEVELS)).reading.doubts.any()
    assert model.judge(cohort(Y, 3)).reading.doubts.all()


def test_a_prediction_depends_on_its_sample_alone(model):
    X = pd.concat([cohort(Y[:5], 3), 2 ** cohort(Y[:5], 4, ELSEWHERE)])
    X.iloc[2, ::3] = np.nan
    singly = np.vstack([model.predict_proba(X.iloc[[at]]) for at in range(10)])
    np.testing.assert_allclose(model.predict_proba(X), singly, rtol=1e-12)


def test_losing_the_dim_genes_does_not_make_the_others_dimmer(model):
    X = cohort(Y, 3)
    kept = (LEVELS > 7.5) | X.columns.isin(model.features)
    whole, part = (model.judge(table).reading.inputs for table in (X, X.loc[:, kept]))
    assert abs(np.mean(part - whole)) < 0.1


def test_samples_that_cannot_be_judged_get_a_reason_each(model):
    X = cohort(Y[:6], 3)
    X.iloc[0] = 0
    X.iloc[1] = np.random.default_rng(0).permutation(X.iloc[1].to_numpy())
    X.loc[2, model.features[:-1]] = np.nan
    X.loc[3, ~X.columns.isin(model.features)] = np.nan
    X.iloc[4] = np.nan
    judgement = model.judge(X)
    for reason, word in zip(
        judgement.reasons, ["equal", "misnamed", "weight", "Too few", "None"], strict=False
    ):
        assert word in reason
    assert np.isnan(judgement.trusted).all(axis=1).tolist() == [True] * 5 + [False]


def test_the_panel_alone_is_refused_unless_forced(model):
    X = cohort(Y, 3)[model.features]
    with pytest.raises(InputError, match="ranks its genes"):
        model.judge(X)
    assert np.mean(model.judge(X, force=True).trusted.argmax(axis=1) == Y) > 0.95


def test_adapting_mends_the_threshold(model):
    X = cohort(Y, 3, 0.55 * EFFECTS)
    assert accuracy(model, X, Y) < 0.85
    assert accuracy(model, X, Y, adapt=True) == accuracy(model, X, Y, adapt="mixed") == 1


@pytest.mark.parametrize(
    "y", [[0] * 40, [1] * 40, [0] * 36 + [1] * 4, [1] * 9 + [0], [0] * 5, [0, 1, 1, 1, 0], [1]]
)
def test_adapting_does_no_harm(model, y):
    for seed in range(5):
        X = 2 ** cohort(y, seed, ELSEWHERE)
        assert accuracy(model, X, y, adapt=True) >= accuracy(model, X, y)


def test_adapting_three_classes_when_one_is_absent():
    def three(y, seed):
        effects = np.array([np.zeros(600), EFFECTS, np.roll(EFFECTS, 30)])
        return cohort(np.zeros(len(y)), seed) + effects[y]

    y = np.arange(60) % 3
    classifier = FormulaClassifier(adapt=True, random_state=0).fit(three(y, 0), y)
    assert classifier.score(three(Y, 1) + 0.5 * EFFECTS, Y) > 0.95
    assert classifier.set_params(adapt=False).score(three(Y, 1) + 0.5 * EFFECTS, Y) < 0.9


def test_a_few_genes_on_another_scale_are_declined_until_adapted():
    few = GENES[:12]
    model = FormulaClassifier(random_state=0).fit(cohort(Y, 2)[few], Y).model_
    assert accuracy(model, cohort(Y, 3)[few], Y) > 0.9
    for X in (cohort(Y, 3)[few] + 1.2, 2 ** cohort(Y, 3)[few]):
        assert np.isnan(model.predict_proba(X)).all()
        assert accuracy(model, X, Y, adapt="mixed") > 0.9
    controls = cohort([0] * 30, 3)[few] + 10
    assert np.isnan(model.predict_proba(controls, adapt=True)).all()
