from io import StringIO
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgpfc_cli.errors import InputError
from cgpfc_cli.files import check_format, csv_text, read_csv


@pytest.mark.parametrize("text", ["+", "-", "=", "+*", "=*", "-/-", "++", "-1.5", "-2e-05", "ER+"])
def test_what_no_spreadsheet_would_run_is_written_as_it_is(text):
    assert csv_text(pd.DataFrame({"a": [text]})) == f"a\n{text}\n"


@pytest.mark.parametrize("text", ["=1+1", "=A1", "+A1", "-1+2", "@SUM(A1)", "\t=1", "+-+cmd|x"])
def test_a_formula_is_escaped(text):
    assert csv_text(pd.DataFrame({"a": [text]})) == f"a\n'{text}\n"


@given(st.text("'+-=@*/1a", min_size=1, max_size=4))
def test_the_escape_is_undone(text):
    assert read_csv(StringIO(csv_text(pd.DataFrame({"a": [text]}))), ["a"]).a[0] == text


@pytest.mark.parametrize("found", ["x", "1", None, 0, 1.5, True, 2])
def test_only_a_known_format_version_is_accepted(found):
    with pytest.raises(InputError, match="format version"):
        check_format(Path("model.json"), found, 1)
