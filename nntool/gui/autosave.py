"""Automatic copies of unsaved work, and the offer to recover one after a crash.

Each running window owns one folder and holds its lock. A folder whose lock can be taken was left by
a window that died.
"""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from nntool.files.disk import write_text
from nntool.gui import widgets
from nntool.gui.runner import Worker
from nntool.gui.widgets import Answer
from nntool.workbench.state import State
from nntool.workbench.workbench import Outcome

if TYPE_CHECKING:
    from nntool.gui.main_window import MainWindow

EVERY_MILLISECONDS = 2000
WORK, ABOUT = "work.npz", "about.json"

Snapshot = tuple[State | None, dict[str, Any]]
"""The work if it is unsaved, and its file, its folder and the unsaved scripts."""


def usual_place() -> Path:
    place = QStandardPaths.StandardLocation.AppLocalDataLocation
    return Path(QStandardPaths.writableLocation(place)) / "recovery"


class _Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.lock = path, QLockFile(f"{path}.lock")
        self.lock.setStaleLockTime(0)  # only a dead process gives it up, not a slow one

    def write(self, state: State | None, about: dict[str, Any]) -> None:
        from nntool.workbench.saving import write_state

        self.path.mkdir(parents=True, exist_ok=True)
        write_state(state, self.path / WORK) if state else (self.path / WORK).unlink(
            missing_ok=True
        )
        write_text(self.path / ABOUT, json.dumps(about))

    def about(self) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            return dict(json.loads((self.path / ABOUT).read_text(encoding="utf-8")))
        return {}

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self.lock.unlock()


class Autosave(QObject):
    def __init__(self, window: "MainWindow", place: Path) -> None:
        super().__init__(window)
        self.window, self.place, self.worker = window, place, Worker(self)
        with suppress(OSError):  # the first copy will say so
            place.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.own = _Folder(place / os.urandom(8).hex())
        self.own.lock.tryLock(0)
        self._kept, self._has_failed = self._snapshot(), False
        self._recovered: list[_Folder] = []
        self.timer = QTimer(self, interval=EVERY_MILLISECONDS)
        self.timer.timeout.connect(self.keep)
        self.timer.start()

    def _snapshot(self) -> Snapshot:
        bench, editors = self.window.runner.bench, self.window.desk.editors
        edited = [each for each in editors if each.text.document().isModified()]
        return bench.state if bench.has_unsaved_work else None, {
            "file": str(bench.path or ""),
            "folder": str(bench.session.folder),
            "scripts": [[str(each.path or ""), each.text.toPlainText()] for each in edited],
        }

    def keep(self) -> None:
        """On its own thread, so that it also runs during a long training."""
        if self.worker.busy or (snapshot := self._snapshot()) == self._kept:
            return
        started, replaced = time.perf_counter(), list(self._recovered)

        def done(error: object) -> None:
            spent = int(1000 * (time.perf_counter() - started))
            self.timer.setInterval(max(EVERY_MILLISECONDS, 10 * spent))
            if error is None:
                self._kept = snapshot
                for folder in replaced:
                    folder.remove()
                    self._recovered.remove(folder)
            elif not self._has_failed:
                self.window.warn(f"There is no automatic copy of your work, so save it. {error}")
            self._has_failed = error is not None

        self.worker.submit(lambda: self.own.write(*snapshot), done)

    def _abandoned(self) -> Iterator[tuple[float, _Folder]]:
        with suppress(OSError):
            for path in {path.with_suffix("") for path in self.place.iterdir()} - {self.own.path}:
                if (folder := _Folder(path)).lock.tryLock(0):
                    if (path / WORK).exists() or folder.about().get("scripts"):
                        yield path.stat().st_mtime, folder
                    else:
                        folder.remove()

    def offer_recovery(self) -> bool:
        """The newest first. Cancel leaves a copy for the next start."""
        for when, folder in sorted(self._abandoned(), key=lambda pair: -pair[0]):
            name = Path(folder.about().get("file") or "untitled work").name
            question = (
                f"NNTool Lab did not close properly. Open its automatic copy of {name}, "
                f"from {datetime.fromtimestamp(when):%Y-%m-%d %H:%M}?"
            )
            answers = Answer.Open | Answer.Discard | Answer.Cancel
            answer = widgets.ask(self.window, "Recover Work", question, answers)
            if answer == Answer.Open:
                self._recover(folder)
                return True
            folder.remove() if answer == Answer.Discard else folder.lock.unlock()
        return False

    def _recover(self, folder: _Folder) -> None:
        """The old copy goes only once this window has made its own."""
        about, runner = folder.about(), self.window.runner
        for file, text in about.get("scripts", ()):
            if editor := self.window.desk.edit(file):
                editor.text.selectAll()
                editor.text.insertPlainText(text)

        def job() -> None:
            if os.path.isdir(about.get("folder", "")):  # noqa: PTH112
                runner.session.folder = Path(about["folder"])
            if (copy := folder.path / WORK).exists():
                runner.bench.recover(copy, Path(about["file"]) if about.get("file") else None)

        def done(outcome: Outcome) -> None:
            if outcome.error:
                widgets.ask(self.window, "Recover Work", outcome.error.message)
            else:
                self._recovered.append(folder)

        runner.submit(job, done)

    def close(self) -> None:
        """The user has saved the work, or given it up."""
        self.timer.stop()
        self.worker.shut_down()
        for folder in self.own, *self._recovered:
            folder.remove()
