"""A small editor for script and function files, such as a handout's suppres.m."""

import re
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QPlainTextEdit

from nntool.engine.errors import NNToolError
from nntool.files.disk import read_text, write_text
from nntool.gui import theme, widgets
from nntool.gui.runner import Runner
from nntool.gui.widgets import Answer
from nntool.language.unparse import unparse_statement
from nntool.workbench import clicks

M_FILES = "Scripts and functions (*.m)"
_FUNCTION_NAME = re.compile(r"\s*(?:%.*\n\s*)*function\b(?:[^=\n(]*=)?\s*(\w+)")


class Editor(QDialog):
    def __init__(self, runner: Runner, path: Path | None, text: str = "") -> None:
        content = read_text(path) if path and path.exists() else ""
        super().__init__()
        self.runner, self.path = runner, path
        self.text, self.message = QPlainTextEdit(content), widgets.Message()
        self.text.setFont(theme.fixed_font())
        self.text.setAccessibleName("File text")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setTabStopDistance(4 * self.text.fontMetrics().horizontalAdvance(" "))
        self.text.modificationChanged.connect(self.setWindowModified)
        self._show_title()
        self.text.insertPlainText(text)
        save, run = (
            widgets.button("Save", self.save, "Ctrl+S"),
            widgets.button("Run", self._run, "F5"),
        )
        save.setShortcut(QKeySequence.StandardKey.Save)
        run.setShortcut("F5")
        footer = widgets.row(
            self.message, save, run, widgets.button("Close", self.reject), grow=self.message
        )
        self.setLayout(widgets.column(self.text, footer))
        self.resize(680, 480)

    def _show_title(self) -> None:
        self.setWindowTitle(f"Editor: {self.path.name if self.path else 'untitled'}[*]")

    def _function_name(self) -> str | None:
        match = _FUNCTION_NAME.match(self.text.toPlainText())
        return match[1] if match else None

    def save(self) -> bool:
        folder = self.runner.session.folder
        suggested = folder / f"{self._function_name() or 'untitled'}.m"
        if not (path := self.path or widgets.file_to_save(self, "Save", suggested, M_FILES)):
            return False
        try:
            write_text(path, self.text.toPlainText())
        except NNToolError as error:
            self.path = None
            self.message.say(str(error), "error")
            return False
        self.path = path
        self.text.document().setModified(False)
        self._show_title()
        if self._function_name() and path.parent.resolve() != folder.resolve():
            self.message.say(f"Saved. To call it, make {path.parent} the current folder.", "note")
        else:
            self.message.say(f"Saved {path.name}.", "good")
        return True

    def _run(self) -> None:
        on_disk = self.path and self.path.exists() and not self.text.document().isModified()
        if not (on_disk or self.save()) or self.path is None:
            return
        if self._function_name():
            self.message.say(
                f"This is a function. Call it at the prompt: {self.path.stem}(...)", "note"
            )
        else:
            line = unparse_statement(clicks.command("run", str(self.path)))
            self.runner.type(line, lambda outcome: self.message.report(outcome, "Done."))

    def may_close(self) -> bool:
        if not self.text.document().isModified():
            return True
        question = f"Save the changes to {self.path.name if self.path else 'this file'}?"
        answer = widgets.ask(self, "Editor", question, Answer.Save | Answer.Discard | Answer.Cancel)
        return self.save() if answer == Answer.Save else answer == Answer.Discard

    def reject(self) -> None:
        if self.may_close():
            self.text.document().setModified(False)
            super().reject()
