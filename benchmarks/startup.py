"""A new process that designs a layer and prints its weight, beside `python -c "import numpy"`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import Row, timed

ROOT = Path(__file__).resolve().parents[1]
ROUNDS = 7
SCRIPT = "net = newlind([1 2 3],[2 4 6]); fprintf('%g', net.IW{1})"
PYTHON = "import nntool; print(f'{nntool.newlind([1, 2, 3], [2, 4, 6]).IW[0].item():g}', end='')"


def _python(cache: str, *arguments: str, prints: str) -> None:
    """The first run fills `cache` with bytecode, which an installed copy has from the start."""
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
    command = [sys.executable, *arguments]
    output = subprocess.check_output(command, cwd=ROOT, env=settings, text=True)
    if output != prints:
        raise AssertionError(f"{command} printed {output!r}, not {prints!r}")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        peer = partial(_python, folder, "-c", "import numpy", prints="")
        script = Path(folder, "design.m")
        script.write_text(SCRIPT, encoding="utf-8")
        ways = {"import nntool": ("-c", PYTHON), "nntool run": ("main.py", "run", str(script))}
        for way, arguments in ways.items():
            ours = partial(_python, folder, *arguments, prints="2")
            mine, theirs = zip(*((timed(ours), timed(peer)) for _ in range(ROUNDS)), strict=True)
            yield Row(f"`{way}`", min(mine), min(theirs))
