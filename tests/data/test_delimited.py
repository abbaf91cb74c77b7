import bz2
import gzip
import lzma

import numpy as np
import pandas as pd
import pytest

from cgpfc_cli import InputError, load_dataset
from tests.data.examples import GENES, SAMPLES, SHEET, X, assert_is_the_study, noted

CSV = SAMPLES.to_csv(lineterminator="\n")
SAME = {
    "plain": CSV,
    "tabs": SAMPLES.to_csv(sep="\t"),
    "spaces": SAMPLES.to_csv(sep=" ", na_rep="NA"),
    "decimal comma": SAMPLES.to_csv(sep=";", decimal=","),
    "quoted decimal comma": SAMPLES.to_csv(decimal=","),
    "thousands": CSV.replace("1234.5", '"1,234.5"'),
    "thousands points": SAMPLES.to_csv(sep=";", decimal=",").replace("1234", "1.234"),
    "all quoted": SAMPLES.to_csv(quoting=1),
    "short header": SAMPLES.to_csv(sep="\t", index_label=False),
    "reversed columns": SAMPLES.reset_index().iloc[:, ::-1].to_csv(index=False),
    "row numbers": SAMPLES.reset_index().to_csv(),
    "old Mac": CSV.replace("\n", "\r"),
    "padded": CSV.replace(",", ", "),
    "trailing separator": CSV.replace("\n", ",\n"),
    "title": "Study of 2024\n\nExported,today\n" + CSV + "\nSource: our lab\n",
    "comments": "# it's 5\" long, wide, and, all, that\n" + CSV,
    "hash header": "#" + CSV,
    "units": CSV.replace("\na,", "\n,,ng,ng,ng\na,"),
    "totals": CSV + "Total,,11.6,3743,2\n",
    "unnamed totals": CSV + ",,11.6,3743,2\n",
    "typographic minus": CSV.replace("-0", "\N{MINUS SIGN}0"),
    "spreadsheet error": SAMPLES.to_csv(na_rep="#DIV/0!"),
    "infinity": SAMPLES.to_csv(na_rep="-Inf"),
    "label row": SAMPLES.T.to_csv(),
    "label row last": SAMPLES.T.iloc[::-1].to_csv(),
    "byte order mark": CSV.encode("utf-8-sig"),
    "UTF-16": CSV.encode("utf-16"),
    "gzip": gzip.compress(CSV.encode()),
    "bzip2": bz2.compress(CSV.encode()),
    "xz": lzma.compress(CSV.encode()),
}


@pytest.mark.parametrize("label", [None, "Diagnosis"])
@pytest.mark.parametrize("form", SAME)
def test_forms_of_one_table_read_alike(write, form, label):
    assert_is_the_study(load_dataset(write(SAME[form]), label=label))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_survive(write, encoding):
    data = load_dataset(write(CSV.replace("normal", "bénin").encode(encoding)))
    assert set(data.y) == {"tumor", "bénin"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV.replace("2.5", "about 2.5"), "Line 3, column 'TP53': 'about 2.5' is not a number"),
        (CSV.replace("2.5", "<0.1"), "Line 3, column 'TP53'"),
        (CSV.replace("2.5", "2_5"), "Line 3, column 'TP53'"),
        (CSV.replace("2.5", '"2,5"'), "--decimal"),
        (CSV.replace("2.5", "2,5"), "Line 3 has 6 cells"),
        (CSV[:-8], "Line 5 has 4 cells"),
        (CSV.replace("b,", '"b,'), "Line 3 has a quote"),
        (CSV.replace("b,", "a,"), "repeat: 'a'"),
        (CSV.replace(",NA,", ",,"), "Column 4 has numbers but no name"),
        (GENES.to_csv(index_label=False).replace("d", "d,", 1), "header is shifted"),
        (CSV.partition("\n")[0], "no table"),
        (SHEET, "--labels"),
        ("", "empty"),
        (gzip.compress(CSV.encode())[:-12], "Fetch or export it again"),
    ],
)
def test_faults_are_named_with_their_file(write, content, message):
    with pytest.raises(InputError, match=f"table.csv: .*{message}"):
        load_dataset(write(content))


def test_a_comma_before_three_digits_is_not_guessed(write):
    path = write("gene\tS1\tS2\nTP53\t1,234\t12\nMYC\t7\t2,500\n")
    with pytest.raises(InputError, match=r"Line 2: '1,234'.*--decimal"):
        load_dataset(path)
    assert load_dataset(path, decimal=",").X.loc["S1", "TP53"] == 1.234
    assert load_dataset(path, decimal=".").X.loc["S1", "TP53"] == 1234


def test_values_are_read_to_the_last_bit(write):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(4, 3)) * 1e30, X.index, X.columns)
    data = load_dataset(write(frame.to_csv()), orientation="samples-in-rows")
    assert data.X.equals(frame)


def test_a_table_without_header_keeps_its_first_row(write):
    data = load_dataset(write(SAMPLES.to_csv(header=False)))
    np.testing.assert_array_equal(data.X, X)
    assert list(data.X.index) == list("abcd")
    assert noted(data, "no header")


@pytest.mark.parametrize("names", [["7157", "672", "4609"], ["100.5", "101.25", "250.75"]])
def test_numbers_can_name_features(write, names):
    data = load_dataset(write(SAMPLES.set_axis(["diagnosis", *names], axis=1).to_csv()))
    assert list(data.X.columns) == names


def test_classes_above_the_header(write):
    data = load_dataset(write("diagnosis,tumor,normal,tumor,normal\n" + GENES.to_csv()))
    assert_is_the_study(data)


def test_classes_as_the_header(write):
    data = load_dataset(write(GENES.set_axis(["ALL", "ALL", "AML", "AML"], axis=1).to_csv()))
    assert list(data.y) == ["ALL", "ALL", "AML", "AML"]


def test_featurecounts_with_bam_paths(write):
    counts = """
        # Program:featureCounts v2.0.1; Command:"featureCounts" "-a" "x.gtf"
        Geneid\tChr\tStart\tEnd\tStrand\tLength\tbam/S1_sorted.bam\tbam/S10Aligned.out.bam
        MYC\t8\t100\t200\t+\t101\t5\t0
        TP53\t17;17\t1;9\t5;20\t-;-\t17\t7\t30
        """
    sheet = write("id,class\nS10,y\nS1,x\n", "sheet.csv")
    data = load_dataset(write(counts), labels=sheet)
    assert data.X.to_numpy().tolist() == [[5, 7], [0, 30]]
    assert (list(data.y), data.format, data.is_counts) == (["x", "y"], "featureCounts", True)
