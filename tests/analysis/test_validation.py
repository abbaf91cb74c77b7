import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score, roc_curve

from cgpfc_cli import load_dataset
from cgpfc_cli.analysis.final_model import final_model
from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.analysis.validation import Validation
from cgpfc_cli.analysis.validation_page import validation_report
from cgpfc_cli.analysis.validation_plots import calibration_points, roc_points
from cgpfc_cli.analysis.validation_terms import Terms, check_cohort
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.config import DatasetEntry
from tests.support import TRAPS, expression, files_in, invoke

TWO, THREE = ("case", "control"), ("a", "b", "<c>")


def cohort(X, y, **facts):
    return Dataset("new", X, y, **facts)


def trained(classes):
    data = cohort(*expression(60, classes=classes))
    return final_model(data, Cohort.of(data, DatasetEntry(source="srbct")), {})


@pytest.fixture(scope="module")
def saved():
    return trained(TWO)


@pytest.fixture
def new():
    return expression(40, classes=TWO, effect=1.2, seed=1)


def summary(saved, X, y, groups=None, **terms):
    return validation_report(saved, cohort(X, y, groups=groups), Terms(**terms)).summary


def test_the_command_scores_what_predict_prints_and_loses_no_result(saved, new, tmp_path):
    X, y = new
    model, file, out = tmp_path / "model.json", tmp_path / "new.csv", tmp_path / "out"
    model.write_text(saved.to_json())
    X.join(y).assign(site=["north"] * 20 + ["south"] * 20).to_csv(file)
    found = json.loads(invoke("validate", model, file, "--out", out, "--json").stdout)
    (tmp_path / "p.csv").write_text(invoke("predict", model, file).stdout)
    printed = pd.read_csv(tmp_path / "p.csv")
    assert (found["better_than_chance"], found["positive"]) == ("yes", "case")
    assert found["roc_auc"]["value"] == pytest.approx(roc_auc_score(y == "case", printed.p_case))
    expected = balanced_accuracy_score(y, printed.prediction)
    assert found["balanced_accuracy"]["value"] == pytest.approx(expected)
    first = files_in(out)
    assert {"figures/validation-calibration.svg", "tables/validation-genes.csv"} <= set(first)

    X.rename(columns="{}_at".format).join(y).to_csv(file)
    pd.DataFrame({"probe": X.columns + "_at", "gene": X.columns}).to_csv(
        tmp_path / "map.csv", index=False
    )
    options = ["--out", out, "--threshold", 0.9, "--gene-map", tmp_path / "map.csv"]
    text = invoke("validate", model, file, *options).stdout
    assert "[{:.1f}, {:.1f}]".format(*(100 * found["roc_auc"][k] for k in ("low", "high"))) in text
    assert files_in(out / "earlier/1") == first
    assert "holds a model" in invoke("validate", model, file, "--out", tmp_path, status=2).stderr
    assert "0.05 for 5%" in invoke("validate", model, file, "--prevalence", 5, status=2).stderr


def test_shuffled_labels_are_seldom_better_than_chance(saved, new):
    X, y = new
    rng = np.random.default_rng(0)
    shuffles = [pd.Series(rng.permutation(y), y.index) for _ in range(20)]
    verdicts = [summary(saved, X, labels)["better_than_chance"] for labels in shuffles]
    assert verdicts.count("yes") <= 1
    assert "no" in verdicts


def test_two_of_each_class_are_too_few_and_swapped_classes_are_pointed_out(saved):
    X, y = expression(20, classes=TWO, effect=3, seed=1)
    few = summary(saved, X[:4], y[:4])
    assert (few["accuracy"]["value"], few["better_than_chance"]) == (1, "undecided")
    swapped = summary(saved, X, y, same_class=["case=control", "control=case"])
    assert "classes swapped" in swapped["verdict"]


def test_training_samples_and_their_patients_are_left_out_under_any_name(saved, new):
    old_X, old_y = expression(60, classes=TWO)
    X, y = (
        pd.concat(parts, ignore_index=True)
        for parts in zip(new, (old_X[:6], old_y[:6]), strict=True)
    )
    X.index = y.index = X.index.map("N{}".format)
    found, alone = summary(saved, X, y), summary(saved, *new)
    assert (found["samples"]["in_training"], alone["samples"]["in_training"]) == (6, 0)
    assert found["roc_auc"] == alone["roc_auc"]
    patients = pd.Series([f"P{at % 45}" for at in range(46)], y.index)
    assert summary(saved, X, y, patients)["samples"]["in_training"] == 7
    itself = summary(saved, old_X, old_y)
    assert (itself["better_than_chance"], itself["roc_auc"]["value"]) == ("undecided", None)


def test_replicates_do_not_narrow_the_intervals(saved, new):
    X, y = (pd.concat([part.rename(lambda s, n=n: f"{s}{n}") for n in "xy"]) for part in new)
    X += np.random.default_rng(0).normal(0, 1e-4, X.shape)
    found, once = summary(saved, X, y), summary(saved, *new)
    assert (found["samples"]["scored"], found["patients"]) == (80, 40)
    assert found["sensitivity"] == pytest.approx(once["sensitivity"])


def test_declined_samples_count_against_the_verdict(saved):
    X, y = expression(40, classes=TWO, seed=1)
    X[:22] = np.nan
    report = validation_report(saved, cohort(X, y), Terms())
    assert report.verdict.label == "Where it answers"
    assert "Declined by the model: 22" in report.verdict.evidence
    assert [row[-1] for row in report.summary["confusion"].values()] == [11, 11]
    assert report.files["validation-samples.csv"].count("declined") == 22
    assert summary(saved, X[:22], y[:22])["better_than_chance"] == "undecided"


def test_positive_class_threshold_and_prevalence(saved, new):
    plain, turned = summary(saved, *new), summary(saved, *new, positive="Control")
    assert turned["sensitivity"] == plain["specificity"]
    strict = summary(saved, *new, threshold=0.97, prevalence=0.02)
    assert strict["roc_auc"] == plain["roc_auc"]
    sensitivity, specificity = strict["sensitivity"]["value"], strict["specificity"]["value"]
    assert sensitivity < plain["sensitivity"]["value"]
    cleared, missed = 0.98 * specificity, 0.02 * (1 - sensitivity)
    value = strict["negative_predictive_value"]["value"]
    assert value == pytest.approx(cleared / (cleared + missed), abs=1e-5)


def test_a_shifted_threshold_is_told_from_a_lost_ranking_and_adapting_mends_it(saved):
    X, y = expression(40, classes=TWO, seed=1)
    X.iloc[:, :4] += 2.5
    assert summary(saved, X, y, threshold=1e-9)["verdict"].startswith("In ranking only")
    alone, adapted = (summary(saved, X, y, mixed=mixed) for mixed in (False, True))
    measure = "balanced_accuracy_with_declined"
    assert adapted[measure]["value"] > alone[measure]["value"] + 0.1


def test_one_class_gives_its_share_and_no_verdict(saved, new):
    X, y = new
    found = summary(saved, X[::2], y[::2])
    assert (found["better_than_chance"], found["specificity"]["value"]) == ("undecided", None)
    assert found["sensitivity"]["value"] > 0.6


def test_three_classes_of_which_a_cohort_may_lack_one():
    saved, (X, y) = trained(THREE), expression(45, classes=THREE, seed=1)
    found = summary(saved, X, y)
    assert (found["better_than_chance"], found["positive"]) == ("yes", None)
    areas = [own["roc_auc"]["value"] for own in found["classes"].values()]
    assert found["roc_auc"]["value"] == pytest.approx(np.mean(areas), abs=1e-5)
    report = validation_report(
        saved, cohort(X[y != "b"], y[y != "b"]), Terms(positive="a", threshold=0.2)
    )
    assert report.summary["classes"]["b"]["sensitivity"]["value"] is None
    assert all("<svg" in b.drawing.svg for b in report.blocks if hasattr(b, "drawing"))


def classes_of(theirs, ours, **terms):
    data = cohort(pd.DataFrame(), pd.Series(theirs, name="state"))
    y, positive = check_cohort(ours, data, Terms(**terms))
    return y.tolist(), positive


def test_class_names():
    ours = ["ER+", "ER-"]
    assert classes_of(["er-", "er+"], ours)[0] == ["ER-", "ER+"]
    assert classes_of(["Non_Tumor"], ["non tumor", "tumor"]) == (["non tumor"], "tumor")
    mapped = classes_of(
        [">=10", "0", "?"], ours, same_class=[">=10=ER+", "0=ER-", "?="], positive="0"
    )
    assert mapped == (["ER+", "ER-", ""], "ER-")
    with pytest.raises(InputError, match=r"'state' has 'pos'.*--same-class pos=ER\+"):
        classes_of(["pos", "ER-"], ours)
    with pytest.raises(InputError, match="--same-class 'pos=ER'"):
        classes_of(["pos"], ours, same_class=["pos=ER"])
    with pytest.raises(InputError, match="Name it with --positive"):
        classes_of(["a"], ["a", "b"], prevalence=0.1)
    with pytest.raises(InputError, match="--labels"):
        check_cohort(ours, cohort(pd.DataFrame(), None), Terms())


def test_true_probabilities_are_calibrated_in_a_cohort_of_one_to_four():
    rng = np.random.default_rng(0)
    y = rng.random(5000) < 0.2
    p = 1 / (1 + np.exp(-2 * rng.normal(2 * y - 1)))  # exact for equally common classes
    columns = {"class": np.where(y, "b", "a"), "p_a": 1 - p, "p_b": p, "patient": range(5000)}
    samples = pd.DataFrame(columns).assign(status="scored")
    found = Validation("", ["a", "b"], "b", Terms(), samples, {}, True, [])
    expected, observed = calibration_points(found, 1).T[:2]
    np.testing.assert_allclose(observed, expected, atol=0.05)


def test_the_roc_curve_is_scikit_learns():
    rng = np.random.default_rng(0)
    has, scores = rng.random(50) < 0.3, rng.random(50).round(1)
    expected = roc_curve(has, scores, drop_intermediate=False)[:2]
    np.testing.assert_allclose(roc_points(has, scores), expected, atol=1e-12)


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(TRAPS.parent / "released/format-1.tar.xz", tmp_path, filter="data")
    return tmp_path


def test_a_released_model_finds_its_training_samples_through_its_folder(released):
    old, X = load_dataset(TRAPS / "signal.csv"), load_dataset(TRAPS / "new.csv").X
    y = pd.Series(["case"] * 20 + ["ctrl"] * 20, X.index)
    mixed = cohort(
        pd.concat([X, old.X[:5].rename("x{}".format)]),
        pd.concat([y, old.y[:5].rename("x{}".format)]),
    )
    saved = SavedModel.load(released / "analysis/model.json")
    shutil.copy(TRAPS / "signal.csv", released)
    found = validation_report(saved, mixed, Terms(), released / "analysis").summary
    assert (found["better_than_chance"], found["samples"]["in_training"]) == ("yes", 5)
    alone = validation_report(saved, mixed, Terms(), released).summary
    assert (alone["better_than_chance"], alone["overlap_checked"]) == ("undecided", False)
