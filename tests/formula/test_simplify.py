import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgpfc_cli.formula.simplify import simplify
from cgpfc_cli.formula.syntax import parse_formula
from tests.formula.formulas import edge_columns, formulas


@settings(max_examples=400)
@given(formulas(st.sampled_from("ab"), st.sampled_from([0, 1, -1, 0.1, 3e38])))
def test_values_never_change(formula):
    simple, columns = simplify(formula), edge_columns("ab")
    np.testing.assert_array_equal(simple.evaluate(columns, 200), formula.evaluate(columns, 200))
    assert simple.size <= formula.size
    assert simplify(simple) == simple


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a * (3 - 2) + (b - b)", "a"),
        ("(a + b) / (c * 0)", "0"),
        ("a - (0 - b)", "a + b"),
        ("max(a + b, a + b)", "a + b"),
        ("min(a, min(b, a))", "min(b, a)"),
        ("max(min(a, b), b)", "b"),
        ("log(abs(abs(sqrt(a)))) + tanh(0)", "log(sqrt(a))"),
        ("if(0, a, b)", "b"),
        ("if(c, a, a)", "a"),
        ("if(a, if(a, b, c), if(a, d, e))", "if(a, b, e)"),
    ],
)
def test_shortens(text, expected):
    assert str(simplify(parse_formula(text))) == expected


@pytest.mark.parametrize(
    "text", ["a / a", "a + b - b", "a * b - a * b", "a * b * 0", "1e30 * 1e30"]
)
def test_leaves_what_only_school_algebra_would_shorten(text):
    assert simplify(parse_formula(text)) == parse_formula(text)
