import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cgpfc_cli.errors import InputError
from cgpfc_cli.formula.syntax import MAX_DEPTH, MAX_LENGTH, parse_for_display, parse_formula
from cgpfc_cli.formula.tree import Constant
from tests.formula.formulas import AWKWARD_NAMES, formulas
from tests.formula.primitives import PRIMITIVES


@settings(max_examples=200)
@given(formulas(st.sampled_from(AWKWARD_NAMES) | st.text()))
@example(Constant(np.uint32(0x15AE43FD).view(np.float32)))  # its shortest spelling rounds wrongly
def test_text_is_one_printable_line_that_parses_back(formula):
    assert str(formula).isprintable()
    assert parse_formula(str(formula), PRIMITIVES) == formula
    assert parse_for_display(f"{formula}; {formula}") == [formula, formula]


def test_an_unknown_primitive_can_be_shown_but_not_evaluated():
    (formula,) = parse_for_display('mine(log, "a;b") + log(mine)')
    assert str(formula.renamed(str.upper)) == 'mine(LOG, "A;B") + log(MINE)'
    with pytest.raises(InputError, match="mine is not built in"):
        formula.evaluate(dict.fromkeys(formula.features, 1), 1)
    assert parse_for_display("") == []


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("(a+b)+c", "a + b + c"),
        ("a+(b+c)", "a + (b + c)"),
        ("(a % b)*(c-d)", "a / b * (c - d)"),
        ("a-(b*c)", "a - b * c"),
        ("a--.50", "a - (-0.5)"),
        ("-a", "-1 * a"),
        (' if ( "if" ,\n"TP53", "HLA-DRB1")', 'if("if", TP53, "HLA-DRB1")'),
    ],
)
def test_spelling(typed, printed):
    assert str(parse_formula(typed)) == printed


@pytest.mark.parametrize(
    ("text", "position", "message"),
    [
        ("", 1, "the text ends"),
        ("(a + b", 7, "expected ')'"),
        ("1007_s_at", 5, "double quotes"),
        ("a + min(b)", 10, "min takes 2 arguments"),
        ("exp(a)", 1, "the functions are min, max, if"),
        ("a ** 2", 4, "expected a name"),
        ('a + "b', 5, "double quotes"),
        (r'"\q"', 1, "backslash"),
        ("a * 1e99", 5, "must be within"),
        ("__import__('os')", 1, "the functions are"),
    ],
)
def test_a_mistake_is_located(text, position, message):
    with pytest.raises(InputError, match=f"character {position}: .*{re.escape(message)}"):
        parse_formula(text)


@pytest.mark.parametrize(
    "nest", ["({})", "-{}", "{} + a", "a - a * ({})", "min(a, {})"], ids=str.strip
)
def test_depth_is_limited(nest):
    text = "a"
    for _ in range(MAX_DEPTH * 20):
        text = nest.format(text)
    with pytest.raises(InputError, match="deep"):
        parse_formula(text)


@pytest.mark.parametrize("nest", ["-1 - ({})", "if(a, b, {})"])
def test_the_deepest_formula_allowed_works(nest):
    text = "a"
    for _ in range(MAX_DEPTH):
        text = nest.format(text)
    formula = parse_formula(text)
    assert formula.depth == MAX_DEPTH
    assert parse_formula(str(formula)) in {formula}


def test_length_is_limited():
    with pytest.raises(InputError, match="limit"):
        parse_formula("a" * (MAX_LENGTH + 1))


PIECES = [*'()+-*/%,"\\. \n\0', "a", "e", "1", "\u0663", "min", "if(", "1e", "\\u", '"b"']


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text())
def test_any_text_parses_or_is_refused(text):
    try:
        formula = parse_formula(text)
    except InputError as error:
        assert "character" in str(error)
    else:
        assert parse_formula(str(formula)) == formula
