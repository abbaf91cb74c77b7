"""Layouts on made-up results, where the right verdicts are known."""

import re

import pytest

from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.report import figures, tree
from cgpfc_cli.report.document import Notice, Verdict
from cgpfc_cli.report.markdown import markdown, terminal_table
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.studies.catalogue import study_of
from cgpfc_cli.studies.claims import Record
from cgpfc_cli.studies.papers import published
from tests.report.made_up import made_up

LAYOUTS = ["plain", "tran", "tran-ablation", "batur", "beyond"]


@pytest.fixture(autouse=True)
def without_drawing(monkeypatch):
    """Drawing takes most of a report's time; test_writing.py covers it."""
    for module in (figures, tree):
        monkeypatch.setattr(module, "render", lambda *_: "<svg/>")


def report_of(results):
    return study_of(results.config).report(Numbers(results))


def blocks(document, kind):
    return [block for block in document.blocks if isinstance(block, kind)]


def verdict(document, words):
    (found,) = [v for v in blocks(document, Verdict) if words in v.claim]
    return found


def table(document, name):
    (found,) = [t for t in document.tables if t.name == name]
    return found


def changed(name, **changes):
    return Config.model_validate(load_config(name).model_dump() | changes)


def as_published(paper, shift=0):
    means = published(f"{paper}-accuracy")["mean"].to_dict()
    return lambda dataset, method, classifier: means[dataset, method.name, classifier] + shift


def test_transcribed_tables_give_the_figures_in_the_papers_text():
    marks = published("tran-accuracy")["mark"]
    assert Record.of(marks.xs("full", level="method"), win="-") == (16, 4, 4)
    assert Record.of(marks.xs("gpfc", level="method"), win="-") == (16, 8, 0)
    accuracy, subsets = published("batur-accuracy")["mean"], published("batur-subsets")
    assert (accuracy.idxmax(), accuracy.max()) == (("lung", "bes", "knn"), 98.1)
    assert (accuracy["srbct", "sga", "nb"], accuracy["lung", "lfsairs2", "nb"]) == (36.1, 97.2)
    assert subsets["size"].idxmax() == ("leukemia", "lfspairs1")
    assert subsets["jaccard"].xs("sfs", level="method").idxmax() == "lymphoma"


def test_the_published_means_reproduce(tmp_path):
    report = report_of(made_up("tran", tmp_path, as_published("tran")))
    assert not blocks(report, Notice)
    for words in ("Table 3", "Table 4", "fewer features", "84%"):
        assert verdict(report, words).outcome == "yes"
    full, gpfc, cgpfc = table(report, "table3").cells()[:3]
    assert (full[4].mark, gpfc[4].mark, cgpfc[4].mark) == ("-*", "-*", "")
    assert float(cgpfc[4].text) == pytest.approx(77.56, abs=0.4)
    assert cgpfc[4].strong
    combined = table(report, "figures2-5").cells()[1]
    assert (combined[1].text, combined[3].mark) == ("CGPFC", "+*")


def test_verdicts_follow_the_results(tmp_path):
    means = {"full": 90, "gpfc": 60, "cgpfc": 75}
    report = report_of(made_up("tran", tmp_path, lambda _, method, __: means[method.name]))
    assert verdict(report, "Table 3").outcome == "no"
    assert verdict(report, "all the original").outcome == "no"
    assert verdict(report, "beats GPFC's").outcome == "yes"
    assert [row[3] for row in table(report, "win-draw-loss").rows] == [
        "0 / 0 / 24",
        *["24 / 0 / 0"] * 2,
    ]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"seeds": 2}, "only 2 of 30 seeds"),
        ({"datasets": ["colon"]}, "dlbcl, leukemia"),
        ({"protocol": {"folds": 2}}, "folds 2"),
        (
            {"methods": ["full", "gpfc", {"name": "cgpfc", "settings": {"generations": 3}}]},
            "generations 3",
        ),
    ],
)
def test_other_settings_never_pass_for_the_reproduction(tmp_path, changes, reason):
    report = report_of(made_up(changed("tran", **changes), tmp_path, as_published("tran")))
    assert reason in blocks(report, Notice)[0].text
    assert {v.outcome for v in blocks(report, Verdict)} == {"undecided"}


def test_a_missing_feature_set_is_no_full_reproduction(tmp_path):
    report = report_of(made_up(changed("tran", feature_sets=["constructed"]), tmp_path))
    assert "feature set is missing for gpfc and cgpfc" in blocks(report, Notice)[0].text
    assert verdict(report, "still beats").outcome == "undecided"


def test_a_filtered_run_decides_only_what_it_covers(tmp_path):
    report = report_of(made_up("tran", tmp_path, as_published("tran"), methods=["cgpfc"]))
    assert verdict(report, "Table 4").outcome == "yes"
    assert verdict(report, "beats GPFC's").outcome == "undecided"


def test_the_published_protocol_is_called_unsound_everywhere(tmp_path):
    report = report_of(made_up("batur-as-published", tmp_path, as_published("batur")))
    texts = [t.note for t in report.tables] + [f.caption for f in report.figures]
    texts += [v.evidence for v in blocks(report, Verdict)] + [blocks(report, Notice)[0].text]
    assert all("Unsound protocol" in text for text in texts)
    assert verdict(report, "Tables 2-4").outcome == "yes"
    assert verdict(report, "0.8-0.9").outcome == "no"


def test_batur_has_six_tables_and_intervals_around_the_difference(tmp_path):
    report = report_of(made_up("batur", tmp_path, as_published("batur", shift=-5)))
    assert {f"table{n}" for n in range(1, 7)} <= {t.name for t in report.tables}
    assert "nsound protocol" not in markdown(report)
    paper, _, difference = table(report, "published-accuracy").cells()[0][2:5]
    low, high = map(float, difference.interval)
    assert paper.text == "80.0"
    assert -7 < low < -5 < high < -3
    assert verdict(report, "as accurate as published").outcome == "no"
    assert verdict(report, "SFS chooses").outcome == "yes"


def test_ablation_recovers_planted_effects_by_settings_not_names(tmp_path):
    def accuracy(dataset, method, classifier):
        settings = method.settings
        effects = 4 * (settings["fitness"] == "logistic") - 2 * (
            settings["values"] == "standardised"
        )
        return 70 + effects + 10 * (settings["threshold"] == 0.5)

    methods = load_config("tran-ablation").model_dump()["methods"]
    renamed = [method | {"name": f"m{at}"} for at, method in enumerate(reversed(methods))]
    config = changed("tran-ablation", methods=renamed, report={"layout": "tran-ablation"})
    report = report_of(made_up(config, tmp_path, accuracy))
    assert not blocks(report, Notice)
    means = [float(cell.text) for cell in table(report, "effects").cells()[-1][1:]]
    assert means == pytest.approx([0, 4, -2, 2], abs=0.15)
    outcomes = [
        verdict(report, words).outcome for words in ("logistic", "undiscretised", "sensitive")
    ]
    assert outcomes == ["yes", "no", "yes"]


ODD = {
    "name": "odd",
    "seeds": 2,
    "protocol": {"folds": 2},
    "datasets": [
        {"name": "../x", "source": "colon"},
        {"name": "a|b", "source": "colon", "protocol": "holdout", "seeds": 1},
        {"name": "<script>", "source": "srbct", "standardise": True, "panel": "unseen"},
    ],
    "methods": [
        {"name": "=1+1", "method": "cgpfc", "datasets": ["../x", "a|b"]},
        {
            "name": "50%_x",
            "method": "cgpfc",
            "settings": {"threshold": 0.5},
            "classifiers": ["$x$"],
        },
        {"name": "gpfc", "datasets": ["a|b", "<script>"]},
        *["full", "l2", "sfs", "lfsairs2", "stable", "formula"],
    ],
    "classifiers": ["knn", {"name": "$x$", "classifier": "knn", "settings": {"k": 3}}, "rf"],
}


def assert_presentable(report):
    names = [table.name for table in report.tables]
    assert len(set(names)) == len(names)
    for one in report.tables:
        assert {len(row) for row in one.rows} == {len(one.columns)}
        assert re.search(r"\d+ seeds?\b", one.note)
        assert "Marks:" in one.note or not any(one.widths("mark"))
    assert not re.search(r"\b(nan|inf|None)\b", markdown(report) + terminal_table(report.tables[0]))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "narrowing",
    [
        {},
        *(
            {"seeds": 1, "datasets": ["a|b"], "methods": [m]}
            for m in ("l2", "=1+1", "gpfc", "stable")
        ),
    ],
    ids=lambda narrowing: "".join(narrowing.get("methods", ["all"])),
)
def test_every_layout_copes_with_any_config(tmp_path, layout, narrowing):
    config = Config.model_validate(ODD | {"report": {"layout": layout, "reference": "50%_x"}})
    report = report_of(made_up(config, tmp_path, **narrowing))
    assert_presentable(report)
    assert {v.outcome for v in blocks(report, Verdict)} <= {"undecided", "note"}


@pytest.mark.parametrize("name", ["demo", "tran", "tran-ablation", "batur", "beyond"])
@pytest.mark.parametrize("n_methods", [1, 2, None])
def test_every_built_in_config_copes_with_filters(tmp_path, name, n_methods):
    config = load_config(name)
    methods = [method.name for method in config.methods][:n_methods]
    results = made_up(
        config, tmp_path, seeds=1, datasets=[config.datasets[0].name], methods=methods
    )
    report = report_of(results)
    assert_presentable(report)
    assert blocks(report, Notice)
