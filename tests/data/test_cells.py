"""The bulk paths for text, each against the slow and obvious way."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgpfc_cli.data import cells
from cgpfc_cli.data.cells import GAP, Cells, Row
from cgpfc_cli.data.names import as_text, as_texts
from cgpfc_cli.data.plain_numbers import parse_plain
from cgpfc_cli.data.readers.delimited import split_rows

CELLS = st.one_of(
    st.floats().map(repr),
    st.text("0123456789.-+eE ", max_size=6),
    st.sampled_from(["NA", "é", "1_2", "1,000", "<5", "1.2.3", "-0", "9" * 30, "1e+999", "True"]),
    st.sampled_from(["NaN ", "Infinity", "inf.", "n.a.", "nano", "None\xa0", " x", "-inf", "#N/A"]),
)


def rows_of(table):
    return [Row(line, GAP.join(row)) for line, row in enumerate(table, 1)]


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1), st.sampled_from([1, 9, 999]))
def test_each_cell_is_read_as_it_would_be_alone(table, piece):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cells, "_PIECE", piece)
        parsed = Cells(rows_of(table), 3)
    alone = np.array([[cells._classify(cell.replace("_", "x")) for cell in row] for row in table])
    assert repr(parsed.values.tolist()) == repr(alone[..., 0].tolist())
    assert (parsed.kinds == alone[..., 1]).all()


def test_ids_dates_and_gaps_do_not_keep_the_numbers_from_the_bulk_path():
    others = ["E1", "2020-01-05", "", "-", "NA", "1e5x", "1 000"]
    is_plain, values, texts = parse_plain("\n".join(["1", *others, " -1.5e-07", ".5"]))
    assert values.tolist() == [1, -1.5e-07, 0.5]
    assert texts == others
    assert np.flatnonzero(is_plain).tolist() == [0, 8, 9]


@pytest.mark.parametrize("positions", [[], [0], [49], [49, 1, 47], [24, 25], range(50)])
def test_columns_come_from_either_end(positions):
    table = [[f"{i}:{j}" for j in range(50)] + [""] * (i % 3) for i in range(1400)]
    found = cells.columns_of(rows_of(table), 50, positions)
    assert found == [[row[j] for row in table] for j in positions]


@given(st.lists(st.text('a,"', max_size=3), min_size=1, max_size=4))
def test_quoted_names_are_read_as_the_csv_module_does(names):
    line = "".join('"{}",'.format(name.replace('"', '""')) for name in names) + "1,,2"
    assert split_rows(line, ",")[0].cells == next(csv.reader([line])) == [*names, "1", "", "2"]


@given(st.lists(st.text("a \t\x1b\xa0", max_size=3) | st.floats() | st.none(), max_size=3))
def test_names_are_cleaned_together_as_they_are_alone(values):
    assert as_texts(values) == [as_text(value) for value in values]
