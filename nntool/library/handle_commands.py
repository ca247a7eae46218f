"""Commands that take and give the handles of plots."""

from dataclasses import replace

import numpy as np

from nntool.figures.model import PICTURES, Axes, Figure
from nntool.language.errors import ScriptError
from nntool.language.values import EMPTY, Value, cell, to_numbers, to_text
from nntool.library.containers import same
from nntool.library.handles import Graphic, find, graphics_of
from nntool.library.line_styles import color_of, rgb_of
from nntool.library.registry import Context, Topic

command = Topic("Handles of plots", effects=True)


@command("f = gcf", "f = gcf;")
def gcf(ctx: Context) -> float:
    """The number of the current figure. It opens one if there is none."""
    if not ctx.session.figure_number:
        ctx.session.figure = Figure()
    return ctx.session.figure_number


@command("ax = gca", "plot(1:3); ax = gca; ax.XLim = [0 5];")
def gca(ctx: Context) -> float:
    """The handle of the current axes."""
    if not ctx.session.axes.handle:
        ctx.session.axes = ctx.session.axes
    return ctx.session.axes.handle


command("r = groot", "groot", "The handle above all figures, which is 0.")(lambda: 0.0)


@command("ax = axes(ax)", "a = subplot(2,1,1); subplot(2,1,2); axes(a)")
def axes(ctx: Context, *args: Value) -> float | None:
    """Make these axes the current ones."""
    if len(args) % 2:
        for each in graphics_of(ctx.session, args[0]):
            ctx.session.select(each.figure, each.tile)
    graphics_of(ctx.session, handle := gca(ctx))[0].apply(args[len(args) % 2 :])
    return handle if ctx.nargout else None


@command("cla", "plot(1:3); cla")
def cla(ctx: Context, *options: Value) -> None:
    """Remove what the current axes show. 'cla reset' resets them too."""
    resets = any(str(option) == "reset" for option in options)
    ctx.session.axes = Axes() if resets else replace(ctx.session.axes, series=())


@command("set(h,name,value,...)", "h = plot(1:3); set(h,'Color','r','YData',[3 1 2])")
def set_(ctx: Context, h: Value, *pairs: Value) -> None:
    """Change lines, axes or figures. h.Color = 'r' does the same."""
    for each in graphics_of(ctx.session, h):
        each.apply(pairs)


@command("value = get(h,name)", "plot(1:3); get(gca,'XLim')")
def get(ctx: Context, h: Value, name: Value = None) -> Value:
    """A property of a line, of axes or of a figure; without a name, all of them."""
    values = [
        {key: each.get(key) for key in each.field_names()}
        if name is None
        else each.get(to_text(name, "The name"))
        for each in graphics_of(ctx.session, h)
    ]
    return values[0] if len(values) == 1 else cell(values).T if values else EMPTY


def _has(graphic: Graphic, name: str, wanted: Value) -> bool:
    if name.lower() not in ("type", *graphic.field_names()):
        return False
    value = graphic.get(name)
    if "color" in name.lower() and not isinstance(value, str) and str(wanted) != "none":
        return np.array_equal(rgb_of(color_of(value)), rgb_of(color_of(wanted)))
    return same(
        value, wanted.lower() if name.lower() == "type" and isinstance(wanted, str) else wanted
    )


@command("h = findall(start,name,value,...)", "plot(1:3); findall(0,'Type','figure')")
@command(
    "h = findobj(start,name,value,...)", "plot(1:3); set(findobj(gca,'Type','line'),'Color','r')"
)
def findobj(ctx: Context, *args: Value) -> Value:
    """The handles that have these properties, the newest first."""
    start, *rest = args if args and not isinstance(args[0], str) else (0.0, *args)
    pairs = [each for each in rest if str(each) != "flat"]
    if len(pairs) % 2:
        raise ScriptError("findobj takes pairs, such as 'Type','line'.")
    family = (each for root in graphics_of(ctx.session, start) for each in root.family())
    wanted = [(to_text(name, "A name"), v) for name, v in zip(pairs[::2], pairs[1::2], strict=True)]
    found = [each.handle for each in family if all(_has(each, *pair) for pair in wanted)]
    return np.array(found, float).reshape(len(found), min(1, len(found)))


@command("delete(h)", "h = plot(1:3); delete(h)")
def delete(ctx: Context, h: Value) -> None:
    """Remove lines, axes or figures."""
    if isinstance(h, str):
        raise ScriptError("delete removes parts of plots. A script cannot delete files.")
    for handle in to_numbers(h).ravel().tolist():
        if found := find(ctx.session, handle):
            found.delete()


for _name in "ishandle", "isgraphics", "isvalid":

    @command(f"t = {_name}(h)", f"{_name}(plot(1:3))", "Whether each handle is still of a plot.")
    def exists(ctx: Context, h: Value) -> Value:
        numbers = to_numbers(h)
        return np.array(
            [bool(find(ctx.session, x)) for x in numbers.ravel().tolist()], bool
        ).reshape(numbers.shape)


def _save(ctx: Context, h: Value, file: str, kind: str) -> None:
    session, found = ctx.session, graphics_of(ctx.session, h)
    if len(found) != 1 or not found[0].figure:
        raise ScriptError("Give one figure to save, such as gcf.")
    path = session.path_of(file, "." + (kind or "png").replace("jpeg", "jpg"))
    if path.suffix.lower() not in PICTURES:
        session.note(f"{path.suffix} files are not written, so this is saved as {path.stem}.png.")
        path = path.with_suffix(".png")
    session.host.save_picture(session.figures[found[0].figure], path)


@command("saveas(h,file,format)", "plot(1:3); saveas(gcf,'line.png')")
def saveas(ctx: Context, h: Value, file: Value, kind: Value = "") -> None:
    """Save a figure as PNG, SVG, PDF, JPEG or BMP."""
    _save(ctx, h, to_text(file, "The file name"), to_text(kind, "The format"))


@command("exportgraphics(h,file)", "plot(1:3); exportgraphics(gca,'line.png')")
def exportgraphics(ctx: Context, h: Value, file: Value, *options: Value) -> None:
    """Like saveas."""
    saveas(ctx, h, file)


@command("savefig(file)", "plot(1:3); savefig('line')")
@command("print(file,'-dpng')", "plot(1:3); print('line','-dpng')")
def print_(ctx: Context, *args: Value) -> None:
    """Like saveas, for the current figure."""
    words = [str(each) for each in args if isinstance(each, str)]
    if not (files := [word for word in words if not word.startswith("-")]):
        raise ScriptError("Give the name of a file to save the figure in. To show text, use disp.")
    kind = next((word[2:] for word in words if word.startswith("-d")), "")
    _save(
        ctx,
        next((each for each in args if not isinstance(each, str)), float(gcf(ctx))),
        files[0],
        kind,
    )
