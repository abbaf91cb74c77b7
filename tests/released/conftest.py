"""`format-1.tar.xz` holds what commit aa5ca8d wrote for the studies in tests/traps."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(Path(__file__).parent / "format-1.tar.xz", tmp_path, filter="data")
    return tmp_path
