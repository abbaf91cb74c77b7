"""Oversized configs, formulas and models are refused with little memory to spare."""

import subprocess
import sys

import pytest

CAPPED = """
import resource, sys
from pathlib import Path
import psutil
from cgpfc_cli import InputError, parse_formula
from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.experiment.config_file import load_config

cap = psutil.Process().memory_info().vms + 100_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
readers = {".yaml": load_config, ".json": SavedModel.load}
for path in map(Path, sys.argv[1:]):
    try:
        readers.get(path.suffix, lambda path: parse_formula(path.read_text()))(path)
    except InputError:
        print(path.name)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_oversized_input_is_refused_under_a_memory_cap(tmp_path):
    merges = "".join(f"a{i + 1}: &a{i + 1} {{<<: [*a{i}, *a{i}, *a{i}]}}\n" for i in range(40))
    texts = {
        "deep.yaml": "a: " + "{a: " * 200_000,
        "merges.yaml": "a0: &a0 {x: 1}\n" + merges,
        "long.txt": "a + " * 2_000_000 + "a",
        "deep.txt": "(" * 400_000 + "a" + ")" * 400_000,
        "chain.txt": "a+" * 400_000 + "a",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    for name in ("huge.yaml", "huge.json"):
        with (tmp_path / name).open("wb") as sparse:
            sparse.truncate(10**9)
    paths = sorted(tmp_path.iterdir())
    result = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True)
    assert result.stdout.split() == [path.name for path in paths], result.stderr
