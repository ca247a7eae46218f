"""Commands that work down the columns or along the rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nntool.engine.data import Matrix
from nntool.language.errors import ScriptError
from nntool.language.operators import elementwise
from nntool.language.values import (
    Value,
    class_of,
    is_empty,
    to_numbers,
    to_scalar,
    to_whole,
)
from nntool.library.arrays import chosen_axis
from nntool.library.registry import Context, Topic

command = Topic("Sums and statistics")


def _along(x: Value, dim: Value) -> tuple[Matrix, int]:
    """The numbers, and the axis to reduce. 'all' and [] become one column."""
    numbers = to_numbers(x)
    if (isinstance(dim, str) and dim == "all") or (dim is None and numbers.shape == (0, 0)):
        return numbers.reshape(-1, 1, order="F"), 0
    return numbers, chosen_axis(numbers, dim)


def _without_gaps(options: tuple[Value, ...]) -> tuple[list[Value], bool]:
    """The other options, and whether 'omitnan' is among them."""
    flags = [
        each for each in options if isinstance(each, str) and each in ("omitnan", "includenan")
    ]
    return [
        each for each in options if not (isinstance(each, str) and each in flags)
    ], "omitnan" in flags


def _reduced(function: Callable[[Matrix, int], Any], x: Value, dim: Value, omit: bool) -> Value:
    numbers, axis = _along(x, dim)
    if omit and numbers.size:
        lines = (line[~np.isnan(line), None] for line in np.moveaxis(numbers, axis, 1))
        return np.expand_dims([function(line, 0).item() for line in lines], axis)
    result = function(numbers, axis)
    return result if result.ndim == 2 else np.expand_dims(result, axis)


def _reduction(
    name: str, function: Callable[[Matrix, int], Any], summary: str, omit: bool = False
) -> None:
    @command(
        f"y = {name}(x,dim)",
        f"{name}([1 2; 3 4])",
        f"{summary} dim is 1, 2 or 'all', and 'omitnan' may follow.",
    )
    def reduce(x: Value, dim: Value = None, flag: Value = None) -> Value:
        if dim is None:
            return _reduced(function, x, None, omit)
        (chosen, *others), omits = _without_gaps((dim, flag, None))
        if any(each is not None for each in others):
            raise ScriptError(f"After the dimension, {name} takes only 'omitnan'.")
        return _reduced(function, x, chosen, omit or omits)


def _mode(x: Matrix, axis: int) -> Any:
    counted = (
        np.unique(line[~np.isnan(line)], return_counts=True) for line in np.moveaxis(x, axis, 1)
    )
    return np.array(
        [values[counts.argmax()] if len(values) else np.nan for values, counts in counted]
    )


def _mean(x: Matrix, axis: int) -> Any:
    return x.sum(axis) / x.shape[axis]


_reduction("sum", np.add.reduce, "The sum of each column.")
_reduction("prod", np.prod, "The product of each column.")
_reduction("mean", _mean, "The average of each column.")
_reduction(
    "median",
    lambda x, axis: np.median(x, axis) if x.size else _mean(x, axis),
    "The middle value of each column.",
)
_reduction("mode", _mode, "The commonest value of each column.")
_reduction(
    "rms", lambda x, axis: np.sqrt(_mean(x * x, axis)), "The root of each column's mean square."
)
_reduction(
    "range",
    lambda x, axis: (
        np.fmax.reduce(x, axis, initial=np.nan) - np.fmin.reduce(x, axis, initial=np.nan)
    ),
    "Each column's largest value less its smallest.",
)
_reduction("nansum", np.add.reduce, "The sum of each column, without NaN.", omit=True)
_reduction("nanmean", _mean, "The average of each column, without NaN.", omit=True)
_reduction("any", lambda x, axis: (np.abs(x) > 0).any(axis), "Whether any element is true.")
_reduction("all", lambda x, axis: (x != 0).all(axis), "Whether every element is true.")


def _running(name: str, function: Callable[[Matrix, int], Any], summary: str) -> None:
    @command(f"y = {name}(x,dim)", f"{name}([1 2; 3 4])", f"{summary} dim is 1 or 2.")
    def accumulate(x: Value, dim: Value = None) -> Value:
        numbers = to_numbers(x)
        return function(numbers, chosen_axis(numbers, dim))


_running("cumsum", np.cumsum, "Running sums down each column.")
_running("cummax", np.fmax.accumulate, "The largest value so far, down each column.")
_running("cummin", np.fmin.accumulate, "The smallest value so far, down each column.")
_running("cumprod", np.cumprod, "Running products down each column.")


@command("v = var(x,by_n,dim)", "var([1 2 4])")
def var(x: Value, *options: Value) -> Value:
    """The variance of each column. It divides by n-1, or by n if by_n is 1."""
    given, omit = _without_gaps(options)
    by_n, dim, *others = given + [0.0, None][len(given) :]
    if others or (not is_empty(by_n) and to_scalar(by_n, "The second argument") not in (0, 1)):
        raise ScriptError("The second argument must be 0 or 1. The dimension comes third.")

    def variance(numbers: Matrix, axis: int) -> Any:
        n, squares = (
            numbers.shape[axis],
            (numbers - np.expand_dims(_mean(numbers, axis), axis)) ** 2,
        )
        return squares.sum(axis) / (n - (n > 1 and (is_empty(by_n) or not by_n)))

    return _reduced(variance, x, dim, omit)


@command("s = std(x,by_n,dim)", "std([1 2 4])")
def std(x: Value, *options: Value) -> Value:
    """The standard deviation of each column."""
    return np.sqrt(var(x, *options))


@command("n = vecnorm(x,p,dim)", "vecnorm([3 0; 4 1])")
def vecnorm(x: Value, p: Value = 2.0, dim: Value = None) -> Value:
    """The length of each column."""
    numbers, axis = _along(x, dim)
    return np.linalg.norm(numbers, to_scalar(p, "p") if numbers.size else 2, axis, keepdims=True)


def _extreme(name: str, function: np.ufunc, word: str) -> None:
    pairwise = elementwise(name, function)
    summary = f"The {word} of each column and its place; {name}(x,y) compares pairs."

    @command(f"[y,k] = {name}(x,[],dim)", f"[y,k] = {name}([3 9 1])", summary)
    def extreme(ctx: Context, x: Value, y: Value = None, dim: Value = None) -> Value:
        if isinstance(dim, str) and dim == "omitnan":
            y, dim = None if is_empty(y) else y, None
        if y is not None and dim is None:
            return pairwise(x, y)
        if y is not None and not is_empty(y):
            raise ScriptError(f"With a dimension, write {name}(x,[],dim).")
        numbers, axis = _along(x, dim)
        if numbers.shape[axis] == 0:
            return to_numbers(x), to_numbers(x)
        best = function.reduce(numbers, axis, keepdims=True)
        result = best.astype(bool) if class_of(x) == "logical" else best
        if ctx.nargout <= 1:
            return result
        return result, (numbers == best).argmax(axis, keepdims=True) + 1


_extreme("max", np.fmax, "largest")
_extreme("min", np.fmin, "smallest")


@command("d = diff(x,order,dim)", "diff([1 4 9])")
def diff(x: Value, order: Value = 1.0, dim: Value = None) -> Value:
    """Differences between neighbours."""
    numbers, times = to_numbers(x), 1 if is_empty(order) else to_whole(order, "The order")
    if times < 1:
        raise ScriptError("The order of diff must be 1 or more.")
    axis = chosen_axis(numbers, dim)
    if dim is not None:
        return np.diff(numbers, min(times, numbers.shape[axis]), axis)
    for _ in range(min(times, sum(numbers.shape))):
        if numbers.size == 1:
            return np.empty((0, 0))
        numbers = np.diff(numbers, 1, chosen_axis(numbers))
    return numbers


@command("y = filter(b,a,x)", "filter([1 1]/2,1,[2 4 6])")
def filter_(b: Value, a: Value, x: Value) -> Value:
    """Pass a signal through the filter a(1)y(n) + a(2)y(n-1) + ... = b(1)x(n) + b(2)x(n-1) + ..."""
    taps, feedback, signal = to_numbers(b).ravel(), to_numbers(a).ravel(), to_numbers(x)
    if not (taps.size and feedback.size and feedback[0]):
        raise ScriptError("filter needs at least one b, and an a(1) that is not zero.")
    rows = (signal if len(signal) == 1 else signal.T) / feedback[0]
    result = np.zeros(rows.shape)
    back = list(enumerate((feedback[1:] / feedback[0]).tolist(), 1))
    for row, out in zip(rows, result, strict=True):
        y = np.convolve(row, taps)[: len(row)].tolist() if len(row) else []
        for n in range(len(y) if back else 0):
            y[n] -= sum(weight * y[n - lag] for lag, weight in back if lag <= n)
        out[:] = y
    return result if len(signal) == 1 else result.T
