import json

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli import InputError, load_dataset
from cgpfc_cli.preprocessing.library_size import log_cpm
from tests.data.examples import GENES, SAMPLES, SHEET, assert_is_the_study, noted, random_study

STUDY = random_study(12, 30)
CLASSES = ["x", "z"] * 6
CODES = [503, 17, 88, 4, 950, 61, 23, 700, 42, 9, 310, 77]


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize(
    ("name", "values", "place"),
    [
        ("PatientID", CODES, 15),
        ("Age", np.linspace(30.5, 70.5, 12), 15),
        ("batch", [1, 2, 3] * 4, 15),
        ("relapse", [0, 1, 1] * 4, 30),
        ("hospital number", CODES, 0),
    ],
)
def test_annotation_is_no_feature_unless_kept(write, name, values, place, transposed):
    frame = STUDY.copy()
    frame.insert(place, name, values)
    frame["class"] = CLASSES
    path = write((frame.T if transposed else frame).to_csv())
    data = load_dataset(path)
    assert data.X.equals(STUDY)
    assert name in data.set_aside
    assert noted(data, "--keep")
    assert name in load_dataset(path, keep=name).X


def test_gene_annotation_and_summary_rows_are_no_data(write):
    counts = """
        Symbol,EntrezID,Chr,Length,S1,S2,baseMean
        MYC,4609,8,2300,5,0,2.5
        AR,367,X,900,7,30,18.5
        __no_feature,,,,900,800,
        N_unmapped,,,,90,80,
        """
    data = load_dataset(write(counts))
    assert data.X.to_dict("list") == {"MYC": [5, 0], "AR": [7, 30]}


def test_genes_that_resemble_annotation_are_features(write):
    names = ["SET", "MAX", "GC", "REST", "BID", "ID1", "MID1", "BMI1", "AGER", "NAN", "lipid"]
    frame = STUDY.iloc[:, :11].set_axis(names, axis=1).assign(label=CLASSES)
    for table in (frame, frame.T):
        assert list(load_dataset(write(table.to_csv())).X.columns) == names


def test_ignore_drops_a_row_or_a_column_and_checks_the_name(write):
    path = write(SAMPLES.to_csv())
    assert load_dataset(path, ignore=["c", "TP53"]).X.shape == (3, 2)
    with pytest.raises(InputError, match="Did you mean 'TP53'"):
        load_dataset(path, ignore="TP35")


def test_doubtful_orientation_is_asked_for(write):
    path = write(STUDY.to_csv())
    with pytest.raises(InputError, match=r"12 rows.*30 columns.*--orientation"):
        load_dataset(path)
    assert load_dataset(path, orientation="genes-in-rows").X.equals(STUDY.T)


def test_many_genes_settle_the_orientation_with_a_note(write):
    wide = random_study(5, 600)
    for frame in (wide, wide.T):
        data = load_dataset(write(frame.to_csv()))
        assert data.X.equals(wide)
        assert noted(data, "--orientation")


def test_doubtful_label_is_not_guessed(write):
    path = write(STUDY.assign(relapse=["no", "no", "yes"] * 4, group=CLASSES).to_csv())
    data = load_dataset(path)
    assert data.y is None
    assert "'relapse', 'group'. Choose with --label" in data.label_advice
    with pytest.raises(InputError, match="Did you mean 'relapse'"):
        load_dataset(path, label="relaps")
    with pytest.raises(InputError, match="not classes"):
        load_dataset(path, label="g3")


def test_spellings_of_a_class_are_merged_but_genotypes_are_not(write):
    spelt = ["Tumor", "Tumor", " tumor ", "TUMOR.", "B  cell", "B cell"] * 2
    path = write(STUDY.assign(kind=spelt, snp=["AA", "Aa", "aa"] * 4).to_csv())
    data = load_dataset(path, label="kind")
    assert data.describe()["classes"] == {"B cell": 4, "Tumor": 8}
    assert noted(data, "read as 'Tumor'")
    assert load_dataset(path, label="snp").y.nunique() == 3


def test_samples_without_a_class_are_left_out_with_a_note(write):
    data = load_dataset(write(STUDY.assign(label=["", "NA", "none", "-"] * 3).to_csv()))
    assert data.describe()["classes"] == {"-": 3, "none": 3}
    assert noted(data, "6 of 12 samples")


def test_groups_and_ids_keep_their_text(write):
    frame = STUDY.assign(patient=["007", "7", "1.10"] * 4, label=CLASSES)
    data = load_dataset(write(frame.to_csv(index=False)), groups="patient")
    assert list(data.groups[:3]) == ["007", "7", "1.10"]
    assert data.X.shape == STUDY.shape
    assert json.loads(json.dumps(data.describe()))["groups"] == 3
    with pytest.raises(InputError, match="'patient' is empty for 'p1'"):
        load_dataset(write(frame.replace("7", "").to_csv()), groups="patient")


def test_repeated_names_and_dates_are_kept_apart(write):
    data = load_dataset(write("gene,S1,S2\n1-Mar,1,2\nMYC,3,4\n1-Mar,5,6\n2021-09-02,7,8\n"))
    assert list(data.X.columns) == ["1-Mar (1 of 2)", "MYC", "1-Mar (2 of 2)", "2-Sep"]
    assert noted(data, "turned into dates")


SHEETS = {
    "reordered": SHEET,
    "other case": SHEET.replace("\na", "\nA"),
    "no header": SHEET.partition("\n")[2],
    "short header": SHEET.removeprefix("sample,"),
    "across": "sample,d,c,b,a\ndiagnosis,normal,tumor,normal,tumor\n",
    "file names": "file,class\n"
    + "".join(f"x/{s}.CEL.gz,{c}\n" for s, c in SAMPLES.diagnosis.items()),
    "spare and repeated rows": SHEET + "e,tumor\na,tumor\n",
    "row numbers first": SAMPLES[["diagnosis"]][::-1].reset_index().to_csv(),
}


@pytest.mark.parametrize("form", SHEETS)
def test_a_sheet_is_joined_by_id(write, form):
    sheet = write(SHEETS[form], "sheet.csv")
    assert_is_the_study(load_dataset(write(GENES.to_csv()), labels=sheet))


def test_ids_mangled_by_r_are_matched(write):
    sheet = write("id,class\n2-b,y\n1-a,x\n", "sheet.csv")
    data = load_dataset(write("X1.a,X2.b\nMYC,1,2\nAR,3,4\n"), labels=sheet)
    assert data.y.to_dict() == {"X1.a": "x", "X2.b": "y"}


def test_row_numbers_never_outrank_ids(write):
    table = write(STUDY.rename_axis("sample").reset_index().to_csv())
    sheet = pd.DataFrame({"sample": STUDY.index, "class": CLASSES})[::-1].replace("p0", "q0")
    data = load_dataset(table, labels=write(sheet.reset_index(drop=True).to_csv(), "sheet.csv"))
    assert list(data.y) == CLASSES[1:]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("diagnosis\ntumor\nnormal\ntumor\nnormal\n", "never by position"),
        ("id,class\nw,1\nx,2\ny,1\nz,2\n", "The samples are 'a', 'b', 'c'"),
        (SHEET + "a,normal\n", "lists 'a' more than once"),
        ("id,arm,relapse\na,1,y\nb,1,n\nc,2,y\nd,2,n\n", "Choose with --label"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused(write, sheet, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(GENES.to_csv()), labels=write(sheet, "sheet.csv"))


def test_only_evident_counts_are_counts(write):
    rng = np.random.default_rng(0)
    reads = rng.poisson(rng.lognormal(3, 2, 200), (6, 200))

    def is_counts(values, name="table.csv", prefix="gene{}"):
        frame = pd.DataFrame(values, columns=[prefix.format(j) for j in range(200)])
        return load_dataset(write(frame.to_csv(), name), orientation="samples-in-rows").is_counts

    assert is_counts(reads)
    assert is_counts(reads, "log_tpm.csv")
    assert not is_counts(reads * 1.37, "counts.csv")
    assert not is_counts(reads * 1000, "mass spectrometry leaps from 0.csv")
    estimated = reads * np.linspace(1.01, 3.01, 6)[:, None]
    assert is_counts(estimated, prefix="ENSG{:011}")
    assert not is_counts(1e6 * estimated / estimated.sum(1, keepdims=True), prefix="ENSG{:011}")
    assert not is_counts(reads, prefix="{}_at")
    assert not is_counts(reads + 20)
    assert not is_counts(reads - 5)
    assert not is_counts(reads % 3)
    assert not is_counts(np.log2(reads + 1))


def test_log_cpm_removes_depth_sample_by_sample():
    result = log_cpm(np.array([[1, 3, np.nan], [10, 30, 0], [0, 0, 0]]))
    np.testing.assert_allclose(result[:2, :2], np.log2([[250_001, 750_001]] * 2))
    assert np.isnan(result[0, 2])
    assert not result[2].any()


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("colom", {}, "Did you mean 'colon'"),
        ("nowhere/x.csv", {}, "no such file"),
        ("srbct", {"label": "x"}, "applies to files"),
        ("srbct", {"lable": "x"}, "Did you mean 'label'"),
        ("x.csv", {"orientation": "up"}, "--orientation.*samples-in-rows"),
    ],
)
def test_wrong_sources_and_options(source, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(source, **options)


@pytest.mark.parametrize("in_sheet", [False, True])
def test_samples_of_one_patient_form_a_group_unless_told_otherwise(write, tmp_path, in_sheet):
    facts = STUDY[[]].assign(patient=list("aabbccddeeff"), label=CLASSES)
    facts.to_csv(tmp_path / "sheet.csv")
    path = write((STUDY if in_sheet else STUDY.join(facts)).to_csv())
    options = {"labels": tmp_path / "sheet.csv"} if in_sheet else {}
    data = load_dataset(path, **options)
    assert "".join(data.groups) == "aabbccddeeff"
    assert noted(data, "--ignore 'patient'")
    assert load_dataset(path, ignore="patient", **options).groups is None


def test_a_gene_that_is_mostly_undetected_is_not_dropped_as_text(write):
    frame = STUDY.assign(g29=["ND"] * 9 + [1.5] * 3, label=CLASSES)
    with pytest.raises(InputError, match="column 'g29': 'ND'"):
        load_dataset(write(frame.to_csv()))


def test_fields_hold_what_the_file_and_its_sheet_say_of_each_sample(write):
    frame = STUDY.copy()
    for name in ("mouse", "batch", "plate", "run", "site", "scanner", "age"):
        frame.insert(15, name, [1, 2, 3] * 4)
    sheet = STUDY[[]].assign(label=["", *CLASSES[1:]], ward=["NA", "a"] * 6)[::-1]
    sheet = write(sheet.to_csv(), "sheet.csv")
    data = load_dataset(write(frame.to_csv()), labels=sheet, batch="scanner", ignore="age")
    assert data.X.equals(STUDY[1:])
    assert data.fields.index.equals(data.X.index)
    numbers = dict.fromkeys(["mouse", "batch", "plate", "run", "site", "scanner"], "3")
    assert data.fields.loc["p2"].to_dict().items() >= {**numbers, "label": "x", "ward": ""}.items()
    assert "age" not in data.fields


def test_descriptions_are_the_symbol_and_the_title(write):
    table = "probe,Gene Symbol,Gene Title,S1,S2\n1_at,MYC,an oncogene,1,2\n2_at,---,,3,4\n"
    assert load_dataset(write(table)).descriptions.to_dict() == {
        "1_at": "MYC: an oncogene",
        "2_at": "",
    }
    assert load_dataset(write(SAMPLES.to_csv())).descriptions is None
