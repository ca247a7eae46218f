"""4000 epochs of `trainb` with the whole error curve, beside a plain numpy loop."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measure import Row, side_by_side
from benchmarks.problems import Problem, Prompt, problem
from nntool import newlin, train
from nntool.engine.data import Vector

EPOCHS = 4000
CASES = [(12, 1, None), (10_000, 10, 100), (2_000, 200, None), (100, 1_000, None)]
PROMPT = Prompt()
COMMAND = f"""net = newlin(P,1,0,lr);
net.trainParam.epochs = {EPOCHS}; net.trainParam.min_grad = 0;
[net,tr] = train(net,P,T); answer = [net.IW{{1}} net.b{{1}} tr.perf];"""


def _rate(data: Problem) -> float:
    """Slow enough that the error falls until the last epoch."""
    return 0.001 / sum(data.P.shape)


def _python(data: Problem) -> Vector:
    net, record = train(newlin(data.P, 1), *data, lr=_rate(data), epochs=EPOCHS, min_grad=0)
    return np.append(net.vector(), record.perf)


def _typed(data: Problem) -> Vector:
    return np.asarray(PROMPT.answer(COMMAND, lr=_rate(data), **data._asdict()))


def _peer(data: Problem) -> Vector:
    P, t, rate = data.P, data.T[0], _rate(data)
    w, b, curve = np.zeros(len(P)), 0.0, np.empty(EPOCHS + 1)
    for epoch in range(EPOCHS + 1):
        errors = t - (w @ P + b)
        curve[epoch] = np.mean(errors**2)
        if epoch < EPOCHS:
            w += rate * (P @ errors)
            b += rate * errors.sum()
    return np.concatenate([w, [b], curve])


def rows() -> Iterator[Row]:
    for samples, inputs, target in CASES:
        make = partial(problem, samples=samples, inputs=inputs)
        for way, ours in (("Python", _python), ("typed", _typed)):
            yield Row(f"{samples:,} x {inputs:,}, {way}", *side_by_side(make, ours, _peer), target)
