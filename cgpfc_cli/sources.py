"""Fingerprints of code, so that nothing stored outlives the code that made it."""

import hashlib
import json
import platform
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cgpfc_cli.locations import PACKAGE

LIBRARIES = ("deap", "numba", "numpy", "pandas", "scikit-learn", "scipy")

_IMPORT = re.compile(
    r"^[ \t]*(?:from (\.*)([\w.]*) import (\([^)]*\)|.*)|import (.*))", re.MULTILINE
)


def digest(*values: Any) -> str:
    text = json.dumps(values, sort_keys=True, default=lambda array: array.tolist())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def versions() -> dict[str, str]:
    named = {name: version(name) for name in ("cgpfc", *LIBRARIES)}
    return {"python": platform.python_version()} | named


@cache
def module_digest(module: str) -> str:
    """Of one of our modules, and of those that it imports."""
    start = PACKAGE.parent.joinpath(*module.split(".")).with_suffix(".py")
    return digest(sources_of(start, PACKAGE.parent, only=PACKAGE.name)[0])


def sources_of(start: Path, root: Path, only: str = "") -> tuple[list[str], set[str]]:
    """The text of a file and of all that it imports from `root`, and the other packages named.

    With `only`, no other package is looked for there. Nothing is run.
    """
    texts, others, pending = {}, set(), [start]
    while pending:
        if (path := pending.pop()) in texts:
            continue
        texts[path] = path.read_text("utf-8", errors="replace")
        files, packages = _imports(path, texts[path], root, only)
        pending += files
        others |= packages
    return [texts[path] for path in sorted(texts)], others


@cache
def _imports(path: Path, text: str, root: Path, only: str) -> tuple[list[Path], set[str]]:
    """Python's own parser would take longer than importing does."""
    files: list[Path] = []
    packages = set()
    for dots, module, names, plain in _IMPORT.findall(text):
        base = path.parents[len(dots) - 1] if dots else root
        listed = re.findall(r"[\w.]+", names or plain)
        for name in listed if plain else [module, *(f"{module}.{one}" for one in listed)]:
            stem, package = base.joinpath(*name.split(".")), name.partition(".")[0]
            places = (root / package, root / f"{package}.py")
            if dots or (package == only if only else any(map(Path.exists, places))):
                files += filter(Path.is_file, [Path(f"{stem}.py"), stem / "__init__.py"])
            else:
                packages.add(package)
    return files, packages
