"""The report of an experiment, written again only if something changed."""

import hashlib
import json
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from cgpfc_cli.experiment.results import Results
from cgpfc_cli.files import write_file

_INPUTS = ("scores.csv", "clusters.csv", "stability.csv", "fits.csv", "examples.csv", "run.json")


def write_report(results: Results) -> str:
    """Write tables, figures, report.md and report.html. Returns the main table as text."""
    folder, inputs = results.folder, _fingerprint(results)
    stamp_path = folder / "store" / "report.json"
    try:
        stamp = json.loads(stamp_path.read_bytes())
        if stamp["inputs"] == inputs and stamp["outputs"] == _digests(folder, *stamp["outputs"]):
            return str(stamp["summary"])
    except (OSError, ValueError, KeyError, TypeError):
        pass  # no stamp, or no output: write both
    summary, names = _write(results)
    stamp = {"inputs": inputs, "outputs": _digests(folder, *names), "summary": summary}
    write_file(stamp_path, json.dumps(stamp))
    return summary


def _write(results: Results) -> tuple[str, list[str]]:
    # These bring in matplotlib and jinja2, which an unchanged report does not need.
    from cgpfc_cli.report.markdown import terminal_table
    from cgpfc_cli.report.saving import save_document
    from cgpfc_cli.report.study import Study

    name = results.config.report.layout.replace("-", "_")
    document = import_module(f"cgpfc_cli.report.layouts.{name}").build(Study(results))
    return terminal_table(document.tables[0]), save_document(document, results.folder)


def _fingerprint(results: Results) -> list[object]:
    package = Path(__file__).parent
    sources = sorted(
        path.relative_to(package).as_posix()
        for path in package.rglob("*")
        if path.suffix in (".py", ".csv", ".html", ".css")
    )
    return [
        results.config.model_dump_json(),
        _digests(results.folder, *_INPUTS),
        _digests(package, *sources),
        version("matplotlib"),
    ]


def _digests(folder: Path, *names: str) -> dict[str, str]:
    return {name: hashlib.sha256((folder / name).read_bytes()).hexdigest()[:16] for name in names}
