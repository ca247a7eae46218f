"""A tab order that follows the layout, whatever the order in which widgets were made."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QTabWidget, QWidget


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if inner := item.widget():
            yield from _stops(inner)
        elif nested := item.layout():
            yield from _laid_out(nested)


def _stops(widget: QWidget | None) -> Iterator[QWidget]:
    if isinstance(widget, QTabWidget | QSplitter):
        yield from [widget.tabBar()] if isinstance(widget, QTabWidget) else []
        for index in range(widget.count()):
            yield from _stops(widget.widget(index))
    elif isinstance(widget, QScrollArea):
        yield from _stops(widget.widget())
    elif widget:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        if layout := widget.layout():
            yield from _laid_out(layout)


def follow_layout(window: QWidget) -> None:
    for earlier, later in pairwise(_stops(window)):
        QWidget.setTabOrder(earlier, later)
