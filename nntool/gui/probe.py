"""Questions about the present state, answered beside the window without changing anything."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from shiboken6 import isValid

from nntool.gui.runner import Runner
from nntool.workbench.forms import Trial

PATIENCE_MILLISECONDS = 5000


class Probe(QObject):
    """Reports only the latest answer, and interrupts a job that takes too long."""

    ready = Signal(object)
    """What the job returned, or its exception."""

    def __init__(self, parent: QObject, runner: Runner) -> None:
        super().__init__(parent)
        self.runner = runner
        self._trial: Trial | None = None
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(self._interrupt)

    def _interrupt(self) -> None:
        if self._trial:
            self._trial.stop_requested = True

    def withdraw(self) -> None:
        self._interrupt()
        self._trial = None

    def ask(self, job: Callable[[Trial], object]) -> None:
        self.withdraw()
        self._trial = trial = Trial(self.runner.state, self.runner.session.folder)

        def done(result: object) -> None:
            if trial is self._trial and isValid(self):
                self.ready.emit(result)

        self._patience.start()
        self.runner.previews.submit(partial(job, trial), done)
