"""Long tables, blocks of columns, ids in sample sheets, and missing cells."""

import numpy as np
import pandas as pd
import pytest
import rdata
from hypothesis import given, settings
from hypothesis import strategies as st

from cgpfc_cli import InputError, load_dataset
from cgpfc_cli.data.loading import load_samples
from tests.data.examples import noted, random_study

STUDY = random_study(12, 30)
CLASSES = pd.Series(["x", "z"] * 6, STUDY.index, name="class")
LONG = (
    STUDY.join(CLASSES)
    .rename_axis("sample")
    .reset_index()
    .melt(["sample", "class"], var_name="gene")
)


def assert_is_the_study(data):
    pd.testing.assert_frame_equal(data.X, STUDY, check_like=True)
    assert data.y.to_dict() == CLASSES.to_dict()


@pytest.mark.parametrize(
    "names",
    [
        ("sample", "gene", "value"),
        ("Sample Name", "Target Name", "CT"),
        ("mouse", "cytokine", "pg_per_ml_value"),
        ("library", "gene_id", "log2 signal"),
        ("id", "variable", "value"),
        ("R.FileName", "PG.ProteinGroups", "PG.Quantity"),
    ],
)
def test_long_tables_are_pivoted(write, names):
    path = write(LONG.set_axis([names[0], "class", *names[1:]], axis=1).to_csv(index=False))
    assert_is_the_study(load_dataset(path))
    assert load_samples(path, ["g1", "g2"]).X.shape == STUDY.shape


@settings(max_examples=10, deadline=None)
@given(st.integers(0, 999), st.floats(0.7, 1))
def test_a_long_table_may_have_any_order_and_lack_rows(tmp_path_factory, seed, share):
    rows = LONG.sample(frac=share, random_state=seed)
    path = tmp_path_factory.mktemp("long") / "table.csv"
    rows.to_csv(path)
    expected = rows.pivot(index="sample", columns="gene", values="value")
    pd.testing.assert_frame_equal(
        load_dataset(path).X, expected, check_like=True, check_names=False
    )


def test_a_long_data_frame_from_r(tmp_path):
    frame = LONG.astype(dict.fromkeys(["sample", "class", "gene"], object))
    rdata.write_rds(tmp_path / "long.rds", frame.set_axis(frame.columns.astype(object), axis=1))
    assert_is_the_study(load_dataset(tmp_path / "long.rds"))


def test_a_long_table_that_names_no_features_is_refused(write):
    with pytest.raises(InputError, match="names no features"):
        load_dataset(write(LONG.drop(columns="gene").to_csv(index=False)))


def test_a_long_table_with_two_measurements_asks_which(write):
    path = write(LONG.assign(tpm=2 * LONG["value"]).to_csv(index=False))
    with pytest.raises(InputError, match=r"'value', 'tpm'. Choose with --values"):
        load_dataset(path)
    assert load_dataset(path, values="tpm").X.equals(2 * STUDY)


def test_wells_are_averaged_but_visits_are_samples_of_one_subject(write):
    twice = pd.concat([LONG, LONG.assign(value=LONG["value"] + 1)])
    wells = load_dataset(write(twice.assign(well=range(len(twice))).to_csv(index=False)))
    np.testing.assert_allclose(wells.X, STUDY + 0.5)
    assert noted(wells, "averaged")
    visits = load_dataset(write(twice.assign(visit=np.repeat(["pre", "post"], 360)).to_csv()))
    assert visits.X.loc["p3 pre"].tolist() == STUDY.loc["p3"].tolist()
    assert (len(visits.X), visits.groups.nunique()) == (24, 12)


@pytest.mark.parametrize("genes", [2, 5, 30])
@pytest.mark.parametrize("column", ["target", "visit", "assay"])
def test_a_wide_table_of_repeated_subjects_is_not_long(write, column, genes):
    facts = {"patient": np.repeat(list("abcd"), 3), column: list("uvw") * 4}
    path = write(STUDY.iloc[:, :genes].assign(**facts).to_csv())
    assert load_dataset(path, orientation="samples-in-rows").X.equals(STUDY.iloc[:, :genes])


def with_blocks(write, *patterns):
    blocks = [(STUDY.T + i).rename(columns=pattern.format) for i, pattern in enumerate(patterns)]
    table = pd.concat(blocks, axis=1).assign(Probability=np.linspace(0.9, 1, 30))
    return write(table.rename_axis("Protein").to_csv()), write(CLASSES.to_csv(), "sheet.csv")


@pytest.mark.parametrize(
    "patterns",
    [
        ["{} MaxLFQ Intensity", "{} Intensity", "{} Spectral Count", "{} Unique Spectral Count"],
        ["LFQ intensity {}", "iBAQ {}", "Razor + unique peptides {}", "MS/MS count {}"],
        ["AVG_Signal-{}", "MIN_Signal-{}", "Detection-{}", "NARRAYS-{}", "BEAD_STDEV-{}"],
        ["{}", "{}.Detection Pval", "{}.Avg_NBEADS"],
    ],
)
def test_the_evident_block_is_taken(write, patterns):
    path, sheet = with_blocks(write, *patterns)
    assert_is_the_study(load_dataset(path, labels=sheet))
    assert load_dataset(path).X.equals(STUDY)


def test_doubtful_blocks_are_listed_and_any_can_be_named(write):
    path, sheet = with_blocks(write, "{}_count", "{}_TPM", "{}_posterior")
    with pytest.raises(InputError, match=r"'count', 'TPM'. Choose with --values"):
        load_dataset(path, labels=sheet)
    assert load_dataset(path, labels=sheet, values="tpm").X.equals(STUDY + 1)
    assert load_dataset(path, labels=sheet, values="posterior").X.equals(STUDY + 2)
    with pytest.raises(InputError, match=r"--values.*Did you mean 'count'"):
        load_dataset(path, values="cuont")


@pytest.mark.parametrize("pattern", ["{measure} {sample}", "{sample} {measure}"])
def test_a_block_has_all_its_samples_and_no_totals(write, pattern):
    samples = ["a", "b", "c", "Area_1", "2_total"]
    header = [
        pattern.format(measure=measure, sample=sample)
        for measure in ("Intensity", "Spectral Count")
        for sample in (*samples, "Combined")
    ]
    table = STUDY.T.set_axis(header, axis=1).rename_axis("Protein")
    assert load_dataset(write(table.to_csv())).X.equals(STUDY[:5].set_axis(samples))


def test_pairs_of_samples_and_of_features_are_no_blocks(write):
    for patterns in (["{}_tumor", "{}_normal"], ["Intensity tumor_{}", "Intensity normal_{}"]):
        data = load_dataset(with_blocks(write, *patterns)[0], orientation="genes-in-rows")
        assert len(data.X) == 25
    markers = [f"CD{j} {kind}" for j in range(15) for kind in ("count", "intensity")]
    path = write(STUDY.set_axis(markers, axis=1).assign(group=CLASSES).to_csv())
    assert list(load_dataset(path).X) == markers


def test_a_repeated_p_value_column_is_no_sample(write):
    path, sheet = with_blocks(write, "{}", "Detection Pval")
    assert (
        load_dataset(path, labels=sheet, ignore="Probability").set_aside.count("Detection Pval")
        == 1
    )
    assert len(load_dataset(path, orientation="genes-in-rows", ignore="Probability").X) == 12


BARCODES = [f"TCGA-A{i % 6}-000{i % 6}-{'01' if i < 6 else '11'}A-11R-A000-07" for i in range(12)]


@pytest.mark.parametrize(("ours", "theirs"), [(28, 15), (15, 28), (16, 15), (15, 16), (20, 28)])
def test_barcodes_of_any_length_are_joined_and_group_their_patients(write, ours, theirs):
    table = STUDY.set_axis([code[:ours].replace("-", ".") for code in BARCODES]).T
    sheet = {"patient": [code[:12] for code in BARCODES], "id": [c[:theirs] for c in BARCODES]}
    sheet = pd.DataFrame(sheet | {"class": list("tttttt" + "nnnnnn")})[:-1][::-1]
    data = load_dataset(write(table.to_csv()), labels=write(sheet.to_csv(index=False), "s.csv"))
    assert "".join(data.y) == "ttttttnnnnn"
    assert data.groups.nunique() == 6
    alone = load_dataset(write(table.to_csv()), ignore="patient barcode")
    assert alone.groups is None


def test_a_patients_barcode_takes_neither_of_two_samples_classes(write):
    table = STUDY[:6].set_axis([code[:12] for code in BARCODES[:6]]).T
    sheet = pd.Series(list("tttttt" + "nnnnnn"), BARCODES, name="class")
    with pytest.raises(InputError, match="more than once"):
        load_dataset(write(table.to_csv()), labels=write(sheet.to_csv(), "s.csv"))


def test_a_patient_sheet_labels_each_of_a_patients_samples(write):
    table = STUDY.set_axis([f"PT-{i // 2}-0{i % 2}" for i in range(12)]).T
    rows = "".join(f"PT-{i}\t{'xz'[i % 2]}\n" for i in range(6))
    sheet = write("#Patient\tState\n#STRING\tSTRING\nPATIENT_ID\tSTATUS\n" + rows, "s.tsv")
    data = load_dataset(write(table.to_csv()), labels=sheet)
    assert ("".join(data.y), data.groups.nunique()) == ("xxzz" * 3, 6)


def test_features_take_the_names_that_tell_them_apart(write):
    table = "Gene,Protein ID,S1,S2\nMYC,P1,1,2\nMYC,P2,3,4\nAR,P3,5,6\n"
    data = load_dataset(write(table))
    assert data.descriptions.to_dict() == {"P1": "MYC", "P2": "MYC", "P3": "AR"}
    assert "AR" in load_dataset(write(table), ignore="Protein ID").X


def test_missing_adds_markers_of_text_and_numbers(write):
    frame = STUDY.join(CLASSES).astype(object)
    frame.iloc[0, 1], frame.iloc[1, 2], frame.iloc[2, 3], frame.iloc[3, -1] = (
        "ND",
        "<LOD",
        -999,
        "nd",
    )
    path = write(frame.to_csv())
    with pytest.raises(InputError, match=r"column 'g1': 'ND'.*'g2' \('<LOD', line 3\).*--missing"):
        load_dataset(path)
    data = load_dataset(path, missing=["ND", "<LOD", -999])
    assert np.argwhere(data.X.isna()).tolist() == [[0, 1], [1, 2], [2, 3]]
    assert "p3" not in data.X.index


def test_missing_cells_are_low_or_high_only_where_the_content_shows_it(write):
    rng = np.random.default_rng(0)
    values = random_study(20, 200) + rng.normal(0, 3, 200)
    at_random = rng.random(values.shape) < 0.1

    def side(frame, marker=""):
        data = load_dataset(write(frame.to_csv(na_rep=marker)), orientation="samples-in-rows")
        assert data.X.isna().equals(frame.isna())
        assert noted(data, "Each will count") == (data.missing_is_low or data.missing_is_high)
        return "low" * data.missing_is_low + "high" * data.missing_is_high

    assert side(values.mask(at_random)) == side((values + 20).mask(at_random)) == ""
    assert side(values.mask(values < 4)) == "low"
    assert side((values + 20).mask(at_random), "Filtered") == "low"
    assert side(2 ** (values + 12).mask(at_random)) == "low"
    assert side((values + 20).mask(at_random), "Undetermined") == "high"
    assert side((values + 20).mask(values > 12)) == "high"


@pytest.mark.parametrize("outcome", [np.linspace(0.5, 9, 40), np.arange(40) % 15 + 50])
def test_a_numeric_outcome_is_told_that_only_classes_are_supported(write, outcome):
    path = write(random_study(40, 12).assign(target=outcome).to_csv())
    with pytest.raises(InputError, match="Only classes are supported"):
        load_dataset(path, orientation="samples-in-rows")
