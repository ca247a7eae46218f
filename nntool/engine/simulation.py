"""Running data through a network."""

from typing import NamedTuple

import numpy as np

from nntool.engine.data import Data, DataLike, Matrix, TimeSeries, as_data, find_gap, shaped_like
from nntool.engine.monitor import current_monitor
from nntool.engine.network import BIAS, Network, Slot, require_network
from nntool.engine.performance import measure
from nntool.engine.samples import check_inputs, prepare, tap
from nntool.engine.transfer import transfer


class Simulation(NamedTuple):
    Y: Data
    Pf: TimeSeries
    E: Data | None
    perf: float | None


def layer_signals(net: Network, inputs: Matrix) -> list[tuple[Matrix, Matrix]]:
    """Each layer's net input and output, for inputs that have passed the delay line."""
    signals = [(inputs, inputs)]
    for number, layer in enumerate(net.layers, 1):
        total, *others = (
            weight.values @ signals[slot.source][1]
            for slot, weight in net.weights.items()
            if slot.layer == number and slot.source != BIAS
        )
        for term in others:
            total += term
        if bias := net.weights.get(Slot(number, BIAS)):
            total += bias.values
        signals.append((total, transfer(layer.transfer_fcn)(total)))
    return signals[1:]


def forward(net: Network, inputs: Matrix) -> Matrix:
    return layer_signals(net, inputs)[-1][1]


@np.errstate(all="ignore")
def simulate(
    net: Network, P: DataLike, Pi: DataLike | None = None, T: DataLike | None = None
) -> Simulation:
    """Outputs and final delay states; with targets, the errors and the performance too."""
    require_network(net)
    if T is not None:
        samples = prepare(net, P, T, Pi)
        outputs = forward(net, samples.inputs)
        errors = samples.targets - outputs
        Y, E = shaped_like(outputs, samples.form), shaped_like(errors, samples.form)
        return Simulation(Y, samples.final_states, E, measure(net.perform_fcn)(errors))
    inputs = as_data(P, "P")
    check_inputs(net, inputs)
    if gap := find_gap(inputs):
        current_monitor().note(f"The inputs have {gap}, so the outputs there mean nothing.")
    stack, final = tap(inputs, net.delays, Pi)
    return Simulation(shaped_like(forward(net, stack), inputs), final, None, None)


def sim(net: Network, P: DataLike, Pi: DataLike | None = None) -> Data:
    """The network's outputs, as a matrix for a matrix and a sequence for a sequence."""
    return simulate(net, P, Pi).Y
