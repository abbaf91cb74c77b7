"""q-values, against textbook tests and on data where the truth is known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cgpfc_cli import InputError, StableSelector, log_cpm

N_GENES, N_TRUE = 600, 30


def q_values(X, y, groups=None, batches=None):
    return StableSelector(resamples=0).fit(X, y, groups, batches).q_values_


def noise(rng, n_samples, n_genes=N_GENES):
    levels, deviations = rng.normal(8, 1, n_genes), rng.lognormal(0, 0.3, n_genes)
    return rng.normal(levels, deviations, (n_samples, n_genes))


def found_and_false(q):
    """The share of the first genes that are found, and of the findings that are not those."""
    return np.mean(q[:N_TRUE] <= 0.1), np.sum(q[N_TRUE:] <= 0.1) / max(np.sum(q <= 0.1), 1)


@given(seed=st.integers(0, 1000), first=st.integers(11, 15), second=st.integers(11, 15))
def test_independent_samples_get_the_more_cautious_of_student_and_welch(seed, first, second):
    X, y = (
        noise(np.random.default_rng(seed), first + second, 20),
        np.repeat([0, 1], [first, second]),
    )
    X[:, :5] += y[:, None]
    tests = [stats.ttest_ind(X[y == 0], X[y == 1], equal_var=pooled) for pooled in (True, False)]
    t = np.min([np.abs(test.statistic) for test in tests], axis=0)
    expected = stats.false_discovery_control(2 * stats.t.sf(t, len(y) - 2))
    np.testing.assert_allclose(q_values(X, y), expected, rtol=1e-3)


def test_pairs_get_the_paired_t_test():
    rng, y, patients = np.random.default_rng(0), np.tile([0, 1], 24), np.repeat(range(24), 2)
    X = noise(rng, 48, 50) + 3 * rng.normal(size=(24, 50))[patients]
    X[:, :10] += y[:, None]
    expected = stats.false_discovery_control(stats.ttest_rel(X[::2], X[1::2]).pvalue)
    np.testing.assert_allclose(q_values(X, y, patients), expected, rtol=1e-3)


@pytest.mark.parametrize(("n_pairs", "n_singles"), [(8, 0), (10, 20)])
def test_pairing_gains_power(n_pairs, n_singles):
    rng = np.random.default_rng(0)
    patients = np.r_[np.repeat(range(n_pairs), 2), n_pairs + np.arange(n_singles)].astype(int)
    y = np.arange(len(patients)) % 2
    X = noise(rng, len(y)) / 2 + 2 * rng.normal(size=(len(y), N_GENES))[patients]
    X[:, :N_TRUE] += 1.5 * y[:, None]
    found, false = found_and_false(q_values(X, y, patients))
    assert found > 0.8 > 0.2 > found_and_false(q_values(X, y))[0]
    assert false < 0.25


def test_replicates_add_nothing():
    rng, y = np.random.default_rng(0), np.arange(12) % 2
    X, patients = noise(rng, 12, 100), np.repeat(range(12), rng.integers(1, 5, 12))
    np.testing.assert_allclose(q_values(X[patients], y[patients], patients), q_values(X, y), 1e-3)
    assert q_values(X[patients], y[patients]).min() < 0.01 < q_values(X, y).min()


def test_a_class_of_other_patients_is_compared_beside_pairs():
    rng = np.random.default_rng(0)
    y, patients = np.r_[np.tile([0, 1], 10), [2] * 10], np.r_[np.repeat(range(10), 2), 10:20]
    X = noise(rng, 30) + rng.normal(size=(20, N_GENES))[patients]
    X[:, :15] += 4 * (y == 1)[:, None]
    X[:, 15:N_TRUE] += 4 * (y == 2)[:, None]
    found, false = found_and_false(q_values(X, y, patients))
    assert found > 0.9
    assert false < 0.25


@pytest.mark.parametrize("means", [(0, 5), (0, 0, 5, 5), (0, 3, 6)])
def test_three_samples_a_class_show_large_changes(means):
    y = np.repeat(range(len(means)), 3)
    X = noise(np.random.default_rng(0), len(y))
    X[:, :N_TRUE] += np.array(means)[y, None]
    found, false = found_and_false(q_values(X, y))
    assert found > 0.8
    assert false < 0.25


@pytest.mark.parametrize("sizes", [(3, 3), (3, 60), (9, 40), (5, 10, 20)])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_noise_seldom_gives_a_finding(sizes, is_sparse):
    rng, y = np.random.default_rng(0), np.repeat(range(len(sizes)), sizes)

    def values():
        return rng.poisson(rng.gamma(0.2, 100, (len(y), 300))) if is_sparse else noise(rng, len(y))

    assert np.mean([q_values(values(), y).min() <= 0.1 for _ in range(40)]) <= 0.2


def dropouts(rng, n_samples):
    """Counts that are bright wherever they are not zero."""
    counts = rng.poisson(rng.lognormal(4, 1, N_GENES) * rng.gamma(10, 0.1, (n_samples, N_GENES)))
    return counts * (rng.random(counts.shape) < rng.beta(1, 4, N_GENES))


def shallow(rng, n_samples):
    return log_cpm(rng.poisson(rng.lognormal(-2, 2, N_GENES), (n_samples, N_GENES)).astype(float))


@pytest.mark.parametrize("sizes", [(1, 30), (2, 4), (2, 10), (3, 3), (2, 10, 10)])
@pytest.mark.parametrize("values", [dropouts, shallow])
def test_zeros_that_follow_a_small_class_by_chance_are_no_finding(sizes, values):
    rng, y = np.random.default_rng(0), np.repeat(range(len(sizes)), sizes)
    assert np.mean([q_values(values(rng, len(y)), y).min() <= 0.1 for _ in range(20)]) <= 0.1


@pytest.mark.parametrize("size", [2, 3])
def test_a_gene_that_is_switched_off_is_found_where_bright_genes_have_no_zeros(size):
    rng, y = np.random.default_rng(0), np.repeat([0, 1], size)
    means = np.tile(rng.lognormal(2, 3, 2000), (len(y), 1))
    means[:, :N_TRUE] = 100 * y[:, None]
    found, false = found_and_false(
        q_values(rng.poisson(means * rng.gamma(10, 0.1, means.shape)), y)
    )
    assert found > 0.9
    assert false < 0.25


def test_batch_genes_are_not_found():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    batches, X = np.where(np.arange(60) < 12, 1 - y, y), noise(rng, 60)
    X[:, :N_TRUE] += 2 * y[:, None]
    X[:, N_TRUE:130] += 3 * batches[:, None]
    found, false = found_and_false(q_values(X, y, batches=batches))
    assert found > 0.9
    assert false < 0.25 < 0.6 < found_and_false(q_values(X, y))[1]
    assert q_values(X, y, batches=y).min() == 1


@pytest.mark.parametrize("prepared", [np.asarray, log_cpm])
def test_depth_and_composition_are_no_findings(prepared):
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    means = rng.lognormal(4, 2, 1000) * (rng.lognormal(0, 0.3, 40) * 2**y)[:, None]
    means[:, :N_TRUE] *= 20 ** y[:, None]
    counts = rng.poisson(means * rng.gamma(8, 1 / 8, means.shape))
    found, false = found_and_false(q_values(prepared(counts), y))
    assert found > 0.9
    assert false < 0.25


@pytest.mark.parametrize("name", ["groups", "batches"])
def test_a_field_of_the_wrong_length_is_named(name):
    with pytest.raises(InputError, match=f"{name} .* each of 4 samples"):
        q_values(np.eye(4), [0, 0, 1, 1], **{name: [1, 2]})
