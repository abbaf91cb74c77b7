import pytest

from cgpfc_cli import load_dataset
from cgpfc_cli.data.loading import load_samples

TABLE = """
    Protein IDs,LFQ intensity a,LFQ intensity b,Peptides a,Peptides b,Only identified by site,{}
    P1,10,11,1,1,,,
    REV__P2,20,21,1,1,,+,
    P3;CON__P3,30,31,1,1,,,+
    P4,40,41,1,1,+,,
    CON__P5,50,51,1,1,+,,+
    P6,60,61,1,1,,,
"""


@pytest.mark.parametrize("marks", ["Reverse,Potential contaminant", "Decoy,Contaminant"])
def test_marked_rows_are_left_out_unless_kept_or_in_the_model(write, marks):
    path = write(TABLE.format(marks))
    data = load_dataset(path)
    assert data.X.to_dict("list") == {"P1": [10, 11], "P6": [60, 61]}
    assert any("'Reverse' (1), 'Potential contaminant' (2)" in note for note in data.notes)
    kept = load_dataset(path, keep=["potential.contaminant", "P4"])
    assert list(kept.X) == ["P1", "P3;CON__P3", "P4", "P6"]
    assert list(load_samples(path, ["P1", "CON__P5"]).X) == ["P1", "CON__P5", "P6"]


def test_without_the_columns_the_ids_tell(write):
    path = write("protein,a,b\nP1,1,2\nREV__P2,3,4\nCON__P3,5,6\nREV1,7,8\n")
    assert list(load_dataset(path).X) == ["P1", "REV1"]
    assert list(load_dataset(path, keep="Reverse").X) == ["P1", "REV__P2", "REV1"]
