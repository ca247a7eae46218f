"""How running work reports to, and is stopped by, whoever started it."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from nntool.engine.data import Vector
from nntool.engine.errors import NNToolWarning


class Progress(NamedTuple):
    """A training run so far. `curve` grows while another thread reads it."""

    algorithm: str
    measure: str
    unit: str
    done: int
    total: int
    goal: float
    curve: Sequence[Vector]


class Monitor:
    """Polled state rather than callbacks: a run may pass a million epochs between two frames."""

    def __init__(self) -> None:
        self.stop_requested = self.is_silent = False
        self.progress: Progress | None = None

    def note(self, text: str) -> None:
        if not self.is_silent:
            self.tell(text)

    def tell(self, text: str) -> None:
        warnings.warn(text, NNToolWarning, stacklevel=4)

    @contextmanager
    def silenced(self) -> Iterator[None]:
        before, self.is_silent = self.is_silent, True
        try:
            with monitored_by(self):
                yield
        finally:
            self.is_silent = before


_current: ContextVar[Monitor | None] = ContextVar("monitor", default=None)


def current_monitor() -> Monitor:
    return _current.get() or Monitor()


@contextmanager
def monitored_by(monitor: Monitor) -> Iterator[None]:
    token = _current.set(monitor)
    try:
        yield
    finally:
        _current.reset(token)
