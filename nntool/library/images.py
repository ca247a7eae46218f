"""Commands that draw a matrix as coloured cells."""

from dataclasses import replace

import numpy as np

from nntool.engine.data import Matrix, Vector
from nntool.figures.model import COLOR_MAPS, Picture, Series, shades
from nntool.language.errors import ScriptError
from nntool.language.values import Value, to_numbers, to_scalar
from nntool.library.handles import DECORATION
from nntool.library.line_styles import color_of, rgb_of
from nntool.library.plotting import command, draw, leading_numbers
from nntool.library.registry import Context


def shade_codes(
    values: Matrix, ends: tuple[float, float] | None = None
) -> tuple[Value, tuple[float, float]]:
    """Each value's place among 64 shades, or -1 for NaN; and the values at the two ends."""
    finite = values[np.isfinite(values)]
    low, high = ends or ((float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0))
    places = np.clip((values - low) / ((high - low) or 1) * 64, 0, 63)
    return np.nan_to_num(places, nan=-1).astype(np.intp), (low, high)


def _cell_edges(centres: Vector, count: int) -> Vector:
    half = (centres[-1] - centres[0]) / (count - 1) / 2 if count > 1 and len(centres) > 1 else 0.5
    return np.array(
        [centres[0] - half, (centres[-1] if len(centres) > 1 else centres[0] + count - 1) + half]
    )


def _image(name: str, summary: str) -> None:
    @command(f"h = {name}(x,y,C,[low high])", f"{name}(magic(4)); colorbar", summary)
    def image(ctx: Context, first: Value, *more: Value) -> Value:
        arrays, rest = leading_numbers([first, *more], 4)
        given = (
            arrays.pop().ravel()
            if len(arrays) % 2 == 0
            else np.array([0.0, 1] * (name == "imshow"))
        )
        if not all(
            array.size and (array is arrays[-1] or np.isfinite(array).all()) for array in arrays
        ) or len(given) not in (0, 2):
            raise ScriptError(
                f"Call {name}(C), or {name}(x,y,C), with [low high] after it if you like."
            )
        codes, ends = shade_codes(
            values := arrays[-1], (given[0], given[1]) if len(given) else None
        )
        places = [array.ravel() for array in arrays[:-1]] or [np.ones(1)] * 2
        x, y = (_cell_edges(np.sort(c), n) for c, n in zip(places, values.shape[::-1], strict=True))
        picture = Picture(x, y, codes, shades("gray" if name == "imshow" else "parula"), 1.0, ends)
        return draw(ctx, [picture], rest, y_reversed=name != "pcolor")


_image("imagesc", "A matrix as coloured cells, with its first row at the top.")
_image("imshow", "A matrix as grey cells, from black for 0 to white for 1.")
_image("pcolor", "A matrix as coloured cells, with its first row at the bottom.")


@command("colorbar", "imagesc(magic(3)); colorbar")
def colorbar(ctx: Context, *options: Value) -> Value:
    """Show which colour of an image stands for which value."""
    axes = ctx.session.axes
    if not any(isinstance(each, Picture) for each in axes.series):
        ctx.session.note_undrawn("colorbar")
    ctx.session.axes = replace(axes, colorbar=not any(str(each) == "off" for each in options))
    return DECORATION if ctx.nargout else None


@command("colormap(name)", "imagesc(magic(3)); colormap gray")
def colormap(ctx: Context, chosen: Value = "parula") -> None:
    """The colours of an image: parula, gray, jet, hot or cool, or rows of red, green and blue."""
    axes, name = (
        ctx.session.axes,
        chosen.lower().replace("default", "parula") if isinstance(chosen, str) else "",
    )
    rows = [] if name else [color_of(row[None]) for row in to_numbers(chosen)]
    colors = (
        shades(name)
        if name in COLOR_MAPS
        else tuple(rows[k * len(rows) // 64] for k in range(64 * bool(rows)))
    )
    if not colors or not any(isinstance(each, Picture) for each in axes.series):
        ctx.session.note_undrawn("colormap")
        return
    series: list[Series] = [
        replace(each, colors=colors) if isinstance(each, Picture) else each for each in axes.series
    ]
    ctx.session.axes = replace(axes, series=tuple(series))


def _map(name: str) -> None:
    @command(
        f"colours = {name}(n)", f"{name}(3)", f"n rows of red, green and blue from the map {name}."
    )
    def colors(n: Value = 64.0) -> Value:
        places = np.linspace(
            0, 63, int(min(max(np.nan_to_num(to_scalar(n, "n")), 0), 10_000))
        ).astype(int)
        return np.vstack([rgb_of(color) for color in shades(name)])[places]


for _name in COLOR_MAPS:
    _map(_name)
