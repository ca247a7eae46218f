"""Every window fits a laptop, works from the keyboard, and names its controls."""

from itertools import pairwise

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QSpinBox, QTabBar, QWidget

from nntool.gui.dialogs.help_window import PAGES

OPENERS = [
    "Go to Prompt",
    "New Network...",
    "New Data...",
    "Import...",
    "Export...",
    "Rename...",
    "Split Data...",
    "Train...",
    "Explore...",
    "Help",
]


def controls(window):
    for widget in window.findChildren(QWidget):
        inner = isinstance(widget.parent(), QComboBox | QSpinBox | QTabBar) or widget.focusProxy()
        tabbed = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if tabbed and widget.isVisible() and widget.isEnabled() and not inner:
            yield widget


def nameless(widget):
    if widget.accessibleName() or isinstance(widget, QTabBar) or widget.inherits("QScrollArea"):
        return False
    face = QAccessible.queryAccessibleInterface(widget)
    if isinstance(widget, QAbstractButton):
        return not (widget.text() or widget.toolTip())
    return not face or face.text(QAccessible.Text.Name) in (
        "",
        getattr(widget, "currentText", str)(),
    )


def pages(window):
    yield window
    for bar in window.findChildren(QTabBar):
        for index in range(bar.count()):
            bar.setCurrentIndex(index)
            QApplication.processEvents()
            yield window


@pytest.mark.parametrize("opener", OPENERS)
def test_controls_have_names_and_the_window_fits(student, opener):
    student.enter("[nntool.inputs.p,nntool.targets.t] = wave_dataset;")
    student.enter("nntool.networks.n = newff(nntool.inputs.p,nntool.targets.t,2);")
    student.select("n")
    student.menu(opener)
    window = (student.window.windows.open or [student.window])[-1]
    unnamed = {repr(w) for page in pages(window) for w in controls(page) if nameless(w)}
    assert unnamed == set()
    least = window.minimumSizeHint()
    assert (least.width() <= 1350, least.height() <= 700) == (True, True)


def test_tab_goes_down_the_new_network_form(student, qtbot):
    student.menu("New Network...")
    dialog, order = student.dialog, []
    dialog.name.setFocus()
    while (widget := dialog.focusWidget()) not in order:
        order.append(widget)
        qtbot.keyClick(widget, Qt.Key.Key_Tab)
    tops = [widget.mapTo(dialog, widget.rect().center()).y() // 12 for widget in order]
    assert order[-1].text() == "Create"
    assert all(later >= earlier - 1 for earlier, later in pairwise(tops))


def test_the_manual_opens_and_can_be_searched(student, qtbot):
    student.menu("Help")
    window = student.dialog
    for title, path in PAGES.items():
        student.pick(window.contents, title)
        assert window.page.toPlainText().startswith(
            path.read_text(encoding="utf-8").splitlines()[0][2:]
        )
    student.fill("Search the manual", "nguyen-widrow")
    qtbot.keyClick(window.search, Qt.Key.Key_Return)
    assert window.contents.currentItem().text() == "Multilayer networks"
    assert window.page.textCursor().selectedText() == "Nguyen-Widrow"


def test_tab_reaches_every_parameter_before_the_buttons(student, qtbot):
    student.enter("nntool.networks.n = fitnet;")
    student.select("n")
    student.press("Train...")
    tab = student.tab("Train")
    student.choose("Training function", "TRAINRP")
    student.wait()
    student.tab("Training Parameters")
    fields, reached = list(tab.parameters.fields.values()), []
    fields[0].setFocus()
    for _ in fields:
        reached.append(student.dialog.focusWidget())
        qtbot.keyClick(reached[-1], Qt.Key.Key_Tab)
    assert reached == fields
