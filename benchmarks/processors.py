"""CGPFC compiled for narrower x86 vectors, beside pyoperon as it runs on this processor.

The search needs no fused multiply-add, so SSE4.2 also stands in for ARM's 128-bit vectors.
"""

import os
import platform
import subprocess
import sys

from benchmarks import peers
from benchmarks.evolution import ours, problem, rates, row, warm

SEEDS = {56: 5, 248: 2, 2000: 1}  # by the number of samples
PROCESSORS = {
    "AVX2": ("haswell", "+avx2,+fma,+bmi2,+popcnt"),
    "SSE4.2": ("nehalem", "+sse4.2,+popcnt"),
}


def rows():
    if platform.machine() not in ("x86_64", "AMD64"):
        return
    operon = [rates(peers.operon, *problem(n), seeds)[0] for n, seeds in SEEDS.items()]
    for label, (name, features) in PROCESSORS.items():
        target = {"NUMBA_CPU_NAME": name, "NUMBA_CPU_FEATURES": features}
        printed = subprocess.check_output([sys.executable, "-m", __name__], env=os.environ | target)
        for n_samples, rate, theirs in zip(SEEDS, printed.split(), operon, strict=True):
            work = f"GP individuals with {label}, {n_samples:,} samples"
            yield row(work, "pyoperon", float(rate), theirs, None)


if __name__ == "__main__":
    warm(ours, *problem(56))
    print(*(rates(ours, *problem(n), seeds)[0] for n, seeds in SEEDS.items()))
