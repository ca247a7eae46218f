"""python -m benchmarks [GROUP ...] prints Markdown tables."""

import sys
from importlib import import_module

for group in sys.argv[1:] or [
    "engine",
    "multilayer",
    "classifiers",
    "files",
    "language",
    "commands",
    "window",
]:
    print(f"\n### {group.title()}\n")
    print("| Task | Size | Ours | Peer | Peer / ours |\n|---|---|---|---|---|")
    for row in import_module(f"benchmarks.{group}").rows():
        print(f"| {' | '.join(row.cells())} |", flush=True)
