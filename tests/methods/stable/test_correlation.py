import numpy as np
import pytest
from scipy.stats import spearmanr

from cgpfc_cli.methods.stable.correlation import rank_correlations


@pytest.mark.parametrize("decimals", [0, 6])
def test_rank_correlations_are_spearmans(decimals, monkeypatch):
    monkeypatch.setattr("cgpfc_cli.matrices.BLOCK_CELLS", 100)
    X = np.random.default_rng(0).normal(size=(21, 30)).round(decimals)
    found = rank_correlations(np.c_[X, np.ones(21)], np.array([29, 3]))
    np.testing.assert_allclose(found[:, :-1], spearmanr(X).statistic[[29, 3]], atol=1e-12)
    assert not found[:, -1].any()
