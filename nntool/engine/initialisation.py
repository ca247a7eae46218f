"""Sizing a network and giving it starting weights."""

from collections.abc import Callable
from dataclasses import replace
from numbers import Integral

import numpy as np

from nntool.engine.data import DataLike, Matrix, as_data, columns, frozen, minmax, require_finite
from nntool.engine.errors import NNToolError, look_up
from nntool.engine.monitor import current_monitor
from nntool.engine.network import Network, require_network
from nntool.engine.samples import check_pair

Draw = Callable[[int], Matrix]
"""So many uniform random numbers from [0, 1)."""


def _rands(shape: tuple[int, ...], draw: Draw) -> Matrix:
    return 2 * draw(shape[0] * shape[1]).reshape(shape, order="F") - 1


INITIALISERS: dict[str, Callable[[tuple[int, ...], Draw], Matrix]] = {
    "initzero": lambda shape, draw: np.zeros(shape),
    "rands": _rands,
}


def uniform(seed: int | Draw | None) -> Draw:
    """A source of random numbers. numpy.random is slow to import, so it waits for a draw."""
    if callable(seed):
        return seed
    if seed is not None and not (isinstance(seed, Integral) and 0 <= seed < 2**32):
        raise NNToolError(f"seed must be a whole number from 0 to {2**32 - 1:,}, not {seed!r}.")
    state: np.random.RandomState | None = None

    def draw(n: int) -> Matrix:
        nonlocal state
        state = state or np.random.RandomState(seed)
        return state.random_sample(n)

    return draw


def init(net: Network, seed: int | Draw | None = None) -> Network:
    """A copy with fresh starting weights: zeros for a linear layer."""
    require_network(net)
    for layer in net.layers:
        look_up({"initwb": None}, layer.init_fcn, "layer initialisation function")
    if not any(weight.init_fcn for weight in net.weights.values()):
        current_monitor().note(
            "A designed network has no starting weights, so init left it as it is. "
            "newlin makes a layer that starts from zero."
        )
        return net
    draw = uniform(seed)
    weights = dict(net.weights)
    for slot, weight in net.weights.items():
        if weight.init_fcn:
            initialise = look_up(INITIALISERS, weight.init_fcn, "weight initialisation function")
            weights[slot] = weight.holding(initialise(weight.values.shape, draw))
    fresh = replace(net, weights=weights)
    return replace(fresh, initial=fresh.vector())


def revert(net: Network) -> Network:
    """A copy with the weights of the last `init` or design; zeros if sizes changed since."""
    require_network(net)
    return net.with_vector(np.zeros_like(net.vector()) if net.initial is None else net.initial)


def configure(
    net: Network, P: DataLike, T: DataLike | None = None, seed: int | Draw | None = None
) -> Network:
    """A copy sized for the data, with fresh starting weights."""
    require_network(net)
    inputs, layers = as_data(P, "P"), net.layers
    require_finite(inputs, "P")
    if T is not None and not net.classes:
        check_pair(inputs, targets := as_data(T, "T"))
        layers = (*layers[:-1], replace(layers[-1], size=len(columns(targets))))
    return init(replace(net, ranges=frozen(minmax(inputs)), layers=layers).resized(), seed)
