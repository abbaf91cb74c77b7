"""Where the package's own files and its cache are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent


def bundled(folder: str) -> Path:
    """`configs` or `datasets`: inside the package in a wheel, beside it in a checkout."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


def cache_folder() -> Path:
    """The folder for downloaded data, which may not exist yet."""
    return Path(os.environ.get("CGPFC_CACHE") or user_cache_path("cgpfc")).expanduser()
