"""Commands that draw lines and surfaces."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, cast

import numpy as np

from nntool.engine.data import Matrix, Vector
from nntool.figures.model import Axes, Contour, Line, Series, Surface, nth_color
from nntool.language.errors import ScriptError
from nntool.language.runtime import Call, Runtime
from nntool.language.values import Value, is_numeric, size_of, to_numbers, to_text
from nntool.library.handles import find, graphics_of
from nntool.library.line_styles import OPTIONS, line_spec, option_named
from nntool.library.registry import Command, Context, Topic
from nntool.library.session import Session


class PlotCommand(Command):
    """It may be given the handle of axes first, to act on those in place of the current ones."""

    def invoke(self, runtime: Runtime, args: list[Value], call: Call) -> list[Value]:
        session = cast(Session, runtime)
        target = find(session, args[0]) if args and type(args[0]) is float else None
        if target is None or target.tile is None or target.is_series:
            return super().invoke(runtime, args, call)
        before = session.figure_number, session.figure.current
        session.select(target.figure, target.tile)
        try:
            return super().invoke(runtime, args[1:], call._replace(names=call.names[1:]))
        finally:
            session.select(*before)


command = Topic("Plots", effects=True, kind=PlotCommand)

MAX_SERIES = 10_000


def _colored(earlier: Sequence[Series], new: Sequence[Series]) -> list[Series]:
    """Lines and bare markers each count through the palette, so a fit matches its samples."""
    if not any(isinstance(each, Line) and each.automatic_color for each in new):
        return list(new)
    automatic = [each for each in earlier if isinstance(each, Line) and each.automatic_color]
    used = {
        joined: sum(bool(line.style) == joined for line in automatic) for joined in (True, False)
    }
    result = list(new)
    for i, each in enumerate(new):
        if isinstance(each, Line) and each.automatic_color:
            result[i] = replace(each, color=nth_color(used[bool(each.style)]))
            used[bool(each.style)] += 1
    return result


def draw(
    ctx: Context,
    series: Sequence[Series],
    options: Sequence[Value] = (),
    *,
    adding: bool = False,
    as_one: bool = False,
    **settings: Any,
) -> Value:
    """Add to the current axes if `adding` or under `hold on`, and otherwise replace them.

    It gives the handles if they are asked for: one for each series, or `as_one` one for all.
    """
    session = ctx.session
    axes, adds = session.axes, adding or session.axes.hold
    if not adds or not axes.series:
        axes = replace(axes if adds else Axes(), **settings)
    if len(axes.series) + len(series) > MAX_SERIES:
        raise ScriptError(
            f"One plot holds {MAX_SERIES:,} lines at most. Each column of a matrix is one line, "
            "so you may need to transpose it."
        )
    handles = [session.new_handle() for _ in series[: 1 if as_one else None]]
    marked = [replace(each, handle=handles[0 if as_one else i]) for i, each in enumerate(series)]
    session.axes = axes.adding(*_colored(axes.series, marked))
    for handle in handles if options else ():
        graphics_of(session, handle)[0].apply(options)
    return np.array(handles).reshape(-1, 1) if ctx.nargout else None


def ignore_options(ctx: Context, options: Sequence[Value]) -> None:
    for name in options[::2]:
        ctx.session.note_undrawn(to_text(name, "An option"))


def leading_numbers(args: Sequence[Value], most: int) -> tuple[list[Matrix], list[Value]]:
    """The numbers that come first, and the rest."""
    arrays = [to_numbers(each) for each in takewhile(is_numeric, args[:most])]
    if not arrays:
        raise ScriptError("Give the numbers to plot first.")
    return arrays, list(args[len(arrays) :])


def _options(ctx: Context, pairs: Sequence[Value]) -> dict[str, Any]:
    if len(pairs) % 2:
        raise ScriptError(
            f"'{pairs[0]}' is no line spec such as 'r--o', and no option with a value. "
            "See: help plot"
        )
    fields = {}
    for name, value in zip(pairs[::2], pairs[1::2], strict=True):
        if known := OPTIONS.get(option_named(to_text(name, "An option"), OPTIONS)):
            fields[known[0]] = known[1](value)
        else:
            ignore_options(ctx, [name])
    return fields


def coordinates(arrays: list[Matrix]) -> list[tuple[Vector, ...]]:
    """One tuple of coordinates per line: a matrix gives a line per column."""
    if len(arrays) == 1:
        y = arrays[0].T if len(arrays[0]) == 1 else arrays[0]
        arrays = [np.arange(1.0, len(y) + 1)[:, None], y]
    vectors = [array.size for array in arrays if 1 in array.shape]
    length = min(vectors, default=len(arrays[0])) if vectors else len(arrays[0])
    upright = [array if len(array) == length else array.T for array in arrays]
    widths = {array.shape[1] for array in upright} - {1}
    if not any(array.size for array in arrays):
        return []
    if any(len(array) != length for array in upright) or len(widths) > 1:
        raise ScriptError(
            f"Cannot plot {' against '.join(map(size_of, reversed(arrays)))}: "
            "they need the same number of points."
        )
    wide = np.broadcast_arrays(*upright)
    return list(zip(*(array.T[: MAX_SERIES + 1] for array in wide), strict=True))


def lines_from(ctx: Context, args: Sequence[Value], dimensions: int) -> list[Line]:
    """The lines of plot(x1,y1,spec1,x2,y2,...,name,value)."""
    rest, groups = list(args), []
    while rest and not isinstance(rest[0], str):
        arrays: list[Matrix] = []
        while rest and len(arrays) < dimensions and not isinstance(rest[0], str):
            arrays.append(to_numbers(rest.pop(0)))
        if dimensions == 3 and len(arrays) < 3:
            raise ScriptError("A 3-D line needs x, y and z.")
        spec = line_spec(rest[0]) if rest and isinstance(rest[0], str) else None
        groups.append((arrays, spec or {}))
        del rest[: spec is not None]
    if not groups:
        raise ScriptError("Give the numbers to plot first, as in plot(x,y,'r').")
    options, lines = _options(ctx, rest), []
    for arrays, spec in groups:
        fields = spec | options
        for x, y, *z in coordinates(arrays):
            automatic = "color" not in fields
            lines.append(Line(x, y, z[0] if z else None, automatic_color=automatic, **fields))
    return lines


@command("h = plot(x,y,spec,...)", "plot(1:3,[2 4 5],'r--o','LineWidth',2)")
def plot(ctx: Context, first: Value, *more: Value) -> Value:
    """Draw y against x, or against 1, 2, 3... A spec joins a colour (r g b c m y k), a line
    (- -- : -.) and a marker (o + * . x s d ^ v < > p h)."""
    return draw(ctx, lines_from(ctx, [first, *more], 2))


def _logarithmic(name: str, which: str, **scales: Any) -> None:
    @command(f"h = {name}(x,y,spec,...)", f"{name}([1 10 100])", f"plot, with {which} logarithmic.")
    def plot_log(ctx: Context, first: Value, *more: Value) -> Value:
        return draw(ctx, lines_from(ctx, [first, *more], 2), **scales)


_logarithmic("semilogx", "the x axis", xlog=True)
_logarithmic("semilogy", "the y axis", ylog=True)
_logarithmic("loglog", "both axes", xlog=True, ylog=True)


@command("h = plot3(x,y,z,spec,...)", "plot3([0 1],[0 1],[1 2],'*')")
def plot3(ctx: Context, first: Value, *more: Value) -> Value:
    """Draw lines or points in three dimensions."""
    return draw(ctx, lines_from(ctx, [first, *more], 3))


def _grid(ctx: Context, args: Sequence[Value]) -> tuple[Matrix, Matrix, Matrix, list[Matrix]]:
    """x, y and z as matrices of one size, and the numbers that follow them."""
    numeric = next((i for i, arg in enumerate(args) if isinstance(arg, str)), len(args))
    ignore_options(ctx, args[numeric:])
    arrays = [to_numbers(arg) for arg in args[:numeric]]
    if not arrays or min((z := arrays[2 if len(arrays) > 2 else 0]).shape) < 2:
        raise ScriptError("The heights Z must be a matrix of at least 2x2.")
    rows, columns = z.shape
    if len(arrays) < 3:
        x, y = np.meshgrid(np.arange(1.0, columns + 1), np.arange(1.0, rows + 1))
        return x, y, z, arrays[1:]
    x, y = arrays[:2]
    if (x.shape != z.shape and x.size != columns) or (y.shape != z.shape and y.size != rows):
        way_out = " Transpose Z." if (x.size, y.size) == z.shape else ""
        raise ScriptError(
            f"Z is {size_of(z)}, so x needs {columns} values (one per column) and y {rows} "
            f"(one per row), not {x.size} and {y.size}.{way_out}"
        )
    x = x if x.shape == z.shape else np.broadcast_to(x.reshape(1, -1), z.shape)
    y = y if y.shape == z.shape else np.broadcast_to(y.reshape(-1, 1), z.shape)
    return x, y, z, arrays[3:]


def _surface(name: str, summary: str, solid: bool) -> None:
    @command(f"h = {name}(x,y,Z)", f"{name}(1:3,1:2,[1 2 3; 2 4 6])", summary)
    def surface(ctx: Context, first: Value, *more: Value) -> Value:
        x, y, z, colors = _grid(ctx, [first, *more])
        if colors:
            ctx.session.note(f"{name} colours by height here, not by a matrix of colours.")
        return draw(ctx, [Surface(x, y, z, solid)])


_surface("mesh", "A wire surface. Z has one row per y and one column per x.", solid=False)
_surface("surf", "A solid surface. Z has one row per y and one column per x.", solid=True)


_surface("meshc", "mesh; the contours below it are not drawn.", solid=False)
_surface("surfc", "surf; the contours below it are not drawn.", solid=True)


def _contour(name: str, summary: str) -> None:
    @command(
        f"[C,h] = {name}(x,y,Z,levels)",
        f"{name}([1 2 3; 2 4 6],5)",
        f"{summary} levels is their number or their heights.",
    )
    def contour(ctx: Context, first: Value, *more: Value) -> Value:
        args = [first, *more]
        place = next((i for i, arg in enumerate(args) if isinstance(arg, str)), 0)
        spec = (line_spec(args[place]) if place else None) or {}
        del args[place : place + bool(spec)]
        x, y, z, rest = _grid(ctx, args)
        wanted = rest[0].ravel() if rest else np.array([10.0])
        if (
            not np.isfinite(wanted).all()
            or wanted.size > 1000
            or (wanted.size == 1 and not 1 <= wanted[0] <= 1000)
        ):
            raise ScriptError("A contour plot takes from 1 to 1000 finite levels.")
        if wanted.size == 1:
            finite = z[np.isfinite(z)]
            low, high = (finite.min(), finite.max()) if finite.size else (0, 1)
            wanted = np.linspace(low, high, int(wanted[0]) + 2)[1:-1]
        lines = Contour(
            x,
            y,
            z,
            np.unique(wanted),
            name == "contourf",
            color=spec.get("color", ""),
            style=spec.get("style") or "-",
        )
        handle = draw(ctx, [lines])
        return (np.zeros((2, 0)), handle) if ctx.nargout else None


_contour("contour", "Lines of equal height.")
_contour("contourf", "Bands of equal height, filled and labelled.")
