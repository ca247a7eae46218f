"""`errsurf` of a linear neuron, beside a double loop over weight and bias in numpy."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measure import Row, side_by_side
from benchmarks.problems import Problem, Prompt, problem
from nntool import errsurf
from nntool.engine.data import Matrix

CASES = [(51, 12, None), (500, 12, 1000), (51, 10_000, None)]
PROMPT = Prompt()


def _python(axis: Matrix, data: Problem) -> Matrix:
    return errsurf(*data, axis, axis)


def _typed(axis: Matrix, data: Problem) -> Matrix:
    return np.asarray(PROMPT.answer("answer = errsurf(P,T,V,V);", V=axis, **data._asdict()))


def _peer(axis: Matrix, data: Problem) -> Matrix:
    p, t, values = data.P[0], data.T[0], axis[0].tolist()
    surface = np.empty((len(values), len(values)))
    for i, b in enumerate(values):
        for j, w in enumerate(values):
            surface[i, j] = np.sum((t - (w * p + b)) ** 2)
    return surface


def rows() -> Iterator[Row]:
    for side, samples, target in CASES:
        make, axis = partial(problem, samples=samples, inputs=1), np.linspace(-3, 3, side)[None]
        for way, ours in (("Python", _python), ("typed", _typed)):
            times = side_by_side(make, partial(ours, axis), partial(_peer, axis))
            yield Row(f"{side} x {side} grid, {samples:,} samples, {way}", *times, target)
