from typing import get_args

import numpy as np
import pytest

from cgpfc_cli.preprocessing.scaling import Scaling, ScalingKind

pytestmark = pytest.mark.filterwarnings("error")
every_kind = pytest.mark.parametrize("kind", get_args(ScalingKind))
TRAIN, NEW = np.random.default_rng(0).lognormal(size=(2, 150, 300))


@every_kind
def test_new_samples_are_scaled_by_the_training_samples(kind):
    z, centred = (NEW - TRAIN.mean(axis=0)) / TRAIN.std(axis=0), TRAIN - np.median(TRAIN, axis=0)
    expected = {
        "standardised": z,
        "three-level": np.digitize(z, [-0.5, 0.5]) - 1,
        "robust": np.tanh((NEW - np.median(TRAIN, axis=0)) / (2 * abs(centred).mean(axis=0))),
    }
    scaled = Scaling.fit(TRAIN, kind).transform(NEW)
    np.testing.assert_allclose(scaled, expected[kind].astype(np.float32), rtol=1e-6, strict=True)


@every_kind
@pytest.mark.parametrize("columns", [[7], [9, 2, 250]])
def test_a_column_does_not_depend_on_the_others(kind, columns):
    whole, alone = Scaling.fit(TRAIN, kind), Scaling.fit(TRAIN[:, columns], kind)
    np.testing.assert_array_equal(alone.centre, whole.centre[columns])
    np.testing.assert_array_equal(alone.spread, whole.spread[columns])
    np.testing.assert_array_equal(
        alone.transform(NEW[:, columns]), whole.transform(NEW)[:, columns]
    )


@every_kind
def test_a_missing_cell_counts_as_the_training_median(kind):
    scaling = Scaling.fit(np.array([[1], [2], [np.nan], [90]]), kind)
    missing, median, high = scaling.transform(np.array([[np.nan], [2], [90]]))
    assert missing == median != high


@every_kind
def test_extreme_columns_stay_finite_and_constant_ones_give_zero(kind):
    wave = np.array([-1.0, 0, 1])
    X = np.column_stack(
        [np.full(3, 0.1), np.full(3, np.nan), *np.outer([1e30, 1e-30, 1e308], wave)]
    )
    scaled = Scaling.fit(X, kind).transform(np.vstack([X, np.full(5, 1e300)]))
    assert np.isfinite(scaled).all()
    assert not scaled[:, :2].any()
    assert (scaled[0, 2:4] < -0.5).all() and (scaled[2, 2:4] > 0.5).all()
