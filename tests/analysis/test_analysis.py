import json
import shutil

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.analysis.request import Request
from cgpfc_cli.cli.main import cli
from cgpfc_cli.data.options import ReadOptions
from tests.support import expression, files_in, invoke

QUICK = ("--jobs", 1, "--seeds", 2)
AWKWARD = ["<script>", "=1+1", "a|b", "a&b_x", "../x", "$x$", "NA", "if"]


def analyze(folder, *options, shuffles=2, status=0):
    arguments = [folder / "genes by samples.csv", "--labels", folder / "sheet.csv"]
    arguments += ["--label", "diagnosis", "--out", folder / "out", "--shuffles", shuffles]
    return invoke("analyze", *arguments, *QUICK, *options, status=status)


def save(folder, X, sheet):
    X.T.rename_axis("gene").to_csv(folder / "genes by samples.csv")
    sheet.iloc[::-1].to_csv(folder / "sheet.csv")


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


def test_the_methods_paragraph_follows_the_settings(awkward, counts):
    plain, counted = ((case[0] / "report.md").read_text() for case in (awkward, counts))
    assert "2 repeats of stratified 5-fold" in plain
    assert "19 permutations" in plain
    for phrase in ("Counts were turned into", "each of 18 subjects (by patient)", "2 permutations"):
        assert phrase in counted
        assert phrase not in plain


def test_a_stability_has_the_shuffled_one_beside_it(awkward):
    table = pd.read_csv(awkward[0] / "tables/scores.csv", index_col=0)
    assert table["Jaccard"].notna().equals(table["Shuffled Jaccard"].notna())
    assert table.at["Best single gene", "Jaccard"] > 0


def test_predictions_keep_the_files_order(awkward):
    out, _, y, _ = awkward
    assert pd.read_csv(out / "predictions.csv")["sample"].tolist() == y.index.tolist()


def test_files_that_differ_after_a_dot_get_folders_of_their_own():
    files = ["expr.cohortA.csv", "expr.cohortB.csv.gz", "expr.csv"]
    assert [Request(file).folder_name for file in files] == ["expr-cohortA", "expr-cohortB", "expr"]


def test_another_analysis_keeps_the_first_and_a_failed_one_changes_nothing(counts, tmp_path):
    save(tmp_path, *counts[1:])
    shutil.copytree(counts[0], out := tmp_path / "out")
    first = {name: (out / name).read_bytes() for name in ("model.json", "report.html")}
    (out / ".draft/report.html").mkdir(parents=True)
    assert "Could not write" in analyze(tmp_path, status=1).stderr
    assert {name: (out / name).read_bytes() for name in first} == first
    analyze(tmp_path)
    assert {name: (out / "earlier/1" / name).read_bytes() for name in first} == first
    assert (out / "model.json").read_bytes() != first["model.json"]


def test_validation_keeps_to_shared_genes_and_its_config_repeats(tmp_path):
    save(tmp_path, *expression(20, effect=3))
    X, y = expression(effect=3, seed=1)
    X.drop(columns=["GENE0", "GENE5"]).rename(columns=str.lower).to_csv(tmp_path / "other.csv")
    y.to_frame().assign(arm=["x", "x", "y", "y"] * 10).to_csv(tmp_path / "other-sheet.csv")
    other = [
        "--validate",
        tmp_path / "other.csv",
        "--validate-labels",
        tmp_path / "other-sheet.csv",
    ]
    assert "no class 'sick'" in analyze(tmp_path, *other, "--positive", "sick", status=2).stderr
    assert not (tmp_path / "out").exists()
    values = json.loads(analyze(tmp_path, *other, "--json").stdout)
    assert values["data"]["features"] == 58
    assert values["validation"]["better_than_chance"] == "yes"
    assert (values["better_than_chance"], values["shuffles"]) == ("undecided", 2)
    out = tmp_path / "out"
    assert "0 left" in invoke("run", out / "config.yaml", "--out", out, "--dry-run").stdout


def test_scoring_options_need_a_cohort(tmp_path):
    assert "need --validate" in analyze(tmp_path, "--positive", "ill", status=2).stderr


def test_an_option_overrides_log_cpm(counts, tmp_path):
    save(tmp_path, *counts[1:])
    analyze(tmp_path, "--normalise", "none", "--max-genes", 3)
    model = json.loads((tmp_path / "out/model.json").read_text())
    assert "log-CPM" not in (tmp_path / "out/report.md").read_text()
    assert len(model["features"]) <= 3


def test_the_smallest_data_that_can_be_validated(tmp_path):
    save(tmp_path, *expression(4, 6))
    assert "too small to tell" in analyze(tmp_path).stdout
    page = (tmp_path / "out/report.md").read_text()
    assert "only 2 folds" in page
    assert "may be noise" in page


def test_inspect_says_how_a_file_is_read(awkward):
    folder = awkward[0].parent
    arguments = ["inspect", folder / "genes by samples.csv", "--labels", folder / "sheet.csv"]
    facts = json.loads(invoke(*arguments, "--json").stdout)
    assert (facts["samples"], facts["features"], facts["missing_cells"]) == (40, 60, 1)
    assert "genes-in-rows" in invoke(*arguments).stdout


def test_every_read_option_is_a_flag():
    for command in ("inspect", "analyze"):
        assert set(ReadOptions.model_fields) <= {p.name for p in cli.commands[command].params}
