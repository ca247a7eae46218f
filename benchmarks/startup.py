"""From a cold process to a painted window, or to the end of a script."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Row, milliseconds

ROOT = Path(__file__).resolve().parents[1]
LEAVE = """
import os, sys
def leave(*unused):
    sys.modules["PySide6.QtWidgets"].QApplication.processEvents()
    if sys.platform == "linux":
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], flush=True)
    os._exit(0)
"""
EMPTY = f"{LEAVE}import pyqtgraph as pg; pg.mkQApp(); w = pg.PlotWidget(); w.show(); leave()"
OURS = f"""{LEAVE}
import nntool.terminal, nntool.gui.app
nntool.gui.app.QApplication.exec = leave
from nntool.cli import main; main([])
"""


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        environment = os.environ | dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), folder)
        if "DISPLAY" not in environment:
            environment.setdefault("QT_QPA_PLATFORM", "offscreen")

        def run(*words: str) -> bytes:
            return subprocess.check_output([sys.executable, *words], cwd=ROOT, env=environment)

        (script := Path(folder) / "one.m").write_text("x = 1;")
        commands = (
            ("main.py", "run", str(script)),
            ("-c", "import numpy"),
            ("-c", OURS),
            ("-c", EMPTY),
        )
        ran, numpy, ours, empty = (milliseconds(partial(run, *words), 4) for words in commands)
        yield Row("`nntool run`", "one line", ran, "`import numpy`", numpy)
        yield Row("Open the window", "", ours, "an empty pyqtgraph window", empty)
        if kilobytes := run("-c", OURS).strip():
            yield Row("Its peak memory", "", int(kilobytes) / 1000, "200 MB", 200, "MB")
