"""What every dialog shares: it stays open beside the main window, and reports inline."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from nntool.gui.runner import Runner
from nntool.gui.widgets import Message, button, column, row
from nntool.workbench.state import State
from nntool.workbench.workbench import Click, Outcome


class Dialog(QDialog):
    def __init__(self, parent: QWidget, runner: Runner, title: str) -> None:
        super().__init__(parent)
        self.runner, self.message = runner, Message()
        self.main_button = QPushButton()
        self.setWindowTitle(title)

    def lay_out(
        self, body: QWidget, others: list[QWidget], text: str, action: Callable[[], None]
    ) -> None:
        """`body` above the message, and a row of buttons that ends with Cancel and the action."""
        self.main_button.setText(text)
        self.main_button.clicked.connect(lambda: action())
        self.main_button.setDefault(True)
        buttons = row(*others, None, button("Cancel", self.reject), self.main_button)
        self.setLayout(column(body, self.message, buttons, grow=body))

    def apply(self, label: str, build: Callable[[State], Click]) -> None:
        """Run a click, and close if it works. After an error everything typed is still here."""
        self.setEnabled(False)
        self.runner.click(label, build, self.finish)

    def finish(self, outcome: Outcome) -> None:
        self.setEnabled(True)
        self.message.report(outcome)
        if not (outcome.error or outcome.stopped):
            self.accept()


def free_name(stem: str, state: State) -> str:
    numbers = range(1, len(state.manager.items) + 2)
    return next(name for n in numbers if (name := f"{stem}{n}") not in state.manager.items)
