"""The middle of the main window: the Manager, and beside it a tab for each script being edited."""

from pathlib import Path

from PySide6.QtWidgets import QTabBar, QTabWidget, QWidget

from nntool.engine.errors import NNToolError
from nntool.gui import remembered, widgets
from nntool.gui.panes.editor import M_FILES, Editor
from nntool.gui.runner import Runner


class Desk(QTabWidget):
    def __init__(self, runner: Runner, manager: QWidget) -> None:
        super().__init__(documentMode=True, tabsClosable=True, tabBarAutoHide=True)
        self.runner = runner
        self.addTab(manager, "Manager")
        for side in QTabBar.ButtonPosition:
            self.tabBar().setTabButton(0, side, None)
        self.tabCloseRequested.connect(self._close)

    @property
    def editors(self) -> list[Editor]:
        return [page for i in range(self.count()) if isinstance(page := self.widget(i), Editor)]

    @property
    def editor(self) -> Editor | None:
        return page if isinstance(page := self.currentWidget(), Editor) else None

    def edit(self, file: str = "", text: str = "") -> Editor | None:
        path = (self.runner.session.folder / file).resolve() if file else None
        editor = next((e for e in self.editors if e.path and e.path.resolve() == path), None)
        if editor is None:
            try:
                editor = Editor(self.runner, path, text)
            except NNToolError as error:
                widgets.ask(self, "Editor", str(error))
                return None
            self.addTab(editor, "")
            if path and path.exists():
                remembered.note_file(path)
            editor.renamed.connect(self._show_titles)
            editor.failed_at.connect(self.show_line)
            self._show_titles()
        self.setCurrentWidget(editor)
        editor.setFocus()
        return editor

    def show_line(self, file: str, line: int) -> None:
        if editor := self.edit(file):
            editor.text.show_line(line)

    def choose_script(self) -> None:
        folder: Path = self.runner.session.folder
        if path := widgets.file_to_open(self, "Open Script", folder, M_FILES):
            self.edit(str(path))

    def run(self) -> None:
        if self.editor:
            self.editor.run()

    def _show_titles(self) -> None:
        for editor in self.editors:
            self.setTabText(self.indexOf(editor), editor.title.replace("&", "&&"))

    def _close(self, index: int) -> bool:
        page = self.widget(index)
        self.setCurrentIndex(index)
        if closes := isinstance(page, Editor) and page.may_close():
            self.removeTab(index)
            assert page
            page.deleteLater()
        return closes

    def close_editors(self) -> bool:
        """False if the user wants to keep one."""
        return all(self._close(self.indexOf(editor)) for editor in self.editors)
