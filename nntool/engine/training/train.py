"""train: from the caller's data and options to a supervised run, and back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from nntool.engine.data import DataLike, Vector
from nntool.engine.division import Split, split_for
from nntool.engine.errors import ArgumentError, NNToolError, suggestion
from nntool.engine.initialisation import configure, init, starts_at_random
from nntool.engine.monitor import current_monitor
from nntool.engine.network import Network, require_network
from nntool.engine.parameters import RATE, STARTS, with_defaults
from nntool.engine.randomness import Draw, uniform
from nntool.engine.samples import Samples, prepare
from nntool.engine.simulation import performance_of
from nntool.engine.surface import Landscape
from nntool.engine.training.advice import advice
from nntool.engine.training.algorithm import Job, Run
from nntool.engine.training.loop import supervise
from nntool.engine.training.record import Record, Stop
from nntool.engine.training.trainers import (
    is_fitted_at_once,
    takes_rate,
    trainer,
    with_usable_measure,
)


def _was_blanked(net: Network) -> bool:
    """A hidden layer with only zeros going in and out has no slope, so it would never learn."""
    if net.initial is not None or not starts_at_random(net):
        return False
    live = [slot for slot, w in net.weights.items() if slot.kind != "b" and w.values.any()]
    wired = {slot.source for slot in net.weights if slot.kind == "LW"}
    return any(all(layer not in slot for slot in live) for layer in wired)


def ready_to_learn(
    net: Network,
    data: tuple[DataLike, DataLike, DataLike | None],
    function: str,
    lr: float | None,
    draw: Draw,
) -> tuple[Network, Samples]:
    """The checks that `train` and `adapt` share."""
    if is_fitted_at_once(net):
        raise ArgumentError("$net is fitted at once, so it has no steps. train fits it anew.")
    if not function:
        raise ArgumentError(
            "$net was designed, so it has nothing to learn. Make a trainable layer with newlin, "
            "or with Linear layer (train) in New Network."
        )
    if not net.is_configured:
        net = configure(net, data[0], data[1], draw)
    elif _was_blanked(net):
        net = init(net, draw)
        current_monitor().note("A change of size had left weights at zero, so init ran first.")
    if lr is not None:
        net = replace(net.with_rate(lr), train_param={**net.train_param, RATE.name: lr})
    return net, prepare(net, *data)


def run_settings(net: Network, given: Mapping[str, float]) -> dict[str, float]:
    parameters = trainer(net.train_fcn).parameters
    known = {parameter.name: parameter for parameter in parameters}
    for name in given.keys() - known.keys():
        raise NNToolError(
            f"train has no option '{name}'.{suggestion(name, known)} "
            f"It takes lr, seed, starts, validation, test, {', '.join(known)}."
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
    starts: int = 1,
    **options: float,
) -> tuple[Network, Record]:
    """Train from the current weights, and return the new network and the record of the run.

    `lr` and the options (epochs, goal, min_grad, max_fail, time) hold for this run only.
    `validation` and `test` are (P, T) or (P, T, Pi), and replace the network's own split.
    `seed` is for that split, and for the start of a network that has no sizes yet.
    With `starts` above 1, further runs start from fresh weights, and the best is returned.
    """
    require_network(net)
    if lr is not None and not takes_rate(net):
        raise NNToolError(
            "This network learns without a rate, so leave lr out. All but a perceptron "
            "take one after with_trainer('traingd')."
        )
    if is_fitted_at_once(net):
        return _fit_anew(net, P, T, run_settings(net, options))
    draw, total = uniform(seed), int(STARTS.check(starts))
    if (usable := with_usable_measure(net)) is not net:
        current_monitor().note(f"{net.train_fcn} lowers squared errors, so performFcn is now mse.")
        net = usable
    learner, samples = ready_to_learn(net, (P, T, Pi), net.train_fcn, lr, draw)
    settings = run_settings(learner, options)
    learner = replace(learner, train_param={**learner.train_param, **options})
    given = {
        "vperf": _held_out(learner, validation, "validation"),
        "tperf": _held_out(learner, test, "test"),
    }
    held_out, split = {name: scape for name, scape in given.items() if scape}, None
    if not held_out and splits_samples(net):
        split, remark = planned_split(learner, samples, uniform(0) if seed is None else draw)
        if remark:
            current_monitor().note(remark)
        parts = zip(given, split[1:], strict=True)
        held_out = {name: Landscape(learner, samples.part(at)) for name, at in parts if len(at)}
        if not np.array_equal(split.train, np.arange(samples.inputs.shape[1])):
            samples = samples.part(split.train)

    def run(start: Network) -> tuple[Network, Record]:
        keeps_best = split is not None and "vperf" in held_out
        vector, record = supervise(
            stepper(net), start, samples, draw, settings, held_out, keeps_best=keeps_best
        )
        record = replace(record, split=split, advice=advice(start, samples, record))
        return learned(net, start, vector), record

    return _best_of(total, run, learner, draw)


def splits_samples(net: Network) -> bool:
    return bool(net.divide_fcn) or len(net.layers) > 1


def planned_split(net: Network, samples: Samples, draw: Draw) -> tuple[Split, str]:
    """Without validation checks, the samples that they would use are trained on."""
    split, remark = split_for(net, samples.inputs.shape[1], draw)
    if run_settings(net, {})["max_fail"] == 0:
        split = Split(np.union1d(split.train, split.val), split.val[:0], split.test)
    return split, remark


def _best_of(
    total: int, run: Callable[[Network], tuple[Network, Record]], net: Network, draw: Draw
) -> tuple[Network, Record]:
    """The first start is the present weights. The others have the seeds that follow its own."""
    if total > 1 and not starts_at_random(net):
        raise ArgumentError("$net always starts from the same weights, so leave starts at 1.")
    best, monitor = run(net), current_monitor()
    if total == 1:
        return best
    first, errors = int(1e6 * draw(1)[0]) if net.seed is None else net.seed, [_merit(best[1])]
    while len(errors) < total and not monitor.must_stop():
        with monitor.silenced():
            result = run(init(net, (first + len(errors)) % 2**32))
        errors.append(_merit(result[1]))
        best = result if errors[-1] < min(errors[:-1]) else best
    kind = "training" if best[1].vperf is None else "validation"
    monitor.note(
        remark := f"This is the best of {len(errors)} starts, whose {kind} errors ran from "
        f"{min(errors):.4g} to {max(errors):.4g}."
    )
    return best[0], replace(best[1], notes=(*best[1].notes, remark))


def _merit(record: Record) -> float:
    return float((record.perf if record.vperf is None else record.vperf)[record.best_epoch])


def learned(net: Network, learner: Network, vector: Vector) -> Network:
    """The caller's network with new weights, and without the rate that was for one run."""
    if not net.is_configured or learner.initial is not net.initial:
        rules = {slot: net.weights[slot].holding(w.values) for slot, w in learner.weights.items()}
        net = replace(learner, weights=rules, train_param=net.train_param)
    return net.with_vector(vector)
