"""Performance functions: one number for a matrix of errors."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nntool.engine.data import DataLike, Matrix, as_data, columns, describe
from nntool.engine.errors import ArgumentError, look_up
from nntool.engine.network import Network, require_network
from nntool.engine.parameters import RATIO, REGULARIZATION, Parameter


class Measure(NamedTuple):
    title: str
    size: Callable[[Matrix], Matrix]
    """What each error adds."""
    slope: Callable[[Matrix], Matrix] = lambda errors: errors + errors
    """The derivative of that."""
    averaged: bool = True

    @property
    def squared(self) -> bool:
        return self.size is np.square

    def __call__(self, errors: Matrix) -> float:
        # A plain sum and a true division give the same last digit on every machine.
        total = float(np.add.reduce(self.size(errors), None))
        return total / (errors.size or math.nan) if self.averaged else total

    def scale(self, size: int) -> float:
        """From the sum over `size` errors to this measure."""
        return 1.0 if not self.averaged else 1 / size if size else math.nan


def cross_entropies(n: Matrix, targets: Matrix) -> Matrix:
    """Of a logistic neuron with the net input `n`. Exact however large that is."""
    return np.asarray(np.log1p(np.exp(-np.abs(n))) + np.maximum(n, 0) - n * targets)


def _surprise(errors: Matrix) -> Matrix:
    return np.asarray(-np.log(np.maximum(1 - np.abs(errors), 1e-300)))


MEASURES = {
    "mse": Measure("Mean squared error", np.square),
    "sse": Measure("Sum of squared errors", np.square, averaged=False),
    "mae": Measure("Mean absolute error", np.abs, np.sign),
    "crossentropy": Measure(
        "Mean cross-entropy", _surprise, lambda e: np.sign(e) / np.maximum(1 - np.abs(e), 1e-12)
    ),
    "msereg": Measure("Regularised squared error", np.square),
    "mistakes": Measure("Share of wrong answers", lambda e: np.asarray(np.abs(e) > 0.5, float)),
}
ERROR_MEASURES = ("mse", "sse", "mae")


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


def perform_parameters(name: str) -> tuple[Parameter, ...]:
    return (RATIO,) if name == "msereg" else (REGULARIZATION,)


def regularization(net: Network) -> float:
    """The share of the performance that is the mean squared weight."""
    if net.perform_fcn == "msereg":
        return 1 - net.perform_param.get(RATIO.name, RATIO.default)
    return net.perform_param.get(REGULARIZATION.name, 0.0)


def regularised(net: Network, error: float) -> float:
    if not (share := regularization(net)):
        return error
    return (1 - share) * error + share * float(np.mean(np.square(net.vector())))


def cross_entropy_of(targets: Matrix, outputs: Matrix) -> float:
    """Outputs that share one probability are charged only for what the targets get of it."""
    if len(targets) == 1:
        return MEASURES["crossentropy"](targets - outputs)
    return float(np.mean(-targets * np.log(np.maximum(outputs, 1e-300))))


def score(net: Network, targets: Matrix, outputs: Matrix) -> float:
    function = net.layers[-1].transfer_fcn
    if (net.perform_fcn, function) == ("crossentropy", "softmax") and not net.output_scaling:
        return regularised(net, cross_entropy_of(targets, outputs))
    return regularised(net, measure(net.perform_fcn)(targets - outputs))


def perform(net: Network, T: DataLike, Y: DataLike) -> float:
    """The network's own performance function on targets and outputs. NaN targets are skipped."""
    require_network(net)
    if classes := net.classes:
        T = classes.targets(T)
    differences(T, Y)
    targets, outputs = columns(as_data(T, "T")), columns(as_data(Y, "Y"))
    if np.isnan(targets).any():  # a mask leaves samples out, as in T .* tr.testMask{1}
        known = ~np.isnan(targets).any(axis=0)
        targets, outputs = targets[:, known], outputs[:, known]
    if classes and net.perform_fcn == "mistakes":
        return classes.share_wrong(outputs - classes.midpoint, targets)
    return score(net, targets, outputs)
