"""An edit to the package reaches the kernels' cache and the store. These run on a copy of it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cgpfc_cli.locations import PACKAGE, bundled
from tests.support import call, write_config

CALLEE = "from cgpfc_cli.compiled import step\n@step\ndef number():\n    return {}\n"
CALLER = """
from cgpfc_cli import callee
from cgpfc_cli.compiled import kernel
@kernel
def answer():
    return callee.number()
"""


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "cgpfc_cli")
    shutil.copytree(bundled("datasets"), tmp_path / "datasets")
    (tmp_path / "cgpfc_cli/caller.py").write_text(CALLER)
    (tmp_path / "cgpfc_cli/callee.py").write_text(CALLEE.format(1))
    settings = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    return {"cwd": tmp_path, "env": os.environ | settings}


def answer(copy, before=""):
    script = "from cgpfc_cli.caller import answer as a; print(a(), len(a.stats.cache_hits))"
    return subprocess.check_output(
        [sys.executable, "-c", before + script], text=True, **copy
    ).split()


def test_the_kernel_cache_notices_an_edit_in_another_file(copy):
    assert [answer(copy), answer(copy)] == [["1", "0"], ["1", "1"]]
    (copy["cwd"] / "cgpfc_cli/callee.py").write_text(CALLEE.format(2))
    assert answer(copy) == ["2", "0"]


@pytest.mark.skipif(os.name != "posix", reason="uses a POSIX limit")
def test_a_kernel_runs_although_its_cache_cannot_be_written(copy):
    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); "
    assert answer(copy, full_disk) == ["1", "0"]


def test_a_method_that_now_ranks_backwards_fails_the_check(copy):
    folder: Path = copy["cwd"]
    keys = {"methods": [{"name": "f-filter", "settings": {"k": 5}}], "check": {"expected": "e.csv"}}
    arguments = ["run", write_config(folder, **keys), "--out", "out", "--jobs", 1]
    call(*arguments, "--accept", **copy)
    with (folder / "cgpfc_cli/methods/f_filter.py").open("a") as source:
        source.write("\nbest = top_by_f\ntop_by_f = lambda X, y, k: best(X, y, X.shape[1])[-k:]\n")
    assert "Check failed" in call(*arguments, "--check", status=1, **copy).stderr
