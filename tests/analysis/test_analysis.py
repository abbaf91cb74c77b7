import io
import json
import runpy
import shutil

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.cli.main import cli
from cgpfc_cli.data.options import ReadOptions
from tests.support import expression, files_in, invoke

QUICK = ("--jobs", 1, "--seeds", 2)
AWKWARD = ["<script>", "=1+1", "a|b", "50%_x", "../x", "$x$", "NA", "if"]


def analyze(folder, *options, shuffles=2, status=0):
    arguments = [folder / "genes by samples.csv", "--labels", folder / "sheet.csv"]
    arguments += ["--label", "diagnosis", "--out", folder / "out", "--shuffles", shuffles]
    return invoke("analyze", *arguments, *QUICK, *options, status=status)


def save(folder, X, sheet):
    X.T.rename_axis("gene").to_csv(folder / "genes by samples.csv")
    sheet.iloc[::-1].to_csv(folder / "sheet.csv")


def predict(analysed, table, folder, *options, status=0):
    table.to_csv(folder / "new.csv")
    result = invoke("predict", analysed / "model.json", folder / "new.csv", *options, status=status)
    return result.stderr if status else pd.read_csv(io.StringIO(result.stdout), index_col="sample")


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Names that mean something in HTML, Markdown, LaTeX, a spreadsheet or a path."""
    folder = tmp_path_factory.mktemp("awkward")
    X, y = expression(classes=("<b>well</b>", "=ill"), effect=2)
    X.columns = [*AWKWARD, *X.columns[len(AWKWARD) :]]
    X.iloc[3, 2] = np.nan
    save(folder, X, y)
    return folder / "out", X, y, analyze(folder, shuffles=19)


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    """Three classes, two samples a patient, and libraries of very different sizes."""
    folder, rng = tmp_path_factory.mktemp("counts"), np.random.default_rng(0)
    logs, y = expression(36, 200, classes=("a", "b", "c"), effect=3)
    means = 2 ** (logs + np.linspace(4, -9, 200)) * rng.uniform(0.3, 3, size=(36, 1))
    X = pd.DataFrame(rng.poisson(means), logs.index, logs.columns)
    save(folder, X, y.to_frame().assign(patient=[f"P{i % 18}" for i in range(36)]))
    analyze(folder, "--groups", "patient")
    return folder / "out", X, y


def test_a_real_signal_is_found(awkward):
    out, _, _, result = awkward
    assert result.stdout.startswith("Is the model better than chance? Yes.")
    means = pd.read_csv(out / "scores.csv").groupby("method").balanced_accuracy.mean()
    assert means["formula"] > 0.9
    assert abs(means["formula-shuffled"] - 0.5) < 0.08
    assert pd.read_csv(out / "predictions.csv").share_right.mean() == pytest.approx(
        means["formula"]
    )
    assert pd.read_csv(out / "tables/confusion.csv", index_col=0).sum(axis=1).tolist() == [20, 20]


def test_noise_is_called_noise(tmp_path):
    save(tmp_path, *expression(n_genes=500, effect=0))
    assert analyze(tmp_path, shuffles=19).stdout.startswith("Is the model better than chance? No.")
    assert "may be noise" in (tmp_path / "out/report.html").read_text()


def test_names_stay_text(awkward):
    out = awkward[0]
    page = (out / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<b>well" not in page
    genes = pd.read_csv(out / "genes.csv", keep_default_na=False)
    assert {"'=1+1", "<script>", "../x", "NA"} <= set(genes.gene)
    assert set(genes.highest_in) == {"<b>well</b>", "'=ill"}
    assert {path.name for path in out.parent.iterdir()} == {
        "genes by samples.csv",
        "sheet.csv",
        "out",
    }


def test_the_saved_config_gives_the_same_scores(awkward, tmp_path):
    out = awkward[0]
    shutil.copytree(out / "store", tmp_path / "store")
    assert "0 left" in invoke("run", out / "config.yaml", "--out", tmp_path, "--dry-run").stdout
    invoke("run", out / "config.yaml", "--out", tmp_path)
    assert (tmp_path / "scores.csv").read_bytes() == (out / "scores.csv").read_bytes()


def test_a_second_analysis_changes_no_file(awkward):
    before = files_in(awkward[0])
    analyze(awkward[0].parent, shuffles=19)
    assert files_in(awkward[0]) == before


def test_predict_matches_genes_by_name(awkward, tmp_path):
    out, X, y, _ = awkward
    expected = predict(out, X, tmp_path)
    assert (expected.prediction.str.lstrip("'") == y).mean() > 0.95
    for table in (X.T, X.iloc[:, ::-1].assign(EXTRA=1.5), X.T.iloc[::-1]):
        pd.testing.assert_frame_equal(predict(out, table, tmp_path), expected)
    pd.testing.assert_frame_equal(predict(out, X.iloc[:1].T, tmp_path), expected.iloc[:1])


def test_predict_names_what_it_lacks_and_refuses_another_scale(awkward, tmp_path):
    out, X, _, _ = awkward
    needed = json.loads((out / "model.json").read_text())["features"][0]["name"]
    assert repr(needed) in predict(out, X.drop(columns=needed), tmp_path, status=2)
    assert "another scale" in predict(out, 2**X, tmp_path, status=2)
    assert len(predict(out, 2**X, tmp_path, "--force")) == len(X)


@pytest.mark.parametrize("case", ["awkward", "counts"])
def test_the_exported_module_predicts_the_same(case, request, tmp_path):
    out, X, *_ = request.getfixturevalue(case)
    exported = runpy.run_path(out / "model.py")["predict_proba"](X)
    np.testing.assert_allclose(exported, predict(out, X, tmp_path).filter(like="p_"), rtol=1e-4)


def test_counts_become_log_cpm_in_training_and_prediction(counts, tmp_path):
    out, X, y = counts
    assert "turned into log-CPM" in (out / "report.md").read_text()
    expected = predict(out, X, tmp_path)
    assert (expected.prediction == y).all()
    for table in (X * 10, X.assign(EXTRA=10**6)):
        pd.testing.assert_frame_equal(predict(out, table, tmp_path), expected)
    assert "logged already" in predict(out, np.log2(X + 1), tmp_path, status=2)
    used = [gene["name"] for gene in json.loads((out / "model.json").read_text())["features"]]
    assert "each sample's total" in predict(out, X[used], tmp_path, status=2)


def test_an_option_overrides_log_cpm(counts, tmp_path):
    save(tmp_path, *counts[1:])
    analyze(tmp_path, "--normalise", "none", "--max-genes", 3)
    model = json.loads((tmp_path / "out/model.json").read_text())
    assert model["preprocessing"]["normalise"] == "none"
    assert len(model["features"]) <= 3


@pytest.mark.parametrize(
    ("damage", "expected"),
    [
        (lambda text: text[:200], "is not a model"),
        (lambda text: "[" * 100_000, "is not a model"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "Upgrade cgpfc"),
        (lambda text: text.replace('"formula": "', '"formula": "__import__(1) + '), "classes.1"),
        (lambda text: text.replace('"none"', '"other"'), "preprocessing.normalise"),
    ],
)
def test_a_bad_model_is_refused(awkward, tmp_path, damage, expected):
    out, X, _, _ = awkward
    (tmp_path / "model.json").write_text(damage((out / "model.json").read_text()))
    assert expected in predict(tmp_path, X, tmp_path, status=2)


def test_the_smallest_data_that_can_be_validated(tmp_path):
    save(tmp_path, *expression(4, 6))
    analyze(tmp_path)
    assert "only 2 folds" in (tmp_path / "out/report.md").read_text()


def test_inspect_says_how_a_file_is_read(awkward):
    folder = awkward[0].parent
    arguments = ["inspect", folder / "genes by samples.csv", "--labels", folder / "sheet.csv"]
    facts = json.loads(invoke(*arguments, "--json").stdout)
    assert (facts["samples"], facts["features"], facts["missing_cells"]) == (40, 60, 1)
    assert "genes-in-rows" in invoke(*arguments).stdout


def test_every_read_option_is_a_flag():
    for command in ("inspect", "analyze"):
        assert set(ReadOptions.model_fields) <= {p.name for p in cli.commands[command].params}
