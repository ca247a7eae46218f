"""The line where commands are typed. It grows for a statement that is not finished."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from nntool.gui import theme
from nntool.language.errors import ParseError
from nntool.language.parser import parse

MOST_LINES = 8
LONGEST_CHECKED = 50_000  # longer text was pasted whole, and parsing it here would stall the window


def is_unfinished(text: str) -> bool:
    try:
        parse(text[: 0 if len(text) > LONGEST_CHECKED else None])
    except ParseError as error:
        return error.unfinished
    return False


class Prompt(QPlainTextEdit):
    entered = Signal(str)
    interrupted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.recalled: list[str] = []
        self._position, self._draft = 0, ""
        self.setFont(theme.fixed_font())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)  # a dropped file is for the main window
        self.setAccessibleName("Command")
        self.setPlaceholderText("Type a command, or help, and press Enter")
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), 1), MOST_LINES)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 10)

    def offer(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def _recall(self, step: int) -> None:
        """The previous or next command that starts with what was typed."""
        if self._position == len(self.recalled):
            self._draft = self.toPlainText()
        places = range(self._position + step, len(self.recalled) if step > 0 else -1, step)
        found = next((i for i in places if self.recalled[i].startswith(self._draft)), None)
        if found is not None or step > 0:
            self._position = len(self.recalled) if found is None else found
            self.offer(self._draft if found is None else self.recalled[found])

    def _enter(self) -> None:
        text = self.toPlainText()
        if is_unfinished(text):
            self.moveCursor(QTextCursor.MoveOperation.End)
            self.insertPlainText("\n")
            return
        self.clear()
        if text.strip():
            self.setPlaceholderText("")
            if self.recalled[-1:] != [text]:
                self.recalled.append(text)
            self.entered.emit(text)
        self._position = len(self.recalled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.insertPlainText("\n") if shifted else self._enter()
        elif key == Qt.Key.Key_Up and cursor.blockNumber() == 0:
            self._recall(-1)
        elif key == Qt.Key.Key_Down and cursor.blockNumber() == self.blockCount() - 1:
            self._recall(1)
        elif key == Qt.Key.Key_Escape:
            self.clear()
            self._position = len(self.recalled)
        elif event.matches(QKeySequence.StandardKey.Copy) and not cursor.hasSelection():
            self.interrupted.emit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        # With nothing typed, Undo and Redo belong to the main window.
        if event.type() == QEvent.Type.ShortcutOverride and self.document().isEmpty():
            keys = QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo
            if isinstance(event, QKeyEvent) and any(map(event.matches, keys)):
                event.ignore()
                return True
        return super().event(event)
