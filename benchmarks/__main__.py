"""Print a Markdown table for each group. A group is a module with a `rows()` generator."""

import argparse
import importlib

from benchmarks.measure import Row

GROUPS = ("design", "batch", "adapt", "surface", "startup", "window")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _line(row: Row) -> str:
    peer = ratio = target = ""
    if row.peer is not None:
        peer, ratio = _figure(1000 * row.peer), _figure(row.peer / row.ours)
        if row.target is not None:
            target = f"{row.target:g}, {'met' if row.peer >= row.target * row.ours else 'MISSED'}"
    return f"| {' | '.join([row.task, _figure(1000 * row.ours), peer, ratio, target, row.note])} |"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Speed beside peers.")
    parser.add_argument("groups", nargs="*", metavar="group", help=", ".join(GROUPS))
    names = parser.parse_args().groups or GROUPS
    if unknown := set(names) - set(GROUPS):
        parser.error(f"no group {', '.join(sorted(unknown))}: choose from {', '.join(GROUPS)}")
    for name in names:
        group = importlib.import_module(f"benchmarks.{name}")
        print(f"## {name.capitalize()}\n\n{group.__doc__}\n")
        print("| Task | Ours, ms | Peer, ms | Peer / ours | Target | Note |")
        print("|---|--:|--:|--:|---|---|")
        for row in group.rows():
            print(_line(row), flush=True)
        print()


if __name__ == "__main__":
    main()
