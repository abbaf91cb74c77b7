"""`python -m benchmarks [evolution] [selection] [workers]` prints speed ratios as Markdown."""

import sys
from importlib import import_module

from tabulate import tabulate
from threadpoolctl import threadpool_limits

table = []
for name in sys.argv[1:] or ["evolution", "selection", "workers"]:
    suite = import_module(f"benchmarks.{name}")
    print(f"Timing {name}.", file=sys.stderr)
    with threadpool_limits(1):
        for work, peer, ratio, target, detail in suite.rows():
            shown = (
                "not run"
                if ratio is None
                else f"{ratio:,.{2 if ratio < 3 else int(ratio < 100)}f}x"
            )
            verdict = " (missed)" if ratio is not None and ratio < target else ""
            table.append([work, peer, shown, f"{target:,}x{verdict}", detail])
print(tabulate(table, ["Work", "Against", "Ratio", "Target", "Measured"], "github"))
