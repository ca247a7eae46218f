"""A training run with the weights after each step, to step and scrub through."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from nntool.engine.data import DataLike, Matrix, TimeSeries
from nntool.engine.network import B1, Network, require_network
from nntool.engine.parameters import MAX_EPOCHS
from nntool.engine.performance import measure
from nntool.engine.randomness import uniform
from nntool.engine.samples import Samples
from nntool.engine.surface import Landscape
from nntool.engine.training.algorithm import Block, Indices, Job, Run, as_vectors, layer_matrix
from nntool.engine.training.gradient_rules import by_updates
from nntool.engine.training.incremental import Sweep
from nntool.engine.training.loop import supervise
from nntool.engine.training.rates import (
    first_rate,
    is_widrow_hoff,
    learns_directly,
    step_rows,
    too_large,
    with_ones,
)
from nntool.engine.training.record import Record
from nntool.engine.training.train import ready_to_learn, run_settings, stepper
from nntool.engine.training.trainers import (
    is_fitted_at_once,
    takes_rate,
    with_usable_measure,
)

MAX_KEPT_VALUES = 6_000_000
"""Past this many weights in all, a playback keeps every second step, then every fourth..."""
STEP_BLOCK_VALUES = 2**16


@dataclass(frozen=True, eq=False)
class Playback:
    net: Network
    """At the start, and with the rate that the run used."""
    samples: Samples
    record: Record
    steps: Indices
    """The epoch or update at each position. The first and the last are always there."""
    vectors: Matrix
    """The weights at each position, laid out as `Network.vector`."""
    width: int | None
    """How many samples one step sums over, or None if a step is several updates."""
    by_sample: bool

    def __len__(self) -> int:
        return len(self.steps)

    @cached_property
    def usual_error(self) -> float:
        """The scale of a run that behaves: its first error, or that of outputs of zero."""
        return max(float(self.record.perf[0]), measure(self.record.measure)(self.samples.targets))

    def network(self, position: int) -> Network:
        return self.net.with_vector(self.vectors[position])

    def columns(self, position: int) -> slice | None:
        """The samples behind the one update that led to this position, if it was only one."""
        if self.width is None or self.steps[position] - self.steps[position - 1] != 1:
            return None
        start = int(self.steps[position] - 1) * self.width % self.samples.inputs.shape[1]
        return slice(start, start + self.width)

    def describe(self, position: int) -> str:
        step = int(self.steps[position])
        if not self.by_sample or step == 0:
            return "Start" if self.by_sample else f"Epoch {step}"
        done, place = divmod(step - 1, self.samples.inputs.shape[1] // (self.width or 1))
        return f"Epoch {done + 1}, sample {place + 1}"


class _Keeper:
    """Collects the weights of every `stride`-th step, and doubles the stride when out of room."""

    def __init__(self, room: int) -> None:
        self.room, self.stride, self.held = room, 1, 0
        self.parts: list[tuple[Indices, Matrix]] = []
        self.last: tuple[int, Block, int] | None = None

    def __call__(self, block: Block, first: int, size: int) -> None:
        if size:
            self.last = first + size - 1, block, size - 1
        if len(positions := np.arange(-first % self.stride, size, self.stride)):
            self.parts.append((first + positions, block.weights(positions)))
            self.held += self.parts[-1][1].size
        while self.held > self.room and self.held > 2 * self.parts[0][1].shape[1]:
            self.stride *= 2
            for i, (steps, vectors) in enumerate(self.parts):
                kept = steps % self.stride == 0
                self.parts[i] = steps[kept], vectors[kept]
            self.held = sum(vectors.size for _, vectors in self.parts)

    def result(self) -> tuple[Indices, Matrix]:
        if self.last and self.last[0] % self.stride:
            step, block, position = self.last
            self.parts.append((np.array([step]), block.weights(np.array([position]))))
        steps, vectors = zip(*self.parts, strict=True)
        return np.concatenate(steps), np.concatenate(vectors)


def _sample_blocks(job: Job, width: int) -> Iterator[Block]:
    """The weights after each update follow from the errors that a sweep meets, by a running sum."""
    net, samples, scape = job.net, job.samples, Landscape(job.net, job.samples)
    weights, total = layer_matrix(net), samples.inputs.shape[1]

    def block(matrices: Matrix) -> Block:
        vectors = as_vectors(net, matrices)
        return Block(scape.at(vectors), None, vectors.__getitem__)

    yield block(weights[None])
    size = max(
        1, STEP_BLOCK_VALUES // (weights.size * width if scape.is_quadratic else 100 * total)
    )
    for first in range(0, job.epochs, size):
        order = np.arange(first * width, min(first + size, job.epochs) * width) % total
        inputs = samples.inputs[:, order]
        _, errors = Sweep(net, inputs, samples.targets[:, order], width, False)(weights)
        rows = with_ones(inputs[:, : errors.shape[1]], B1 in net.weights)
        by_step = (each.reshape(len(each), -1, width) for each in (errors, step_rows(net, rows)))
        matrices = weights + np.cumsum(np.einsum("stq,ntq->tsn", *by_step), axis=0)
        weights = matrices[-1]
        yield block(matrices)


def _by_sample(job: Job, width: int) -> Run:
    if not learns_directly(job.net):
        return by_updates(job, width)
    why = partial(too_large, job.net, job.samples.inputs, width)
    return Run(_sample_blocks(job, width), first_rate(job.net), (), why, False)


def trainable(net: Network) -> Network:
    """A designed network is given the batch rule, so that it too can be watched."""
    require_network(net)
    return net if net.train_fcn else replace(net, train_fcn="trainb")


def with_a_rate(net: Network) -> Network:
    rateless = is_widrow_hoff(net) and not (takes_rate(net) or is_fitted_at_once(net))
    return replace(net, train_fcn="traingd") if rateless else net


def learning_path(
    net: Network,
    P: DataLike,
    T: DataLike,
    Pi: DataLike | None = None,
    *,
    by_sample: bool = False,
    lr: float | None = None,
    epochs: float | None = None,
    room: int = MAX_KEPT_VALUES,
) -> Playback:
    """Train as `train` does, or `by_sample` as `adapt` does on a sequence, and keep the way.

    All samples are used, with no split. With `lr`, a trainer that has no rate gives way to traingd.
    """
    net, draw = trainable(net), uniform(0)
    if lr is not None:
        net = with_a_rate(net)
    net = with_usable_measure(net)
    learner, samples = ready_to_learn(net, (P, T, Pi), net.train_fcn, lr, draw)
    settings = run_settings(learner, {} if epochs is None else {"epochs": epochs})
    total, keeper = samples.inputs.shape[1], _Keeper(room)
    start, width = stepper(net), total if net.train_fcn in ("trainb", "traingd") else None
    if by_sample:
        width = samples.width if isinstance(samples.form, TimeSeries) else 1
        start, settings["min_grad"] = partial(_by_sample, width=width), 0
        settings["epochs"] = min(settings["epochs"] * (total // width), MAX_EPOCHS)
    _, record = supervise(start, learner, samples, draw, settings, {}, keeper)
    if record.lr != first_rate(learner) and not np.isnan(record.lr):
        learner = learner.with_rate(record.lr)
    return Playback(learner, samples, record, *keeper.result(), width, by_sample)
