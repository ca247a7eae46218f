"""Bars, histograms, areas and polygons."""

from dataclasses import replace

import numpy as np

from nntool.figures.model import (
    Patch,
    bars,
    nth_color,
)
from nntool.language.values import (
    Value,
    normalise,
    to_numbers,
)
from nntool.library.charts import flat_groups, take_spec
from nntool.library.line_styles import color_of
from nntool.library.plotting import command, coordinates, draw, leading_numbers
from nntool.library.registry import Context
from nntool.library.statistics import counted


def _bar(name: str, summary: str) -> None:
    @command(
        f"h = {name}(x,y,width)",
        f"{name}([2 4; 3 1])",
        f"{summary} Columns are grouped, or 'stacked'.",
    )
    def bar(ctx: Context, first: Value, *more: Value) -> Value:
        arrays, rest = leading_numbers([first, *more], 3)
        share = (
            arrays.pop().item()
            if len(arrays) > 1 and arrays[-1].size == 1 and (len(arrays) > 2 or arrays[0].size > 1)
            else 0.8
        )
        style = rest.pop(0) if rest and str(rest[0]) in ("stacked", "grouped", "hist") else ""
        spec, groups, patches = take_spec(rest), flat_groups(arrays), []
        base = np.zeros(len(groups[0][0]) if groups else 0)
        for k, (x, y) in enumerate(groups):
            room, slots = (
                np.diff(np.unique(x)).min(initial=np.inf),
                1 if style == "stacked" else len(groups),
            )
            width = (room if np.isfinite(room) else 1) * share / slots
            left = x + width * (k % slots - slots / 2)
            color = spec.get("color") or nth_color(
                k + len(ctx.session.axes.series) * ctx.session.axes.hold
            )
            patch = bars(left, left + width, base, base + y, color)
            patches.append(replace(patch, x=patch.y, y=patch.x) if name == "barh" else patch)
            base = base + y * (style == "stacked")
        return draw(ctx, patches, rest)


_bar("bar", "Upright bars.")
_bar("barh", "Lying bars.")


def _histogram(name: str, summary: str) -> None:
    @command(
        f"[n,centres] = {name}(x,bins)" if name == "hist" else f"h = {name}(x,bins)",
        f"{name}([1 2 2 3 5],4)",
        summary,
    )
    def histogram(ctx: Context, first: Value, *more: Value) -> Value:
        arrays, rest = leading_numbers([first, *more], 2)
        counts, edges = counted(
            arrays[0], normalise(arrays[1]) if arrays[1:] else 10.0, centred=name == "hist"
        )
        if name == "hist" and ctx.nargout:
            return counts, arrays[1].ravel() if arrays[1:] and arrays[1].size > 1 else (
                edges[1:] + edges[:-1]
            ) / 2
        color = nth_color(len(ctx.session.axes.series) * ctx.session.axes.hold)
        return draw(
            ctx,
            [replace(bars(edges[:-1], edges[1:], 0 * counts, counts, color), opacity=0.7)],
            rest,
        )


_histogram("hist", "Bars that count the values. bins is their number or their centres.")
_histogram("histogram", "Bars that count the values. bins is their number or their edges.")


@command("h = area(x,y)", "area([1 3 2])")
def area(ctx: Context, first: Value, *more: Value) -> Value:
    """The area under a line, filled. The columns of a matrix are stacked."""
    arrays, rest = leading_numbers([first, *more], 3)
    level = arrays.pop().item() if len(arrays) > 1 and arrays[-1].size == 1 else 0.0
    patches, base, total = [], np.full(1, level), np.zeros(1)
    for k, (x, y) in enumerate(flat_groups(arrays)):
        total = total + y
        patches.append(Patch(np.r_[x, x[::-1]], np.r_[total, (base + 0 * x)[::-1]], nth_color(k)))
        base = total
    return draw(ctx, patches, rest)


def _polygon(name: str, summary: str) -> None:
    @command(f"h = {name}(x,y,colour)", f"{name}([0 1 1],[0 0 1],'r')", summary)
    def polygon(ctx: Context, x: Value, y: Value, color: Value = "k", *options: Value) -> Value:
        shapes = [
            Patch(a, b, color_of(color)) for a, b in coordinates([to_numbers(x), to_numbers(y)])
        ]
        return draw(ctx, shapes, options, adding=name == "patch")


_polygon("fill", "A filled polygon.")
_polygon("patch", "A filled polygon, added to the plot.")
