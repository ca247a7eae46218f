"""Matching data to a network: sizes, the tapped delay line and its states."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nntool.engine.data import (
    Data,
    DataLike,
    Matrix,
    TimeSeries,
    as_data,
    check_size,
    columns,
    describe,
    require_finite,
    shaped_like,
    size_text,
)
from nntool.engine.errors import ArgumentError, count
from nntool.engine.network import Network, require_network


@dataclass(frozen=True, eq=False)
class Samples:
    """Inputs as the weights see them, and their targets, time step by time step."""

    inputs: Matrix
    targets: Matrix
    width: int
    """Samples per time step. A batch is one time step."""
    form: Data
    final_states: TimeSeries

    def part(self, places: NDArray[np.intp]) -> "Samples":
        """These columns as a batch, each with the delayed inputs that it had."""
        inputs, targets = (each.take(places, axis=1) for each in (self.inputs, self.targets))
        return Samples(inputs, targets, len(places), inputs, self.final_states)


def as_steps(data: Data) -> Matrix:
    """values per sample x time steps x concurrent samples, for a batch too."""
    return data.values if isinstance(data, TimeSeries) else data[:, None, :]


def _size(data: Data) -> str:
    return f"has {describe(data)}" if isinstance(data, TimeSeries) else f"is {size_text(data)}"


def _check_rows(data: Data, name: str, rows: int, claim: str) -> None:
    found, _, width = as_steps(data).shape
    if found == rows:
        return
    way_out = f"Give it {count(rows, 'row')}, with one sample per column."
    if width == rows and isinstance(data, TimeSeries):
        way_out = "Write each time step as a column, as in {[1;2] [3;4]}."
    elif width == rows:
        way_out = f"Samples go in columns: use ${name}'."
    raise ArgumentError(f"$net {claim} per sample, but ${name} {_size(data)}. {way_out}")


def check_inputs(net: Network, P: Data) -> None:
    if not net.is_configured:
        raise ArgumentError(
            "$net has no sizes yet. Train it, or size it with $net = configure($net,P,T)."
        )
    _check_rows(P, "P", net.input_size, f"takes {count(net.input_size, 'input')}")


def check_pair(P: Data, T: Data) -> None:
    """Inputs and targets must count the same samples."""
    (inputs, *p_samples), (outputs, *t_samples) = as_steps(P).shape, as_steps(T).shape
    for name, data in (("P", P), ("T", T)):
        if columns(data).size == 0:
            raise ArgumentError(f"${name} is empty. Give at least one sample.")
    if p_samples == t_samples:
        return
    way_out = "Give one target per input sample."
    if isinstance(P, TimeSeries) != isinstance(T, TimeSeries):
        way_out = "Make both sequences with con2seq, or both matrices with cell2mat."
    elif not isinstance(P, TimeSeries):
        if inputs == outputs and inputs > 1:
            way_out = "Samples go in columns: use $P' and $T'."
        elif inputs == t_samples[1]:
            way_out = "Samples go in columns: use $P'."
        elif outputs == p_samples[1]:
            way_out = "Samples go in columns: use $T'."
    raise ArgumentError(f"$P has {describe(P)}, but $T has {describe(T)}. {way_out}")


def delay_states(Pi: DataLike | None, rows: int) -> Matrix | None:
    """Pi as steps, oldest first. A matrix gives one state per column."""
    if Pi is None:
        return None
    data = as_data(Pi, "Pi")
    states = data.values if isinstance(data, TimeSeries) else data[:, :, None]
    if states.size == 0:
        return None
    if len(states) != rows:
        raise ArgumentError(
            f"Each delay state must have {count(rows, 'value')}, like an input, "
            f"but $Pi {_size(data)}."
        )
    require_finite(data, "Pi")
    return states


def tap(P: Data, delays: tuple[int, ...], Pi: DataLike | None) -> tuple[Matrix, TimeSeries]:
    """The stack [p(t-d1); p(t-d2); ...] for every step, and the states left at the end."""
    steps = as_steps(P)
    rows, length, width = steps.shape
    depth = max(delays)
    states = delay_states(Pi, rows)
    if states is not None and (states.shape[1] != depth or states.shape[2] not in (1, width)):
        need = f"needs {count(depth, 'delay state')} of size {rows}x{width}, oldest first"
        raise ArgumentError(
            f"$net {need if depth else 'has no delays, so it takes no delay states'}, "
            f"but $Pi has {describe(TimeSeries.of(states))}. Leave $Pi out to start from zeros."
        )
    if depth == 0:
        return columns(P), TimeSeries.of(np.empty((rows, 0, width)))
    check_size(rows * len(delays), length * width)
    check_size(rows * width, depth + length)
    line = np.empty((rows, depth + length, width))
    line[:, :depth] = 0 if states is None else states
    line[:, depth:] = steps
    stack = np.concatenate([line[:, depth - d : depth - d + length] for d in delays])
    return stack.reshape(len(stack), length * width), TimeSeries.of(line[:, length:].copy())


def require_known(net: Network, inputs: Data) -> None:
    """NaN may stand only where fixunknowns fills it in."""
    scaling, values = net.input_scaling, columns(inputs)
    if not any(step.name == "fixunknowns" for step in scaling.steps):
        require_finite(inputs, "P")
    elif scaling and len(values) == scaling.sizes[0]:
        require_finite(scaling.inward(values), "P")
    else:
        require_finite(np.where(np.isnan(values), 0, values), "P")


def prepare(net: Network, P: DataLike, T: DataLike, Pi: DataLike | None = None) -> Samples:
    """Checked training data. Every size must fit and every value be finite."""
    check_inputs(net, inputs := as_data(P, "P"))
    if net.classes:
        T = net.classes.targets(T)
        if T.shape[1] == columns(inputs).shape[1]:
            T = shaped_like(T, inputs)
    targets = as_data(T, "T")
    _check_rows(targets, "T", net.output_size, f"gives {count(net.output_size, 'output')}")
    check_pair(inputs, targets)
    require_known(net, inputs)
    require_finite(targets, "T")
    stack, final = tap(inputs, net.delays, Pi)
    return Samples(stack, columns(targets), as_steps(inputs).shape[2], inputs, final)


def preparets(
    net: Network, P: DataLike, T: DataLike | None = None
) -> tuple[TimeSeries, TimeSeries, TimeSeries | None]:
    """Spend the first steps on filling the delay line: (inputs, delay states, targets)."""
    require_network(net)
    inputs, depth = as_data(P, "P"), max(net.delays)
    if not isinstance(inputs, TimeSeries):
        raise ArgumentError("$P is a matrix, but must be a sequence: use con2seq($P).")
    if len(inputs) <= depth:
        raise ArgumentError(
            f"$P has {count(len(inputs), 'time step')}, but the delays of $net use up {depth}. "
            "Give a longer sequence."
        )
    shifted = None
    if T is not None:
        check_pair(inputs, targets := as_data(T, "T"))
        shifted = TimeSeries.of(as_steps(targets)[:, depth:])
    values = inputs.values
    return TimeSeries.of(values[:, depth:]), TimeSeries.of(values[:, :depth]), shifted
