"""Whatever is done to a file, it gives a sound data set or an InputError."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgpfc_cli import InputError, load_dataset
from cgpfc_cli.data.loading import load_samples
from tests.data.examples import GENES, SAMPLES, SHEET, X, random_study
from tests.data.test_formats import ARFF, CLS, GCT_12, GCT_13, GEO

TABLES = {
    "samples": SAMPLES.to_csv(),
    "genes": SAMPLES.T.to_csv(sep=";", decimal=","),
    "no header": random_study(9, 10).round(1).assign(y=range(9)).to_csv(header=False, sep=" "),
    "ARFF": ARFF,
    "GCT 1.2": GCT_12,
    "GCT 1.3": GCT_13,
    "GEO": GEO,
}
PIECES = [*",;\t \n\r\"'#%{}!@?\\.-_0a\0²é", "", "NA", "1e999", "9" * 30, "id", "\n\n", ",,,"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 3, 20, 999]), st.sampled_from(PIECES)),
    min_size=1,
    max_size=6,
)


def damaged(text, edits):
    for place, length, piece in edits:
        start = int(place * len(text))
        text = text[:start] + piece + text[start + length :]
    return text.encode()


def check(load, *arguments, **options):
    with suppress(InputError):
        data = load(*arguments, **options)
        assert data.X.size
        assert not np.isinf(data.X.to_numpy()).any()
        for names in (data.X.index, data.X.columns):
            assert names.is_unique
            assert all(isinstance(name, str) and name for name in names)
        assert data.y is None or (data.y.index.equals(data.X.index) and all(data.y))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.mark.parametrize("kind", TABLES)
@settings(max_examples=60)
@given(edits=EDITS)
def test_damaged_tables(folder, kind, edits):
    (folder / "table").write_bytes(damaged(TABLES[kind], edits))
    check(load_dataset, folder / "table")
    check(load_samples, folder / "table", list(X.columns))


@pytest.mark.parametrize("sheet", [SHEET, CLS, GEO], ids=["sheet", "CLS", "GEO"])
@given(edits=EDITS)
def test_damaged_labels(folder, sheet, edits):
    (folder / "table").write_text(GENES.to_csv())
    (folder / "labels").write_bytes(damaged(sheet, edits))
    check(load_dataset, folder / "table", labels=folder / "labels")
