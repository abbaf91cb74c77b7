"""Random formulas and values, shared by the tests of syntax, simplification and export."""

import numpy as np
from hypothesis import strategies as st

from cgpfc_cli.formula.operators import OPERATORS, own_operators
from cgpfc_cli.formula.tree import Call, Constant, Feature
from tests.formula.primitives import PRIMITIVES

AWKWARD_NAMES = [
    *["HLA-DRB1", "1007_s_at", "NA", "if", "min", "add", "12", "1e3", "a b", "", "IFN-\u03b3"],
    *["<script>", "=1+1", "a|b", "50%_x", "../x", "'", '"', '"""', "\\", "a\nb", "\u202e", "{0}"],
    *["}$\\input{x}^~#&", "');raise SystemExit#", "?`", "log", "gap"],
]
EDGES = np.array([0, 1, -1, 0.1, -2.5, 1e-42, 1e30, -3e38], dtype=np.float32)


def formulas(names, constants=None):
    if constants is None:
        constants = st.floats(width=32, allow_nan=False, allow_infinity=False)

    own = own_operators(PRIMITIVES)

    def calls(children):
        return st.one_of(
            st.builds(
                Call, st.just(name), st.tuples(*[children] * operator.arity), st.just(own.get(name))
            )
            for name, operator in (OPERATORS | own).items()
        )

    return st.recursive(names.map(Feature) | constants.map(Constant), calls, max_leaves=12)


def edge_columns(names, n_samples=200):
    rng = np.random.default_rng(0)
    return {name: rng.choice(EDGES, n_samples) for name in names}
