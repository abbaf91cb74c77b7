"""A model of each released format must keep opening, and keep its meaning."""

import math

import pytest

from tests.support import invoke

FORMAT_1 = """{
 "format_version": 1,
 "features": [
  {"name": "TP53", "centre": 5.0, "spread": 2.0},
  {"name": "HLA-DRB1", "centre": 1.0, "spread": 4.0}
 ],
 "classes": [
  {"name": "normal", "intercept": 0.0, "terms": []},
  {"name": "tumour", "intercept": 0.5,
   "terms": [{"weight": 2.0, "formula": "TP53 - \\"HLA-DRB1\\""}]}
 ],
 "preprocessing": {
  "normalise": "none",
  "ranges": {"TP53": [1.0, 9.0], "HLA-DRB1": [-5.0, 7.0]},
  "training_features": {"MYC": null, "TP53": null, "HLA-DRB1": null}
 }
}"""


def test_format_1_predicts_what_a_calculator_does(tmp_path):
    (tmp_path / "model.json").write_text(FORMAT_1)
    (tmp_path / "new.csv").write_text("id,HLA-DRB1,TP53,MYC\na,3,6.5,1.5\nb,,4.5,2.5\nc,,,0.5\n")
    lines = invoke("predict", tmp_path / "model.json", tmp_path / "new.csv").stdout.splitlines()
    a, b = (float(line.split(",")[3]) for line in lines[1:3])
    assert math.log(a / (1 - a)) == pytest.approx(
        0.5 + 2 * (math.tanh(0.75) - math.tanh(0.5)), 1e-4
    )
    assert math.log(b / (1 - b)) == pytest.approx(0.5 + 2 * math.tanh(-0.25), abs=1e-5)
    assert (lines[0], lines[3]) == (
        "sample,prediction,p_normal,p_tumour,reason",
        "c,,,,None of the model's genes has a value.",
    )
