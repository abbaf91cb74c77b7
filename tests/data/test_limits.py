import gzip
import subprocess
import sys
import zipfile

import h5py
import pytest
from openpyxl import Workbook
from scipy import sparse
from scipy.io import savemat

from cgpfc_cli.data.limits import MAX_BYTES, MAX_CELLS, MAX_SIDE

UNDER_A_CAP = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
from cgpfc_cli import InputError, load_dataset
from cgpfc_cli.data import limits
limits.MAX_BYTES //= 3  # Still above the cap, in a third of the time.
for path in sys.argv[1:]:
    try:
        load_dataset(path)
    except InputError as error:
        print(error)
"""


def test_limits_are_well_above_real_use():
    assert MAX_CELLS >= 5 * 250 * 150_000
    assert MAX_SIDE > 200 * 20_000  # the rows of a long table
    assert 3 * 250 * 150_000 * len("-1.234567890123456,") <= MAX_BYTES


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_oversized_files_are_refused_under_a_memory_cap(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    (tmp_path / "bytes.csv.gz").write_bytes(gzip.compress(b"0" * 2**22) * 600)
    (tmp_path / "cells.csv.gz").write_bytes(gzip.compress(b"," * 2**22) * 200)
    (tmp_path / "lines.csv").write_bytes(b"a,1\n" * (MAX_SIDE + 1))
    (tmp_path / "columns.csv").write_bytes(b"a," * MAX_SIDE + b"a\n" + b"1," * MAX_SIDE + b"1")
    (tmp_path / "declared.gct").write_text("#1.2\n900000\t900000\nName\tDescription\ta\ng\tg\t1\n")
    (tmp_path / "sparse.arff").write_text(
        "@attribute a real\n" * 20_000 + "@data\n" + "{}\n" * 20_000
    )
    savemat(tmp_path / "sparse.mat", {"X": sparse.csc_array((100_000, 100_000))})
    with h5py.File(tmp_path / "unwritten.h5ad", "w") as file:
        file.create_dataset("X", (100_000, 100_000), float, chunks=True)
        file["obs"] = file["var"] = [0]
    book = Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(tmp_path / "corner.xlsx")
    with zipfile.ZipFile(tmp_path / "declared.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.filelist[0].file_size = MAX_BYTES + 1

    files = sorted(tmp_path.iterdir())
    command = [sys.executable, "-c", UNDER_A_CAP, *files]
    messages = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for file, message in zip(files, messages.splitlines(), strict=True):
        assert message.startswith(f"{file}: ")
        assert "larger than the limit" in message
