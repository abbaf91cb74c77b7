from itertools import permutations

import numpy as np
import pytest

from cgpfc_cli.experiment.relabelling import n_labellings, relabelled


def partition(y):
    return frozenset(frozenset(np.flatnonzero(y == code)) for code in set(y))


def codes(text):
    return None if text is None else np.array(list(map(int, text)))


@pytest.mark.parametrize(
    ("y", "groups", "batches", "expected"),
    [
        ("000111", None, None, 10),
        ("00001111", None, None, 35),
        ("00011111", None, None, 56),
        ("001122", None, None, 15),
        ("010101010101", "001122334455", None, 32),
        ("000000111111", "001122334455", None, 10),  # replicates add none
        ("001100110011", "000011112222", None, 4),
        ("00110011", None, "00001111", 18),
        ("00010111", None, "00001111", 16),
        ("00001111", None, "00001111", 1),
        ("010101", "001122", "010101", 1),
    ],
)
def test_seeds_give_every_other_labelling_once(y, groups, batches, expected):
    design = codes(y), codes(groups), codes(batches)
    assert n_labellings(*design) == expected
    others = [partition(relabelled(*design, seed)) for seed in range(expected - 1)]
    assert len({partition(design[0]), *others}) == expected
    assert partition(relabelled(*design, expected - 1)) == (others or [partition(design[0])])[0]


@pytest.mark.parametrize("seed", range(10))
def test_the_count_is_that_of_trying_every_permutation(seed):
    rng = np.random.default_rng(seed)
    y, batches = rng.permutation([0, 0, 1, 1, *rng.integers(3, size=2)]), rng.integers(2, size=6)
    orders = [list(order) for order in permutations(range(6))]
    allowed = {partition(y[order]) for order in orders if (batches[order] == batches).all()}
    assert n_labellings(y, None, batches) == len(allowed)


def test_a_shuffle_keeps_patients_whole_and_each_batch_its_classes():
    groups = np.repeat(np.arange(20), 2)
    y, batches = (groups % 4 == 0).astype(int), groups // 7
    for seed in range(20):
        labels = relabelled(y, groups, batches, seed)
        assert (labels != y).any()
        assert (labels[::2] == labels[1::2]).all()
        assert (np.bincount(batches, labels) == np.bincount(batches, y)).all()
