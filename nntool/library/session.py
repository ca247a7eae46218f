"""An interpreter with everything that commands act on: output, figures and random numbers."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from nntool.figures.model import Axes, Figure, FigureKey
from nntool.files.disk import read_text
from nntool.language.errors import ScriptError
from nntool.language.interpreter import Interpreter
from nntool.language.runtime import Function

MAX_FIGURES = 100
DEFAULT_SEED = 5489


class Event(NamedTuple):
    """Something for the user: text, a note or an error, or a request to the window."""

    kind: Literal["echo", "text", "note", "error", "clc", "edit"]
    text: str = ""


class Session(Interpreter):
    def __init__(
        self, commands: Mapping[str, Function], folder: Path, emit: Callable[[Event], None]
    ) -> None:
        super().__init__(commands, folder)
        self.emit = emit
        self.figures: Mapping[FigureKey, Figure] = {}
        """Replaced, never changed, so the window may read it at any time. Last drawn is last."""
        self.figure_number = 0
        self.notes: list[str] = []
        """Given since the statement began. Each is shown once, however often a loop repeats it."""
        self.random: np.random.RandomState | None = None
        self.random_used = False
        self.timer: float | None = None

    def write(self, text: str) -> None:
        self.emit(Event("text", text))

    def tell(self, text: str) -> None:
        if text not in self.notes[-50:]:
            self.notes.append(text)
            self.emit(Event("note", f"Note: {text}\n"))

    def read_source(self, path: Path) -> str:
        return read_text(path)

    def path_of(self, name: str, suffix: str) -> Path:
        path = self.folder / Path(name).expanduser()
        return path if path.suffix else path.with_name(path.name + suffix)

    def existing(self, name: str, *suffixes: str) -> Path:
        """The file with the first of these suffixes, or with none. Scripts from Windows may spell
        it with backslashes or in another letter case."""
        for spelling in name, name.replace("\\", "/"):
            paths = [self.path_of(spelling, suffix) for suffix in (*suffixes, "")]
            if found := next((path for path in paths if os.path.isfile(path)), None):  # noqa: PTH113
                return found
        with suppress(OSError):
            beside = {path.name.lower(): path for path in paths[0].parent.iterdir()}
            for path in paths:
                if found := beside.get(path.name.lower()):
                    return found
        return self.path_of(name, suffixes[0])

    @property
    def generator(self) -> "np.random.RandomState":
        """The Mersenne Twister, started as MATLAB starts it."""
        if self.random is None:
            self.random = np.random.RandomState(DEFAULT_SEED)
        self.random_used = True
        return self.random

    def draw(self, count: int) -> Any:
        return self.generator.random_sample(count)

    def show(self, key: FigureKey, figure: Figure) -> None:
        others = {k: f for k, f in self.figures.items() if k != key}
        if len(others) >= MAX_FIGURES:
            raise ScriptError(f"{MAX_FIGURES} figures are open, which is the limit. Use close all.")
        self.figures = {**others, key: figure}
        if isinstance(key, int):
            self.figure_number = key

    def new_handle(self) -> int:
        """A number that no line of the current axes has."""
        return 1 + int(max((getattr(each, "handle", 0) for each in self.axes.series), default=0))

    def new_figure_number(self) -> int:
        return next(n for n in range(1, len(self.figures) + 2) if n not in self.figures)

    @property
    def figure(self) -> Figure:
        """The figure that `plot` draws in. Setting it opens one if none is open."""
        return self.figures.get(self.figure_number, Figure())

    @figure.setter
    def figure(self, figure: Figure) -> None:
        self.show(self.figure_number or self.new_figure_number(), figure)

    @property
    def axes(self) -> Axes:
        return self.figure.axes

    @axes.setter
    def axes(self, axes: Axes) -> None:
        self.figure = self.figure.with_axes(axes)
