import numpy as np
from joblib import parallel_config

from cgpfc_cli import StableSelector
from tests.support import expression


def test_threads_change_no_frequency_and_no_value():
    X, y = expression(40, 300, effect=1)
    before = X.copy()
    alone = StableSelector(resamples=8, random_state=0).fit(X, y)
    with parallel_config("threading", n_jobs=3):
        threaded = StableSelector(resamples=8, random_state=0).fit(X, y)
    assert len(set(alone.frequencies_)) > 2
    np.testing.assert_array_equal(threaded.frequencies_, alone.frequencies_)
    assert X.equals(before)
