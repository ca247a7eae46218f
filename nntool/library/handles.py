"""What the number of a figure, a set of axes or a line stands for, and its properties."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from nntool.figures.model import Axes, Figure, Line, Patch, Series, Text, Tile, heights
from nntool.language.errors import ScriptError
from nntool.language.values import (
    EMPTY,
    Object,
    Value,
    cell,
    is_empty,
    is_numeric,
    normalise,
    text_rows,
    to_numbers,
    to_text,
)
from nntool.library.line_styles import OPTIONS, color_of, label_text, option_named, rgb_of

if TYPE_CHECKING:
    from nntool.library.session import Session

DECORATION = -1.0001220703125
"""The handle of a title, a legend or anything else that has only cosmetic properties."""

Property = tuple[Callable[[Any], Value], Callable[[Any, Value], dict[str, Any]]]
"""How to read it, and the fields that setting it changes."""


def limits_of(axes: Axes, axis: str) -> tuple[float, float]:
    """Those that were set, or else the data's."""
    arrays = [heights(each) if axis == "z" else getattr(each, axis) for each in axes.series]
    values = np.concatenate([np.empty(0), *(each.ravel() for each in arrays if each is not None)])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if values.size else (0, 1)
    found = np.array([low - 1, high + 1] if low == high else [low, high], float)
    given = np.array(getattr(axes, f"{axis}lim") or found)
    low, high = np.where(np.isfinite(given), given, found).tolist()
    return low, high


def limits_from(values: Value, axes: str) -> dict[str, Any]:
    numbers = to_numbers(values).ravel()
    if (
        numbers.size not in range(2, 2 * len(axes) + 1, 2)
        or not (numbers[::2] < numbers[1::2]).all()
    ):
        raise ScriptError("Limits come in pairs, each with the smaller first: [xmin xmax ...].")
    pairs = numbers.reshape(-1, 2).tolist()
    return {f"{axis}lim": (low, high) for axis, (low, high) in zip(axes, pairs, strict=False)}


def _switch(name: str, on: str, off: str) -> Property:
    return (
        lambda owner: on if getattr(owner, name) else off,
        lambda owner, value: {name: to_text(value, "The setting").lower() == on},
    )


def _axis_properties(axis: str) -> dict[str, Property]:
    found: dict[str, Property] = {
        f"{axis}lim": (lambda a: np.array([limits_of(a, axis)]), lambda a, v: limits_from(v, axis)),
        f"{axis}grid": _switch("grid", "on", "off"),
    }
    if axis == "z":
        return found

    def places(axes: Axes, value: Value) -> dict[str, Any]:
        given = None if isinstance(value, str) else to_numbers(value).ravel().tolist()[:1000]
        return {f"{axis}places": None if given is None else tuple(given)}

    def names(axes: Axes, value: Value) -> dict[str, Any]:
        words = (
            [f"{x:g}" for x in to_numbers(value).ravel()] if is_numeric(value) else text_rows(value)
        )
        return {f"{axis}ticks": () if words == ["auto"] else tuple(words or [""])}

    return found | {
        f"{axis}scale": _switch(f"{axis}log", "log", "linear"),
        f"{axis}tick": (lambda a: np.array([getattr(a, f"{axis}places") or ()], float), places),
        f"{axis}ticklabel": (lambda a: cell(getattr(a, f"{axis}ticks")).T, names),
    }


def _data(axis: str) -> Property:
    def put(each: Series, value: Value) -> dict[str, Any]:
        numbers = to_numbers(value)
        if isinstance(each, Line | Patch | Text):
            return {axis: numbers.ravel("F")}
        if getattr(each, axis, None) is None or numbers.shape != getattr(each, axis).shape:
            raise ScriptError("The new data must have the size of the old. Otherwise plot anew.")
        return {axis: numbers}

    return lambda each: EMPTY if (v := getattr(each, axis, None)) is None else np.atleast_2d(v), put


def _option(name: str) -> Property:
    key, read = OPTIONS[name]

    def get(each: Series) -> Value:
        value = getattr(each, key, "")
        if key in ("color", "fill") and value:
            return rgb_of(value)
        return (
            value * 3 / 4 if isinstance(value, float | int) else value or "none" * (key != "label")
        )

    return get, lambda each, value: {key: read(value)} if hasattr(each, key) else {}


_AXES: dict[str, Property] = {
    **{key: each for axis in "xyz" for key, each in _axis_properties(axis).items()},
    "ydir": _switch("y_reversed", "reverse", "normal"),
    "nextplot": _switch("hold", "add", "replace"),
    "visible": (lambda a: "off" if a.bare else "on", lambda a, v: {"bare": str(v) == "off"}),
}
_SERIES: dict[str, Property] = {
    **{name: _option(name) for name in OPTIONS},
    **{f"{axis}data": _data(axis) for axis in "xyz"},
    "facecolor": (
        lambda each: rgb_of(each.color) if isinstance(each, Patch) else "flat",
        lambda each, v: (
            {"color": color_of(v)}
            if isinstance(each, Patch) and str(v) not in ("flat", "none")
            else {}
        ),
    ),
    "string": (
        lambda each: each.words[0] if isinstance(each, Text) else "",
        lambda each, v: {"words": (label_text(v),) * len(each.x)} if isinstance(each, Text) else {},
    ),
    "tag": (lambda each: each.tag, lambda each, v: {"tag": to_text(v, "The tag")}),
}
_FIGURE: dict[str, Property] = {
    "name": (lambda f: f.name, lambda f, v: {"name": to_text(v, "The name")})
}
_TYPES = {"Picture": "image"}
_FIXED = {"position": (100.0, 100.0, 560.0, 420.0), "screensize": (1.0, 1.0, 1366.0, 768.0)}
_PARTS = ("title", "xlabel", "ylabel", "zlabel", "xaxis", "yaxis", "legend", "label")


class Graphic(Object):
    """A live view: setting a field changes the session's figure."""

    def __init__(
        self,
        session: "Session",
        handle: float,
        figure: int = 0,
        tile: Tile | None = None,
        is_series: bool = False,
    ) -> None:
        self.session, self.handle, self.figure, self.tile, self.is_series = (
            session,
            handle,
            figure,
            tile,
            is_series,
        )

    @property
    def axes(self) -> Axes:
        return self.session.figures[self.figure].axes_at(self.tile)

    @property
    def subject(self) -> Any:
        if self.is_series:
            return next(each for each in self.axes.series if each.handle == self.handle)
        return self.axes if self.tile else self.session.figures.get(self.figure)

    @property
    def properties(self) -> Mapping[str, Property]:
        return _SERIES if self.is_series else _AXES if self.tile else _FIGURE if self.figure else {}

    def field_names(self) -> Sequence[str]:
        return list(self.properties)

    def children(self) -> list["Graphic"]:
        """The newest first."""
        if self.handle == 0:
            return [
                Graphic(self.session, n, n)
                for n in reversed(self.session.figures)
                if isinstance(n, int)
            ]
        if self.is_series or not self.figure:
            return []
        if self.tile:
            handles = dict.fromkeys(
                each.handle for each in reversed(self.axes.series) if each.handle
            )
            return [Graphic(self.session, h, self.figure, self.tile, True) for h in handles]
        panels = reversed(self.subject.panels.items())
        return [
            Graphic(self.session, p.handle, self.figure, tile)
            for tile, p in panels
            if isinstance(p, Axes)
        ]

    def family(self) -> Iterator["Graphic"]:
        yield self
        for child in self.children():
            yield from child.family()

    def get(self, name: str) -> Value:
        key = option_named(name, self.properties)
        if key in self.properties:
            value = self.properties[key][0](self.subject)
            return normalise(value) if type(value) is np.ndarray else value
        if key == "type":
            kind = type(self.subject).__name__ if self.figure else "root"
            return _TYPES.get(kind, kind.lower())
        if key == "children":
            return normalise(np.array([[each.handle for each in self.children()]], float).T)
        if key in ("parent", "number"):
            return (
                self.axes.handle
                if self.is_series
                else float(self.figure * (key == "number" or bool(self.tile)))
            )
        if key in _FIXED or key in _PARTS:
            return np.array([_FIXED[key]]) if key in _FIXED else DECORATION
        self.session.note(f"Plots here have no property '{name}', so it reads as [].")
        return EMPTY

    def _put(self, change: Callable[[Any], Any]) -> None:
        figure: Figure = self.session.figures[self.figure]
        if self.tile is None:
            figure = change(figure)
        else:
            axes = self.axes
            series = (change(each) if each.handle == self.handle else each for each in axes.series)
            axes = (
                replace(axes, series=tuple(filter(None, series)))
                if self.is_series
                else change(axes)
            )
            panels = {tile: axes if tile == self.tile else p for tile, p in figure.panels.items()}
            figure = replace(figure, panels={tile: p for tile, p in panels.items() if p})
        self.session.figures = {**self.session.figures, self.figure: figure}

    def with_field(self, name: str, value: Value) -> "Graphic":
        key = option_named(name, self.properties)
        if key in self.properties and self.properties[key][1](self.subject, value):
            self._put(lambda owner: replace(owner, **self.properties[key][1](owner, value)))
        elif not (type(value) is float and value == DECORATION):
            self.session.note_undrawn(name)
        return self

    def apply(self, pairs: Sequence[Value]) -> None:
        if len(pairs) % 2:
            raise ScriptError(
                "The last property has no value. Write them in pairs, such as 'Color','r'."
            )
        for name, value in zip(pairs[::2], pairs[1::2], strict=True):
            self.with_field(to_text(name, "A property's name"), value)

    def delete(self) -> None:
        if self.tile:
            self._put(lambda owner: None)
        elif self.figure:
            self.session.close([self.figure])


def find(session: "Session", handle: float) -> Graphic | None:
    if handle in (0, DECORATION) or handle in session.figures:
        return Graphic(session, handle, max(0, int(handle)))
    for key, figure in session.figures.items() if not handle.is_integer() else ():
        for tile, axes in figure.panels.items() if isinstance(key, int) else ():
            if isinstance(axes, Axes) and any(
                each.handle == handle for each in (axes, *reversed(axes.series))
            ):
                return Graphic(session, handle, int(key), tile, axes.handle != handle)
    return None


def graphics_of(session: "Session", handles: Value) -> list[Graphic]:
    found = (
        []
        if is_empty(handles)
        else [find(session, h) for h in to_numbers(handles).ravel("F").tolist()]
    )
    if None in found:
        raise ScriptError(
            "That is no handle of an open plot. Without hold on, a new plot replaces the old lines."
        )
    return [each for each in found if each]
