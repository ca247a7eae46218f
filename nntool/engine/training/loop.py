"""The one training loop: goal, epochs, time, validation, divergence and Stop."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from nntool.engine.data import DataLike, Vector
from nntool.engine.errors import ArgumentError, NNToolError, suggestion
from nntool.engine.initialisation import Draw, configure, uniform
from nntool.engine.monitor import Progress, current_monitor
from nntool.engine.network import Network, require_network
from nntool.engine.parameters import MAX_EPOCHS, RATE, with_defaults
from nntool.engine.performance import measure
from nntool.engine.samples import Samples, prepare
from nntool.engine.simulation import performance_of
from nntool.engine.surface import Landscape
from nntool.engine.training.algorithm import Block, Job, Run
from nntool.engine.training.perceptron import separability, unreachable_targets
from nntool.engine.training.record import Record, Stop
from nntool.engine.training.trainers import takes_rate, trainer
from nntool.engine.transfer import STEP_LEVELS

GROWTH = 1e20
"""A run has diverged when its error is this many times what it started from."""
CEILING = 1e280


def divergence_level(start: float, targets: float) -> float:
    """The error at which a run is given up, from the first error and that of zero outputs."""
    if not start < CEILING:
        raise NNToolError(
            "The error is already too large to compute with. Initialize the network, "
            "or scale the data down."
        )
    return min(CEILING, GROWTH * max(start, targets, 1e-300))


def ready_to_learn(
    net: Network,
    data: tuple[DataLike, DataLike, DataLike | None],
    function: str,
    lr: float | None,
    draw: Draw,
) -> tuple[Network, Samples]:
    """The checks that `train` and `adapt` share."""
    if net.train_fcn == "trainfit":
        raise ArgumentError("$net is fitted at once, so it has no steps. train fits it anew.")
    if not function:
        raise ArgumentError(
            "$net was designed, so it has nothing to learn. Make a trainable layer with newlin, "
            "or with Linear layer (train) in New Network."
        )
    if not net.is_bare_layer:
        raise ArgumentError("Only single layers without scaling can learn here, and $net is none.")
    if not net.is_configured:
        net = configure(net, data[0], data[1], draw)
    if lr is not None:
        net = replace(net.with_rate(lr), train_param={**net.train_param, RATE.name: lr})
    return net, prepare(net, *data)


def run_settings(net: Network, given: Mapping[str, float]) -> dict[str, float]:
    parameters = trainer(net.train_fcn).parameters
    known = {parameter.name: parameter for parameter in parameters}
    for name in given.keys() - known.keys():
        raise NNToolError(
            f"train has no option '{name}'.{suggestion(name, known)} "
            f"It takes lr, seed, validation, test, {', '.join(known)}."
        )
    checked = {name: known[name].check(value) for name, value in given.items()}
    return with_defaults(parameters, {**net.train_param, **checked})


def _held_out(net: Network, data: Sequence[DataLike] | None, name: str) -> Landscape | None:
    if data is None:
        return None
    if not isinstance(data, tuple | list) or len(data) not in (2, 3):
        raise NNToolError(f"Give the {name} data as (P, T) or (P, T, Pi).")
    try:
        return Landscape(net, prepare(net, *data))
    except ArgumentError as error:
        names = {key: f"the {name} {key}" for key in ("P", "T", "Pi")} | {"net": "The network"}
        text = error.named(names)
        raise NNToolError(text[0].upper() + text[1:]) from None


class _Referee:
    """Keeps the curves and the best epoch, and finds where a block of epochs must end."""

    def __init__(
        self, settings: Mapping[str, float], targets: float, held_out: Mapping[str, Landscape]
    ) -> None:
        self.settings, self.targets, self.held_out = settings, targets, held_out
        self.curves: dict[str, list[Vector]] = {"perf": []}
        self.done = 0
        self.level = CEILING
        self.best_error, self.best_epoch = np.inf, 0
        self.best: tuple[Block, int] | None = None

    def judge(self, block: Block) -> tuple[int, Stop | None]:
        """How many epochs of the block count, and the reason if the run ends with them."""
        size = len(block.perf)
        if self.done == 0:
            self.level = divergence_level(float(block.perf[0]), self.targets)
        series = {"perf": block.perf}
        if self.held_out:
            vectors = block.weights(np.arange(size))
            series |= {name: scape.at(vectors) for name, scape in self.held_out.items()}
        tests = {Stop.DIVERGED: ~(block.perf <= self.level)}
        tests[Stop.GOAL] = block.perf <= self.settings["goal"]
        if block.gradient is not None:
            series["gradient"] = block.gradient
            tests[Stop.GRADIENT] = block.gradient < self.settings.get("min_grad", 0)
        if "vperf" in series and self.settings["max_fail"] > 0:
            tests[Stop.VALIDATION] = self._failures(series["vperf"]) >= self.settings["max_fail"]
        hits = {stop: int(test.argmax()) for stop, test in tests.items() if test.any()}
        stop = min(hits, key=hits.__getitem__, default=None)
        if stop is not None:
            size = hits[stop] + bool(block.perf[hits[stop]] < CEILING)
        for name, values in series.items():
            self.curves.setdefault(name, []).append(values[:size])
        judged = series.get("vperf", block.perf)[:size]
        if size and judged[lowest := int(judged.argmin())] < self.best_error:
            self.best_error, self.best_epoch = judged[lowest], self.done + lowest
            self.best = block, lowest
        self.done += size
        return size, stop

    def _failures(self, errors: Vector) -> Vector:
        """For each epoch, how many in a row have been worse than the best before them."""
        best_before = np.minimum.accumulate(np.r_[self.best_error, errors[:-1]])
        epochs = self.done + np.arange(len(errors))
        last_good = np.maximum.accumulate(np.where(errors <= best_before, epochs, self.best_epoch))
        return np.asarray(epochs - last_good, dtype=np.float64)


def _fit_anew(
    net: Network, P: DataLike, T: DataLike, settings: Mapping[str, float]
) -> tuple[Network, Record]:
    from nntool.engine.committees import refit  # it trains its members with this loop

    fitted = refit(net, P, T, settings)
    perf = np.array([performance_of(fitted, prepare(fitted, P, T))])
    return fitted, Record(net.train_fcn, fitted.perform_fcn, perf, Stop.FITTED, 0, np.nan, 0)


def stepper(net: Network) -> Callable[[Job], Run]:
    start = trainer(net.train_fcn).start
    assert start, "ready_to_learn refuses a trainer without steps"
    return start


def train(
    net: Network,
    P: DataLike,
    T: DataLike,
    Pi: DataLike | None = None,
    *,
    lr: float | None = None,
    validation: Sequence[DataLike] | None = None,
    test: Sequence[DataLike] | None = None,
    seed: int | Draw | None = None,
    **options: float,
) -> tuple[Network, Record]:
    """Train from the current weights, and return the new network and the record of the run.

    `lr` and the options (epochs, goal, min_grad, max_fail, time) hold for this run only.
    `validation` and `test` are (P, T) or (P, T, Pi).
    """
    require_network(net)
    if lr is not None and not takes_rate(net):
        raise NNToolError(
            "This network learns without a rate, so leave lr out. Adaline and the logistic neuron "
            "take one after with_trainer('traingd')."
        )
    if net.train_fcn == "trainfit":
        return _fit_anew(net, P, T, run_settings(net, options))
    draw = uniform(seed)
    learner, samples = ready_to_learn(net, (P, T, Pi), net.train_fcn, lr, draw)
    settings = run_settings(net, options)
    learner = replace(learner, train_param={**learner.train_param, **options})
    held_out = {
        "vperf": _held_out(learner, validation, "validation"),
        "tperf": _held_out(learner, test, "test"),
    }
    start = stepper(net)
    present = {name: scape for name, scape in held_out.items() if scape}
    vector, record = supervise(start, learner, samples, draw, settings, present)
    return learned(net, learner, vector), record


def supervise(
    start: Callable[[Job], Run],
    net: Network,
    samples: Samples,
    draw: Draw,
    settings: Mapping[str, float],
    held_out: Mapping[str, Landscape],
    watch: Callable[[Block, int, int], None] | None = None,
) -> tuple[Vector, Record]:
    """Run an algorithm to its end. `watch` sees each block, its first epoch and how many count."""
    epochs, goal = int(min(settings["epochs"], MAX_EPOCHS)), settings["goal"]
    monitor, deadline = current_monitor(), time.perf_counter() + settings["time"]
    if warning := unreachable_targets(net, samples):
        monitor.note(warning)
    with np.errstate(all="ignore"):
        targets = measure(net.perform_fcn)(samples.targets)
        referee = _Referee(settings, targets, held_out)
        run = start(Job(net, samples, epochs, draw))
        for block in run.blocks:
            size, stop = referee.judge(block)
            if watch:
                watch(block, referee.done - size, size)
            done, curve = referee.done - 1, referee.curves["perf"]
            monitor.progress = Progress(
                net.train_fcn, net.perform_fcn, "Epochs", done, epochs, goal, curve
            )
            if stop is None and done < epochs and monitor.must_stop():
                stop = Stop.USER
            if stop is None and done < epochs and time.perf_counter() >= deadline:
                stop = Stop.TIME
            if stop is not None:
                break
        position = size - 1
        if stop in (Stop.DIVERGED, Stop.VALIDATION) and referee.best:
            block, position = referee.best
        vector = block.weights(np.array([position]))[0]
    curves = {name: np.concatenate(parts) for name, parts in referee.curves.items()}
    perf, notes = curves.pop("perf"), run.notes
    mistakes = None if warning else _mistakes(net, perf, samples)
    if run.conclude:
        stop, more = run.conclude(net.with_vector(vector), (stop, len(perf) - 1, perf[-1]))
        notes += more
    if mistakes is not None and mistakes[-1] and stop is None and not monitor.is_silent:
        notes += (separability(net, samples, int(mistakes[-1])),)
    elif stop is Stop.DIVERGED:
        kept = f"The network keeps its best weights, those of epoch {referee.best_epoch}."
        # A watcher gets every step, so for it no weights are singled out.
        notes += (run.why_growing() if watch else f"{run.why_growing()} {kept}",)
    elif run.monotone and len(perf) > 1 and perf[-1] > perf[-2] * (1 + 1e-9) + 1e-24 * targets:
        notes += (f"The error is growing, so training would diverge. {run.why_growing()}",)
    elif stop is Stop.GRADIENT and len(perf) == 1 and perf[0] > 1e-3 * targets:
        notes += (
            "No epoch ran, because the slope of the error is already below min_grad. "
            "If the data are very small numbers, scale them up or set min_grad to 0.",
        )
    for note in notes:
        monitor.note(note)
    record = Record(
        net.train_fcn,
        net.perform_fcn,
        perf,
        stop or Stop.EPOCHS,
        goal,
        run.lr,
        referee.best_epoch,
        (warning, *notes) if warning else notes,
        mistakes=mistakes,
        gradient=curves.get("gradient"),
        vperf=curves.get("vperf"),
        tperf=curves.get("tperf"),
    )
    return vector, record


def _mistakes(net: Network, perf: Vector, samples: Samples) -> Vector | None:
    """Every wrong output of a step adds the same to the error, so the error counts them."""
    if (levels := STEP_LEVELS.get(net.layers[-1].transfer_fcn)) is None:
        return None
    score = measure(net.perform_fcn)
    one = score.size(np.array([[levels[1] - levels[0]]])).item() * score.scale(samples.targets.size)
    return np.round(perf / one)


def learned(net: Network, learner: Network, vector: Vector) -> Network:
    """The caller's network with new weights, and without the rate that was for one run."""
    if not net.is_configured:
        rules = {slot: net.weights[slot].holding(w.values) for slot, w in learner.weights.items()}
        net = replace(learner, weights=rules, train_param=net.train_param)
    return net.with_vector(vector)
