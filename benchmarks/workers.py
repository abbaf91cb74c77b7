"""Two workers against one, in the wall time of the whole command."""

import subprocess
import sys
from tempfile import TemporaryDirectory
from time import perf_counter

SEEDS = 5


def seconds(*options):
    with TemporaryDirectory() as out:
        command = [sys.executable, "-m", "cgpfc_cli", "evaluate", "tran", "--out", out, *options]
        start = perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return perf_counter() - start


def rows():
    seconds("--seeds=1", "--dataset=colon")  # compiles what is not yet compiled
    one, two = (seconds(f"--seeds={SEEDS}", f"--jobs={jobs}") for jobs in (1, 2))
    detail = f"{two:.0f} s against {one:.0f} s"
    yield f"Two workers, {SEEDS} seeds of tran", "one worker", one / two, 1.8, detail
