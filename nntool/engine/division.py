"""Dividing samples into those to train on, to stop by, and to test with."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nntool.engine.data import Vector
from nntool.engine.errors import NNToolError, count, look_up
from nntool.engine.network import Network
from nntool.engine.randomness import Draw

FEWEST_TO_SPLIT = 20
"""With fewer, the usual 15% would be two samples or less."""

Places = NDArray[np.intp]
Given = Mapping[str, Vector]


class Split(NamedTuple):
    """Columns, counted from 0."""

    train: Places
    val: Places
    test: Places

    @property
    def holds_out(self) -> bool:
        return bool(len(self.val) or len(self.test))

    def __str__(self) -> str:
        if not self.holds_out:
            return f"No split: {count(len(self.train), 'sample')} for training."
        return "Split: {} training, {} validation and {} test samples.".format(*map(len, self))


def whole(total: int) -> Split:
    return Split(np.arange(total), np.arange(0), np.arange(0))


def _shares(given: Given) -> Vector:
    shares = np.concatenate([given[name] for name in _RATIOS])
    if len(shares) != 3 or not (np.isfinite(shares).all() and shares.min() >= 0 < shares.sum()):
        raise NNToolError("trainRatio, valRatio and testRatio must each be one number, 0 or more.")
    return np.asarray(shares / shares.sum())


def _in_runs(order: Places, given: Given) -> Split:
    val, test = (int(share * len(order) + 0.5) for share in _shares(given)[1:])
    ends = np.maximum([len(order) - val - test, len(order) - test], 0)
    return Split(*map(np.sort, np.split(order, ends)))


def _interleaved(total: int, given: Given, draw: Draw) -> Split:
    """Each part's samples lie evenly over the whole."""
    sizes = list(map(len, _in_runs(np.arange(total), given)))
    places = np.concatenate([(np.arange(size) + 0.5) / max(size, 1) for size in sizes])
    owners = np.repeat(np.arange(3), sizes)[places.argsort(kind="stable")]
    return Split(*(np.flatnonzero(owners == part) for part in range(3)))


def _listed(total: int, given: Given, draw: Draw) -> Split:
    for name in _LISTS:
        if not np.isin(given[name], np.arange(1, total + 1)).all():
            raise NNToolError(f"{name} must list sample numbers from 1 to {total}.")
    return Split(*(given[name].astype(np.intp) - 1 for name in _LISTS))


class Divider(NamedTuple):
    help: str
    defaults: Given
    split: Callable[[int, Given, Draw], Split]


_RATIOS = {"trainRatio": np.r_[0.7], "valRatio": np.r_[0.15], "testRatio": np.r_[0.15]}
_LISTS = dict.fromkeys(("trainInd", "valInd", "testInd"), np.empty(0))
DIVIDERS = {
    "dividerand": Divider(
        "At random.", _RATIOS, lambda total, given, draw: _in_runs(draw(total).argsort(), given)
    ),
    "divideblock": Divider(
        "In three runs.", _RATIOS, lambda total, given, draw: _in_runs(np.arange(total), given)
    ),
    "divideint": Divider("Interleaved.", _RATIOS, _interleaved),
    "divideind": Divider("By lists of sample numbers.", _LISTS, _listed),
    "dividetrain": Divider("All for training.", {}, lambda total, given, draw: whole(total)),
}


def divide(name: str, total: int, given: Given, draw: Draw) -> Split:
    divider = look_up(DIVIDERS, name or "dividetrain", "divide function")
    return divider.split(total, {**divider.defaults, **given}, draw)


def split_for(net: Network, total: int, draw: Draw) -> tuple[Split, str]:
    """The network's split, and what the user should know about it.

    A split without parameters is the constructor's default, which the user never chose.
    """
    few = total < FEWEST_TO_SPLIT
    if few and net.divide_fcn == "dividerand" and not net.divide_param:
        return whole(total), (
            f"With only {count(total, 'sample')}, none can be spared for validation and testing, "
            "so training uses them all. Set net.divideFcn to split them anyway."
        )
    split = divide(net.divide_fcn, total, net.divide_param, draw)
    if not len(split.train):
        raise NNToolError("The split leaves no sample to train on. Change net.divideParam.")
    return split, (
        f"Only {len(split.train)} of the {total} samples are trained on, so the others may come "
        "out wrong. net.divideFcn = 'dividetrain' uses them all."
    ) * (few and len(split.train) < total)
