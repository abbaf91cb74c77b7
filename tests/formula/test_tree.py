import pickle

import numpy as np
import pytest

from cgpfc_cli.formula.syntax import parse_formula
from cgpfc_cli.formula.tree import LARGEST, Constant, features_of

COLUMNS = {"a": np.array([6.0, -1, 0, 1e30]), "b": np.array([3.0, 0, 2, 1e30])}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a / b", [2, 0, 0, 1]),
        ("min(a, b)", [3, -1, 0, 1e30]),
        ("max(a, b)", [6, 0, 2, 1e30]),
        ("if(a, 1, b)", [1, 0, 2, 1]),
        ("0.5", [0.5] * 4),
        ("a + 1e-8 - a", [0, 0, 1e-8, 0]),  # float64 would keep the small term
        ("0 - a * b", [-18, 0, 0, -LARGEST]),
        ("a * b - a * b", [0, 0, 0, 0]),
        ("1 / (a * b)", [1 / 18, 0, 0, 0]),  # an overflow stays infinite until the end
        ("min(a * b - a * b, 7)", [0, 0, 0, 7]),  # a comparison with NaN picks the second
        ("max(7, a * b - a * b)", [7, 7, 7, 0]),
    ],
)
def test_values(text, expected):
    values = parse_formula(text).evaluate(COLUMNS, 4)
    np.testing.assert_array_equal(values, np.array(expected, dtype=np.float32), strict=True)


def test_result_does_not_share_memory_with_a_column():
    column = np.ones(3, dtype=np.float32)
    parse_formula("a").evaluate({"a": column}, 3)[:] = 0
    assert column.all()


def test_shape_of_a_tree():
    formula = parse_formula("if(b, a * (b + 1), c)")
    assert (formula.size, formula.depth, formula.features) == (8, 3, ["b", "a", "c"])
    assert features_of([parse_formula("c - d"), formula]) == ["c", "d", "b", "a"]


def test_renaming_swaps_names_at_once_and_leaves_functions_alone():
    formula = parse_formula('min(a, "min") - b * 2').renamed({"a": "b", "b": "a", "min": "HLA-A"})
    assert str(formula) == 'min(b, "HLA-A") - a * 2'


def test_equal_trees_are_one_key_even_after_pickling():
    formula = parse_formula("a + 0.1")
    assert len({formula, pickle.loads(pickle.dumps(formula)), parse_formula("0.1 + a")}) == 2


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e39])
def test_a_constant_must_be_finite_in_float32(value):
    with pytest.raises(ValueError, match="must be within"):
        Constant(value)
