import pytest

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.saving import document_files
from cgpfc_cli.studies.catalogue import study_of
from tests.report.made_up import made_up


def report_files(results):
    return document_files(study_of(results.config).report(Numbers(results)))


@pytest.mark.parametrize("name", ["demo", "tran", "batur"])
def test_a_report_of_one_seed_is_self_contained(tmp_path, name):
    files = report_files(made_up(name, tmp_path, seeds=1))
    page, text = files["report.html"], files["report.md"]
    figures = [name for name in files if name.startswith("figures/")]
    assert page.count('src="') == page.count('src="data:') == len(figures) > 1
    assert all(f"({figure})" in text for figure in figures)
    assert "<script" not in page
    assert str(tmp_path) not in page + text


def test_partial_results_get_no_report(tmp_path):
    config, path = made_up("demo", tmp_path).config, tmp_path / "scores.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(
        RunError, match="srbct / formula / constructed / own: 1 of 30 rows are missing"
    ):
        Numbers(Results.load(tmp_path, config))
