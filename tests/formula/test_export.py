import runpy
import shutil
import subprocess
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from deap import gp
from hypothesis import given
from hypothesis import strategies as st

from cgpfc_cli.errors import InputError
from cgpfc_cli.formula.export import python_source, to_deap, to_latex
from cgpfc_cli.formula.syntax import parse_formula
from cgpfc_cli.formula.tree import Feature
from cgpfc_cli.methods.formula_classifier.model import FormulaModel, Score, Term
from cgpfc_cli.preprocessing.scaling import Scaling, ScalingKind
from tests.formula.formulas import AWKWARD_NAMES, edge_columns, formulas
from tests.formula.primitives import PRIMITIVES

awkward_formulas = formulas(st.sampled_from(AWKWARD_NAMES))


@given(awkward_formulas)
def test_deap_tree_gives_the_same_values(formula):
    tree, primitives = to_deap(formula)
    columns, compiled = edge_columns(formula.features), gp.compile(tree, primitives)
    values = compiled(*columns.values()) if columns else compiled
    assert (len(tree), tree.height) == (formula.size, formula.depth)
    np.testing.assert_array_equal(np.nan_to_num(values), formula.evaluate(columns, 200))


@pytest.mark.parametrize("kind", get_args(ScalingKind))
@given(chosen=st.lists(awkward_formulas, min_size=1, max_size=3))
def test_python_module_gives_the_same_values(tmp_path_factory, kind, chosen):
    train, new = np.random.default_rng(0).lognormal(size=(2, 30, len(AWKWARD_NAMES)))
    train[:, 0], new[0], new[1] = 5, np.nan, 1e300
    scaling, path = Scaling.fit(train, kind), tmp_path_factory.getbasetemp() / "exported.py"
    path.write_text(python_source(chosen, AWKWARD_NAMES, scaling), encoding="ascii")
    values = runpy.run_path(path)["construct"](pd.DataFrame(new, columns=AWKWARD_NAMES))
    expected = [formula.evaluate_table(scaling.transform(new), AWKWARD_NAMES) for formula in chosen]
    np.testing.assert_array_equal(values.T, expected)


def test_latex_spelling():
    assert to_latex(parse_formula('(a + 1e-9) * max(b_1, -2) / "50%"')) == (
        r"\frac{\left(\texttt{a} + 1 \times 10^{-9}\right) \cdot "
        r'\mathrm{max}\left(\texttt{b\_1}, -2\right)}{\texttt{"50\%"}}'
    )
    assert to_latex(parse_formula("soft_plus(log(1) - sqrt(2) * abs(3))", PRIMITIVES)) == (
        r"\mathrm{soft\_plus}\left(\log\left|1\right| - \sqrt{\left|2\right|} \cdot "
        r"\left|3\right|\right)"
    )


def test_a_primitive_that_cannot_be_written_out_is_named():
    table = pd.Series([2.0])

    def weighted(a):
        return a * table[0]

    with pytest.raises(InputError, match="weighted: it uses table"):
        python_source(
            [parse_formula("weighted(1)", [weighted])], [], Scaling.fit(np.eye(2)[:, :0], "robust")
        )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_names(tmp_path):
    terms = tuple(Term(-1e-7, Feature(name)) for name in AWKWARD_NAMES)
    scaling = Scaling.fit(np.eye(len(terms)) * 1e30, "robust")
    model = FormulaModel(AWKWARD_NAMES, scaling, ["a", "$%"], [Score(0), Score(1, terms)])
    (tmp_path / "model.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{model.to_latex()}"
        r"\end{document}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "model.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout
