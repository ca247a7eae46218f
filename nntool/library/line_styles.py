"""Line specs such as 'r--o', and name-value options such as 'LineWidth',2."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from nntool.figures.model import INK
from nntool.language.errors import ScriptError
from nntool.language.values import Value, to_numbers, to_scalar, to_text

_COLORS = {
    ("r", "red"): "#ff0000",
    ("g", "green"): "#00b000",
    ("b", "blue"): "#0000ff",
    ("c", "cyan"): "#00b8c4",
    ("m", "magenta"): "#e000e0",
    ("y", "yellow"): "#d4b800",
    ("k", "black"): INK,
    ("w", "white"): "#ffffff",
}
COLORS = {name: code for names, code in _COLORS.items() for name in names}
MARKERS = "o+*.xsd^v<>ph"
_LONG_MARKERS = ("square", "diamond", "pentagram", "hexagram")
_STYLES = ("--", "-.", "-", ":")
_PART = re.compile(
    "|".join(map(re.escape, [*_LONG_MARKERS, *sorted(COLORS, key=len)[::-1], *_STYLES, *MARKERS]))
)


def line_spec(text: str) -> dict[str, Any] | None:
    """The fields of a Line that a spec sets, or None if `text` is no spec."""
    parts, fields = _PART.findall(text), dict[str, Any]()
    if "".join(parts) != text.replace(" ", ""):
        return None
    for part in parts:
        if part in COLORS:
            fields["color"] = COLORS[part]
        elif part in _STYLES:
            fields["style"] = part
        else:
            fields["marker"] = part[0]
    return {"style": ""} | fields if "marker" in fields else fields


def color_of(value: Value) -> str:
    if isinstance(value, str):
        if value.lower() in COLORS or re.fullmatch(r"#[0-9a-fA-F]{6}", value):
            return COLORS.get(value.lower(), value.lower())
    elif (rgb := to_numbers(value).ravel()).size == 3 and ((rgb >= 0) & (rgb <= 1)).all():
        return "#" + bytes(np.round(rgb * 255).astype(np.uint8)).hex()
    raise ScriptError("A colour is a letter such as 'r', a name, or [red green blue] from 0 to 1.")


def _spec_part(key: str) -> Callable[[Value], str]:
    def read(value: Value) -> str:
        text = to_text(value, f"The {key}")
        found = {key: ""} if text == "none" else line_spec(text) or {}
        if key not in found:
            raise ScriptError(f"'{text}' is not a {key}. See: help plot")
        return str(found[key])

    return read


def _size(value: Value) -> float:
    if not 0 < (size := to_scalar(value, "A width or size")) <= 200:
        raise ScriptError("A line width or marker size must lie between 0 and 200.")
    return size


OPTIONS: dict[str, tuple[str, Callable[[Value], Any]]] = {
    "color": ("color", color_of),
    "linestyle": ("style", _spec_part("style")),
    "linewidth": ("width", lambda value: max(1.5, _size(value) * 4 / 3)),
    "marker": ("marker", _spec_part("marker")),
    "markersize": ("marker_size", lambda value: _size(value) * 4 / 3),
    "markeredgecolor": ("color", color_of),
    "markerfacecolor": ("fill", lambda v: "" if str(v) in ("none", "auto") else color_of(v)),
    "displayname": ("label", lambda value: to_text(value, "The name")),
}
"""Each option's field in a Line, and how to read its value. Points become pixels."""
