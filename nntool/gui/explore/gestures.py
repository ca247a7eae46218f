"""What the mouse does on Explore's plots. Whatever it does not take still pans and zooms."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent

from nntool.engine.errors import NNToolError
from nntool.engine.simulation import forward
from nntool.gui.explore.stage import Stage
from nntool.gui.plots.flat import FlatPlot

REACH = 9  # pixels
Drag = Callable[[float, float], None]


class Gestures(QObject):
    def __init__(self, plot: FlatPlot, stage: Stage) -> None:
        super().__init__(plot)
        self.plot, self.stage = plot, stage
        self._drag: Drag | None = None
        plot.viewport().installEventFilter(self)

    def grip(self, position: QPointF) -> Drag | None:
        """What a drag from here would do."""
        raise NotImplementedError

    def click(self, event: QMouseEvent) -> bool:
        """A right click or a double click. Gives whether it did something."""
        return False

    def pressed(self, x: float, y: float) -> None:
        """A drag begins."""

    def released(self) -> None:
        self.stage.edit(finished=True)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        position, kind = event.position(), event.type()
        inside = self.plot.contains(position)
        if kind == QEvent.Type.MouseMove:
            if self._drag:
                self._drag(*self.plot.data_at(position))
                self.stage.edit(finished=False)
            elif event.buttons() == Qt.MouseButton.NoButton:
                held = inside and self.grip(position)
                shape = Qt.CursorShape.PointingHandCursor if held else Qt.CursorShape.ArrowCursor
                self.plot.viewport().setCursor(shape)
            return self._drag is not None
        if kind == QEvent.Type.MouseButtonRelease:
            dragged, self._drag = self._drag, None
            if dragged:
                self.released()
            return dragged is not None
        if not inside or self.click(event):
            return inside
        if kind == QEvent.Type.MouseButtonPress and event.button() == Qt.MouseButton.LeftButton:
            self._drag = self.grip(position)
            self.pressed(*self.plot.data_at(position))
        return self._drag is not None


class MapGestures(Gestures):
    """A click or a drag on the contour map puts the weights there."""

    def grip(self, position: QPointF) -> Drag:
        return self._place

    def _place(self, x: float, y: float) -> None:
        if pair := self.stage.model.pair:
            (left, right), (bottom, top) = self.plot.box.viewRange()
            inside = min(max(x, left), right), min(max(y, bottom), top)
            self.stage.model.set_values(dict(zip(pair, inside, strict=True)))

    def pressed(self, x: float, y: float) -> None:
        self._place(x, y)
        self.stage.edit(finished=False)

    def released(self) -> None:
        super().released()
        self.stage.placed.emit()


class SampleGestures(Gestures):
    """Drag a sample or the line, double-click to add a sample, right-click to remove one."""

    def sample_at(self, position: QPointF) -> tuple[int, int] | None:
        """Its column, and the row of its target."""
        model, nearest, found = self.stage.model, float(REACH), None
        for row, line in enumerate(model.view.targets if model.can_edit_samples else ()):
            distances = self.plot.distances(line, position)
            if distances[column := int(distances.argmin())] < nearest:
                nearest, found = distances[column], (column, row)
        return found

    def grip(self, position: QPointF) -> Drag | None:
        model, (x, y) = self.stage.model, self.plot.data_at(position)
        sample, start = self.sample_at(position), model.net
        # In a cloud of samples there is always one within reach, so there the line comes first.
        if model.view.is_curve and (sample is None or len(model.view.x) > 200):
            outputs = forward(start, np.array([[x]]))[:, 0]
            row = int(np.abs(outputs - y).argmin())
            if abs((outputs[row] - y) * self.plot.to_pixels().m22()) < 1.3 * REACH:
                return lambda _, now: model.pull_line(start, x, row, now - y)
        if sample:
            return lambda across, up: model.move_sample(*sample, *self.plot.rounded(across, up))
        return None

    def add(self, x: float, y: float) -> bool:
        if can := self.stage.model.view.is_curve and self.stage.model.can_edit_samples:
            self.stage.model.add_sample(x, y)
        return can

    def click(self, event: QMouseEvent) -> bool:
        model, position = self.stage.model, event.position()
        doubled = event.type() == QEvent.Type.MouseButtonDblClick
        if event.button() == Qt.MouseButton.RightButton and (sample := self.sample_at(position)):
            try:
                model.remove_sample(sample[0])
            except NNToolError as error:
                self.stage.said.emit(str(error), "error")
                return True
        else:
            place = self.plot.rounded(*self.plot.data_at(position))
            if not (doubled and event.button() == Qt.MouseButton.LeftButton and self.add(*place)):
                return False
        self.stage.edit(finished=True)
        return True
