"""The first screen: where a newcomer begins."""

from collections.abc import Callable

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QScrollArea

from nntool.gui.widgets import Message, button, column, heading, panel


class StartPage(QScrollArea):
    def __init__(self, steps: list[tuple[str, str, Callable[[], object]]]) -> None:
        """Each step is a button's text, what it is for, and its action."""
        super().__init__()
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setSpacing(12)
        for number, (text, purpose, action) in enumerate(steps):
            grid.addWidget(button(text, action), number, 0)
            grid.addWidget(Message(purpose, "ink"), number, 1)
        layout = column(
            heading("Start here", 1.6),
            Message(
                "Following a lab handout? Its buttons are in the Network/Data Manager, and its "
                ">> lines go in the Command Window. Plots will appear in this pane.",
                "ink",
            ),
            grid,
            None,
        )
        layout.setContentsMargins(22, 16, 22, 12)
        layout.setSpacing(12)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setWidget(page := panel(layout))
        page.setBackgroundRole(QPalette.ColorRole.Base)
        self.setWidgetResizable(True)
