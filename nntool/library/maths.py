"""Constants, and functions of each element."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nntool.engine.data import Matrix
from nntool.language.errors import ScriptError
from nntool.language.operators import EPSILON, elementwise
from nntool.language.values import Value, is_text, to_logical, to_numbers, to_whole
from nntool.library.registry import COMMANDS, Topic

command = Topic("Mathematics")

command("x = pi", "pi", "The circle's ratio, 3.14159...")(lambda: math.pi)
command("x = realmax", "realmax", "The largest finite number.")(lambda: np.finfo(float).max)


@command("d = eps(x)", "eps")
def eps(x: Value = 1.0) -> Value:
    """The gap from x, or from 1, to the next larger number."""
    if is_text(x):
        raise ScriptError("eps takes numbers only. All numbers here are of class double.")
    size = np.abs(to_numbers(x))
    return np.spacing(np.where(size == np.finfo(float).max, np.nextafter(size, 0), size))


def _each(
    name: str,
    function: Callable[[Matrix], Any],
    summary: str,
    domain: tuple[float, float] | None = None,
) -> None:
    @command(f"y = {name}(x)", f"{name}([0.25 1])", summary)
    def apply(x: Value) -> Value:
        numbers = to_numbers(x)
        if domain and (outside := (numbers < domain[0]) | (numbers > domain[1])).any():
            raise ScriptError(
                f"{name}({numbers[outside][0]:g}) is a complex number, which NNTool Lab does "
                "not support."
            )
        return function(numbers)


_POSITIVE = (0.0, math.inf)
_each("abs", np.abs, "Absolute value.")
_each("sign", np.sign, "-1, 0 or 1.")
_each("sqrt", np.sqrt, "Square root.", _POSITIVE)
_each("exp", np.exp, "e to the power x.")
_each("log", np.log, "Natural logarithm.", _POSITIVE)
_each("log2", np.log2, "Logarithm to base 2.", _POSITIVE)
_each("log10", np.log10, "Logarithm to base 10.", _POSITIVE)
_each("sin", np.sin, "Sine, of radians.")
_each("cos", np.cos, "Cosine, of radians.")
_each("tan", np.tan, "Tangent, of radians.")
_each("asin", np.arcsin, "Inverse sine.", (-1, 1))
_each("acos", np.arccos, "Inverse cosine.", (-1, 1))
_each("atan", np.arctan, "Inverse tangent.")
_each("sinh", np.sinh, "Hyperbolic sine.")
_each("cosh", np.cosh, "Hyperbolic cosine.")
_each("tanh", np.tanh, "Hyperbolic tangent.")
_each("floor", np.floor, "Round down.")
_each("ceil", np.ceil, "Round up.")
_each("fix", np.trunc, "Round towards zero.")
_each("isnan", np.isnan, "Which elements are NaN.")
_each("isinf", np.isinf, "Which elements are infinite.")
_each("isfinite", np.isfinite, "Which elements are neither NaN nor infinite.")


@command("y = round(x,decimals)", "round(2.567,1)")
def round_(x: Value, decimals: Value = 0.0) -> Value:
    """Round to the nearest whole number, or to some decimals. Halves go away from zero."""
    scale = 10.0 ** min(300, max(-300, to_whole(decimals, "The number of decimals")))
    numbers = to_numbers(x)
    scaled = numbers * scale
    whole = np.trunc(scaled)
    rounded = (whole + np.sign(scaled) * (np.abs(scaled - whole) >= 0.5)) / scale
    return np.where(np.abs(scaled) < 2**52, rounded, numbers)


def _remainder(function: Callable[[Matrix, Matrix], Any], by_zero: Callable[[Matrix], Any]) -> Any:
    def apply(x: Matrix, y: Matrix) -> Any:
        # mod(0.3,0.1) is 0 in MATLAB, although 0.3/0.1 falls just short of 3.
        ratio = x / y
        exact = (y != np.round(y)) & (np.abs(ratio - np.round(ratio)) <= EPSILON * np.abs(ratio))
        return np.where(y == 0, by_zero(x), np.where(exact, 0.0, function(x, y)))

    return apply


_mod = elementwise("mod", _remainder(np.mod, lambda x: x))


@command("r = mod(x,y)", "mod(-1,3)")
def mod(x: Value, y: Value) -> Value:
    """The remainder of x/y, with the sign of y."""
    if type(x) is float and type(y) is float and y and y.is_integer():
        return x % y
    return _mod(x, y)


command("r = rem(x,y)", "rem(-1,3)", "The remainder of x/y, with the sign of x.")(
    elementwise("rem", _remainder(np.fmod, lambda x: np.nan))
)
command("a = atan2(y,x)", "atan2(1,1)", "The angle of the point (x,y).")(
    elementwise("atan2", np.arctan2)
)
command("t = xor(a,b)", "xor([0 1],1)", "Whether exactly one of a and b is true.")(
    elementwise("xor", np.logical_xor, to_logical)
)


def _whole_divisor(remainder: Callable[[float, float], float]) -> Callable[[float, float], float]:
    def apply(x: float, y: float) -> float:
        if not y.is_integer():
            raise ValueError("the general form allows for rounding")
        return remainder(x, y)

    return apply


def _one_argument(function: np.ufunc) -> Callable[[float], float]:
    return lambda x: float(function(x))


_SCALARS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in "sqrt floor ceil".split()},
    # numpy's, whose last digit may differ from the math module's
    **{name: _one_argument(getattr(np, name)) for name in "exp sin cos tan tanh".split()},
    "log": lambda x: np.log(x) if x > 0 else math.log(x),
    "abs": abs,
    "pi": lambda: math.pi,
    "mod": _whole_divisor(float.__mod__),
    "rem": _whole_divisor(math.fmod),
}
for _name, _form in _SCALARS.items():
    COMMANDS[_name].scalar = _form
