import pytest

from tests.support import invoke


@pytest.mark.parametrize("name", ["analysis", "experiment"])
def test_report_works_on_a_released_folder(released, name):
    folder = released / name
    scores = (folder / "scores.csv").read_bytes()
    invoke("report", folder / "config.yaml", "--out", folder)
    assert (folder / "scores.csv").read_bytes() == scores
