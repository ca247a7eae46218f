"""A field for the command language, with colours and Tab completion."""

import os
import re

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QSyntaxHighlighter, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit

from nntool.gui import theme
from nntool.gui.runner import Runner
from nntool.language.lexer import KEYWORDS
from nntool.workbench.completion import completions

LONGEST_COLOURED = 2000
_TOKEN = re.compile(
    r"""(?P<good>%.*|\.\.\..*)|(?P<note>"[^"]*"?|(?<![\w)\]}'.])'(?:[^']|'')*'?)"""
    rf"|(?<![\w.])(?P<accent>{'|'.join(KEYWORDS)})\b"
)
"""Comments, text and keywords, each under the name of its tone."""


class Highlighter(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        colors, marker = theme.colors(), text.strip()
        depth = max(0, self.previousBlockState()) + (marker == "%{")
        self.setCurrentBlockState(depth - (marker == "%}" and depth > 0))
        if depth:
            self.setFormat(0, 2 * len(text), colors.plotted(colors.good))
            return
        for match in _TOKEN.finditer(text[:LONGEST_COLOURED]):
            start, length = (
                len(part.encode("utf-16-le", "replace")) // 2
                for part in (text[: match.start()], match[0])
            )
            self.setFormat(start, length, colors.plotted(getattr(colors, match.lastgroup or "ink")))


class CodeEdit(QPlainTextEdit):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.runner, self._typed = runner, ""
        self.setFont(theme.fixed_font())
        self.highlighter = Highlighter(self.document())
        self._names = QStringListModel(self)
        self.completer = QCompleter(self._names, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._insert)

    def _insert(self, text: str) -> None:
        cursor = self.textCursor()
        cursor.movePosition(
            QTextCursor.MoveOperation.Left, QTextCursor.MoveMode.KeepAnchor, len(self._typed)
        )
        cursor.insertText(text)
        self._typed = text

    def completes(self, event: QKeyEvent) -> bool:
        """Whether the key belongs to completion, and has been dealt with."""
        popup, key, cursor = self.completer.popup(), event.key(), self.textCursor()
        assert popup
        if popup.isVisible():
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab, Qt.Key.Key_Escape):
                event.ignore()  # the list acts on these
                return True
            popup.hide()
        before = cursor.block().text()[: cursor.positionInBlock()]
        if key != Qt.Key.Key_Tab or cursor.hasSelection() or not before.strip():
            return False
        self._typed, found = completions(before, self.runner.state, self.runner.session.folder)
        if found and len(shared := os.path.commonprefix(found)) >= len(self._typed):  # noqa: RUF071
            self._insert(shared)
        if len(found) > 1:
            self._names.setStringList(found[:200])
            place = self.cursorRect()
            place.setWidth(popup.sizeHintForColumn(0) + 30)
            self.completer.complete(place)
            popup.setCurrentIndex(self.completer.completionModel().index(0, 0))
        return bool(found or self._typed)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.highlighter.rehighlight()
        super().changeEvent(event)
