import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from cgpfc_cli import (
    CFS,
    LFSAIRS,
    BackwardEliminator,
    ForwardSelector,
    GeneticSelector,
    RedundancyClustering,
)
from cgpfc_cli.methods.subset_search.gene_sets import bootstrap_gene_sets
from tests.methods import reference
from tests.methods.subset_search.reference_lfsairs import lfsairs
from tests.relevance.reference import problem, problems

SET_BASED = [
    LFSAIRS(1, random_state=3),
    LFSAIRS(2, random_state=3),
    LFSAIRS(2, n_partitions=2, random_state=3),
    GeneticSelector(population_size=20, generations=8, random_state=3),
]
SELECTORS = [*SET_BASED, ForwardSelector(), BackwardEliminator(), CFS(), RedundancyClustering()]
GENE_SETS = [np.arange(start, start + 8) for start in (0, 6, 12, 22)]


def chosen(selector, X, y, **arguments):
    return clone(selector).fit(X, y, **arguments).get_support(indices=True).tolist()


def hard_problem(seed=0, n_classes=2):
    return problem(seed, n_samples=36, n_features=30, n_classes=n_classes, signal=0.25)


@given(problems(max_samples=40), st.sampled_from([1, 2, 50]))
def test_forward_selection_equals_the_plain_search(case, max_features):
    model = ForwardSelector(max_features).fit(*case)
    expected = reference.forward(*case, max_features)
    assert model.get_support(indices=True).tolist() == expected
    assert model.fitness_ == reference.accuracy(*case, expected)


@given(problems(max_samples=40), st.sampled_from([6, 100]), st.sampled_from([0, 3, 50]))
def test_backward_elimination_equals_the_plain_search(case, n_candidates, iterations):
    model = BackwardEliminator(n_candidates, iterations=iterations).fit(*case)
    expected = reference.backward(*case, n_candidates, iterations)
    assert model.get_support(indices=True).tolist() == expected
    assert model.fitness_ == reference.accuracy(*case, expected)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("seed", "n_classes", "n_partitions", "scalar", "iterations", "search"),
    [
        (0, 2, 1, 0.1, 50, "union"),
        (1, 3, 2, 0.1, 50, "union"),
        (2, 3, 1, 1.0, 50, "union"),
        (3, 2, 1, 0.7, 2, "union"),
        (4, 3, 2, 0.1, 3, "local"),
    ],
)
def test_lfsairs_equals_the_plain_algorithm(
    version, seed, n_classes, n_partitions, scalar, iterations, search
):
    X, y = hard_problem(seed, n_classes)
    settings = {
        "version": version,
        "n_partitions": n_partitions,
        "affinity_threshold_scalar": scalar,
        "iterations": iterations,
        "search": search,
    }
    expected = lfsairs(X, y, GENE_SETS, seed=seed, **settings).tolist()
    assert expected not in [genes.tolist() for genes in GENE_SETS]
    assert (
        chosen(LFSAIRS(random_state=seed, **settings), X, y, feature_groups=GENE_SETS) == expected
    )


def test_lfsairs_loses_nothing_by_stopping_at_a_faultless_mask():
    X, y = problem(0, n_samples=24, n_features=30, signal=0.5)
    assert max(reference.accuracy(X, y, genes) for genes in GENE_SETS) < 1
    model = LFSAIRS(random_state=0).fit(X, y, feature_groups=GENE_SETS)
    assert model.fitness_ == 1
    expected = lfsairs(X, y, GENE_SETS, 2, 1, 0.1, 50, seed=0)
    np.testing.assert_array_equal(model.get_support(indices=True), expected)


@given(st.sampled_from(SET_BASED), problems(max_samples=30))
def test_the_result_is_no_less_fit_than_the_best_set(selector, case):
    model = clone(selector).fit(*case)
    columns = model.get_support(indices=True)
    assert model.fitness_ == reference.accuracy(*case, columns)
    assert model.fitness_ >= max(reference.accuracy(*case, genes) for genes in model.groups_)
    assert set(columns) <= set(np.concatenate(model.groups_))


@pytest.mark.parametrize("selector", SET_BASED, ids=str)
def test_a_local_search_keeps_to_one_gene_set(selector):
    X, y = hard_problem()
    local = clone(selector).set_params(search="local").fit(X, y, GENE_SETS)
    columns = local.get_support(indices=True)
    assert any(set(columns) <= set(genes) for genes in GENE_SETS)
    assert local.history_[-1] == (reference.accuracy(X, y, columns), len(columns))
    roaming = chosen(selector, X, y, feature_groups=GENE_SETS)
    assert not any(set(roaming) <= set(genes) for genes in GENE_SETS)


@pytest.mark.parametrize("selector", [*SET_BASED, ForwardSelector(), BackwardEliminator()], ids=str)
def test_history_climbs_to_the_result(selector):
    X, y = hard_problem()
    model = clone(selector).fit(X, y)
    columns, accuracies = model.get_support(indices=True), [fit for fit, _ in model.history_]
    assert model.history_[-1] == (reference.accuracy(X, y, columns), len(columns))
    assert accuracies == sorted(accuracies)
    assert accuracies[0] < accuracies[-1]


@pytest.mark.parametrize(
    ("selector", "n_steps", "n_evaluations"),
    [
        (GeneticSelector(population_size=20, generations=8), 9, 9 * 20),
        (ForwardSelector(2), 2, 30 + 29),
        (BackwardEliminator(10, iterations=3), 4, 1 + 10 + 9 + 8),
        # Ten sets in each system, and one copy for each sample but the first of its class.
        (LFSAIRS(n_partitions=2, iterations=1, clonal_rate=1, random_state=0), 19, 2 * (10 + 16)),
    ],
    ids=str,
)
def test_steps_and_evaluations_are_counted(selector, n_steps, n_evaluations):
    model = selector.fit(*hard_problem())
    assert (len(model.history_), model.n_evaluations_) == (n_steps, n_evaluations)


@pytest.mark.parametrize("selector", SET_BASED, ids=str)
def test_gene_sets_computed_beforehand_give_the_same_result(selector):
    X, y = hard_problem()
    gene_sets = bootstrap_gene_sets(X, y, 10, np.random.default_rng(selector.random_state))
    assert chosen(selector, X, y, feature_groups=gene_sets) == chosen(selector, X, y)
    reseeded = clone(selector).set_params(random_state=4)
    assert chosen(reseeded, X, y, feature_groups=gene_sets) != chosen(selector, X, y)


@pytest.mark.parametrize(
    "gene_sets", [[], [[]], [[0], [30]], [[-1]], [[0.5]], [[True, False]], [0, 1]]
)
def test_malformed_gene_sets_are_refused(gene_sets):
    with pytest.raises(ValueError, match="feature_groups"):
        LFSAIRS().fit(*hard_problem(), feature_groups=gene_sets)


@pytest.mark.parametrize(("swap", "mutation"), [(0, 0), (0.5, 0), (0, 0.8)])
def test_crossover_and_mutation_each_improve_on_the_sets(swap, mutation):
    X, y = hard_problem()
    model = GeneticSelector(swap_probability=swap, mutation_probability=mutation, random_state=0)
    gain = model.fit(X, y, GENE_SETS).fitness_ - max(reference.accuracy(X, y, g) for g in GENE_SETS)
    assert (gain > 0) == (swap + mutation > 0)


def test_tournaments_beat_blind_choice_of_parents():
    def mean_fitness(size):
        models = [GeneticSelector(tournament_size=size, random_state=seed) for seed in range(3)]
        return np.mean([model.fit(*hard_problem(), GENE_SETS).fitness_ for model in models])

    assert mean_fitness(2) > mean_fitness(1)


def test_a_population_smaller_than_the_sets_keeps_the_best_one():
    X, y = hard_problem()
    gene_sets = sorted(GENE_SETS, key=lambda genes: reference.accuracy(X, y, genes))
    selector = GeneticSelector(population_size=1, random_state=0)
    assert chosen(selector, X, y, feature_groups=gene_sets) == gene_sets[-1].tolist()


@pytest.mark.parametrize("selector", SET_BASED, ids=str)
def test_threads_agree_and_global_random_state_is_untouched(selector):
    def global_state():
        return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002

    before = global_state()
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda _: chosen(selector, *hard_problem()), range(3)))
    assert results == [chosen(selector, *hard_problem())] * 3
    assert global_state() == before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("selector", SELECTORS, ids=str)
def test_awkward_input(selector):
    X, y = hard_problem()
    X = np.asfortranarray(X * 1e30)
    X[:, 0], X[:, 1], X[::5, 2:9] = 0.1, np.nan, np.nan
    X.flags.writeable = False
    labels = np.array(["tumour", "normal"])[y]
    labels[:2] = "rare"
    assert min(chosen(selector, X, labels)) > 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("selector", SELECTORS, ids=str)
def test_nothing_but_constants_still_gives_one_feature(selector):
    assert chosen(selector, np.ones((6, 3)), [0, 1] * 3) == [0]
