"""Frames of the real window, driven by mouse events, against their budgets."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider, QWidget

from benchmarks.measure import RANDOM, Row, peak_megabytes, regression
from nntool.figures.model import LEFT, WHOLE
from nntool.gui import theme
from nntool.gui.app import application, keep_responsive
from nntool.gui.explore.board import Board
from nntool.gui.main_window import MainWindow
from nntool.gui.plots.flat import FlatPlot

BUTTON = Qt.MouseButton.LeftButton
CLASSIFIERS = {
    "logistic": "[P,T] = gaussians_dataset(10000); net = train(newlogistic(P,T,0.1),P,T)",
    "RBF support vectors": "[P,T] = circles_dataset(300); net = newsvm(P,T)",
    "zoo, one-vs-one": "[P,T] = zoo_dataset; net = newovo(P,T,'svm')",
}
BUSY = {
    "training": "n = newlin([0 1],1,0,1e-6); n.trainFcn = 'trainr'; n.trainParam.epochs = Inf;"
    "n = train(n,1:99,1:99);",
    "a loop that prints": "while true, rand, end",
    "a loop that plots": "while true, plot(rand(1,50)), end",
}


def _until(condition: Callable[[], object]) -> None:
    while not condition():
        QApplication.processEvents()
        time.sleep(0.002)
    QTest.qWait(300)


def _frame(change: Callable[[int], object]) -> float:
    """The 95th percentile, in ms, of a change and the painting that it causes."""
    times = []
    for step in range(120):
        started = time.perf_counter()
        change(step)
        for _ in range(3):  # a plot asks for its repaint through one more event
            QApplication.processEvents()
        times.append(time.perf_counter() - started)
    return 1000 * float(np.percentile(times, 95))


def _drag(widget: QWidget, reach: QPoint) -> float:
    centre = widget.rect().center()
    QTest.mousePress(widget, BUTTON, pos=centre)
    frame = _frame(lambda step: QTest.mouseMove(widget, centre + reach * float(np.sin(step / 9))))
    QTest.mouseRelease(widget, BUTTON, pos=centre)
    return frame


def _explore(window: MainWindow, samples: int, inputs: int) -> Board:
    window.windows.close_all()
    P, T = regression(samples, inputs)
    window.runner.session.variables.update(P=P, T=T)
    window.runner.type("nntool.networks.n = newlind(P,T); plotsurface(nntool.networks.n)")
    _until(lambda: not window.runner.busy)
    explorer = window.windows.explore("n")
    explorer.resize(1342, 712)
    _until(lambda: explorer.board)
    assert explorer.board
    return explorer.board


def _million_epochs(board: Board) -> Iterator[Row]:
    learn = board.learn
    board.stage.model.set_vector(np.array([5.0, -5.0]))
    learn.rate.setText("0.0000001")
    learn.epochs.setText("1000000")

    def run() -> None:
        learn.back.setEnabled(True)
        learn.back.click()
        _until(lambda: learn.playback)

    memory = peak_megabytes(run)
    assert learn.scrubber.maximum() == 10**6
    frame = _frame(lambda step: learn.scrubber.setValue(int(RANDOM.integers(10**6))))
    yield Row("Scrub a run", "1,000,000 epochs", frame, "33 ms", 33)
    yield Row("Keep that run, peak memory", "1,000,000 epochs", memory, "200 MB", 200, "MB")


def _gaps_while(window: MainWindow, text: str) -> float:
    """The 95th percentile, in ms, of the time between ticks of a 16 ms timer."""
    ticks: list[float] = []
    timer, loop = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer), QEventLoop()
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    window.runner.type(text)
    timer.start()
    QTimer.singleShot(2500, loop.quit)
    loop.exec()
    assert window.runner.busy
    window.runner.stop()
    _until(lambda: not window.runner.busy)
    return 1000 * float(np.percentile(np.diff(ticks), 95))


def _regions(window: MainWindow, title: str, script: str) -> Row:
    window.windows.close_all()
    window.runner.type(f"{script}; nntool.networks.n = net;")
    _until(lambda: not window.runner.busy)
    board = window.windows.explore("n").board
    assert board
    _until(lambda: board.stage.terrain)
    start = board.stage.model.vector

    def shift(step: int) -> None:
        board.stage.model.set_values({len(start) - 1: start[-1] + np.sin(step / 9)})
        board.stage.edit(finished=False)

    size = "{1:,} x {0}".format(*board.stage.model.samples.inputs.shape)
    return Row(f"Redraw regions, {title}", size, _frame(shift), "33 ms", 33)


def rows() -> Iterator[Row]:
    if "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    theme.apply("Light")
    keep_responsive()
    window = MainWindow()
    window.resize(1350, 720)
    window.show()
    window.reset_layout()
    for samples, inputs, budget in (12, 1, 16), (100_000, 1, 33), (100_000, 3, 33):
        board, size = _explore(window, samples, inputs), f"{samples:,} x {inputs}"
        row = partial(Row, size=size, peer=f"{budget} ms", theirs=budget)
        sliders = board.findChildren(QSlider)
        slider = next(s for s in sliders if s.accessibleName() == "b slider")
        yield row("Drag a weight's slider", ours=_drag(slider, QPoint(40, 0)))
        flat = board.map.plots[WHOLE]
        assert isinstance(flat, FlatPlot)
        yield row("Drag the point on the map", ours=_drag(flat.viewport(), QPoint(60, 40)))
        if samples == 12:
            yield from _million_epochs(board)
    window.windows.close_all()
    frame = _drag(window.figures.view.plots[LEFT], QPoint(120, 30))
    yield Row("Rotate the error surface", "51 x 51", frame, "60 frames a second", 1000 / 60)
    yield from (_regions(window, title, script) for title, script in CLASSIFIERS.items())
    window.windows.close_all()
    for task, text in BUSY.items():
        yield Row(f"Frame gap during {task}", "", _gaps_while(window, text), "33 ms", 33)
    window.runner.shut_down()
