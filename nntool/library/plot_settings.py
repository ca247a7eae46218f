"""Commands that open, divide, label and close figures."""

from dataclasses import replace
from typing import Any

import numpy as np

from nntool.figures.model import Axes, Diagram, Figure, FigureKey, Line, Tile, single
from nntool.language.errors import ScriptError
from nntool.language.values import Value, is_text, text_rows, to_numbers, to_text, to_whole
from nntool.library.network_value import NetworkValue
from nntool.library.plotting import command, ignore_options
from nntool.library.registry import Context


def _change(ctx: Context, **settings: Any) -> None:
    ctx.session.axes = replace(ctx.session.axes, **settings)


@command("n = figure(n)", "figure(2)")
def figure(ctx: Context, *args: Value) -> float | None:
    """Open a new figure, or make figure n the one that plots go to."""
    session, numbered = ctx.session, bool(args) and not is_text(args[0])
    number = to_whole(args[0], "The figure") if numbered else session.new_figure_number()
    if number < 1:
        raise ScriptError("Figures are numbered from 1.")
    ignore_options(ctx, args[numbered:])
    session.show(number, session.figures.get(number, Figure()))
    return number if ctx.nargout else None


@command("close all", "figure; close all")
def close(ctx: Context, which: Value = None, *options: Value) -> None:
    """Close the current figure, the one with this number or name, or all."""
    session = ctx.session
    keys: list[FigureKey] = [session.figure_number]
    if isinstance(which, str):
        keys = (
            list(session.figures)
            if which == "all"
            else [int(which) if which.isdecimal() else which]
        )
    elif which is not None:
        keys = [to_whole(number, "The figure") for number in to_numbers(which).ravel().tolist()]
    session.figures = {key: each for key, each in session.figures.items() if key not in keys}
    if session.figure_number in keys:
        session.figure_number = [0, *(key for key in session.figures if isinstance(key, int))][-1]


@command("clf", "clf")
def clf(ctx: Context, *options: Value) -> None:
    """Empty the current figure."""
    ctx.session.figure = Figure()


@command("drawnow", "drawnow")
def drawnow(*options: Value) -> None:
    """Accepted for old scripts. Figures follow a running script by themselves."""


@command("subplot(rows,columns,n)", "subplot(1,2,2)")
def subplot(ctx: Context, rows: Value, columns: Value = None, n: Value = None) -> None:
    """Divide the figure into a grid, and draw in its n-th panel, counted along the rows."""
    if columns is None:
        digits = rows if isinstance(rows, str) else str(to_whole(rows, "The grid"))
        if len(digits) == 3 and digits.isdecimal():
            rows, columns, n = map(float, digits)
    if n is None:
        raise ScriptError("Call subplot(rows,columns,n).")
    down, across = to_whole(rows, "rows"), to_whole(columns, "columns")
    places = [to_whole(place, "n") - 1 for place in to_numbers(n).ravel().tolist()]
    if not (places and down > 0 and 0 <= min(places) <= max(places) < down * across <= 100):
        raise ScriptError("subplot needs n from 1 to rows*columns, and 100 panels at most.")
    ys, xs = zip(*(divmod(place, across) for place in places), strict=True)
    tile = Tile(min(xs) / across, min(ys) / down, (max(xs) + 1) / across, (max(ys) + 1) / down)
    selected = replace(ctx.session.figure, current=tile)
    ctx.session.figure = selected.with_axes(selected.axes)


def _switch(name: str, summary: str) -> None:
    @command(f"{name} on", f"plot(1:3); {name} on", f"{summary} '{name} off' undoes it.")
    def switch(ctx: Context, state: Value = None) -> None:
        word = None if state is None else to_text(state, "The state").lower()
        if word not in (None, "on", "off", "all", "minor"):
            raise ScriptError(f"Write '{name} on' or '{name} off'.")
        _change(ctx, **{name: word != "off" if word else not getattr(ctx.session.axes, name)})


_switch("hold", "Let later plots add to this one instead of replacing it.")
_switch("grid", "Draw grid lines.")


def _label(name: str, summary: str) -> None:
    @command(f"{name}(text)", f"plot(1:3); {name}('Weight')", summary)
    def label(ctx: Context, text: Value, *options: Value) -> None:
        ignore_options(ctx, options)
        _change(ctx, **{name: f"{text:g}" if type(text) is float else " ".join(text_rows(text))})


_label("title", "Set the plot's title.")
for _axis in "xyz":
    _label(f"{_axis}label", f"Label the {_axis} axis.")


def _limits(values: Value, axes: str) -> dict[str, tuple[float, float]]:
    numbers = to_numbers(values).ravel()
    if (
        numbers.size not in range(2, 2 * len(axes) + 1, 2)
        or not (numbers[::2] < numbers[1::2]).all()
    ):
        raise ScriptError("Limits come in pairs, each with the smaller first: [xmin xmax ...].")
    pairs = numbers.reshape(-1, 2).tolist()
    return {f"{axis}lim": (low, high) for axis, (low, high) in zip(axes, pairs, strict=False)}


def _limit(axis: str) -> None:
    @command(f"{axis}lim([least most])", f"plot(1:3); {axis}lim([0 5])", f"Set the {axis} range.")
    def limit(ctx: Context, values: Value) -> None:
        _change(ctx, **({f"{axis}lim": None} if str(values) == "auto" else _limits(values, axis)))


for _axis in "xyz":
    _limit(_axis)


@command("axis([xmin xmax ymin ymax])", "plot(1:3); axis([0 4 0 4])")
def axis(ctx: Context, first: Value, *more: Value) -> None:
    """Set the ranges of the axes. 'axis equal' uses one scale, and 'axis auto' fits the data."""
    for option in (first, *more):
        if not isinstance(option, str):
            _change(ctx, **_limits(option, "xyz"))
        elif option in ("auto", "tight"):
            _change(ctx, xlim=None, ylim=None, zlim=None)
        elif option in ("equal", "normal"):
            _change(ctx, equal=option == "equal")
        else:
            ignore_options(ctx, [option])


@command("legend(label,...)", "plot([1 2; 3 5]); legend('first','second')")
def legend(ctx: Context, *args: Value) -> None:
    """Name the lines, in the order they were drawn. 'legend off' hides the names."""
    labels = [text for arg in args if not isinstance(arg, float) for text in text_rows(arg)]
    options = [i for i, text in enumerate(labels) if text.lower() in ("location", "orientation")]
    labels = labels[: min(options, default=len(labels))]
    if labels in (["off"], ["hide"], ["show"], []):
        _change(ctx, legend=labels in (["show"], []))
        return
    series = list(ctx.session.axes.series)
    lines = [i for i, each in enumerate(series) if isinstance(each, Line)]
    for i, text in zip(lines, labels, strict=False):
        series[i] = replace(series[i], label=text)
    _change(ctx, series=tuple(series), legend=True)


@command("view(net)", "view(newlin([0 1],1))")
def view(ctx: Context, first: Value, elevation: Value = None) -> None:
    """Draw a network's diagram. view(azimuth,elevation) turns a 3-D plot instead."""
    if isinstance(first, NetworkValue):
        ctx.session.show(f"View: {ctx.names[0] or 'network'}", single(Diagram(first.net)))
        return
    angles = np.append(to_numbers(first), [] if elevation is None else to_numbers(elevation))
    if angles.tolist() in ([2], [3]):
        angles = np.array([0, 90] if angles[0] == 2 else Axes.view)
    if angles.size != 2 or not np.isfinite(angles).all():
        raise ScriptError("Call view(net) or view(azimuth,elevation).")
    _change(ctx, view=(float(angles[0]), float(angles[1])))
