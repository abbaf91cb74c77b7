import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.metrics import roc_auc_score

from cgpfc_cli.gp.criteria import CRITERIA


def plain_auc(output, positive):
    area = roc_auc_score(positive, output)
    return max(area, 1 - area)


def plain_fisher(output, positive):
    a, b = output[positive], output[~positive]
    if a.var() + b.var() == 0:
        return float(a[0] != b[0])
    criterion = (a.mean() - b.mean()) ** 2 / (a.var() + b.var())
    return criterion / (1 + criterion)


def plain_information_gain(output, positive):
    def left_after(cut):
        sides = positive[output <= cut], positive[output > cut]
        return sum(len(side) * entropy(np.bincount(side)) for side in sides if len(side))

    return 1 - min(map(left_after, np.unique(output))) / left_after(np.inf)


PLAIN = {"auc": plain_auc, "fisher": plain_fisher, "information-gain": plain_information_gain}


@pytest.mark.parametrize("name", CRITERIA)
@given(seed=st.integers(0, 1000), n=st.integers(2, 16), size=st.sampled_from([1, 2.0**120]))
def test_a_criterion_equals_the_plain_one(name, seed, n, size):
    rng = np.random.default_rng(seed)
    positive = rng.permutation(np.arange(n) < rng.integers(1, n))
    noisy = rng.normal(size=n) - positive
    outputs = np.float32(np.array([noisy, noisy.round(), np.ones(n), positive]) * size)
    expected = [PLAIN[name](output.astype(float), positive) for output in outputs]
    found = CRITERIA[name](positive).score(outputs)
    np.testing.assert_allclose(found, expected, atol=1e-6)
    assert found[-1] == 1
