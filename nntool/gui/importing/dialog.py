"""Import or Load to Network/Data Manager."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QListWidget, QRadioButton, QWidget

from nntool.files.archive import Archive
from nntool.gui import widgets
from nntool.gui.dialogs.base import Dialog
from nntool.gui.dialogs.data_editor import DATA_ROLES, RoleChoice
from nntool.gui.runner import Runner
from nntool.gui.widgets import column, group, row
from nntool.language import syntax
from nntool.language.statements import as_script_error
from nntool.language.values import Value
from nntool.library import storage
from nntool.library.network_value import NetworkValue
from nntool.workbench import clicks
from nntool.workbench.forms import summary
from nntool.workbench.state import State
from nntool.workbench.workbench import Click


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, runner: Runner, variable: str = "") -> None:
        super().__init__(parent, runner, "Import or Load to Network/Data Manager")
        self.offered: dict[str, tuple[Value, str]] = {}
        self.path: Path | None = None
        self.from_workspace = QRadioButton("Import from workspace")
        self.from_workspace.setChecked(True)
        self.from_file = QRadioButton("Load from disk file")
        self.file, self.name = QLineEdit(placeholderText="File name (.npz)"), QLineEdit()
        self.variables, self.details = QListWidget(), widgets.Message()
        self.variables.setAccessibleName("Select a Variable")
        self.roles = RoleChoice(self, "Import As", ("networks", *DATA_ROLES))
        browse = widgets.button("Browse...", self._browse)
        body = row(
            group("Source", column(self.from_workspace, self.from_file, self.file, browse, None)),
            group("Select a Variable", column(self.variables, self.details)),
            group("Destination", column(widgets.form({"Name": self.name}), self.roles.box)),
        )
        self.lay_out(widgets.panel(widgets.tight(body, 8)), [], "Import", self._import)
        self.from_workspace.toggled.connect(self._read_source)
        self.file.textEdited.connect(lambda: self.from_file.setChecked(True))
        self.file.editingFinished.connect(self._read_source)
        self.variables.currentTextChanged.connect(self._choose)
        self._read_source()
        if variable in self.offered:
            self.variables.setCurrentRow(list(self.offered).index(variable))
        self.resize(720, 400)

    def _browse(self) -> None:
        if path := widgets.file_to_open(
            self, "Load", self.runner.session.folder, widgets.NPZ_FILES
        ):
            self.file.setText(str(path))
            self.from_file.setChecked(True)
            self._read_source()

    def _read_source(self) -> None:
        session, name = self.runner.session, self.file.text().strip()
        self.main_button.setText("Import" if self.from_workspace.isChecked() else "Load")
        if self.from_workspace.isChecked():
            self.path = None
            self._offer(
                {n: (value, "") for n, value in sorted(self.runner.state.variables.items())}
            )
            self.message.say("" if self.offered else "The command workspace has no variables yet.")
        elif (path := session.path_of(name, ".npz") if name else None) != self.path or not path:
            self.path = path
            self._offer({})
            self.message.say("Reading..." if path else "Choose a file with Browse.")
            if path:
                self.runner.previews.submit(
                    partial(storage.fetch, path, session), partial(self._loaded, path)
                )

    def _loaded(self, path: Path, archive: Archive | Exception) -> None:
        if path != self.path:
            return
        if isinstance(archive, Exception):
            self.path = None
            self.message.say(as_script_error(archive).message, "error")
            return
        self._offer(storage.contents(archive))
        self.message.say(" ".join(archive.skipped.values()), "note")

    def _offer(self, offered: dict[str, tuple[Value, str]]) -> None:
        self.variables.clear()
        self.offered = offered
        self.variables.addItems(list(offered))
        self.variables.setCurrentRow(0)
        self.main_button.setEnabled(bool(offered))

    def _choose(self, name: str) -> None:
        self.name.setText(name)
        self.details.say(summary(self.offered[name][0]) if name else "")
        if name:
            value, role = self.offered[name]
            is_network = isinstance(value, NetworkValue)
            for each, radio in zip(self.roles.roles, self.roles.buttons(), strict=True):
                radio.setEnabled((each == "networks") == is_network)
            if role or is_network != (self.roles.role == "networks"):
                self.roles.choose(role or ("networks" if is_network else "inputs"))

    def _import(self) -> None:
        variable, name, role = (
            self.variables.currentItem().text(),
            self.name.text().strip(),
            self.roles.role,
        )
        source = clicks.from_file(self.path, variable) if self.path else syntax.Name(variable)

        def build(state: State) -> Click:
            state.manager.require_free(name)
            return [clicks.assign(clicks.item(role, name), source)]

        self.apply("Import", build)
