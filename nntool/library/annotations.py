"""Lines, rules, words and function graphs, added to a plot."""

import numpy as np

from nntool.figures.model import (
    INK,
    Line,
    Text,
)
from nntool.language.errors import ScriptError
from nntool.language.values import (
    EMPTY,
    FunctionHandle,
    Value,
    is_numeric,
    is_strings,
    text_rows,
    to_numbers,
    to_scalar,
    to_text,
)
from nntool.library.calling import callable_of, str2func
from nntool.library.charts import flat_points, take_spec
from nntool.library.handles import DECORATION, limits_of
from nntool.library.line_styles import label_text
from nntool.library.plotting import command, draw, lines_from
from nntool.library.registry import Context


@command("h = line(x,y,name,value,...)", "line([0 1],[0 2],'Color','r')")
def line(ctx: Context, first: Value, *more: Value) -> Value:
    """Add a line to the plot."""
    dimensions = 3 if len(more) > 1 and is_numeric(more[1]) else 2
    return draw(ctx, lines_from(ctx, [first, *more], dimensions), adding=True)


def _rule(axis: str, words: str) -> None:
    @command(
        f"h = {axis}line(place,spec,label)",
        f"plot(1:3); {axis}line(2,'--r')",
        f"Add {words} line across the plot.",
    )
    def rule(ctx: Context, place: Value, *more: Value) -> Value:
        rest, along = list(more), np.array(limits_of(ctx.session.axes, "y" if axis == "x" else "x"))
        look: dict[str, Value] = (
            {"color": INK}
            | take_spec(rest)
            | {"label": label_text(rest.pop(0)) if len(rest) % 2 else ""}
        )
        pairs = [
            (np.full(2, at), along)[:: 1 if axis == "x" else -1] for at in to_numbers(place).ravel()
        ]
        return draw(ctx, [Line(x, y, **look) for x, y in pairs], rest, adding=True)


_rule("x", "an upright")
_rule("y", "a level")


@command("h = text(x,y,words)", "plot(1:3); text(2,2,'here')")
def text(ctx: Context, x: Value, y: Value, words: Value, *options: Value) -> Value:
    """Write words at points of the plot."""
    if is_numeric(words) and len(options) % 2:
        ctx.session.note_undrawn("text in a 3-D plot")
        return DECORATION if ctx.nargout else None
    across, up = flat_points(x, y)
    rows = (
        text_rows(words)
        if len(up) > 1
        and not is_numeric(words)
        and (not isinstance(words, str) or is_strings(words))
        else [words]
    )
    labels = tuple(map(label_text, rows if len(rows) == len(up) else [words] * len(up)))
    return draw(ctx, [Text(across, up, labels, centred=False)], options, adding=True)


@command("h = ezplot(f,[from to])", "ezplot('x.^2',[-1 1])")
@command("h = fplot(f,[from to],spec)", "fplot(@(x) x.^2,[-1 1])")
def fplot(ctx: Context, f: Value, *more: Value) -> Value:
    """A function of one number as a line."""
    rest = list(more)
    ends = (
        to_numbers(rest.pop(0)).ravel() if rest and is_numeric(rest[0]) else np.array([-5.0, 5.0])
    )
    if len(ends) < 2:
        raise ScriptError("The range must be [from to].")
    named = isinstance(f, FunctionHandle) or to_text(f, "The function").isidentifier()
    call, x = (
        callable_of(ctx, f if named else str2func(ctx, f"@(x){f}")),
        np.linspace(ends[0], ends[1], 400),
    )
    y = np.array(
        [
            to_scalar([*call([each], 1), EMPTY][0], "Each value of the function")
            for each in x.tolist()
        ]
    )
    return draw(ctx, lines_from(ctx, [x[None], y[None], *rest], 2))
