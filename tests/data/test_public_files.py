"""Public example files, each with its right reading in EXPECTED.tsv beside the mirror."""

import csv
import os
from pathlib import Path

import pytest

from cgpfc_cli import load_dataset

FOLDER = Path(os.environ.get("CGPFC_MIRROR", "missing")).parent / "formats"
COUNTS = ("gse201926_raw", "pydeseq2", "GSE29006", "featurecounts")


def cases():
    if not (FOLDER / "EXPECTED.tsv").is_file():
        reason = "needs the folder `formats` beside CGPFC_MIRROR"
        return [pytest.param(None, marks=pytest.mark.skip(reason=reason))]
    with (FOLDER / "EXPECTED.tsv").open(encoding="utf-8") as stream:
        return [pytest.param(row, id=row["file"]) for row in csv.DictReader(stream, delimiter="\t")]


def position(name, index):
    return int(name[1:]) - 1 if name.startswith("#") else index.get_loc(name)


@pytest.mark.parametrize("case", cases())
def test_file_is_read_as_expected(case):
    labels = FOLDER / case["label_file"] if case["label_file"] else None
    data = load_dataset(FOLDER / case["file"], label=case["label"] or None, labels=labels)
    found = data.describe()
    for figure in ("samples", "features", "missing_cells"):
        assert found[figure] == int(case[figure])
    assert "; ".join(f"{name}={n}" for name, n in found["classes"].items()) == case["class_counts"]
    row = position(case["spot_sample"], data.X.index)
    column = position(case["spot_feature"], data.X.columns)
    assert data.X.iloc[row, column] == pytest.approx(float(case["spot_value"]), rel=1e-6)
    assert data.is_counts == case["file"].startswith(COUNTS)
