"""The compiled search against DEAP's tree evaluation and scikit-learn's logistic regression."""

import gc
import json
import os
import subprocess
import sys
import tracemalloc
from functools import reduce
from itertools import accumulate

import numpy as np
import pytest
from deap import gp
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from scipy.special import expit
from scipy.stats import chisquare
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score

from cgpfc_cli.folds import stratified_folds
from cgpfc_cli.formula.operators import OPERATORS, own_operators
from cgpfc_cli.formula.tree import Call, Constant
from cgpfc_cli.gp import engine, fitness, memory
from cgpfc_cli.gp.breeding import CUT, finish_cuts, start_cut, tournament
from cgpfc_cli.gp.chance import stream
from cgpfc_cli.gp.criteria import Criterion
from cgpfc_cli.gp.engine import Search, evolve
from cgpfc_cli.gp.lanes import WIDTH
from cgpfc_cli.gp.logistic import logistic_fitness, new_batch
from cgpfc_cli.gp.trees import to_formula
from tests.formula.primitives import blend, gap, square

# Steps have no entry point of their own.
compiled_tournament = njit(lambda *arguments: tournament(*arguments))


@njit
def draw_cuts(state, nodes, root, cuts, paths, going):
    for number in range(len(cuts)):
        start_cut(state, cuts[number], root, 0.9)
    finish_cuts(nodes, cuts, paths, going)


NAMES = [f"g{i}" for i in range(8)]
PLAIN_OPERATORS = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: np.float32(0) if b == 0 else a / b,
    "min": lambda a, b: a if a < b else b,
    "max": lambda a, b: a if a > b else b,
    "if": lambda a, b, c: b if a > 0 else c,
    "log": lambda a: OPERATORS["log"].function(a)[()],  # test_operators.py checks these two
    "tanh": lambda a: OPERATORS["tanh"].function(a)[()],
    "sqrt": lambda a: np.sqrt(abs(a)),
    "abs": lambda a: abs(a),
    "square": lambda a: a * a,
    "gap": lambda a, b: abs(a - b),
    "blend": lambda a, b, c: a * b - c,
}
EVERY_FUNCTION = (*OPERATORS, square, gap, blend)


def problem(seed, n_samples=37, kind="continuous"):
    rng = np.random.default_rng(seed)
    positive = np.arange(n_samples) % 3 == 0
    terminals = rng.normal(size=(len(NAMES), n_samples)) + 0.6 * positive
    if kind == "three-level":
        terminals = np.clip(terminals.round(), -1, 1)
    if kind == "huge":
        terminals[:4] *= 1e30
    return terminals.astype(np.float32), positive


def deap_outputs(formula, terminals):
    """One sample at a time, through DEAP's own compiler."""
    primitives = gp.PrimitiveSet("main", len(NAMES))
    primitives.context["float32"] = np.float32
    for name, function in PLAIN_OPERATORS.items():
        primitives.addPrimitive(function, function.__code__.co_argcount, name=f"op_{name}")
    tree = gp.PrimitiveTree([])
    for node in formula.nodes():
        if isinstance(node, Call):
            tree.append(primitives.mapping[f"op_{node.operator}"])
        elif isinstance(node, Constant):
            tree.append(gp.Terminal(f"float32({node.value!r})", True, object))
        else:
            tree.append(primitives.mapping[f"ARG{NAMES.index(node.name)}"])
    function = gp.compile(tree, primitives)
    with np.errstate(all="ignore"):
        return np.array([function(*sample) for sample in terminals.T])


@pytest.fixture
def watch(monkeypatch):
    """Runs a search, and gives every child of every generation as (formula, fitness)."""

    def run(terminals, objective, search, seed=0):
        generations, breed = [], engine.breed

        def watched(pool, rows, rules, objective, work, parents, children, *rest):
            made = breed(pool, rows, rules, objective, work, parents, children, *rest)
            if made < len(children.roots):
                return made
            own = own_operators(search.functions)
            formulas = [to_formula(pool, root, NAMES, own) for root in children.roots]
            assert [formula.size for formula in formulas] == children.sizes.tolist()
            generations.append(list(zip(formulas, children.fitness, strict=True)))
            run.state = pool, rows, work, children.roots.copy()
            return made

        with monkeypatch.context() as patch:
            patch.setattr(engine, "breed", watched)
            run.result = evolve(terminals, NAMES, objective, search, np.random.default_rng(seed))
        return generations

    return run


def outputs(formula, terminals):
    with np.errstate(all="ignore"):
        values = formula._values(dict(zip(NAMES, terminals, strict=True)))
    return np.broadcast_to(values, terminals.shape[1]).astype(float)


@pytest.mark.parametrize("kind", ["continuous", "three-level", "huge"])
@pytest.mark.parametrize("n_samples", [37, 200])  # long rows take another path
def test_outputs_equal_deaps_bit_for_bit(watch, kind, n_samples):
    terminals, _ = problem(1, n_samples, kind)
    seen = []

    def position(outputs):
        """A fitness that tells which output it was given."""
        seen.extend(outputs.copy())
        return np.arange(len(seen) - len(outputs), len(seen))

    search = Search(100, generations=5, functions=EVERY_FUNCTION, tournament_size=1)
    generations = watch(terminals, Criterion(position, perfect=np.inf), search)
    overflows, used = 0, set()
    for formula, found in generations[-1]:
        expected = deap_outputs(formula, terminals)
        np.testing.assert_array_equal(outputs(formula, terminals), expected)
        if np.isfinite(expected).all():
            np.testing.assert_array_equal(seen[int(found)], expected)
            used |= {node.operator for node in formula.nodes() if isinstance(node, Call)}
        else:
            assert found == -np.inf
            overflows += 1
    assert used == PLAIN_OPERATORS.keys()
    assert (overflows > 0) == (kind == "huge")


def plain_logistic_fitness(output, positive, folds):
    """Also tells whether a held-out sample lies on the boundary, where rounding decides."""
    if not np.isfinite(output).all():
        return 0.0, False
    if np.ptp(output) == 0:
        return 0.5, False
    z = ((output - output.mean()) / output.std())[:, None]
    scores, closest = [], np.inf
    for test in folds:
        model = LogisticRegression(C=100, solver="newton-cg", tol=1e-9).fit(
            z[~test], positive[~test]
        )
        scores.append(balanced_accuracy_score(positive[test], model.predict(z[test])))
        closest = min(closest, np.abs(model.decision_function(z[test])).min())
    return np.mean(scores), closest < 1e-3


@pytest.mark.filterwarnings("ignore:.*[Ll]ine search")
@pytest.mark.parametrize("kind", ["continuous", "three-level", "huge"])
def test_logistic_fitness_equals_scikit_learns(watch, kind):
    terminals, positive = problem(2, kind=kind)
    folds = stratified_folds(positive.astype(int), 3, None, 0)
    search = Search(50, generations=12, early_stop=False, constant_rate=0.2)
    generations = watch(terminals, fitness.logistic(positive, folds, 0.01), search)
    compared = 0
    for formula, found in generations[0] + generations[-1]:
        expected, is_tie = plain_logistic_fitness(outputs(formula, terminals), positive, folds)
        if not is_tie:
            assert found == pytest.approx(expected, abs=1e-6), str(formula)
            compared += 1
    assert compared > 90


def safe_logistic_fitness(output, positive, folds, ridge):
    """By Newton steps that are halved until the loss falls. Also gives the narrowest margin."""
    design = np.column_stack([np.ones(len(output)), (output - output.mean()) / output.std()])
    signed, penalty = design * np.where(positive, 1, -1)[:, None], np.diag([0, ridge])
    scores, closest = [], np.inf
    for test in folds:

        def loss(line, train=signed[~test]):
            return np.logaddexp(0, -train @ line).sum() + line @ penalty @ line / 2

        line, change, train = np.zeros(2), np.ones(2), signed[~test]
        while np.abs(change).max() > 1e-5:
            wrong = expit(-train @ line)
            curvature = train.T * (wrong * (1 - wrong)) @ train + penalty
            change = np.linalg.solve(curvature, wrong @ train - penalty @ line)
            while loss(line + change) > loss(line):
                change /= 2
            line += change
        right, held_out = signed[test] @ line > 0, positive[test]
        scores += [right[held_out].mean(), right[~held_out].mean()]
        closest = min(closest, np.abs(design[test] @ line).min())
    return np.mean(scores), closest


@pytest.mark.parametrize("ridge", [1e-4, 0.01, 1])
@pytest.mark.parametrize(("n_samples", "n_positive"), [(6, 3), (80, 3), (80, 72), (400, 8)])
def test_logistic_fitness_withstands_outliers_and_rare_classes(n_samples, n_positive, ridge):
    rng, positive = np.random.default_rng(0), np.arange(n_samples) < n_positive
    folds = stratified_folds(positive.astype(int), 3, None, 0)
    objective, batch = fitness.logistic(positive, folds, ridge), new_batch(n_samples)
    compared = 0
    for shape in (np.positive, np.exp, np.reciprocal, np.sinh):
        spreads, shifts = rng.choice([0.1, 1, 6], (WIDTH, 1)), rng.choice([0, 1, 3, 30], (WIDTH, 1))
        noise = rng.normal(size=(WIDTH, n_samples))
        rows = shape(np.where(positive, noise * spreads + shifts, noise)).astype(np.float32)
        batch.outputs.reshape(WIDTH, -1)[:, :n_samples] = rows
        logistic_fitness(batch, objective)
        for output, found in zip(rows.astype(float), batch.fitness, strict=True):
            expected, closest = safe_logistic_fitness(output, positive, folds, ridge)
            assert closest < 1e-3 or found == pytest.approx(expected, abs=1e-6)
            compared += closest >= 1e-3
    assert compared > 55


@pytest.mark.parametrize("kind", ["continuous", "three-level", "huge"])
@pytest.mark.parametrize("cache_bytes", [0, memory.CACHE_BYTES])
def test_sign_fitness_equals_the_plain_one(watch, monkeypatch, kind, cache_bytes):
    monkeypatch.setattr(memory, "CACHE_BYTES", cache_bytes)
    terminals, positive = problem(3, kind=kind)
    search = Search(60, generations=20, early_stop=False)
    for generation in watch(terminals, fitness.sign(positive), search):
        for formula, found in generation:
            output = outputs(formula, terminals)
            recalls = (output[positive] > 0).mean() + (output[~positive] <= 0).mean()
            assert found == pytest.approx(recalls / 2 if np.isfinite(output).all() else 0)


def test_correlation_fitness_equals_numpys(watch):
    terminals, _ = problem(4)
    target, weights = np.random.default_rng(0).random((2, terminals.shape[1]))
    search = Search(100, generations=3)
    for generation in watch(terminals, fitness.correlation(target, weights), search):
        for formula, found in generation:
            output = outputs(formula, terminals)
            (own, shared), (_, targets) = np.cov(output, target, aweights=weights)
            expected = shared**2 / own / targets if np.ptp(output) else 0
            assert found == pytest.approx(expected, abs=1e-4)


@given(
    seed=st.integers(0, 2**32),
    n_samples=st.integers(2, 70),
    size=st.integers(1, 40),
    max_depth=st.integers(1, 6),
    max_nodes=st.integers(1, 40),
    elites=st.integers(0, 3),
)
def test_the_result_keeps_its_limits_and_its_fitness(
    seed, n_samples, size, max_depth, max_nodes, elites
):
    terminals, positive = problem(seed, n_samples)
    search = Search(size, generations=8, max_depth=max_depth, max_nodes=max_nodes, elites=elites)
    best = evolve(terminals, NAMES, fitness.sign(positive), search, np.random.default_rng(seed))
    assert best.formula.depth <= max_depth
    assert best.formula.size <= max_nodes
    called = outputs(best.formula, terminals) > 0
    assert best.fitness == pytest.approx(balanced_accuracy_score(positive, called))


@pytest.mark.parametrize("elites", [0, 1])
def test_the_best_is_the_fittest_then_the_smallest_and_all_are_counted(watch, elites):
    terminals, positive = problem(5)
    search = Search(40, generations=15, elites=elites, early_stop=False)
    generations = watch(terminals, fitness.sign(positive), search)
    everyone = [(score, -formula.size) for children in generations for formula, score in children]
    best = watch.result
    assert (best.fitness, -best.formula.size) == max(everyone)
    assert best.n_evaluations == len(everyone) == 40 + 15 * (40 - elites)
    assert best.n_nodes_evaluated == -sum(size for _, size in everyone)
    assert {formula.depth for formula, _ in generations[0]} == {1, 2}
    per_generation = [[(score, -f.size) for f, score in children] for children in generations]
    leaders = accumulate(map(max, per_generation), max)
    assert best.history == [(score, -size) for score, size in leaders]


def test_how_memory_is_managed_changes_no_result(monkeypatch):
    terminals, positive = problem(7)
    objective = fitness.logistic(positive, stratified_folds(positive.astype(int), 3, None, 0), 0.01)
    search = Search(90, generations=25, elites=0, early_stop=False, functions=EVERY_FUNCTION)
    roomy = evolve(terminals, NAMES, objective, search, np.random.default_rng(0))
    # In litters of one, each child is finished before the next is begun.
    for name, value in {"FIRST_NODES": 0, "SPARE_NODES": 0, "CACHE_BYTES": 0, "LITTER": 1}.items():
        monkeypatch.setattr(memory, name, value)
        assert evolve(terminals, NAMES, objective, search, np.random.default_rng(0)) == roomy


def traced_search(search):
    """The bytes that a search still holds when it has returned, and the most that it asked for."""
    terminals, positive = problem(8)
    evolve(terminals, NAMES, fitness.sign(positive), Search(2), np.random.default_rng(0))
    gc.disable()
    tracemalloc.start()
    try:
        evolve(terminals, NAMES, fitness.sign(positive), search, np.random.default_rng(0))
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()


def test_a_search_frees_its_memory_without_the_collector():
    held, peak = traced_search(Search(1000, generations=3, functions=EVERY_FUNCTION))
    assert held < 100_000 < 2_000_000 < peak


def test_a_large_population_reserves_little_more_than_it_uses():
    _, peak = traced_search(Search(200_000, generations=1, early_stop=False))
    assert peak < 150e6  # room for every child to be as large as it can be would take 1,500e6


def test_mutation_rises_after_the_tenth_generation():
    rates = [Search(1).mutation_rate_in(generation) for generation in (1, 10, 11, 50)]
    assert rates == pytest.approx([0.2, 0.2, 0.22, 1.0])


def test_tournaments_follow_their_distribution():
    state, scores = stream(np.random.default_rng(0)), np.arange(5.0)
    wins = np.bincount([compiled_tournament(state, scores, 3) for _ in range(5000)])
    assert chisquare(wins, 5000 * np.diff((np.arange(6) / 5) ** 3)).pvalue > 0.001


def test_cuts_are_uniform_among_inner_nodes_and_among_leaves(watch, monkeypatch):
    monkeypatch.setattr(memory, "drop_unreachable", lambda *_: None)  # keeps the last roots valid
    terminals, positive = problem(6)
    watch(terminals, fitness.sign(positive), Search(20, generations=0, initial_depth=3))
    pool, _, work, roots = watch.state
    root = roots[pool.nodes["counts"][roots].sum(axis=1).argmax()]
    cuts, paths = np.empty(20_000, CUT), np.empty((3, 20_000, 2), np.uint32)
    draw_cuts(work.state, pool.nodes, root, cuts, paths, np.empty(20_000, np.uint32))
    counts, is_inner = {}, {}
    for number, (node, level, _, _) in enumerate(cuts.tolist()):
        place = tuple(paths[:level, number, 1])
        assert reduce(lambda at, branch: pool.nodes["children"][at, branch], place, root) == node
        counts[place], is_inner[place] = counts.get(place, 0) + 1, pool.nodes["depth"][node] > 0
    n_leaves, n_inner = pool.nodes["counts"][root]
    shares = [0.9 / n_inner if is_inner[place] else 0.1 / n_leaves for place in counts]
    assert len(counts) == n_leaves + n_inner
    assert chisquare(list(counts.values()), 20_000 * np.array(shares)).pvalue > 0.001


def test_a_processor_without_wide_vectors_takes_the_same_path():
    script = """
import json, cgpfc_cli
data = cgpfc_cli.load_dataset("srbct")
model = cgpfc_cli.CGPFC(terminals="all", population_size=200, early_stop=False, random_state=0)
found = []
for functions in (model.functions, ("add", "mul", "log", "sqrt", "abs", "tanh")):
    model.set_params(functions=functions).fit(data.X.iloc[:, :40], data.y)
    found += [model.formula_, model.n_nodes_evaluated_]
found += cgpfc_cli.BackwardEliminator(30).fit(data.X, data.y).history_
print(json.dumps(found))
"""
    here, generic = (
        subprocess.run(
            [sys.executable, "-c", script], env=os.environ | cpu, capture_output=True, check=True
        ).stdout
        for cpu in ({}, {"NUMBA_CPU_NAME": "generic"})
    )
    assert json.loads(here) == json.loads(generic)
