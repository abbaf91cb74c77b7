"""`python -m benchmarks [SUITE...]` prints speed ratios as Markdown."""

import sys
from importlib import import_module

from tabulate import tabulate
from threadpoolctl import threadpool_limits

SUITES = ["evolution", "own_code", "processors", "selection", "trees", "workers"]

table = []
for name in sys.argv[1:] or SUITES:
    suite = import_module(f"benchmarks.{name}")
    print(f"Timing {name}.", file=sys.stderr)
    with threadpool_limits(1):
        for work, peer, ratio, target, detail in suite.rows():
            shown = (
                "not run"
                if ratio is None
                else f"{ratio:,.{2 if ratio < 3 else int(ratio < 100)}f}x"
            )
            verdict = " (missed)" if target and ratio is not None and ratio < target else ""
            table.append([work, peer, shown, f"{target:,}x{verdict}" if target else "", detail])
print(tabulate(table, ["Work", "Against", "Ratio", "Target", "Measured"], "github"))
