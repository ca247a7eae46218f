"""The main window's actions as a table, and the menus made from it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QKeySequence

from nntool.explain.formulas import FORMS
from nntool.gui import widgets
from nntool.gui.sharing import Sharing
from nntool.workbench.data_sets import DATA_SETS
from nntool.workbench.labs import lab_title, shipped_labs
from nntool.workbench.plots import PLOTS

if TYPE_CHECKING:
    from nntool.gui.main_window import MainWindow

Key = QKeySequence.StandardKey


class Spec(NamedTuple):
    text: str
    run: Callable[[], object]
    tip: str
    keys: str | Key = ""
    icon: str = ""
    needs: str = ""
    """"items", "selection", "network", "lab", "script", "undo", "redo" or "busy"."""


def menus(w: "MainWindow") -> dict[str, list[Spec | None]]:
    """None is a separator."""
    runner, files, show = w.runner, w.documents, w.windows.make
    sharing = Sharing(w, files)

    def copy(form: str) -> None:
        sharing.copy(w.selected, form)

    def tab(title: str) -> Callable[[], object]:
        return lambda: w.windows.network(w.selected, title)

    # fmt: off
    return {
        "&File": [
            Spec("New", files.new, "Start with an empty Manager and workspace", Key.New),
            Spec("Open...", files.open, "Open saved work", Key.Open, "open"),
            Spec("Save", w.save, "Save your work, or the script that you are in", Key.Save,
                 "save"),
            Spec("Save As...", files.save_as, "Save under another name", "Ctrl+Shift+S"),
            None,
            Spec("Import...", lambda: show("import"),
                 "Bring a table, a MAT-file or a variable into the Manager", "Ctrl+I"),
            Spec("Export...", lambda: show("export", w.manager.selected),
                 "Copy to the workspace, a file or the clipboard", "Ctrl+E", needs="items"),
            None,
            Spec("Save History as Script...", sharing.save_history, "It repeats the work"),
            Spec("Export Report as HTML...", partial(sharing.save_report, "html"),
                 "Data, networks, errors, figures and commands in one file"),
            Spec("Export Report as PDF...", partial(sharing.save_report, "pdf"),
                 "Data, networks, errors, figures and commands in one file"),
            None,
            Spec("New Script", lambda: w.desk.edit(), "Write a script or a function file",
                 "Ctrl+Shift+M", "script"),
            Spec("Open Script...", lambda: w.desk.choose_script(), "Edit an .m file",
                 "Ctrl+Shift+O"),
            Spec("Run Script", lambda: w.desk.run(), "Save and run the script that is shown", "F5",
                 needs="script"),
            Spec("Current Folder...", w.choose_folder, "Where function files are looked for"),
            None,
            Spec("Quit", w.close, "Close NNTool Lab", "Ctrl+Q"),
        ],
        "&Edit": [
            Spec("Undo", w.undo, "Take back the last click or command", Key.Undo, "undo", "undo"),
            Spec("Redo", w.redo, "Do it again", Key.Redo, "redo", "redo"),
            Spec("Paste Data...", w.paste_data, "Import cells from a spreadsheet", Key.Paste),
            None,
            Spec("View", lambda: w.windows.item(w.selected), "View or edit the selected item",
                 needs="selection"),
            Spec("Rename...", lambda: show("rename", w.selected),
                 "Rename the selected item", "F2", needs="selection"),
            Spec("Delete", w.delete, "Delete the selected item", Key.Delete, needs="selection"),
            None,
            Spec("Stop", runner.stop, "Stop the running command or training", "Ctrl+.",
                 "stop", "busy"),
        ],
        "&Network": [
            Spec("New Network...", lambda: show("network"), "Create a network",
                 "Ctrl+Shift+N"),
            Spec("New Data...", lambda: show("data"), "Type or paste", "Ctrl+D"),
            Spec("Split Data...", lambda: show("split"),
                 "Set test samples aside, class by class"),
            None,
            Spec("Initialize...", tab("Initialize"), "Start the weights afresh", needs="network"),
            Spec("Simulate...", tab("Simulate"), "Compute outputs", "Ctrl+R", needs="network"),
            Spec("Train...", tab("Train"), "Learn from all samples", "Ctrl+T", needs="network"),
            Spec("Adapt...", tab("Adapt"), "Learn one time step at a time", needs="network"),
            Spec("Weights...", tab("Weights"), "View and set weights", needs="network"),
            Spec("Classes...", tab("Classes"), "Regions, confusion and ROC", needs="network"),
            Spec("Explore...", lambda: w.windows.explore(w.selected),
                 "Move the weights by hand, and watch them learn", "Ctrl+Shift+E", needs="network"),
            None,
            *(Spec(f"Copy as {title}", partial(copy, form), "Put it on the clipboard",
                   needs="network") for form, title in FORMS.items()),
        ],
        "&Data Sets": [
            Spec(each.title, partial(w.load, each), "Store it in the Manager") for each in DATA_SETS
        ],
        "&Labs": [
            *(Spec(lab_title(path), partial(w.open_lab, path), "A guided lab")
              for path in shipped_labs()),
            None,
            Spec("Open Lab File...", w.choose_lab, "A lab that your lecturer wrote"),
            Spec("Save a Copy of This Lab...", lambda: w.lab.save_copy(), "To edit", needs="lab"),
        ],
        "&Plot": [Spec(p.label, partial(w.plot, p), p.help, needs="network") for p in PLOTS],
        "&View": [
            Spec("Go to Prompt", w.focus_prompt, "Put the cursor in the Command Window", "Ctrl+L"),
            Spec("Reset Layout", w.reset_layout, "Put the panes back where they were"),
            None,
        ],
        "&Help": [
            Spec("Help", lambda: show("help"), "How to use NNTool Lab", "F1"),
            Spec("List Commands", lambda: runner.type("help"), "Print every command's name"),
            Spec("Run the Example", w.run_example, "Fit a line to a few samples, and plot it"),
            Spec("About", w.about, "Version and licence"),
        ],
    }
    # fmt: on


def make_action(window: "MainWindow", spec: Spec) -> QAction:
    action = QAction(spec.text, window)
    action.setStatusTip(spec.tip)
    action.setToolTip(spec.tip)
    action.setData(spec.needs)
    if isinstance(spec.keys, str):
        action.setShortcut(spec.keys)
    else:
        action.setShortcuts(spec.keys)
    if spec.icon:
        action.setIcon(widgets.icon(spec.icon))
    action.triggered.connect(lambda: spec.run())
    return action
