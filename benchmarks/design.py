"""`newlind` beside scikit-learn's `LinearRegression`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import LinearRegression

from benchmarks.measure import Row, peak_memory, side_by_side
from benchmarks.problems import Problem, Prompt, problem
from nntool import newlind
from nntool.engine.data import Vector

CASES = [
    (12, 1, "input", None),
    (10_000, 10, "input", None),
    (1_000_000, 10, "input", 5),
    (1_000_000, 10, "sample", 5),
    (100_000, 100, "input", None),
    (2_000, 500, "input", None),
]
PROMPT = Prompt()


def _make(samples: int, inputs: int, order: str, random: np.random.Generator) -> Problem:
    P, T = problem(random, samples, inputs)
    return Problem(np.asfortranarray(P) if order == "sample" else P, T)


def _python(data: Problem) -> Vector:
    return newlind(*data).vector()


def _typed(data: Problem) -> Vector:
    command = "net = newlind(P,T); answer = [net.IW{1} net.b{1}];"
    return np.asarray(PROMPT.answer(command, **data._asdict()))


def _peer(data: Problem) -> Vector:
    model = LinearRegression().fit(data.P.T, data.T[0])
    return np.append(model.coef_, model.intercept_)


def rows() -> Iterator[Row]:
    for samples, inputs, order, target in CASES:
        make = partial(_make, samples, inputs, order)
        for way, ours in (("Python", _python), ("typed", _typed)):
            times, note = side_by_side(make, ours, _peer), ""
            if samples >= 2_000:
                data = make(np.random.default_rng())
                extra, size = peak_memory(partial(ours, data)), data.P.nbytes + data.T.nbytes
                note = f"{extra / 1e6:.1f} MB extra for {size / 1e6:.1f} MB of data"
            yield Row(f"{samples:,} x {inputs}, stored by {order}, {way}", *times, target, note)
