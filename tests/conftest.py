import os

import pytest
from hypothesis import settings

import cgpfc_cli

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def benchmark_data():
    """Loads a benchmark data set, or skips the test where that would need a download."""

    def load(name):
        if name != "srbct" and not os.path.isdir(os.environ.get("CGPFC_MIRROR", "")):  # noqa: PTH112
            pytest.skip("needs the benchmark data: set CGPFC_MIRROR")
        return cgpfc_cli.load_dataset(name)

    return load
