"""The training curve, of a finished run or of one under way."""

from collections.abc import Mapping

import numpy as np

from nntool.engine.data import Vector
from nntool.engine.monitor import Progress
from nntool.engine.performance import measure
from nntool.engine.training.record import Record
from nntool.figures.model import BLUE, GREEN, INK, ORANGE, Axes, Line

COLORS = {"Training": BLUE, "Validation": GREEN, "Test": ORANGE}


def _curve_axes(curves: Mapping[str, Vector], name: str, unit: str, goal: float) -> Axes:
    perf = curves["Training"]
    steps = np.arange(float(len(perf))) + (unit != "Epochs")
    marker = "o" if len(perf) == 1 else ""
    lines = [
        Line(steps, values, color=COLORS[label], width=2, marker=marker, label=label)
        for label, values in curves.items()
    ]
    if goal > 0:
        lines.append(Line(steps[[0, -1]], np.full(2, goal), color=INK, style="--", label="Goal"))
    return Axes(
        tuple(lines),
        f"Performance is {perf[-1]:g}, Goal is {goal:g}",
        unit if steps[-1] == 1 else f"{steps[-1]:.0f} {unit}",
        f"{measure(name).title} ({name})",
        ylog=bool((perf > 0).any()),
        grid=True,
        legend=len(lines) > 1,
    )


def record_axes(record: Record) -> Axes:
    curves = {"Training": record.perf, "Validation": record.vperf, "Test": record.tperf}
    present = {label: values for label, values in curves.items() if values is not None}
    return _curve_axes(present, record.measure, record.unit, record.goal)


def progress_axes(progress: Progress) -> Axes:
    curves = {"Training": np.concatenate(list(progress.curve))}
    return _curve_axes(curves, progress.measure, progress.unit, progress.goal)
