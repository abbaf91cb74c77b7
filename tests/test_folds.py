import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedGroupKFold

from cgpfc_cli.folds import stratified_folds


@pytest.mark.filterwarnings("ignore:The least populated class")
@given(
    seed=st.integers(0, 2**32 - 1),
    n_folds=st.integers(2, 10),
    n_classes=st.integers(2, 6),
    n_groups=st.integers(15, 200),
    are_pure=st.booleans(),
)
def test_folds_of_groups_are_scikit_learns(seed, n_folds, n_classes, n_groups, are_pure):
    rng = np.random.default_rng(seed)
    groups = np.r_[:10, rng.integers(n_groups, size=60)]
    y = rng.integers(n_classes, size=n_groups)[groups] if are_pure else np.arange(70) % n_classes
    theirs = StratifiedGroupKFold(n_folds, shuffle=True, random_state=seed).split(y, y, groups)
    ours = stratified_folds(y, n_folds, groups, seed)
    assert [list(np.flatnonzero(mask)) for mask in ours] == [list(t) for _, t in theirs if len(t)]
