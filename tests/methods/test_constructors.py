"""Several formulas, the history of a search, and a user's own primitives and fitness."""

import pickle
import runpy
import signal

import numpy as np
import pandas as pd
import pytest
from joblib import Parallel, delayed
from numba import njit
from sklearn.base import clone
from sklearn.metrics import roc_auc_score

from cgpfc_cli import CGPFC, GPFC, parse_formula, simplify
from cgpfc_cli.methods import constructors
from tests.formula.primitives import blend, gap, soft_plus
from tests.support import expression, invoke, write_config

SMALL = {"terminals": "all", "population_size": 100, "generations": 8, "random_state": 0}


def margin(output, positive):
    return (output[positive].min() - output[~positive].max()) / (output.max() - output.min()) * 50


compiled_margin = njit(margin)


@pytest.mark.parametrize("kind", [CGPFC, GPFC])
def test_history_is_the_mean_with_early_stops_carried_forward(kind, monkeypatch):
    searches, evolve = [], constructors.evolve
    monkeypatch.setattr(
        constructors, "evolve", lambda *a: searches.append(evolve(*a)) or searches[-1]
    )
    model = kind(random_state=0).fit(*expression(45, classes=("a", "b", "c")))
    lengths = [len(search.history) for search in searches]
    assert min(lengths) < max(lengths) == len(model.history_)
    for generation, point in enumerate(model.history_):
        states = [search.history[: generation + 1][-1] for search in searches]
        assert point == pytest.approx(np.mean(states, axis=0))
    sizes = [formula.size for formula in model.formulas_]
    assert model.history_[-1] == pytest.approx((model.fitness_, np.mean(sizes)))


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_further_formulas_use_other_genes_and_leave_the_first_alone(classes):
    X, y = expression(45, classes=tuple(classes))
    first = CGPFC(**SMALL).fit(X, y).formulas_
    model = CGPFC(n_formulas=3, **SMALL).fit(X, y)
    assert model.formulas_[: len(first)] == first
    assert model.transform(X).shape[1] == len(model.get_feature_names_out()) == 3 * len(first)
    for code in range(len(first)):
        genes = [gene for f in model.formulas_[code :: len(first)] for gene in simplify(f).features]
        assert len(genes) == len(set(genes))


@pytest.mark.parametrize("n_genes", [1, 2])
def test_more_formulas_than_genes(n_genes):
    X, y = expression(n_genes=n_genes)
    assert CGPFC(n_formulas=4, **SMALL).fit(X, y).transform(X).shape == (len(y), 4)


def test_a_named_fitness_is_that_of_the_formula():
    X, y = expression(effect=0.5)
    model = CGPFC(fitness="auc", **SMALL).fit(X, y)
    area = roc_auc_score(y, model.transform(X)[:, 0])
    assert model.fitness_ == pytest.approx(max(area, 1 - area))


@pytest.mark.filterwarnings("error")
def test_own_code_is_searched_printed_exported_and_sent_to_workers(tmp_path):
    X, y = expression(effect=3)
    functions = ("sub", soft_plus, gap, blend)
    model = CGPFC(functions=functions, fitness=margin, **SMALL).fit(X, y)
    values = model.transform(X)
    assert model.fitness_ == margin(values[:, 0].astype(float), (y == "ill").to_numpy())
    assert model.history_[-2][0] > 1
    assert len(model.history_) == 9  # nothing says that 1 is perfect
    assert any(f"{primitive.__name__}(" in model.formula_ for primitive in functions[1:])
    assert parse_formula(model.formula_, functions) == simplify(model.formulas_[0])
    (tmp_path / "exported.py").write_text(model.to_python())
    np.testing.assert_array_equal(runpy.run_path(tmp_path / "exported.py")["construct"](X), values)

    compiled = pickle.loads(pickle.dumps(clone(model).set_params(fitness=compiled_margin)))
    (fitted,) = Parallel(2)([delayed(compiled.fit)(X, y)])
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).transform(X), values)


def test_a_config_names_own_code_and_its_report_needs_none(tmp_path):
    mine = tmp_path / "mine.py"
    mine.write_text(
        "def gap(a, b):\n    return abs(a - b)\n"
        "def distance(output, positive):\n    return 50 + output[positive].mean()\n"
    )
    settings = {"functions": ["mine.py:gap"], "fitness": "mine.py:distance", "generations": 2}
    config = write_config(tmp_path, methods=[{"method": "cgpfc", "settings": settings}], seeds=1)
    invoke("run", config, "--jobs=1", "--out", out := tmp_path / "out")
    assert pd.read_csv(out / "fits.csv").fitness.min() > 50
    mine.unlink()
    invoke("report", out)
    assert "gap(" in (out / "report.md").read_text("utf-8")


def test_an_error_in_own_code_or_ctrl_c_ends_the_search():
    def fragile(a):
        if len(a) > 20:
            raise KeyError("mine")
        return a

    def interrupted(output, positive):
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyError, match="mine") as raised:
        CGPFC(functions=("add", fragile), **SMALL).fit(*expression())
    assert raised.traceback[-1].name == "fragile"
    with pytest.raises(KeyboardInterrupt):
        CGPFC(fitness=interrupted, **SMALL).fit(*expression())
    with pytest.raises(ValueError, match="one number, and yours gave ndarray"):
        CGPFC(fitness=lambda output, positive: output, **SMALL).fit(*expression())
    with pytest.raises(ValueError, match="No formula has a fitness"):
        CGPFC(fitness=lambda output, positive: np.nan, **SMALL).fit(*expression())
