import textwrap

import pytest


@pytest.fixture
def write(tmp_path):
    """Saves text, less its indentation, or bytes, and gives the path."""

    def save(content, name="table.csv"):
        path = tmp_path / name
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        path.write_bytes(content)
        return path

    return save
