"""The `python` and `sh` blocks of each page run, in order, in an empty folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import cgpfc_cli
from cgpfc_cli.cli.main import cli
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.entries import DatasetEntry, MethodEntry, Protocol
from cgpfc_cli.methods.catalogue import METHODS
from tests.support import invoke

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.skipif(not shutil.which("bash"), reason="the examples are for bash")
@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(PAGES[p])], ids=lambda p: p.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CGPFC_MIRROR", raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {"__name__": "example"}
    for language, code in BLOCK.findall(PAGES[page]):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif "pdflatex" in code and not shutil.which("pdflatex"):
            pytest.skip("needs pdflatex")
        else:
            shell = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert shell.returncode == 0, shell.stderr


def test_the_example_of_other_libraries_runs(tmp_path):
    pytest.importorskip("gplearn"), pytest.importorskip("xgboost")
    invoke("run", ROOT / "examples/outside.yaml", "--seeds", 1, "--jobs", 1, "--out", tmp_path)
    accuracy = pd.read_csv(tmp_path / "scores.csv").groupby("method").accuracy.mean()
    assert set(accuracy.index) == {"gplearn", "RFE", "PCA", "XGBoost", "cgpfc"}
    assert accuracy.min() > 0.45  # guessing the largest class gives 0.37


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", PAGES[page])
    ):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_the_references_are_complete():
    commands = PAGES[ROOT / "docs/commands.md"] + PAGES[ROOT / "docs/files.md"]
    for name, command in cli.commands.items():
        flags = [flag for option in command.params for flag in option.opts if flag[0] == "-"]
        assert all(word in commands for word in [f"cgpfc {name}", *flags])
    keys = [
        key for model in (Config, Protocol, DatasetEntry, MethodEntry) for key in model.model_fields
    ]
    assert [k for k in [*keys, *METHODS] if f"`{k}`" not in PAGES[ROOT / "docs/config.md"]] == []
    api = PAGES[ROOT / "docs/api.md"]
    for name in cgpfc_cli.__all__:
        assert f"`{name}" in api
        if hasattr(kind := getattr(cgpfc_cli, name), "fit"):
            defaults = kind().get_params().items()
            assert [key for key, value in defaults if f"`{key}={value!r}`" not in api] == []
