"""The undo and redo stacks, bounded in steps and in memory."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from nntool.language.values import Value, byte_count
from nntool.workbench.state import State

MAX_STEPS = 500
MAX_BYTES = 1_000_000_000


class Step(NamedTuple):
    label: str
    state: State
    cost: int = 0


def _held(state: State) -> dict[int, Value]:
    """Everything large that a state keeps alive, by its identity."""
    values = [*state.variables.values(), *(item.value for item in state.manager.items.values())]
    values += [part for value in values for part in getattr(value, "arrays", ())]
    drawn = (getattr(p, "series", ()) for f in state.figures.values() for p in f.panels.values())
    for series in chain.from_iterable(drawn):
        values += [part for part in vars(series).values() if isinstance(part, np.ndarray)]
    return {id(value): value for value in values}


def _size(value: Value) -> int:
    is_plain = isinstance(value, np.ndarray) and value.dtype.kind != "O"
    return int(value.nbytes) if is_plain else byte_count(value)


class UndoStack:
    def __init__(self) -> None:
        self.past: list[Step] = []
        self.future: list[Step] = []

    def push(self, label: str, before: State, after: State) -> None:
        """The newest step is always kept, however large."""
        still_held = _held(after)
        cost = sum(_size(value) for key, value in _held(before).items() if key not in still_held)
        past = [*self.past[1 - MAX_STEPS :], Step(label, before, cost)]
        total = sum(step.cost for step in past)
        while total > MAX_BYTES and len(past) > 1:
            total -= past.pop(0).cost
        self.past, self.future = past, []

    def move(self, present: State, *, back: bool) -> Step | None:
        source, target = (self.past, self.future) if back else (self.future, self.past)
        if not source:
            return None
        step = source.pop()
        target.append(step._replace(state=present))
        return step
