import pytest

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.saving import save_document
from cgpfc_cli.studies.catalogue import study_of
from tests.report.made_up import made_up


def write_report(results):
    save_document(study_of(results.config).report(Numbers(results)), results.folder)


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("name", ["demo", "tran", "tran-ablation", "batur", "beyond"])
def test_a_report_of_one_seed_is_self_contained(tmp_path, name):
    write_report(made_up(name, tmp_path, seeds=1))
    page, text = ((tmp_path / f"report.{kind}").read_text("utf-8") for kind in ("html", "md"))
    figures = list(tmp_path.glob("figures/*.svg"))
    assert page.count('src="') == page.count('src="data:') == len(figures) > 1
    assert all(f"(figures/{figure.name})" in text for figure in figures)
    assert "<script" not in page
    assert str(tmp_path) not in page + text


def test_the_same_results_give_the_same_bytes(tmp_path):
    for folder in ("a", "b"):
        write_report(made_up("demo", tmp_path / folder))
    assert files_in(tmp_path / "a") == files_in(tmp_path / "b")


def test_partial_results_get_no_report(tmp_path):
    config, path = made_up("demo", tmp_path).config, tmp_path / "scores.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(
        RunError, match="srbct / formula / constructed / own: 1 of 30 rows are missing"
    ):
        write_report(Results.load(tmp_path, config))
    assert not (tmp_path / "report.html").exists()
