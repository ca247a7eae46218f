"""Starting Qt: for the window, or only to draw figures into files."""

import os
import signal
import sys
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from nntool.engine.errors import NNToolError
from nntool.figures.model import Figure, FigureKey
from nntool.gui import theme
from nntool.gui.plots.export import file_stem, save_figure
from nntool.library.resources import RESOURCES


def application() -> QApplication:
    running = QApplication.instance()
    app = running if isinstance(running, QApplication) else QApplication(["nntool"])
    app.setOrganizationName("NNTool Lab")
    app.setApplicationName("NNTool Lab")
    app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    app.setStyle("Fusion")
    return app


def open_window(file: Path | None) -> int:
    from pyqtgraph.util.garbage_collector import GarbageCollector

    from nntool.gui.main_window import MainWindow

    app = application()
    theme.apply(theme.chosen())
    # The window gets the interpreter back from a busy script within half a millisecond.
    sys.setswitchinterval(0.0005)
    # Qt objects must be freed on this thread, so the collector runs from a timer on it.
    collector = GarbageCollector(interval=2.0)
    window = MainWindow()
    sys.excepthook = lambda kind, error, trace: window.report_fault(error)
    signal.signal(signal.SIGINT, lambda number, frame: window.close())
    window.show()
    if file:
        window.documents.open_path(file)
    status = app.exec()
    collector.timer.stop()
    return status


def save_figures(figures: Mapping[FigureKey, Figure], folder: Path) -> None:
    """figure1.png, figure2.png, ... and ready-made plots under their titles."""
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise NNToolError(f"Cannot make the folder {folder}: {error.strerror}.") from None
    for key, figure in figures.items():
        save_figure(figure, folder / f"{file_stem(key)}.png")
