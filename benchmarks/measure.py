"""Timing our code and a peer side by side."""

import math
import time
import tracemalloc
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

Inputs = TypeVar("Inputs")

LEAST_ROUNDS = 3
MOST_ROUNDS = 200
SECONDS = 0.5
"""Quick tasks get more rounds, until this much time is spent."""


class Row(NamedTuple):
    """One line of a table. Times are in seconds."""

    task: str
    ours: float
    peer: float | None = None
    target: float | None = None
    """The least peer / ours that is good enough."""
    note: str = ""


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def best_time(work: Callable[[], object], rounds: int = 5) -> float:
    return min(timed(work) for _ in range(rounds))


def side_by_side(
    make: Callable[[np.random.Generator], Inputs],
    ours: Callable[[Inputs], ArrayLike],
    peer: Callable[[Inputs], ArrayLike],
) -> tuple[float, float]:
    """Each side's best time. Every round has fresh inputs, and both must give the same answer."""
    random, best = np.random.default_rng(), [math.inf, math.inf]
    deadline = math.inf
    for done in range(MOST_ROUNDS):
        if done >= LEAST_ROUNDS and time.perf_counter() > deadline:
            break
        inputs, answers = make(random), []
        for side, work in enumerate((ours, peer)):
            started = time.perf_counter()
            answers.append(work(inputs))
            best[side] = min(best[side], time.perf_counter() - started)
        np.testing.assert_allclose(np.ravel(answers[0]), np.ravel(answers[1]), 1e-7, 1e-9)
        deadline = min(deadline, time.perf_counter() + SECONDS)
    return best[0], best[1]


def peak_memory(work: Callable[[], object]) -> int:
    """The most bytes that `work` holds at once, in Python objects and numpy arrays."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
