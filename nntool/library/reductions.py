"""Commands that work down the columns or along the rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nntool.engine.data import Matrix
from nntool.language.errors import ScriptError
from nntool.language.operators import elementwise
from nntool.language.values import (
    Array,
    Value,
    class_of,
    is_cell,
    is_empty,
    is_text,
    to_array,
    to_numbers,
    to_scalar,
    to_text,
    to_whole,
)
from nntool.library.arrays import chosen_axis, numbers_or_truths, oriented_like
from nntool.library.registry import Context, Topic

command = Topic("Sums and statistics")


def _along(x: Value, dim: Value) -> tuple[Matrix, int]:
    """The numbers, and the axis to reduce. 'all' and [] become one column."""
    numbers = to_numbers(x)
    if (isinstance(dim, str) and dim == "all") or (dim is None and numbers.shape == (0, 0)):
        return numbers.reshape(-1, 1, order="F"), 0
    return numbers, chosen_axis(numbers, dim)


def _reduction(name: str, function: Callable[[Matrix, int], Any], summary: str) -> None:
    @command(f"y = {name}(x,dim)", f"{name}([1 2; 3 4])", f"{summary} dim is 1, 2 or 'all'.")
    def reduce(x: Value, dim: Value = None) -> Value:
        numbers, axis = _along(x, dim)
        result = function(numbers, axis)
        return result if result.ndim == 2 else np.expand_dims(result, axis)


def _mean(x: Matrix, axis: int) -> Any:
    return x.sum(axis) / x.shape[axis]


_reduction("sum", np.sum, "The sum of each column.")
_reduction("prod", np.prod, "The product of each column.")
_reduction("mean", _mean, "The average of each column.")
_reduction(
    "median",
    lambda x, axis: np.median(x, axis) if x.size else _mean(x, axis),
    "The middle value of each column.",
)
_reduction("any", lambda x, axis: (np.abs(x) > 0).any(axis), "Whether any element is true.")
_reduction("all", lambda x, axis: (x != 0).all(axis), "Whether every element is true.")


def _running(name: str, function: Callable[[Matrix, int], Any], summary: str) -> None:
    @command(f"y = {name}(x,dim)", f"{name}([1 2; 3 4])", f"{summary} dim is 1 or 2.")
    def accumulate(x: Value, dim: Value = None) -> Value:
        numbers = to_numbers(x)
        return function(numbers, chosen_axis(numbers, dim))


_running("cumsum", np.cumsum, "Running sums down each column.")
_running("cumprod", np.cumprod, "Running products down each column.")


@command("v = var(x,by_n,dim)", "var([1 2 4])")
def var(x: Value, by_n: Value = 0.0, dim: Value = None) -> Value:
    """The variance of each column. It divides by n-1, or by n if by_n is 1."""
    numbers, axis = _along(x, dim)
    if not is_empty(by_n) and to_scalar(by_n, "The second argument") not in (0, 1):
        raise ScriptError("The second argument must be 0 or 1. The dimension comes third.")
    n = numbers.shape[axis]
    squares = (numbers - np.expand_dims(_mean(numbers, axis), axis)) ** 2
    return squares.sum(axis, keepdims=True) / (n - (n > 1 and (is_empty(by_n) or not by_n)))


@command("s = std(x,by_n,dim)", "std([1 2 4])")
def std(x: Value, by_n: Value = 0.0, dim: Value = None) -> Value:
    """The standard deviation of each column."""
    return np.sqrt(var(x, by_n, dim))


def _extreme(name: str, function: np.ufunc, word: str) -> None:
    pairwise = elementwise(name, function)
    summary = f"The {word} of each column and its place; {name}(x,y) compares pairs."

    @command(f"[y,k] = {name}(x,[],dim)", f"[y,k] = {name}([3 9 1])", summary)
    def extreme(ctx: Context, x: Value, y: Value = None, dim: Value = None) -> Value:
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


def _sortable(x: Value) -> Array:
    if is_cell(x):
        raise ScriptError("Cell arrays cannot be sorted here. Join numbers with cell2mat first.")
    return to_array(x) if is_text(x) else numbers_or_truths(x)


@command("[y,order] = sort(x,dim,'descend')", "sort([3 1 2],'descend')")
def sort(x: Value, *options: Value) -> Value:
    """Each column in rising or falling order, and where the elements came from."""
    words = [to_text(option, "The direction") for option in options if is_text(option)]
    if not set(words) <= {"ascend", "descend"}:
        raise ScriptError("The direction must be 'ascend' or 'descend'.")
    array = _sortable(x)
    axis = chosen_axis(array, next((option for option in options if not is_text(option)), None))
    if "descend" in words:
        backwards = np.flip(array, axis).argsort(axis, kind="stable")
        order = array.shape[axis] - 1 - np.flip(backwards, axis)
    else:
        order = array.argsort(axis, kind="stable")
    return np.take_along_axis(array, order, axis), order + 1


@command("[y,first,which] = unique(x)", "unique([3 1 3])")
def unique(x: Value) -> Value:
    """The different values, in rising order."""
    array = _sortable(x)
    values, first, which = np.unique(
        array.ravel("F"), return_index=True, return_inverse=True, equal_nan=False
    )
    shaped = oriented_like(values, array) if array.size else array
    return shaped, first[:, None] + 1, which[:, None] + 1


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
