"""Recipes that set a network's outputs beside its targets."""

from collections.abc import Mapping

import numpy as np

from nntool.engine.data import Data, Matrix, TimeSeries, Vector, columns, minmax
from nntool.engine.network import Network
from nntool.engine.performance import mse
from nntool.engine.samples import Samples
from nntool.engine.simulation import forward
from nntool.figures.model import BLUE, INK, ORANGE, PALETTE, Axes, Line, Series, Surface


def _suffix(row: int, rows: int) -> str:
    return "" if rows == 1 else f" {row + 1}"


def along(inputs: Data) -> tuple[Vector, str]:
    """What to plot samples against: their one input, or else their place in the data."""
    matrix = columns(inputs)
    if isinstance(inputs, TimeSeries):
        _, steps, width = inputs.values.shape
        return np.repeat(np.arange(1.0, steps + 1), width), "Time step"
    if len(matrix) == 1:
        return matrix[0], "Input"
    return np.arange(1.0, matrix.shape[1] + 1), "Sample"


def _targets(x: Vector, targets: Matrix) -> list[Series]:
    rows = len(targets)
    return [
        Line(x, row, color=color if rows > 1 else INK, style="", marker=marker, label=label)
        for row, color, marker, label in zip(
            targets,
            PALETTE,
            "osd^v<>",
            (f"Target{_suffix(i, rows)}" for i in range(rows)),
            strict=False,
        )
    ]


def _plane(net: Network, samples: Samples, title: str) -> Axes:
    first, second = (np.linspace(low, high, 13) for low, high in minmax(samples.inputs))
    x, y = np.meshgrid(first, second)
    z = forward(net, np.vstack([x.ravel(), y.ravel()])).reshape(x.shape)
    dots = Line(
        *(samples.inputs[0], samples.inputs[1], samples.targets[0]),
        color=ORANGE,
        style="",
        marker="o",
        fill=ORANGE,
        marker_size=6,
        label="Target",
    )
    surface = Surface(x, y, z, color=BLUE, label="Output")
    return Axes((surface, dots), title, "Input 1", "Input 2", "Output", legend=True)


def fit_axes(net: Network, samples: Samples, name: str) -> Axes:
    """A line for one input, a plane for two, and otherwise outputs sample by sample."""
    outputs, size = forward(net, samples.inputs), net.output_size
    title = f"{name}: mse {mse(samples.targets - outputs):.5g}"
    if size > len(PALETTE):
        title += f" (first {len(PALETTE)} of {size} outputs)"
    static = not isinstance(samples.form, TimeSeries) and net.delays == (0,)
    if static and net.input_size == 2 and size == 1:
        return _plane(net, samples, title)
    x, xlabel = along(samples.form)
    line_x = x
    if static and net.input_size == 1:
        line_x = np.linspace(x.min(), x.max(), 2 if net.is_linear else 300)
        outputs = forward(net, line_x[None])
    lines = [
        Line(line_x, row, color=color, width=2, label=f"Output{_suffix(i, size)}")
        for i, (row, color) in enumerate(zip(outputs, PALETTE, strict=False))
    ]
    series = (*_targets(x, samples.targets), *lines)
    return Axes(series, title, xlabel, "Output", grid=True, legend=True)


def outputs_axes(inputs: Data, targets: Matrix, outputs: Mapping[str, Matrix]) -> Axes:
    """Several sets of outputs over the targets, each labelled with its mse."""
    x, xlabel = along(inputs)
    order = np.argsort(x, kind="stable")
    lines = [
        Line(
            x[order],
            values[0, order],
            color=PALETTE[i % len(PALETTE)],
            style=("-", "--", ":")[i // len(PALETTE) % 3],
            width=2,
            label=f"{name}: mse {mse(targets - values):.6g}",
        )
        for i, (name, values) in enumerate(outputs.items())
    ]
    ylabel = "Output" if len(targets) == 1 else f"Output 1 of {len(targets)}"
    series = (*_targets(x, targets[:1]), *lines)
    return Axes(series, "Outputs and targets", xlabel, ylabel, grid=True, legend=True)
