"""The registry of training functions."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from nntool.engine import parameters as p
from nntool.engine.errors import look_up
from nntool.engine.network import Network
from nntool.engine.training.algorithm import Job, Run
from nntool.engine.training.batch import trainb
from nntool.engine.training.descent import is_smooth, traingd
from nntool.engine.training.incremental import trainc, trainr, trains
from nntool.engine.training.newton import trainnewton
from nntool.engine.training.rates import PERCEPTRON_RULES, is_widrow_hoff


class Trainer(NamedTuple):
    start: Callable[[Job], Run] | None
    """None for a fit that has no epochs."""
    help: str
    parameters: tuple[p.Parameter, ...]


_LIMITS = (p.EPOCHS, p.GOAL, p.MAX_FAIL)
_REPORTS = (p.SHOW, p.SHOW_COMMAND_LINE, p.SHOW_WINDOW, p.TIME)

TRAINERS = {
    "trainb": Trainer(trainb, "One summed update per epoch.", (*_LIMITS, p.MIN_GRAD, *_REPORTS)),
    "trainc": Trainer(trainc, "An update after each sample, in order.", _LIMITS + _REPORTS),
    "trainr": Trainer(trainr, "An update after each sample, in random order.", _LIMITS + _REPORTS),
    "trains": Trainer(trains, "An update after each time step.", _LIMITS + _REPORTS),
    "traingd": Trainer(
        traingd,
        "Plain gradient descent on the raw inputs.",
        (p.RATE, *_LIMITS, replace(p.MIN_GRAD, default=1e-5), p.PENALTY, *_REPORTS),
    ),
    "trainnewton": Trainer(
        trainnewton,
        "Newton's method, which needs no rate and no scaling.",
        (*_LIMITS, replace(p.MIN_GRAD, default=1e-8), p.PENALTY, *_REPORTS),
    ),
    "trainfit": Trainer(
        None, "Fits support vectors or all members anew.", (p.BOX, p.GAMMA, p.PENALTY)
    ),
}
ADAPT_FUNCTIONS = {"trains": (p.PASSES,), "adaptwb": (p.PASSES,)}
LEARN_FUNCTIONS: dict[str, tuple[p.Parameter, ...]] = {"learnwh": (p.RATE,), **PERCEPTRON_RULES}


def trainer(name: str) -> Trainer:
    return look_up(TRAINERS, name, "training function")


def parameters_of(name: str) -> tuple[p.Parameter, ...]:
    return TRAINERS[name].parameters if name in TRAINERS else ()


def suitable_trainers(net: Network) -> list[str]:
    if net.train_fcn in ("", "trainfit"):
        return [net.train_fcn]
    if not net.is_bare_layer:
        return [net.train_fcn]
    unfit = {"trainfit", *(() if is_smooth(net) else ("traingd", "trainnewton"))}
    return [name for name in TRAINERS if name not in unfit or name == net.train_fcn]


def takes_rate(net: Network) -> bool:
    """Whether a learning rate has any effect on `train`."""
    if net.train_fcn in ("trainnewton", "trainfit"):
        return False
    return net.train_fcn == "traingd" or is_widrow_hoff(net)
