"""Random numbers, from the session's one seeded generator."""

import math

import numpy as np

from nntool.engine.randomness import DEFAULT_SEED
from nntool.language.errors import ScriptError
from nntool.language.values import Value, to_numbers, to_text, to_whole
from nntool.library.arrays import requested_shape
from nntool.library.registry import Context, Topic

command = Topic("Random numbers")


_OTHER_NUMBERS = (
    "The '{}' generator is not here. The seed makes runs repeat, but not with MATLAB's numbers."
)


def _uniform(ctx: Context, sizes: tuple[Value, ...]) -> Value:
    shape = requested_shape(sizes)
    return ctx.session.draw(math.prod(shape)).reshape(shape, order="F")


@command("s = rng(seed)", "rng(1); rand")
def rng(ctx: Context, seed: Value = None, generator: Value = "twister") -> Value:
    """Restart the random numbers from a seed, from 'default', or from 'shuffle'. s = rng keeps the
    present state, and rng(s) returns to it."""
    source = ctx.session.generator
    _, keys, place, *_ = source.get_state()
    before = {"Type": "twister", "State": np.r_[keys, place][:, None].astype(np.float64)}
    if isinstance(seed, dict):
        state = to_numbers(seed.get("State", 0.0)).ravel()
        if len(state) != 625 or not ((state >= 0) & (state < 2**32)).all() or state[-1] > 624:
            raise ScriptError("That is not a state that s = rng gave.")
        source.set_state(("MT19937", state[:-1].astype(np.uint32), int(state[-1]), 0, 0.0))
    elif seed is not None:
        named = {"default": 0, "shuffle": None}
        number = (
            named[seed] if isinstance(seed, str) and seed in named else to_whole(seed, "The seed")
        )
        if not (number is None or 0 <= number < 2**32):
            raise ScriptError("Call rng(seed) with a whole number from 0 to 2^32-1.")
        if to_text(generator, "The generator") != "twister":
            ctx.session.note(_OTHER_NUMBERS.format(generator))
        source.seed(DEFAULT_SEED if number == 0 else number)
    return before if ctx.nargout or seed is None else None


def _seeded(ctx: Context, args: tuple[Value, ...]) -> bool:
    """Whether this is one of the old forms, such as rand('seed',0), and now done."""
    if not args or not isinstance(args[0], str) or args[0] not in ("seed", "state", "twister"):
        return False
    number = to_numbers(args[1]).sum() if len(args) == 2 else math.nan
    if not math.isfinite(number):
        raise ScriptError(f"Give a number after '{args[0]}', or use rng(n).")
    rng(ctx._replace(nargout=0), float(int(abs(number)) % 2**32), args[0])
    return True


@command("x = rand(rows,columns)", "rand(1,3)")
def rand(ctx: Context, *sizes: Value) -> Value:
    """Uniform random numbers between 0 and 1."""
    if not sizes:
        return ctx.session.generator.random_sample()
    return None if _seeded(ctx, sizes) else _uniform(ctx, sizes)


@command("x = randn(rows,columns)", "randn(1,3)")
def randn(ctx: Context, *sizes: Value) -> Value:
    """Normal random numbers. They are not MATLAB's numbers for the same seed."""
    if _seeded(ctx, sizes):
        return None
    return ctx.session.generator.standard_normal(requested_shape(sizes)[::-1]).T


@command("W = rands(rows,columns)", "rands(2,3)")
def rands(ctx: Context, rows: Value, columns: Value = 1.0) -> Value:
    """Uniform random weights between -1 and 1. The columns may be given as input ranges."""
    width = columns if type(columns) is float else float(len(to_numbers(columns)))
    return 2 * _uniform(ctx, (rows, width)) - 1


@command("k = randi(most,rows,columns)", "randi([0 9],1,4)")
def randi(ctx: Context, most: Value, *sizes: Value) -> Value:
    """Random whole numbers from 1 to most, or within [least most]."""
    ends = [to_whole(end, "A limit") for end in [1.0, *to_numbers(most).ravel().tolist()]]
    if len(ends) not in (2, 3) or ends[-2] > ends[-1]:
        raise ScriptError("randi needs a largest value of 1 or more, or [least most].")
    if max(map(abs, ends)) > 2**53:
        raise ScriptError("The limits of randi must lie between -2^53 and 2^53.")
    return ends[-2] + np.floor(_uniform(ctx, sizes) * (ends[-1] - ends[-2] + 1))


@command("order = randperm(n,k)", "randperm(5)")
def randperm(ctx: Context, n: Value, k: Value = None) -> Value:
    """The numbers 1 to n in random order, or the first k of them."""
    order = _uniform(ctx, (1.0, n)).argsort(axis=1) + 1
    if k is not None and not 0 <= to_whole(k, "k") <= order.size:
        raise ScriptError("randperm(n,k) needs k from 0 to n.")
    return order if k is None else order[:, : int(k)]


@command("W = randnr(rows,columns)", "randnr(2,3)")
def randnr(ctx: Context, rows: Value, columns: Value = 1.0) -> Value:
    """Random weights whose rows have length 1."""
    weights = rands(ctx, rows, columns)
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)
