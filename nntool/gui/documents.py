"""New, Open and Save, and the question that guards unsaved work."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nntool.gui import remembered, widgets
from nntool.gui.runner import Done, Runner
from nntool.gui.widgets import Answer
from nntool.workbench.workbench import Outcome


class Documents:
    def __init__(self, window: QWidget, runner: Runner, say: Callable[[str], None]) -> None:
        self.window, self.runner, self.bench, self.say = window, runner, runner.bench, say

    def after_asking(self, go_on: Callable[[], object]) -> None:
        """Call `go_on` once the open work is saved, or the user has given it up."""
        if not (self.bench.has_unsaved_work or self.runner.busy):
            go_on()
            return
        name = self.bench.path.name if self.bench.path else "this work"
        running = "A command is still running, and will be stopped. " * self.runner.busy
        answers = Answer.Save | Answer.Discard | Answer.Cancel
        answer = widgets.ask(
            self.window, "Unsaved Work", f"{running}Save the changes to {name}?", answers
        )
        if answer in (Answer.Save, Answer.Discard):
            self.runner.stop()
            self.save(go_on) if answer == Answer.Save else go_on()

    def new(self) -> None:
        self.after_asking(lambda: self.runner.submit(self.bench.new))

    def open(self) -> None:
        folder = self.runner.session.folder
        if path := widgets.file_to_open(self.window, "Open", folder, widgets.NPZ_FILES):
            self.after_asking(lambda: self.open_path(path))

    def open_path(self, path: Path) -> None:
        def done(outcome: Outcome) -> None:
            if outcome.error or outcome.notes:
                text = outcome.error.message if outcome.error else "\n".join(outcome.notes[:20])
                widgets.ask(self.window, "Open", text)
            if not outcome.error:
                remembered.note_file(path)
                self.say(f"Opened {path.name}.")

        self.runner.submit(lambda: Outcome(notes=self.bench.open(path.absolute())), done)

    def save(self, then: Callable[[], object] | None = None) -> None:
        self._write(self.bench.path or self._choose_path(), then)

    def save_as(self) -> None:
        self._write(self._choose_path(), None)

    def _choose_path(self) -> Path | None:
        suggested = self.bench.path or self.runner.session.folder / "lab.npz"
        return widgets.file_to_save(self.window, "Save", suggested, widgets.NPZ_FILES)

    def confirm(self, path: Path, then: Callable[[], object] | None = None) -> Done:
        """Tell the user how writing `path` ended."""

        def done(outcome: Outcome) -> None:
            if outcome.error:
                widgets.ask(self.window, "Save", outcome.error.message)
                return
            self.say(f"Saved {path.name}.")
            if then:
                then()

        return done

    def _write(self, path: Path | None, then: Callable[[], object] | None) -> None:
        if path is not None:

            def saved() -> None:
                remembered.note_file(path)
                if then:
                    then()

            self.runner.submit(lambda: self.bench.save(path), self.confirm(path, saved))
