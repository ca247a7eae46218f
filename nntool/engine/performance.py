"""Performance functions: one number for a matrix of errors."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nntool.engine.data import DataLike, Matrix, as_data, columns, describe
from nntool.engine.errors import ArgumentError, look_up
from nntool.engine.network import Network, require_network


class Measure(NamedTuple):
    title: str
    squared: bool
    averaged: bool

    def __call__(self, errors: Matrix) -> float:
        """A plain sum and a true division: the last bit decides how 19.50955 is printed."""
        total = float((np.square(errors) if self.squared else np.abs(errors)).sum())
        if not self.averaged:
            return total
        return total / errors.size if errors.size else math.nan

    def scale(self, size: int) -> float:
        """From the sum over `size` errors to this measure."""
        return 1.0 if not self.averaged else 1 / size if size else math.nan


MEASURES = {
    "mse": Measure("Mean squared error", squared=True, averaged=True),
    "sse": Measure("Sum of squared errors", squared=True, averaged=False),
    "mae": Measure("Mean absolute error", squared=False, averaged=True),
}


def measure(name: str) -> Measure:
    return look_up(MEASURES, name, "performance function")


def differences(T: DataLike, Y: DataLike) -> Matrix:
    targets, outputs = as_data(T, "T"), as_data(Y, "Y")
    if columns(targets).shape != columns(outputs).shape:
        raise ArgumentError(
            f"$T has {describe(targets)}, but $Y has {describe(outputs)}. "
            "Targets and outputs must have the same size."
        )
    return columns(targets) - columns(outputs)


def _function(name: str) -> Callable[..., float]:
    @np.errstate(all="ignore")
    def function(*args: DataLike | Network) -> float:
        match args:
            case (E,) if not isinstance(E, Network):
                return MEASURES[name](columns(as_data(E, "E")))
            case (Network(), T, Y) | (T, Y) if not (
                isinstance(T, Network) or isinstance(Y, Network)
            ):
                return MEASURES[name](differences(T, Y))
        raise ArgumentError(f"Call {name}(E), {name}(T,Y) or {name}(net,T,Y).")

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{MEASURES[name].title}: {name}(E), {name}(T, Y) or {name}(net, T, Y)."
    return function


mse, sse, mae = _function("mse"), _function("sse"), _function("mae")


def perform(net: Network, T: DataLike, Y: DataLike) -> float:
    """The network's own performance function on targets and outputs."""
    require_network(net)
    return measure(net.perform_fcn)(differences(T, Y))
