"""The plain report of one real run that uses every key of a config."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli.experiment.results import Results
from cgpfc_cli.report.document import Verdict
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.plain import build
from cgpfc_cli.report.saving import document_files
from tests.report.tex import compiled, needs_latex
from tests.support import invoke

CONFIG = """
seeds: 6
protocol: {folds: 2}
datasets:
  - {source: a.csv, validation: [c.csv]}
  - {source: b.csv, protocol: leave-one-batch-out, batch: site}
  - {name: a-again, source: a.csv, seeds: 1}
  - {name: noise, source: b.csv, shuffle_labels: true, seeds: 1}
methods:
  - {name: f-filter, grid: {k: [20, 1, 4]}}
  - {name: "50%_tuned", method: f-filter, tune: {k: [1, 4]}, tune_folds: 2}
  - {name: stable, estimator: "mine.py:Head", grid: {n: [1, 2], side: [left, right, both]}}
  - {name: cgpfc, settings: {population_size: 20, generations: 3}}
classifiers: [nb]
feature_sets: [constructed]
report: {pdf: true}
"""
MINE = """
from sklearn.base import BaseEstimator, TransformerMixin

class Head(TransformerMixin, BaseEstimator):
    def __init__(self, n=1, side="left"):
        self.n, self.side = n, side

    def fit(self, X, y):
        return self

    def transform(self, X):
        return X[:, -self.n :] if self.side == "right" else X[:, : self.n]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("plain"), np.random.default_rng(0)
    for name, n_samples in (("a", 24), ("b", 24), ("c", 16)):
        y = np.arange(n_samples) % 4 == 0 if name == "c" else np.arange(n_samples) % 2
        X = rng.normal(size=(n_samples, 30)) + np.outer(y, np.arange(30) < 4) * 1.5
        table = pd.DataFrame(X, [f"{name}{n}" for n in range(n_samples)]).add_prefix("gene")
        table["class"] = np.where(y, "tumour", "normal")
        table["site"] = np.where(np.arange(n_samples) < 12, "north", "south")
        table.to_csv(root / f"{name}.csv", index_label="sample")
    (root / "mine.py").write_text(MINE)
    (root / "every.yaml").write_text(CONFIG)
    invoke("run", root / "every.yaml", "--out", root / "out", "--jobs", "1")
    (root / "mine.py").write_text("raise SystemExit('A report imported the user\\'s code.')")
    return root / "out"


@pytest.fixture(scope="module")
def results(folder):
    return Results.load(folder)


def table(folder, name):
    return pd.read_csv(folder / f"tables/{name}.csv", dtype=str, keep_default_na=False)


def test_a_sweep_has_each_mean_in_the_order_of_its_setting(folder, results):
    sweep = table(folder, "sweep").set_index("Data set")
    assert [c for c in sweep if not c.endswith("SD")] == ["k 1", "k 4", "k 20"]
    scores = results.scores.query("dataset == 'a' and method == 'f-filter k=4'")
    assert sweep.loc["a", "k 4"] == f"{100 * scores.accuracy.mean():.1f}"
    two = table(folder, "sweep-2").set_index("Data set")
    scores = results.scores.query("dataset == 'b' and method == 'stable n=2 side=right'")
    assert two.loc["b, n=2", "side right"] == f"{100 * scores.accuracy.mean():.1f}"


def test_tuning_shows_the_share_of_each_choice(folder, results):
    shown = table(folder, "tuning").set_index("Data set").loc["a", "Values chosen"]
    share = (results.tuning.query("dataset == 'a'").value == "4").mean()
    assert f"4 ({share:.0%})" in shown


def test_another_cohort_has_its_own_table_and_class_sizes(folder, results):
    row = table(folder, "validation").set_index("Method").loc["CGPFC"]
    stored = results.validation.query("method == 'cgpfc' and measure == 'roc_auc'").iloc[0]
    assert [row["ROC AUC"], row["ROC AUC low"]] == [
        f"{100 * stored[c]:.1f}" for c in ("value", "low")
    ]
    assert "a to c" not in {
        *table(folder, "accuracy")["Data set"],
        *table(folder, "stability")["Data set"],
    }
    (verdict,) = [
        b for b in build(Numbers(results)).blocks if isinstance(b, Verdict) and "a to c" in b.claim
    ]
    assert "largest class would score 75.0%" in verdict.evidence


def test_only_independent_data_sets_with_true_labels_count(folder, results):
    assert {text[-4:] for text in table(folder, "comparison")["Across data sets Ahead on"]} == {
        "of 2"
    }
    assert len(set(Numbers(results).only(["a", "a to c"]).sources.values())) == 1


def test_seeds_that_repeat_the_same_batches_earn_no_mark(folder):
    marks = table(folder, "accuracy").query("Method != 'CGPFC'").groupby("Data set")["NB mark"]
    assert set(marks.get_group("b")) == {"?"}
    assert "?" not in set(marks.get_group("a"))


def test_an_outside_method_keeps_its_name_and_claims_no_features(folder):
    row = table(folder, "accuracy").set_index("Method").loc["stable n=1 side=left"].iloc[0]
    assert row["Features used"] == ""
    assert "StableSelector" not in (folder / "report.md").read_text("utf-8")


def test_every_stability_has_its_control(folder, results):
    shown = table(folder, "stability").query("`Data set` == 'a'").Shuffled
    stored = results.stability.query("dataset == 'a'").shuffled_jaccard
    assert shown.tolist() == [f"{value:.2f}" for value in stored]
    assert "nan" not in set(shown)


def test_other_times_change_no_file_but_their_own(folder, results):
    slower = results.times.assign(cpu_seconds=results.times.cpu_seconds + 1)
    files = document_files(build(Numbers(replace(results, times=slower))))
    changed = [
        name for name, text in files.items() if (folder / name).read_bytes() != text.encode()
    ]
    assert changed == ["figures/times.svg"]
    assert {"convergence", "convergence-size", "evaluations", "ranks"} <= set(
        re.findall(r"\(figures/(.*?)\.svg\)", files["report.md"])
    )


def test_a_fitness_on_any_scale_is_drawn_or_left_out(results):
    endless = replace(
        results,
        fits=results.fits.assign(fitness=results.fits.fitness * np.inf),
        convergence=results.convergence.assign(best_fitness=-np.inf, low=-1e300),
    )
    figures = {figure.name: figure for figure in build(Numbers(endless)).figures}
    assert "train-test" not in figures
    assert "Best fitness" in figures["convergence"].drawing.svg


@needs_latex
def test_every_table_and_figure_goes_into_a_paper(folder, tmp_path):
    body = [path.read_text("utf-8") + r"\clearpage" for path in folder.glob("tables/*.tex")]
    for at, path in enumerate(folder.glob("figures/*.pdf")):
        assert b"/Type3" not in path.read_bytes()
        (tmp_path / f"{at}.pdf").write_bytes(path.read_bytes())
        body.append(rf"\noindent\includegraphics[width=\linewidth]{{{at}.pdf}}\clearpage")
    assert len(body) > 20
    assert not re.search("Overfull|Float too large", compiled(tmp_path, "".join(body)))
