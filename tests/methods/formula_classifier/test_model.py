import copy
import json
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from cgpfc_cli.errors import InputError
from cgpfc_cli.methods.formula_classifier.model import FormulaModel

SAVED = {
    "features": [
        {"name": "TP53", "centre": 10.0, "spread": 2.0},
        {"name": "HLA-DRB1", "centre": -1.5, "spread": 0.5},
    ],
    "classes": [
        {"name": "normal", "intercept": 0.0, "terms": []},
        {
            "name": "it's {ill}",
            "intercept": 0.25,
            "terms": [{"weight": -3.0, "formula": 'TP53 - "HLA-DRB1"'}],
        },
    ],
}
THIRD = {"name": "c", "intercept": -1.0, "terms": SAVED["classes"][1]["terms"] * 2}
NO_GENES = {"features": [], "classes": [SAVED["classes"][0], {**THIRD, "terms": []}]}
X = np.array([[12.0, -1.5], [np.nan, -1.0], [1e30, -1e30]])


def test_text_states_the_whole_model():
    model = FormulaModel.from_dict(SAVED)
    assert model.to_text().splitlines() == [
        'log odds of "it\'s {ill}" = 0.25',
        '    - 3.0 * (TP53 - "HLA-DRB1")',
        "where x is a measured value, and",
        "    TP53 = tanh((x - 10.0) / 2.0)",
        '    "HLA-DRB1" = tanh((x + 1.5) / 0.5)',
    ]
    by_hand = expit(0.25 - 3 * np.array([np.tanh(1), -np.tanh(1), 2]))
    np.testing.assert_allclose(model.predict_proba(X)[:, 1], by_hand, rtol=1e-6)


def test_survives_json():
    assert json.loads(json.dumps(FormulaModel.from_dict(SAVED).to_dict())) == SAVED


@pytest.mark.parametrize(
    "saved", [SAVED, {**SAVED, "classes": [*SAVED["classes"], THIRD]}, NO_GENES]
)
def test_exported_python_predicts_the_same(saved, tmp_path):
    model, samples = FormulaModel.from_dict(saved), pd.DataFrame(X, columns=["TP53", "HLA-DRB1"])
    (tmp_path / "exported.py").write_text(model.to_python())
    exported = runpy.run_path(tmp_path / "exported.py")
    expected = model.predict_proba(samples[model.features])
    np.testing.assert_allclose(exported["predict_proba"](samples.iloc[:, ::-1]), expected)
    assert exported["predict"](samples) == [model.classes[i] for i in expected.argmax(axis=1)]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["features", 0, "spread"], 0, "features.0.spread"),
        (["features", 0, "centre"], float("nan"), "features.0.centre"),
        (["features", 0, "name"], "HLA-DRB1", "listed twice"),
        (["features", 0, "name"], "p53", "uses 'TP53'"),
        (["features", 0], [], "features.0: Expected an object"),
        (["classes"], [], "at least 2"),
        (["classes", 0, "name"], "it's {ill}", "listed twice"),
        (["classes", 1, "terms", 0, "weight"], "3", "terms.0.weight"),
        (["classes", 1, "terms", 0, "weight"], 1e308, "terms.0.weight"),
        (["classes", 1, "terms", 0, "formula"], "TP53 +", "classes.1.terms.0: .*character 7"),
        (["code"], "print()", "code: Extra"),
    ],
)
def test_a_damaged_model_is_refused(path, value, message):
    saved = entry = copy.deepcopy(SAVED)
    for key in path[:-1]:
        entry = entry[key]
    entry[path[-1]] = value
    with pytest.raises(InputError, match=message):
        FormulaModel.from_dict(saved)


def test_the_wrong_number_of_columns_is_refused():
    with pytest.raises(InputError, match="2 features"):
        FormulaModel.from_dict(SAVED).predict_proba(X[:, :1])


def test_loads_neither_numba_nor_scikit_learn():
    script = "import sys, cgpfc_cli.methods.formula_classifier.model; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "sklearn"} & set(loaded)
