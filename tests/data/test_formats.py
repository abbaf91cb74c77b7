import datetime

import h5py
import numpy as np
import pandas as pd
import pytest
import rdata
from openpyxl import Workbook
from scipy import sparse
from scipy.io import savemat

from cgpfc_cli import InputError, load_dataset
from cgpfc_cli.data.readers import r
from cgpfc_cli.data.readers.objects import dense
from tests.data.examples import GENES, SAMPLES, X, assert_is_the_study, noted, random_study, y

ROWS = GENES.to_csv(sep="\t", header=False, lineterminator="\n")
GCT_12 = "#1.2\n3\t4\nName\tDescription\ta\tb\tc\td\n" + "".join(
    line.replace("\t", "\t7\t", 1) for line in ROWS.splitlines(keepends=True)
)
GCT_13 = "#1.3\n3\t4\t0\t1\nid\ta\tb\tc\td\ndiagnosis\ttumor\tnormal\ttumor\tnormal\n" + ROWS
GEO = f"""!Series_title\t"A 5" study"
!Sample_geo_accession\t"a"\t"b"\t"c"\t"d"
!Sample_characteristics_ch1\t"age: 50"\t"diagnosis: normal"\t"age: 61"\t"age: 47"
!Sample_characteristics_ch1\t"diagnosis: tumor"\t""\t"diagnosis: tumor"\t"diagnosis: normal"
!series_matrix_table_begin
"ID_REF"\t"a"\t"b"\t"c"\t"d"
{ROWS}!series_matrix_table_end
"""
ARFF = """% A comment
@relation study
@attribute sample string
@ATTRIBUTE 'TP53' REAL
@attribute NA numeric % Not missing
@attribute "HLA-DRA" numeric
@attribute diagnosis {tumor, 'normal'}
@data
a,1.5,1234.5,-0.25,tumor
'b', 2.5, 20.25, 0.75, 'normal', {1}
{0 c, 1 3.125, 2 987.5, 3 ?}
{0 'd',1 4.5,2 1500.75,3 1.5,4 normal}
"""
CLS = "4 2 1\n# tumor normal\n0 1 0 1\n"


@pytest.mark.parametrize("content", [GCT_13, GEO, ARFF], ids=["GCT", "GEO", "ARFF"])
def test_text_formats_with_their_own_labels(write, content):
    assert_is_the_study(load_dataset(write(content, "any.txt")))


@pytest.mark.parametrize(
    "labels",
    [
        CLS,
        "4 2 1\n#normal tumor\n1 0 1 0\n",
        "4 2 1\n# normal tumor\ntumor normal tumor normal",
        "4\t2\t1\n#\ttumor\tnormal\n1\t2\t1\t2\n",
        "4 2 1\n# tumor normal\nT N T N\n",
        GEO,
    ],
)
def test_gct_with_cls_or_series_matrix(write, labels):
    assert_is_the_study(load_dataset(write(GCT_12), labels=write(labels, "labels.txt")))


@pytest.mark.parametrize(
    ("content", "labels", "message"),
    [
        (GCT_12.replace("3\t4", "5\t4", 1), None, "announces 5 genes"),
        (GCT_12, "3 2 1\n# a b\n0 1 0\n", "4 samples, but .* has 3 labels"),
        (GCT_12, "#numeric\n#age\n1 2 3 4\n", "continuous"),
        (GEO[:-30], None, "cut off"),
        (GEO.replace(ROWS, ""), None, "give this file as --labels"),
        (ARFF.replace("-0.25,tumor", "-0.25,tum"), None, "Line 9: 'tum' is not among"),
        (ARFF.replace("3 ?", "9 ?"), None, "Line 11.*from 0 to 4"),
        (ARFF.replace("1.5,1234.5", "high,1234.5"), None, "Line 9, column 'TP53'"),
        (ARFF.replace("REAL", "relational"), None, "Line 4"),
        (ARFF.replace("{1}", "{2}"), None, "Line 10.*instance weights"),
        ('{"id": null, "format": "Biological Observation Matrix 1.0.0"}', None, "is BIOM.*convert"),
        ("%%MatrixMarket matrix coordinate\n2 2 1\n1 1 5\n", None, "is Matrix Market.*export"),
        (GCT_12, b"\x89HDF and no more", "sample sheet cannot be"),
        (b"PK\x03\x04 and no more", None, "Excel file is damaged"),
        (b"\x89HDF and no more", None, "h5ad file is damaged"),
        (b"RDX3\nX\n and no more", None, "R file is damaged"),
        (b"MATLAB 5.0 and no more", None, "MATLAB file is damaged"),
    ],
)
def test_faulty_files(write, content, labels, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(content), labels=labels and write(labels, "labels.txt"))


def test_arff_features_are_as_declared_except_ids(write):
    header = "@attribute ID real\n@attribute age real\n@attribute sex {1,0}\n@attribute c {a,A}\n"
    data = load_dataset(write(header + "@data\n1,50,0,a\n{0 2,3 A}\n"))
    assert data.X.to_dict("list") == {"age": [50, 0], "sex": [0, 1]}
    assert list(data.y) == ["a", "A"]
    assert noted(data, "Used as features: 'age', 'sex'")


def test_workbook_with_a_sample_sheet_of_its_own(tmp_path):
    path = tmp_path / "study.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": ["Values follow"]}).to_excel(book, sheet_name="Notes", index=False)
        GENES.to_excel(book, sheet_name="Values", startrow=2, startcol=1)
        y[::-1].to_excel(book, sheet_name="Samples")
    assert_is_the_study(load_dataset(path))
    assert_is_the_study(load_dataset(path, labels=path, label="diagnosis"))


def test_workbook_with_two_matrices_needs_sheet(tmp_path):
    path = tmp_path / "study.xlsx"
    with pd.ExcelWriter(path) as book:
        SAMPLES.assign(TP53=0).to_excel(book, sheet_name="raw")
        SAMPLES.to_excel(book, sheet_name="clean")
    with pytest.raises(InputError, match=r"'raw', 'clean'.*--sheet"):
        load_dataset(path)
    assert_is_the_study(load_dataset(path, sheet="clean"))


def test_workbook_dates_merged_cells_and_typed_numbers(tmp_path):
    book = Workbook()
    book.active.append(["sample", "class", datetime.datetime(2021, 9, 2), "MYC"])
    for row in (["a", "x", 1.234, "2,5"], ["b", None, 2, "3,5"], ["c", "z", 3, "4,5"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(tmp_path / "study.xlsx")
    data = load_dataset(tmp_path / "study.xlsx")
    assert data.X.to_dict("list") == {"2-Sep": [1.234, 2, 3], "MYC": [2.5, 3.5, 4.5]}
    assert list(data.y) == ["x", "x", "z"]


VALUES = random_study(10, 30).to_numpy()
CODES = np.array([1, 2] * 5)


@pytest.mark.parametrize(
    "variables",
    [
        {"X": VALUES, "Y": CODES[:, None]},
        {"X": VALUES.T, "y": CODES},
        {"fea": sparse.csc_array(VALUES), "gnd": CODES},
        {"X": VALUES, "Y": np.eye(2)[CODES - 1]},
        {"study": {"data": VALUES, "labels": CODES.astype(str).astype(object)}},
        {"data": np.c_[CODES, VALUES]},
        {"data": np.c_[VALUES, CODES]},
        {"data": np.c_[CODES, VALUES].T},
    ],
)
def test_matlab_layouts(tmp_path, variables):
    savemat(tmp_path / "study.mat", variables)
    data = load_dataset(tmp_path / "study.mat")
    np.testing.assert_array_equal(data.X, VALUES)
    assert list(data.y) == ["1", "2"] * 5


def test_matlab_names(tmp_path):
    names = {"genes": np.array(X.columns, object), "samples": np.array(X.index, object)}
    savemat(tmp_path / "study.mat", {"E": X.to_numpy().T, "class": list(y), **names})
    assert_is_the_study(load_dataset(tmp_path / "study.mat"))


def for_r(frame):
    """With the plain text types that rdata can write."""
    frame = frame.astype({name: "category" for name in frame if name in ("diagnosis", "sample")})
    if "diagnosis" in frame:
        frame["diagnosis"] = frame["diagnosis"].cat.rename_categories(
            frame["diagnosis"].cat.categories.astype(object)
        )
    return frame.set_axis(frame.index.astype(object)).set_axis(frame.columns.astype(object), axis=1)


@pytest.mark.parametrize(
    "variables",
    [
        {"frame": for_r(SAMPLES)},
        {"study": {"x": for_r(X), "y": np.array(y, str)}},
        {"values": for_r(GENES), "pheno": for_r(y[::-1].to_frame())},
    ],
)
def test_r_layouts(tmp_path, variables):
    rdata.write_rda(tmp_path / "study.RData", variables)
    assert_is_the_study(load_dataset(tmp_path / "study.RData"))


def test_rds(tmp_path):
    rdata.write_rds(tmp_path / "study.rds", for_r(SAMPLES), compression="xz")
    assert_is_the_study(load_dataset(tmp_path / "study.rds"))


def write_h5ad(path, matrix):
    with h5py.File(path, "w") as file:
        file["layers/doubled"] = 2 * X.to_numpy()
        for part in ("data", "indices", "indptr"):
            file[f"X/{part}"] = getattr(matrix, part)
        file["X"].attrs.update({"shape": matrix.shape, "encoding-type": f"{matrix.format}_matrix"})
        file["obs/_index"], file["var/_index"] = list(X.index), list(X.columns)
        file["obs/diagnosis/codes"] = [1, 0, 1, 0]
        file["obs/diagnosis/categories"] = ["normal", "tumor"]
        file["obs/stage/values"], file["obs/stage/mask"] = [1, 1, 2, 2], [False] * 3 + [True]
        file["obs"].attrs.update({"_index": "_index", "column-order": ["diagnosis", "stage"]})
        file["var"].attrs["_index"] = "_index"
    return path


@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.csc_array])
def test_h5ad(tmp_path, layout):
    path = write_h5ad(tmp_path / "study.h5ad", layout(X.to_numpy()))
    assert_is_the_study(load_dataset(path))
    assert load_dataset(path, sheet="doubled").X.equals(2 * X)
    assert list(load_dataset(path, label="stage").y) == ["1", "1", "2"]


def test_h5ad_with_an_index_out_of_range(tmp_path):
    matrix = sparse.csr_array(X.to_numpy())
    matrix.indices[0] = 10**9
    with pytest.raises(InputError, match="damaged"):
        load_dataset(write_h5ad(tmp_path / "study.h5ad", matrix))


def test_columns_without_names_go_by_their_place(tmp_path):
    savemat(tmp_path / "study.mat", {"data": np.c_[CODES, VALUES, CODES + 100]})
    data = load_dataset(tmp_path / "study.mat", label="column 32", keep="column 1")
    np.testing.assert_array_equal(data.X, np.c_[CODES, VALUES])
    assert set(data.y) == {"101", "102"}


def test_arff_features_stay_features_whatever_their_names(write):
    names = ["patient {0,1}", "diagnosis real", "'a\\tb' real", "outcome {x,z}"]
    header = "".join(f"@attribute {name}\n" for name in names)
    data = load_dataset(write(header + "@data\n" + "0,1,2.5,x\n1,0,3.5,z\n" * 2))
    assert list(data.X) == ["patient", "diagnosis", "a b"]
    assert (data.y.name, data.groups) == ("outcome", None)


def test_geo_protocol_that_breaks_its_line(write):
    protocol = '!Sample_protocol\t"one\rtwo"\t"b"\t"c\n\nd"\t"e"\n!Sample_geo'
    assert_is_the_study(load_dataset(write(GEO.replace("!Sample_geo", protocol))))


def test_h5ad_layers_named_raw_or_listed_apart(tmp_path):
    path = write_h5ad(tmp_path / "study.h5ad", sparse.csr_array(X.to_numpy()))
    with h5py.File(path, "a") as file:
        file.move("layers/doubled", "layers/raw")
    assert load_dataset(path, sheet="raw").X.equals(2 * X)
    with h5py.File(path, "a") as file:
        file.move("layers/raw", "layers/item_0")
        file["layers/keys"], file["layers"].attrs["encoding-version"] = ["raw"], "0.2.0"
        file["raw/X"], file["raw/var"] = 3 * X.to_numpy(), file["var"]
    assert load_dataset(path, sheet="layers/raw").X.equals(2 * X)
    assert load_dataset(path, sheet="raw").X.equals(3 * X)


def test_an_r_data_frame_as_the_sample_sheet(write, tmp_path):
    rdata.write_rds(tmp_path / "sheet.rds", for_r(y[::-1].to_frame()))
    assert_is_the_study(load_dataset(write(GENES.to_csv()), labels=tmp_path / "sheet.rds"))


def test_an_r_promise_counts_by_its_saved_value(tmp_path):
    # A workspace in R's text format: x is a promise (type 5) of a 2 x 2 matrix, with no code.
    matrix = "526 4 1.5 2.5 3.5 4.5 1026 1 262153 3 dim 13 2 2 2 254"
    words = f"RDA2 A 2 197888 131840 1026 1 262153 1 x 5 {matrix} 254 254 "
    (tmp_path / "lazy.RData").write_bytes(words.replace(" ", "\n").encode())
    data = load_dataset(tmp_path / "lazy.RData", orientation="genes-in-rows")
    assert data.X.to_numpy().tolist() == [[1.5, 2.5], [3.5, 4.5]]


@pytest.mark.parametrize("layout", ["csc", "csr", "coo", "dense"])
def test_the_matrix_packages_classes(layout):
    values = np.array([[0, 1.5, 0], [2.5, 0, 3.5]])
    slots = {"Dim": np.array(values.shape), "x": values.ravel(order="F")}
    if layout == "coo":
        slots |= dict(zip("ij", np.nonzero(values), strict=True), x=values[values > 0])
    elif layout != "dense":
        matrix = sparse.csr_array(values).asformat(layout)
        slots |= {"i" if layout == "csc" else "j": matrix.indices, "p": matrix.indptr}
        slots |= {"x": matrix.data}
    np.testing.assert_array_equal(dense(r._matrix_of(slots)), values)
