"""Decision regions with the samples on top."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from nntool.engine.classes import Codes
from nntool.engine.classification import class_names, classes_of, scores_of, true_codes
from nntool.engine.data import Matrix, Vector
from nntool.engine.errors import ArgumentError, count
from nntool.engine.network import Network
from nntool.engine.simulation import forward
from nntool.engine.transfer import transfer
from nntool.figures.model import (
    GREY,
    INK,
    Axes,
    Contour,
    Line,
    Picture,
    Series,
    nth_color,
    padded,
)

MARKERS = "os^v<>phd"
PIXELS = 240
MOST_EVALUATIONS = 200_000  # hidden neurons times grid points, for one redraw
MARGIN = 1.002  # the fit's own tolerance is 0.001


def class_style(code: int) -> tuple[str, str]:
    """Seven colours and nine markers, so that 63 classes all differ."""
    return nth_color(code), MARKERS[code % len(MARKERS)]


def _spreading(side: int) -> Matrix:
    """Linear interpolation from `side` grid lines to PIXELS, as a matrix."""
    places = np.linspace(0, side - 1, PIXELS)
    return np.asarray(np.maximum(0, 1 - np.abs(places[:, None] - np.arange(side))))


def _plane_through(inputs: Matrix, shown: list[int]) -> tuple[Matrix, Matrix]:
    """The mean input, and how far each input rises, by least squares, with each shown one.

    Held at their means, the hidden inputs would put the plot in one class, far from most samples.
    """
    centre, tilt = inputs.mean(axis=1, keepdims=True), np.eye(len(inputs))[:, shown]
    if hidden := [row for row in range(len(inputs)) if row not in shown]:
        some = inputs[:, :: 1 + inputs.shape[1] // 5000] - centre
        tilt[hidden] = np.linalg.lstsq(some[shown].T, some[hidden].T)[0].T
    return centre, tilt


class ClassView:
    """Labelled samples on two of their inputs; or, with one input, against their target."""

    def __init__(
        self, net: Network, inputs: Matrix, T: object, shown: tuple[int, int] = (0, 1)
    ) -> None:
        if net.delays != (0,):
            raise ArgumentError("$net has delays, so its classes have no regions to draw.")
        self.inputs, self.classes, self.is_flat = inputs, classes_of(net, T), len(inputs) == 1
        self.pair, self.input_labels = shown, list(map(net.input_label, range(len(inputs))))
        self.shown = list(shown[: len(inputs)])
        self.truth, self.names = true_codes(self.classes, T), class_names(self.classes)
        self.centre, self.tilt = _plane_through(inputs, self.shown)
        self.has_curve = self.is_flat and self.classes.rule == "threshold"
        self.x, self.y = self.place(inputs, self.truth)
        self.xlim, self.ylim = padded(self.x), padded(self.y, 0.6 if self.has_curve else 0.12)
        self.samples = self.dots(self.x, self.y, self.truth)

    def place(self, inputs: Matrix, codes: Codes) -> tuple[Vector, Vector]:
        if not self.is_flat:
            return inputs[self.shown[0]], inputs[self.shown[1]]
        low, high = (self.classes.low, self.classes.high) if self.has_curve else (1.0, 2.0)
        return inputs[0], np.asarray(low + (high - low) * codes)

    def dots(self, x: Vector, y: Vector, codes: Codes) -> list[Line]:
        return [
            Line(x[codes == k], y[codes == k], None, INK, "", marker, 1, 7, color, self.names[k])
            for k in np.flatnonzero(np.bincount(codes)).tolist()
            for color, marker in [class_style(k)]
        ]

    def full(self, *coordinates: Vector | float) -> Matrix:
        """Points of the plot as inputs, on the plane that fits the samples best."""
        places = np.array([np.ravel(values) for values in coordinates[: len(self.shown)]])
        points: Matrix = self.centre + self.tilt @ (places - self.centre[self.shown])
        points[self.shown] = places
        return points

    def scores(self, net: Network, inputs: Matrix) -> Matrix:
        return scores_of(net, self.classes, inputs)

    def grid_scores(self, net: Network) -> tuple[Matrix, Matrix, Matrix]:
        """x, y and each output's scores on a grid. A plane needs only its corners."""
        hidden = sum(layer.size for layer in net.layers[:-1])
        side = int(np.clip(np.sqrt(MOST_EVALUATIONS / hidden), 24, 80)) if hidden else 2
        side = max(side, 24 * bool(net.output_scaling))
        x, y = np.meshgrid(np.linspace(*self.xlim, side), np.linspace(*self.ylim, side))
        return x, y, self.scores(net, self.full(x, y)).reshape(-1, side, side)

    def regions(self, net: Network) -> list[Series]:
        x, y, scores = self.grid_scores(net)
        spread = _spreading(len(x))
        step = 1 + (len(scores) > 10) + (len(scores) > 100)
        fine = spread[::step] @ scores @ spread[::step].T
        codes = self.classes.decide(fine.reshape(len(fine), -1)).reshape(fine.shape[1:])
        colors = tuple(class_style(code)[0] for code in range(len(self.names)))
        series: list[Series] = [
            Picture(np.array(self.xlim), np.array(self.ylim), codes, colors, 0.22)
        ]
        if self.classes.rule in ("threshold", "each"):
            series += [Contour(x, y, each, np.zeros(1), color=INK) for each in scores]
        if "svm" in self.classes.learner and len(scores) == 1:
            series.append(Contour(x, y, scores[0], np.array([-1.0, 1.0]), color=GREY, style="--"))
        return series

    def _curve(self, net: Network) -> list[Series]:
        x = np.linspace(*self.xlim, 400)
        function = transfer(net.layers[-1].transfer_fcn)
        level = self.classes.threshold
        level = level if net.output_scaling else function(np.array([[level]])).item()
        level = level if self.classes.low < level < self.classes.high else self.classes.midpoint
        return [
            Line(x, forward(net, x[None])[0], color=INK, width=2, label="Output"),
            Line(np.array(self.xlim), np.full(2, level), color=GREY, style=":", label="Threshold"),
        ]

    def _marks(
        self, chosen: NDArray[np.bool_], marker: str, color: str, size: float, label: str
    ) -> list[Series]:
        line = Line(self.x[chosen], self.y[chosen], None, color, "", marker, 1, size, label=label)
        return [line] * bool(len(line.x))

    def axes(self, net: Network, name: str = "", test: "ClassView | None" = None) -> Axes:
        scores = self.scores(net, self.inputs)
        wrong, extra = (
            self.classes.decide(scores) != self.truth,
            self._curve(net) if self.has_curve else [],
        )
        if "svm" in self.classes.learner and self.classes.rule != "each":
            sides = self.classes.targets(np.array(self.classes.labels)[self.truth])
            supporting = ((sides != 0) & (sides * scores <= MARGIN)).any(axis=0)
            extra += self._marks(supporting, "d", GREY, 14, "Support vector")
        title = f"{count(int(wrong.sum()), 'mistake')} in {len(wrong)}"
        marks = self._marks(wrong, "x", INK, 13, "Mistake")
        if test:
            missed = self.classes.decide(test.scores(net, test.inputs)) != test.truth
            marks += [replace(dots, label="") for dots in test.samples]
            marks += test._marks(missed | True, "o", INK, 15, "Test sample")
            marks += test._marks(missed, "x", INK, 13, "Mistake" * (not wrong.any()))
            title += f"; test: {int(missed.sum())} in {len(missed)}"
        if len(self.inputs) > 2:
            title += "\nOther inputs estimated from these two"
        return replace(
            self.frame(*self.regions(net), *extra, *self.samples, *marks),
            title=f"{name}: {title}" if name else title,
        )

    def frame(self, *series: Series) -> Axes:
        labels = [self.input_labels[row] for row in self.shown]
        if self.is_flat:
            labels.append("Output" if self.has_curve else "Class")
        ticks = tuple(self.names) if self.is_flat and not self.has_curve else ()
        across, up = labels
        return Axes(
            series, "", across, up, xlim=self.xlim, ylim=self.ylim, legend=True, yticks=ticks
        )

    def include(self, other: "ClassView") -> None:
        self.xlim = min(self.xlim[0], other.xlim[0]), max(self.xlim[1], other.xlim[1])
        self.ylim = min(self.ylim[0], other.ylim[0]), max(self.ylim[1], other.ylim[1])

    def crossings(self, net: Network, output: int) -> Matrix:
        """Where a straight boundary enters and leaves the plot: up to two points, one per row."""
        (left, right), (bottom, top) = self.xlim, self.ylim
        corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        here = self.scores(net, self.full(*corners.T))[output]
        there = np.roll(here, -1)
        cut = (here >= 0) != (there >= 0)
        shares = here[cut] / (here[cut] - there[cut])
        return np.asarray(
            corners[cut] + shares[:, None] * (np.roll(corners, -1, axis=0) - corners)[cut]
        )
