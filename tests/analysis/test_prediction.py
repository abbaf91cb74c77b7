import io
import json
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli import load_dataset
from cgpfc_cli.analysis.final_model import final_model, model_files
from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.analysis.prediction import apply_model, gene_effects, in_training
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.entries import DatasetEntry
from tests.support import TRAPS, invoke


def trained(folder, data):
    cohort = Cohort.of(data, DatasetEntry(name="training", source=str(TRAPS / "new.csv")))
    for name, text in model_files(final_model(data, cohort, {})).items():
        (folder / name).write_text(text)
    return folder


def trap(name, **options):
    return load_dataset(TRAPS / f"{name}.csv", **options)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    signal, counts = trap("signal", label="diagnosis"), trap("counts")
    awkward = signal.X.rename(columns={"G0": 'a "b"\\ c', "G1": "é-1"})
    data = {
        "signal": signal,
        "counts": counts,
        "few": replace(signal, X=awkward.iloc[:, :12], missing_is_low=True),
        "few counts": replace(counts, X=counts.X.iloc[:, :45]),
    }
    return {name: trained(tmp_path_factory.mktemp("model"), one) for name, one in data.items()}


def predict(model, table, folder, *options, status=0):
    table.to_csv(folder / "new.csv")
    result = invoke("predict", model / "model.json", folder / "new.csv", *options, status=status)
    return result.stderr if status else pd.read_csv(io.StringIO(result.stdout))


@pytest.mark.parametrize(
    ("model", "file"),
    [("signal", name) for name in ("new", "new_shifted", "new_mixed")]
    + [("counts", "counts_new"), ("counts", "counts_htseq")],
)
def test_every_sample_of_the_traps_is_right(models, model, file):
    printed = invoke("predict", models[model] / "model.json", TRAPS / f"{file}.csv").stdout
    called = pd.read_csv(io.StringIO(printed)).prediction
    assert called.tolist() == np.repeat(["case", "ctrl"], len(called) // 2).tolist()


def test_order_layout_and_extra_genes_change_nothing(models, tmp_path):
    X = trap("new").X
    expected = predict(models["signal"], X, tmp_path)
    for table in (X.T.iloc[::-1], X.assign(EXTRA=1.5), 2**X, X.rename(columns=str.lower)):
        pd.testing.assert_frame_equal(predict(models["signal"], table, tmp_path), expected)


def damaged(X):
    X = X.copy()
    X.iloc[0], X.iloc[1], X.iloc[2, ::2] = 0, np.log2(X.iloc[1] + 1), np.nan
    return X


@pytest.mark.parametrize("name", ["signal", "counts", "few", "few counts"])
def test_the_exported_module_agrees_on_every_input(models, name, tmp_path):
    X = trap("counts_new" if "counts" in name else "new").X
    X = X.rename(columns={"G0": 'a "b"\\ c', "G1": "é-1"} if name == "few" else {})
    exported = runpy.run_path(models[name] / "model.py")
    panel = SavedModel.load(models[name] / "model.json").model.features
    tables = [damaged(X), X + 1.5, X.drop(columns=panel[-1]).rename(columns=str.lower)]
    outcomes = set()
    for table in [*tables, X.assign(__no_feature=1e7), X[panel], X.drop(columns=panel)]:
        for flags in ({}, {"adapt": True}, {"force": True}):
            options = [f"--{flag}" for flag in flags]
            try:
                judgement = exported["judge"](table, **flags)
            except ValueError as error:
                assert str(error) in predict(models[name], table, tmp_path, *options, status=2)
                outcomes.add("refused")
                continue
            printed = predict(models[name], table, tmp_path, *options)
            np.testing.assert_allclose(judgement.trusted, printed.filter(like="p_"), rtol=1e-5)
            assert judgement.reasons == printed.reason.astype(object).fillna("").tolist()
            outcomes |= {"declined" if reason else "judged" for reason in judgement.reasons}
    assert outcomes == {"refused", "declined", "judged"}
    assert exported["predict"](X.to_dict("list")) == exported["predict"](X)
    assert exported["construct"](X).shape == (len(X), len(panel))


@pytest.mark.parametrize("name", ["counts", "few counts"])
def test_an_empty_library_is_left_empty(models, name, tmp_path):
    table = predict(models[name], damaged(trap("counts_new").X), tmp_path)
    assert table.iloc[0, 1:4].isna().all()
    assert "failed library" in table.reason[0]
    assert table.prediction[3:].notna().all()


def test_a_lone_sample_that_may_be_shifted_needs_its_scale_vouched_for(tmp_path):
    signal = trap("signal", label="diagnosis")
    is_case = (signal.y == "case").to_numpy()[:, None]
    X = signal.X.iloc[:, -12:] + 2 * is_case
    model, one = trained(tmp_path, replace(signal, X=X)), X[is_case].mean().to_frame("one").T
    one.to_csv(tmp_path / "one.csv")
    for options, expected in ([], "pass --same-scale"), (["--same-scale"], "one,case,"):
        printed = invoke("predict", model / "model.json", tmp_path / "one.csv", *options).stdout
        assert expected in printed


def test_lacking_genes_are_named_with_their_cost(models):
    saved, data = SavedModel.load(models["signal"] / "model.json"), trap("new")
    lacking = saved.model.features[:2]
    table, notes = apply_model(saved, replace(data, X=data.X.drop(columns=lacking)))
    assert np.mean(table.prediction == np.repeat(["case", "ctrl"], 20)) > 0.9
    assert repr(lacking[1]) in notes[0]
    assert "takes a balanced accuracy of" in notes[0]


def test_a_gene_map_names_the_probes(models, tmp_path):
    X = trap("new").X
    probes = [f"{at}_at" for at in range(X.shape[1])]
    pd.Series(X.columns, probes).to_csv(tmp_path / "map.csv")
    table, option = X.set_axis(probes, axis=1).T, f"--gene-map={tmp_path / 'map.csv'}"
    pd.testing.assert_frame_equal(
        predict(models["signal"], table, tmp_path, option), predict(models["signal"], X, tmp_path)
    )


def test_training_samples_are_recognised_on_another_scale_and_with_fewer_genes(models):
    saved, data = SavedModel.load(models["signal"] / "model.json"), trap("signal")
    X = pd.concat([2 ** data.X[:10], trap("new").X]).iloc[:, 60:]
    assert in_training(saved, replace(data, X=X)).tolist() == [True] * 10 + [False] * 40


def test_effects_in_training_are_those_of_the_training_file(models):
    saved = SavedModel.load(models["signal"] / "model.json")
    effects = gene_effects(saved, trap("signal", label="diagnosis"))["case"]
    assert effects.training.tolist() == effects.here.tolist()
    assert effects.training.iloc[0] > 0.8


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        (["format_version"], 3, "Upgrade cgpfc"),
        (["format_version"], "x", "format version is 'x'"),
        (["classes", 1, "terms", 0, "formula"], "__import__(1)", "classes.1"),
        (["preprocessing"], [{"step": "other"}], "preprocessing.0.step"),
        (["training"], None, "training"),
        (["training", "ranks", "levels"], [0.5], "ranks do not fit"),
        (["training", "genes", 0], "G1", "listed twice"),
        (["training", "held_out", "priors"], [0], "for each class"),
        (["effects"], {}, "effects"),
        (["fingerprints", "first", 0], 10**30, "fingerprints"),
        (["fingerprints", "bits", 0], "00", "fingerprints"),
    ],
)
def test_a_damaged_model_is_refused(models, tmp_path, path, value, expected):
    content = entry = json.loads((models["signal"] / "model.json").read_text())
    for key in path[:-1]:
        entry = entry[key]
    entry[path[-1]] = value
    (tmp_path / "model.json").write_text(json.dumps(content))
    assert (
        expected in invoke("predict", tmp_path / "model.json", TRAPS / "new.csv", status=2).stderr
    )


@pytest.mark.parametrize("text", ['{"format_version": 2, "feat', "[" * 100_000], ids=len)
def test_what_is_not_a_model_is_refused(tmp_path, text):
    (tmp_path / "model.json").write_text(text)
    result = invoke("predict", tmp_path / "model.json", TRAPS / "new.csv", status=2)
    assert "is not a model" in result.stderr
