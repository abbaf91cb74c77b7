"""Small data, configs and ways to run the command, for tests of several packages."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from click.testing import CliRunner

from cgpfc_cli.cli.main import cli

COMMAND = [sys.executable, "-m", "cgpfc_cli"]
TRAPS = Path(__file__).parent / "traps"  # made-up studies; only some have a signal


def expression(n_samples=40, n_genes=60, classes=("healthy", "ill"), effect=1.5, seed=0):
    """Each class raises four genes of its own."""
    rng = np.random.default_rng(seed)
    codes = np.arange(n_samples) % len(classes)
    values = rng.normal(8, 1, size=(n_samples, n_genes))
    values += effect * (np.arange(n_genes) // 4 == codes[:, None])
    samples = pd.Index([f"S{i}" for i in range(n_samples)], name="sample")
    X = pd.DataFrame(values.round(3), samples, [f"GENE{j}" for j in range(n_genes)])
    return X, pd.Series(np.array(classes)[codes], samples, name="diagnosis")


def write_config(folder, data=None, **keys):
    """A config of a few seconds' work on a generated file; `keys` replace its own."""
    X, y = data or expression()
    X.join(y).to_csv(folder / "toy.csv")
    content = {
        "seeds": 2,
        "protocol": {"folds": 3},
        "datasets": [{"source": "toy.csv", "label": "diagnosis"}],
        "methods": ["full", "cgpfc", "sfs"],
        "classifiers": ["knn"],
    }
    path = folder / "study.yaml"
    path.write_text(yaml.safe_dump(content | keys))
    return path


def invoke(*arguments, status=0):
    """Run the command in this process."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def call(*arguments, status=0, **options):
    """Run the command as a process."""
    result = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=240, **options
    )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def files_in(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != ".lock" and "times" not in (path.stem, path.parent.name)
    }
