"""Documents as one self-contained HTML page."""

import re
from base64 import b64encode
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from cgpfc_cli.report.document import Document, printable


def html_page(document: Document) -> str:
    return _template().render(document=document)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("cgpfc_cli.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {
        "kind": lambda block: type(block).__name__,
        "typeset": lambda text: re.sub(r"(?<!\w)-", "\N{MINUS SIGN}", text),
        # An image runs no script, and its ids cannot clash with another figure's.
        "data_url": lambda svg: f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}",
    }
    return environment.get_template("report.html")
