"""Commands that draw scatter plots, stems, steps and arrows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nntool.engine.data import Matrix, Vector
from nntool.figures.model import (
    Line,
    nth_color,
    shades,
)
from nntool.language.errors import ScriptError
from nntool.language.values import (
    EMPTY,
    Value,
    is_empty,
    is_numeric,
    text_rows,
    to_numbers,
    to_scalar,
    to_text,
)
from nntool.library.images import shade_codes
from nntool.library.line_styles import color_of, label_text, line_spec
from nntool.library.plotting import command, coordinates, draw, leading_numbers, lines_from
from nntool.library.registry import Context

MOST_LOOKS = 256  # different sizes and colours of markers in one scatter plot


def flat_groups(arrays: list[Matrix]) -> list[tuple[Vector, ...]]:
    if len(arrays) > 2:
        raise ScriptError("After x and y comes one number at most.")
    return coordinates(arrays)


def take_spec(rest: list[Value]) -> dict[str, Value]:
    spec = line_spec(rest[0]) if rest and isinstance(rest[0], str) else None
    del rest[: spec is not None]
    return spec or {}


def flat_points(*values: Value) -> list[Vector]:
    arrays = [to_numbers(value).ravel("F") for value in values]
    if len({len(array) for array in arrays}) > 1:
        raise ScriptError(
            f"The coordinates differ in length: {' and '.join(str(len(a)) for a in arrays)}."
        )
    return arrays


def _scatter(ctx: Context, place: list[Vector], args: Sequence[Value]) -> Value:
    total, rest = (
        len(place[0]),
        [each for each in args if not (isinstance(each, str) and each in ("filled", "fill"))],
    )
    filled, sizes, colors = len(rest) < len(args), np.full(1, 36.0), [""]
    if rest and is_numeric(rest[0]):
        sizes = sizes if is_empty(given := rest.pop(0)) else to_numbers(given).ravel()
    if rest and is_numeric(rest[0]) and (given := to_numbers(rest.pop(0))).size:
        by_value = (given.size == total and given.shape != (1, 3)) or (
            total == 3 and given.max() > 1
        )
        colors = (
            [shades()[k] for k in shade_codes(given.ravel())[0]]
            if by_value
            else [
                color_of(np.round(row[None] * 15) / 15 if len(given) > 1 else row[None])
                for row in given
            ]
        )
    spec = take_spec(rest) | take_spec(rest)
    if len(sizes) not in (1, total) or len(colors) not in (1, total):
        raise ScriptError("Give one size and one colour, or one for each point.")
    widths = np.round(np.sqrt(np.nan_to_num(sizes).clip(1, 10_000)) * 4 / 3)
    looks, which = _looks(colors, widths, total)
    lines = []
    for number, (color, width) in enumerate(looks[:MOST_LOOKS]):
        x, y, *z = (values[which % MOST_LOOKS == number] for values in place)
        color = (
            color
            or spec.get("color")
            or nth_color(
                len({each.handle for each in ctx.session.axes.series}) * ctx.session.axes.hold
            )
        )
        lines.append(
            Line(
                x,
                y,
                z[0] if z else None,
                color,
                "",
                spec.get("marker", "o"),
                1,
                width,
                color * filled,
            )
        )
    return draw(ctx, lines, rest, as_one=True)


def _looks(colors: list[str], widths: Vector, total: int) -> tuple[list[tuple[str, float]], Value]:
    names, color_codes = np.unique(colors, return_inverse=True)
    keys, which = np.unique(
        np.broadcast_to(color_codes * 1000 + widths, total), return_inverse=True
    )
    return [(str(names[int(key // 1000)]), key % 1000) for key in keys.tolist()], which


@command("h = scatter(x,y,size,colour,'filled')", "scatter([1 2 3],[2 4 5],60,[1 2 3],'filled')")
def scatter(ctx: Context, x: Value, y: Value, *options: Value) -> Value:
    """Points as markers. The size is an area; the colour is one for all, or a value for each."""
    return _scatter(ctx, flat_points(x, y), options)


@command("h = scatter3(x,y,z,size,colour)", "scatter3([1 2],[2 4],[0 1])")
def scatter3(ctx: Context, x: Value, y: Value, z: Value, *options: Value) -> Value:
    """scatter in three dimensions."""
    return _scatter(ctx, flat_points(x, y, z), options)


@command(
    "h = gscatter(x,y,group,colours,markers,sizes)", "gscatter([1 2 3],[2 4 5],[1 1 2],'rb','ox')"
)
def gscatter(
    ctx: Context,
    x: Value,
    y: Value,
    group: Value = None,
    colors: Value = "",
    markers: Value = "",
    sizes: Value = EMPTY,
    legend: Value = "on",
    *labels: Value,
) -> Value:
    """Points with a colour and a marker for each group, and a legend."""
    across, up = flat_points(x, y)
    keys = (
        np.zeros(len(up))
        if group is None
        else to_numbers(group).ravel("F")
        if is_numeric(group)
        else np.array(text_rows(group))
    )
    if len(keys) != len(up):
        raise ScriptError(
            f"There are {len(up)} points, but {len(keys)} groups. Give one for each point."
        )
    names, first = np.unique(keys, return_index=True)
    palette = (
        [color_of(c) for c in colors]
        if isinstance(colors, str)
        else [color_of(row[None]) for row in to_numbers(colors)]
    )
    shapes = [
        (line_spec(m) or {}).get("marker", "o")
        for m in ("" if is_empty(markers) else to_text(markers, "The markers"))
    ]
    widths, lines = (to_numbers(sizes).ravel().clip(1, 100) * 4 / 3).tolist(), []
    for k, name in enumerate((names if is_numeric(group) else names[first.argsort()]).tolist()):
        color, marker = (
            palette[k % len(palette)] if palette else nth_color(k),
            shapes[k % len(shapes)] if shapes else ".",
        )
        width = widths[k % len(widths)] if widths else 20 if marker == "." else 8
        label = name if isinstance(name, str) else f"{name:g}"
        lines.append(
            Line(
                across[keys == name],
                up[keys == name],
                None,
                color,
                "",
                marker,
                1,
                width,
                label=label,
            )
        )
    xlabel, ylabel = [*map(label_text, labels), *ctx.names[len(labels) : 2]][:2]
    handles = draw(ctx, lines, xlabel=xlabel, ylabel=ylabel)
    ctx.session.axes = replace(ctx.session.axes, legend=str(legend) != "off" and group is not None)
    return handles


def pieces(*ends: Vector) -> Vector:
    """Separate segments as one line."""
    return np.column_stack([*ends, np.full(len(ends[0]), np.nan)]).ravel()


@command("h = stem(x,y,spec)", "stem([1 3 2],'filled')")
def stem(ctx: Context, first: Value, *more: Value) -> Value:
    """A marker on a stalk for each value."""
    args = [
        each
        for each in (first, *more)
        if not (isinstance(each, str) and each in ("filled", "fill"))
    ]
    handles = []
    for k, line in enumerate(lines := lines_from(ctx, args, 2)):
        color = (
            nth_color(k + len(ctx.session.axes.series) // 2 * (ctx.session.axes.hold and not k))
            if line.automatic_color
            else line.color
        )
        head = replace(
            line,
            color=color,
            style="",
            marker=line.marker or "o",
            automatic_color=False,
            fill=color if len(args) <= len(more) else line.fill,
        )
        stalks = replace(
            head,
            x=pieces(line.x, line.x),
            y=pieces(0 * line.y, line.y),
            style=line.style or "-",
            marker="",
            label="",
        )
        handles.append(draw(ctx, [head, stalks], as_one=True, adding=k > 0))
    return np.array(handles, float).reshape(len(lines), 1) if ctx.nargout else None


@command("h = stairs(x,y,spec)", "stairs([1 3 2])")
def stairs(ctx: Context, first: Value, *more: Value) -> Value:
    """A line that holds each value until the next."""
    lines = lines_from(ctx, [first, *more], 2)
    return draw(
        ctx,
        [replace(each, x=np.repeat(each.x, 2)[1:], y=np.repeat(each.y, 2)[:-1]) for each in lines],
    )


@command("h = errorbar(x,y,e,spec)", "errorbar(1:3,[2 4 5],[0.5 0.2 1])")
def errorbar(ctx: Context, first: Value, second: Value, *more: Value) -> Value:
    """A line with a bar of plus and minus e at each point."""
    arrays, rest = leading_numbers([first, second, *more], 3)
    *_, y, e = flat_points(*arrays) if len(arrays) > 1 else flat_points(first, second)
    line = (
        replace(
            lines_from(ctx, [*(a.reshape(1, -1) for a in arrays[:-1]), *rest], 2)[0],
            automatic_color=False,
        )
        if y.size
        else Line(y, y)
    )
    spans = replace(
        line, x=pieces(line.x, line.x), y=pieces(y - e, y + e), style="-", marker="", label=""
    )
    return draw(ctx, [line, spans], as_one=True)


@command("h = quiver(x,y,u,v,scale,spec)", "quiver(0,0,1,2,0)")
def quiver(ctx: Context, x: Value, y: Value, u: Value, v: Value, *more: Value) -> Value:
    """Arrows of the components u and v from the points x and y. A scale of 0 keeps their size."""
    across, up, right, rise = flat_points(x, y, u, v)
    rest, tips = list(more), right + 1j * rise
    if scale := to_scalar(rest.pop(0), "The scale") if rest and is_numeric(rest[0]) else 1.0:
        room = np.hypot(np.ptp(across), np.ptp(up)) / np.sqrt(len(up)) if len(up) > 1 else 0
        tips = tips * 0.9 * scale * ((room / (np.abs(tips).max(initial=0) or 1)) or 1)
    start = across + 1j * up
    end = start + tips
    path = pieces(start, end, end - tips * (0.2 + 0.08j), end, end - tips * (0.2 - 0.08j))
    return draw(ctx, lines_from(ctx, [path.real[None], path.imag[None], *rest], 2))
