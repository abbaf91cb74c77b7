"""Made-up files as lab tools write them, each with its right reading in EXPECTED.tsv."""

import csv
from pathlib import Path

import pandas as pd
import pytest

from cgpfc_cli import InputError, load_dataset

FOLDER = Path(__file__).parent / "lab_files"
with (FOLDER / "EXPECTED.tsv").open(encoding="utf-8") as stream:
    CASES = {row["case"]: row for row in csv.DictReader(stream, delimiter="\t")}
REFUSALS = {
    "long_table_without_sample_ids": "long table.*names no samples",
    "mwtab_sections": "is mwTab.*Export",
    "biom_hdf5": "is BIOM.*biom convert",
    "arff_weights": "instance weights are not supported",
    "matlab_table": "MATLAB objects.*writetable",
}


def load(name, **options):
    case = CASES[name]
    labels = FOLDER / case["labels_file"] if case["labels_file"] else None
    return load_dataset(
        FOLDER / case["file"], label=case["label"] or None, labels=labels, **options
    )


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name]["samples"] != "refuse"])
def test_file_is_read_as_expected(name):
    case = CASES[name]
    data = load(name, **dict([case["option"].split("=")] if case["option"] else []))
    assert data.X.shape == (int(case["samples"]), int(case["features"]))
    classes = data.describe()["classes"]
    assert "; ".join(f"{name}={n}" for name, n in classes.items()) == case["class_counts"]
    if case["groups"]:
        assert data.groups.nunique() == int(case["groups"])
    if case["spot_feature"]:
        assert pytest.approx(float(case["spot_value"])) in data.X[case["spot_feature"]][:2].tolist()


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name]["samples"] == "refuse"])
def test_file_is_refused_with_its_cause(name):
    with pytest.raises(InputError, match=REFUSALS[name]):
        load(name)


def test_renamed_samples_keep_their_classes_and_values():
    data = load("se_renamed_samples")
    truth = pd.read_csv(FOLDER / "se_renamed_samples/truth.csv", index_col=0)
    assert data.y.to_dict() == truth["diagnosis"].to_dict()
    assert data.X.iloc[:, 0].to_dict() == truth["g1"].to_dict()


def test_samples_keep_their_own_ids():
    assert list(load("olink_wide_plate_taken_for_id").X.index[:2]) == ["S01", "S02"]


def test_intensities_are_not_counts_and_their_block_is_evident():
    data = load("maxquant_protein_groups")
    assert data.X.equals(load("maxquant_protein_groups", values="lfq_intensity").X)
    assert not data.is_counts
    assert load("maxquant_protein_groups", values="Intensity").X.iloc[1, 2] == 14902656
