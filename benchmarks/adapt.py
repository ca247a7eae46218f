"""One pass of `adapt` over a sequence, beside padasip's `FilterLMS`."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from padasip.filters import FilterLMS

from benchmarks.measure import Row, side_by_side
from benchmarks.problems import Prompt, problem
from nntool import Network, adapt, con2seq, newlin, seq2con
from nntool.engine.data import Matrix, Vector

RATE = 0.001
CASES = [(12, 1, None), (100, 2, None), (10_000, 10, 5), (100_000, 10, 5), (10_000, 100, 5)]
PROMPT = Prompt()


class Signal(NamedTuple):
    P: Matrix
    T: Matrix
    net: Network
    rows: Matrix
    """As padasip takes them: one sample per row, with a 1 for the bias."""
    variables: dict[str, object]
    """As a command takes them: the network and two cell arrays."""


def _make(samples: int, inputs: int, random: np.random.Generator) -> Signal:
    P, T = problem(random, samples, inputs)
    rows = np.ascontiguousarray(np.c_[P.T, np.ones(samples)])
    setup = "answer.net = newlin(P,1,0,lr); answer.P = con2seq(P); answer.T = con2seq(T);"
    return Signal(P, T, newlin(P, 1, 0, RATE), rows, PROMPT.answer(setup, P=P, T=T, lr=RATE))


def _python(data: Signal) -> Vector:
    return seq2con(adapt(data.net, con2seq(data.P), con2seq(data.T)).E)


def _typed(data: Signal) -> Vector:
    return np.asarray(PROMPT.answer("[net,Y,answer] = adapt(net,P,T);", **data.variables), float)


def _peer(data: Signal) -> Vector:
    _, errors, _ = FilterLMS(data.rows.shape[1], mu=RATE, w="zeros").run(data.T[0], data.rows)
    return np.asarray(errors)


def rows() -> Iterator[Row]:
    for samples, inputs, target in CASES:
        make = partial(_make, samples, inputs)
        for way, ours in (("Python", _python), ("typed", _typed)):
            yield Row(f"{samples:,} x {inputs}, {way}", *side_by_side(make, ours, _peer), target)
