"""Renaming an item of the Manager."""

from PySide6.QtWidgets import QLineEdit, QWidget

from nntool.gui.dialogs.base import Dialog
from nntool.gui.runner import Runner
from nntool.gui.widgets import form, panel
from nntool.workbench import clicks


class RenameDialog(Dialog):
    def __init__(self, parent: QWidget, runner: Runner, old: str) -> None:
        super().__init__(parent, runner, f"Rename {old}")
        self.old, self.name = old, QLineEdit(old)
        self.name.selectAll()
        self.lay_out(panel(form({"New name": self.name})), [], "Rename", self._rename)
        self.resize(380, 130)

    def _rename(self) -> None:
        old, new = self.old, self.name.text().strip()
        self.apply(
            "Rename", lambda state: [clicks.move(old, new, clicks.role_of(state.manager, old))]
        )
