"""The built-in help page."""

from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from nntool.engine.resources import RESOURCES
from nntool.gui.widgets import button, column, row


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("NNTool Lab Help")
        self.page = QTextBrowser()
        self.page.document().setDocumentMargin(16)
        self.page.setMarkdown((RESOURCES / "help.md").read_text(encoding="utf-8"))
        self.setLayout(column(self.page, row(None, button("Close", self.reject))))
        self.resize(720, 580)
