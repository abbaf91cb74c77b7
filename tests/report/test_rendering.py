import csv
import re
from html.parser import HTMLParser
from types import SimpleNamespace
from xml.etree import ElementTree

import matplotlib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgpfc_cli.formula.syntax import parse_formula
from cgpfc_cli.report.document import (
    Cell,
    Code,
    Document,
    Figure,
    Heading,
    Notice,
    Paragraph,
    Table,
    Verdict,
)
from cgpfc_cli.report.figures import Series, bar_chart, curve_chart, dot_chart, scatter_chart
from cgpfc_cli.report.latex import latex_table
from cgpfc_cli.report.markdown import markdown, markdown_table, terminal_table
from cgpfc_cli.report.page import html_page
from cgpfc_cli.report.saving import document_files
from cgpfc_cli.report.tree import formula_tree
from tests.report.tex import compiled, needs_latex

NAMES = ["<script>", "=1+1", "a|b", "50%_x", "$x$", "../x", "[1]", "*a*", "_b", r"\input{x}", "é基"]


def table_of(names, name="names"):
    rows = [[text, Cell("-1.5", "0.2", mark="+*", strong=True)] for text in names]
    return Table(name, names[0], ["Name", (names[-1], names[0])], rows, " ".join(names))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def texts_in(svg):
    return [node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize("name", [*NAMES, '"><img src=x>', "{{ 7 * 7 }}"])
def test_html_keeps_a_name_as_text(name):
    def page_of(text):
        blocks = [Heading(text), Paragraph(text), Notice(text), Code(text), table_of([text])]
        blocks += [Verdict(text, "yes", text), Figure("one", text, SimpleNamespace(svg="<svg/>"))]
        return Page(html_page(Document(text, text, blocks)))

    page, harmless = page_of(name), page_of("harmless")
    assert page.tags == harmless.tags
    assert page.texts.count(name) == harmless.texts.count("harmless") > 10


@given(st.text(min_size=1))
def test_no_text_changes_the_shape_of_a_table(text):
    table = table_of([text, "other"])
    lines = [line for line in markdown_table(table).split("\n") if line.startswith("|")]
    assert [re.sub(r"\\.", "", line).count("|") for line in lines] == [3] * 4
    assert "<" not in markdown_table(table)
    assert re.sub(r"\\.", "", latex_table(table)).count("&") == 4
    assert terminal_table(table).replace("\n", "").isprintable()


def test_markdown_code_and_paragraphs_cannot_open_other_blocks():
    text = markdown(Document("t", "1. no list", [Code("```\n# x"), Paragraph("- no item")]))
    assert text == "# t\n\n1\\. no list\n\n````text\n```\n# x\n````\n\n\\- no item\n"


@needs_latex
def test_latex_compiles_with_booktabs_alone(tmp_path):
    compiled(tmp_path, latex_table(table_of([*NAMES, "~^#&{}`", "(a)", "line\nbreak"])), "booktabs")


@needs_latex
def test_long_wide_and_wordy_tables_stay_on_the_page(tmp_path):
    long = table_of([f"row{n}" for n in range(50)])
    wide = Table("wide", "t", ["Name", *["Wide title"] * 20], [["a", *["1.0"] * 20]])
    wordy = Table("wordy", "t", ["Name", "Text"], [["a", "like so many words " * 9]] * 30)
    log = compiled(tmp_path, "".join(map(latex_table, [long, wide, wordy])))
    assert not re.search("Overfull|Float too large|multiply", log)
    assert latex_table(long).count(r"\textbf") == 50


def test_csv_has_a_column_for_each_part_and_runs_nothing():
    files = document_files(Document("t", "", [table_of(["a", "=1+1", "b"])]))
    rows = list(csv.reader(files["tables/names.csv"].splitlines()))
    assert rows[0] == ["Name", "b a", "b a SD", "b a mark"]
    assert rows[2] == ["'=1+1", "-1.5", "0.2", "+*"]


@pytest.mark.parametrize(
    "chart",
    [
        lambda series: bar_chart(["a"], series, "y"),
        lambda series: dot_chart(["a"], {"title": series}, "x"),
        lambda series: scatter_chart(series, "x", "y", diagonal=True),
        lambda series: curve_chart({"": series}, "x", "y", log_x=True),
    ],
)
def test_charts_keep_names_and_do_not_depend_on_the_users_style(chart):
    series = [Series(name, [1.0], [2.0], [0.5]) for name in [*NAMES, "bell\a"]]
    svg = chart(series).svg
    assert {*NAMES, r"bell\x07"} <= set(texts_in(svg))
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True, "lines.linewidth": 9}):
        assert chart(series).svg == svg


def test_tree_shows_every_node():
    svg = formula_tree(parse_formula('if("$x$", "HLA-DRB1" + 0.25, max(TP53, TP53))')).svg
    assert sorted(texts_in(svg)) == sorted(
        ["if", "$x$", "HLA-DRB1", "+", "0.25", "max", "TP53", "TP53"]
    )
