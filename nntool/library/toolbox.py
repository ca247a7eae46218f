"""The toolbox's helpers: class vectors, vector functions, and the learning rules called by hand."""

from collections.abc import Callable

import numpy as np

from nntool.engine.data import Matrix, check_size, columns
from nntool.engine.layer_kinds import LAYER_KINDS
from nntool.engine.parameters import MOMENTUM, RATE
from nntool.engine.training.rates import normalised
from nntool.language.errors import ScriptError
from nntool.language.indexing import field
from nntool.language.operators import BINARY
from nntool.language.values import (
    EMPTY,
    Value,
    cell,
    is_cell,
    is_empty,
    items_of,
    normalise,
    size_of,
    to_numbers,
    to_scalar,
    to_text,
)
from nntool.library.containers import field_names
from nntool.library.network_value import to_network
from nntool.library.networks import DESIGNED, warn_if_discarded
from nntool.library.rearranging import whole_numbers
from nntool.library.registry import Context, Topic
from nntool.library.signals import to_data

command = Topic("Helpers for networks")


def _per_step(function: Callable[..., Value], *values: Value) -> Value:
    """On matrices, or on each time step of sequences."""
    shapes = {value.shape for value in values if is_cell(value) and value.size != 1}
    if not any(map(is_cell, values)):
        return function(*values)
    if len(shapes) > 1:
        raise ScriptError("The sequences must have the same number of time steps.")
    shape = shapes.pop() if shapes else (1, 1)
    lists = (items_of(np.broadcast_to(v if is_cell(v) else cell([v]), shape)) for v in values)
    return cell(
        [normalise(np.atleast_2d(function(*step))) for step in zip(*lists, strict=True)], shape
    )


@command("V = ind2vec(classes,rows)", "ind2vec([1 3 2])")
def ind2vec(classes: Value, rows: Value = 0.0) -> Value:
    """One column per class number, with a 1 in that row."""

    def vectors(given: Value) -> Value:
        places = whole_numbers(given, "Each class number", 1)
        check_size(height := max([0, *places, *whole_numbers(rows, "rows")]), len(places))
        return 1.0 * (np.arange(1, height + 1)[:, None] == np.array(places))

    return _per_step(vectors, classes)


@command("classes = vec2ind(V)", "vec2ind([0.1 0.8; 0.9 0.2])")
def vec2ind(V: Value) -> Value:
    """The row of each column's largest element."""
    return _per_step(lambda v: to_numbers(v).argmax(axis=0) + 1 if not is_empty(v) else EMPTY, V)


def _general(name: str, symbol: str) -> None:
    summary = f"a {symbol} b, for matrices and for sequences."
    command(f"c = {name}(a,b)", f"{name}({{1 2}},{{3 4}})", summary)(
        lambda a, b: _per_step(BINARY[symbol], a, b)
    )


for _name, _symbol in {"gadd": "+", "gsubtract": "-", "gmultiply": ".*", "gdivide": "./"}.items():
    _general(_name, _symbol)


def _total(name: str, summary: str, function: Callable[[Matrix], Value]) -> None:
    command(f"s = {name}(x)", f"{name}([1 -2])", summary)(
        lambda x: function(columns(to_data(x, "x")))
    )


_total("sumabs", "The sum of the absolute values of all elements.", lambda x: np.abs(x).sum())
_total(
    "meanabs",
    "The mean absolute value of all elements.",
    lambda x: np.abs(x).sum() / np.float64(x.size),
)
_total(
    "meansqr", "The mean square of all elements.", lambda x: np.square(x).sum() / np.float64(x.size)
)


def _unit_length(name: str, axis: int, words: str) -> None:
    @command(f"N = {name}(M)", f"{name}([3 4; 4 3])", f"Each {words} scaled to length 1.")
    def scale(M: Value) -> Value:
        lengths = np.linalg.norm(numbers := to_numbers(M), axis=axis, keepdims=True)
        return np.where(lengths == 0, 1 / np.sqrt(max(1, numbers.shape[axis])), numbers / lengths)


_unit_length("normc", 0, "column")
_unit_length("normr", 1, "row")


def _weighted(name: str, kind: str, sign: float, summary: str) -> None:
    @command(f"Z = {name}(W,P)", f"{name}([1 2],[4; 6])", summary)
    def weigh(W: Value, P: Value = None) -> Value:
        weights, inputs = (
            (to_numbers(W).T, to_numbers(W)) if P is None else (to_numbers(W), to_numbers(P))
        )
        if weights.shape[1] != len(inputs) or not weights.size:
            raise ScriptError(f"W is {size_of(weights)}, so P needs {weights.shape[1]} rows.")
        check_size(len(weights), inputs.shape[1])
        if kind == "dot":
            return LAYER_KINDS[kind]([(weights, inputs)], None)
        return sign * np.array([np.linalg.norm(inputs - row[:, None], axis=0) for row in weights])


_weighted("dotprod", "dot", 1, "W*P.")
_weighted("dist", "radial", 1, "The distance from each row of W to each column of P.")
_weighted("negdist", "radial", -1, "Minus the distance from each row of W to each column of P.")


@command("x = getwb(net)", f"{DESIGNED} getwb(net)")
def getwb(net: Value) -> Value:
    """All weights as one column: per layer its biases, then its weights column by column."""
    network = to_network(net).net
    return network.vector()[network.toolbox_order(), None]


@command("net = setwb(net,x)", f"{DESIGNED} net = setwb(net,[0; 2]);")
def setwb(ctx: Context, net: Value, x: Value) -> Value:
    """The network with these weights, in the order of getwb."""
    value = to_network(net)
    warn_if_discarded(ctx, "setwb")
    return value.holding(
        value.net.with_vector(value.checked_vector(x)[value.net.toolbox_order().argsort()])
    )


@command("[b,IW,LW] = separatewb(net,x)", f"{DESIGNED} [b,IW] = separatewb(net,getwb(net));")
def separatewb(ctx: Context, net: Value, x: Value) -> Value:
    """The result of getwb as cell arrays of biases and weights."""
    holder = setwb(ctx._replace(nargout=1), net, x)
    return tuple(holder.get(kind) for kind in ("b", "IW", "LW"))


_ARGUMENTS = ("W", "P", "Z", "N", "A", "T", "E", "gW", "gA", "D", "LP", "LS")
_DEFAULTS = {RATE.name: RATE.default, MOMENTUM.name: MOMENTUM.default, "dr": 0.01}


class _Given:
    """The arguments of a learning rule, and its parameters, by their letters."""

    def __init__(self, name: str, args: tuple[Value, ...]) -> None:
        self.name, self.args = name, dict(zip(_ARGUMENTS, args, strict=False))

    def __getitem__(self, key: str) -> Value:
        if key in _DEFAULTS:
            given = self.args.get("LP", EMPTY)
            has = not is_empty(given) and key in field_names(given)
            return to_scalar(field(given, key), key) if has else _DEFAULTS[key]
        if is_empty(value := self.args.get(key, EMPTY)):
            raise ScriptError(f"{self.name} needs {key}, its argument {_ARGUMENTS.index(key) + 1}.")
        return to_numbers(value)

    def outer(self, key: str, shrink: Callable[[Matrix], Matrix] = lambda inputs: inputs) -> Value:
        if self[key].shape[1] != self["P"].shape[1]:
            raise ScriptError(
                f"P is {size_of(self['P'])} and {key} is {size_of(self[key])}, but each needs one "
                "column per sample."
            )
        return self[key] @ shrink(self["P"]).T


def _with_momentum(given: _Given) -> Value:
    state = given.args.get("LS", EMPTY)
    if not isinstance(state, dict) or "dw" not in state:
        return given["lr"] * given["gW"]
    return BINARY["+"](
        given["mc"] * to_numbers(state["dw"]), (1 - given["mc"]) * given["lr"] * given["gW"]
    )


def _rule(name: str, formula: str, parameters: str, change: Callable[[_Given], Value]) -> None:
    @command(
        f"[dW,LS] = {name}({','.join(_ARGUMENTS)})",
        f"{name}([0 0],[1; 2],[],[],1,[],1,[1 2])",
        f"One change of the weights: {formula}. Arguments that it does not use may be [].",
    )
    def rule(first: Value = "pdefaults", *rest: Value) -> Value:
        if isinstance(first, str) and to_text(first, "The question") in (
            "pdefaults",
            "defaultParam",
        ):
            return {key: _DEFAULTS[key] for key in parameters.split()}
        step = normalise(np.atleast_2d(change(_Given(name, (first, *rest)))))
        return step, {"dw": step} if "mc" in parameters else EMPTY


_rule("learnp", "E*P'", "", lambda g: g.outer("E"))
_rule(
    "learnpn",
    "E*P', with each sample p divided by sqrt(1+p'*p)",
    "",
    lambda g: g.outer("E", normalised),
)
_rule("learnwh", "LP.lr*E*P'", "lr", lambda g: g["lr"] * g.outer("E"))
_rule("learnh", "LP.lr*A*P'", "lr", lambda g: g["lr"] * g.outer("A"))
_rule(
    "learnhd",
    "LP.lr*A*P' - LP.dr*W",
    "lr dr",
    lambda g: BINARY["-"](g["lr"] * g.outer("A"), g["dr"] * g["W"]),
)
_rule("learngd", "LP.lr*gW", "lr", lambda g: g["lr"] * g["gW"])
_rule("learngdm", "LP.mc*LS.dw + (1-LP.mc)*LP.lr*gW", "lr mc", _with_momentum)
