"""A tab order that follows the screen, whatever the order in which widgets were made.

It goes by geometry, since PySide crashes on layout items that Qt has deleted.
"""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def _as_read(widgets: list[QWidget]) -> Iterator[QWidget]:
    """Row by row. A row is as deep as the widget that starts it."""
    waiting = sorted(widgets, key=lambda each: (each.y(), each.x()))
    while waiting:
        bottom = waiting[0].y() + max(1, waiting[0].height())
        yield from sorted((w for w in waiting if w.y() < bottom), key=lambda w: (w.x(), w.y()))
        waiting = [each for each in waiting if each.y() >= bottom]


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if layout := widget.layout():
        layout.activate()
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    inner = [
        each for each in widget.children() if isinstance(each, QWidget) and not each.isWindow()
    ]
    for child in _as_read(inner):
        yield from _stops(child)


def follow_layout(window: QWidget) -> None:
    for earlier, later in pairwise(_stops(window)):
        QWidget.setTabOrder(earlier, later)
