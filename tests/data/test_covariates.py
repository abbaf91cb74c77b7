import numpy as np
import pytest

from cgpfc_cli import load_dataset
from tests.data.examples import noted, random_study
from tests.support import TRAPS

RNG = np.random.default_rng(1)
LOGS = random_study(20, 60).rename(columns=str.upper)
SYMBOLS = [
    a + b + "X" + "12"[j % 2] * (j % 3)
    for j, (a, b) in enumerate(zip("ABCDEF" * 10, np.repeat(list("KLMNOPQRST"), 6), strict=True))
]
STUDIES = {
    "logs": LOGS,
    "symbols": LOGS.set_axis(SYMBOLS, axis=1),
    "mouse": LOGS.set_axis([f"{symbol[:3]}ab".title() for symbol in SYMBOLS], axis=1),
    "counts": (2**LOGS).round(),
}
ALIKE, HIGH = RNG.normal(8, 2, 20), RNG.normal(70, 9, 20)


def load_with(write, study, columns, place, transposed=False, **options):
    frame = STUDIES[study].copy()
    for name, values in columns.items():
        frame.insert(place, name, values)
    frame["class"] = ["x", "z"] * 10
    return load_dataset(write((frame.T if transposed else frame).to_csv()), **options)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(
    ("study", "columns", "place"),
    [
        ("logs", {"memory_score": ALIKE}, 30),
        ("logs", {"PSA": HIGH, "blasts (%)": ALIKE}, 30),
        ("logs", {"creatinine": ALIKE, "CRP (mg/L)": ALIKE}, 60),
        ("logs", {"cell_line": np.arange(20) % 5, "scan date": np.arange(20) % 2 + 7}, 30),
        ("symbols", {"PSA": HIGH}, 0),
        ("symbols", {"TumorCellPct": ALIKE}, 60),
        ("symbols", {"creatinine": HIGH}, 30),
        ("mouse", {"body weight": ALIKE}, 30),
        ("counts", {"RIN": ALIKE}, 0),
        ("counts", {"haemoglobin": ALIKE}, 30),
        ("counts", {"MMSE": ALIKE.round(), "ward": list("ab") * 10}, 0),
    ],
)
def test_a_covariate_is_set_aside_unless_kept(write, study, columns, place, transposed):
    columns = dict(reversed(columns.items())) if place == 0 else columns
    data = load_with(write, study, columns, place, transposed)
    assert data.X.equals(STUDIES[study])
    assert set(columns) <= set(data.fields) & set(data.set_aside)
    assert noted(data, "--keep")
    name = next(name for name in columns if name != "ward")
    assert name in load_with(write, study, columns, place, transposed, keep=name.lower()).X


@pytest.mark.parametrize("place", [0, 30, 60])
@pytest.mark.parametrize(
    ("study", "columns"),
    [
        ("logs", {"XIST": ALIKE, "my gene": ALIKE + 3, "<b>HLA-DRA</b>": ALIKE}),
        ("logs", {"G999": 1000 * ALIKE, "50%_x": ALIKE}),
        ("logs", {"unclassified": HIGH}),
        ("symbols", {"RIN1": ALIKE, "AGER": ALIKE, "Metazoa_SRP": ALIKE}),
        ("counts", {"ALB": (1e5 * HIGH).round(), "RAT1": np.arange(20) % 3}),
    ],
)
def test_one_sign_alone_costs_no_gene(write, study, columns, place):
    assert set(columns) <= set(load_with(write, study, columns, place).X)


def test_the_covariate_that_gives_the_class_away_is_no_gene():
    data = load_dataset(TRAPS / "covariate.csv")
    assert (data.X.shape[1], data.set_aside) == (200, ("tumour_cell_pct",))
