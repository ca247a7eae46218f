"""The registry of training functions."""

from collections.abc import Callable
from typing import NamedTuple

from nntool.engine import parameters as p
from nntool.engine.errors import look_up
from nntool.engine.training.algorithm import Job, Run
from nntool.engine.training.batch import trainb
from nntool.engine.training.incremental import trainc, trainr, trains


class Trainer(NamedTuple):
    start: Callable[[Job], Run]
    help: str
    parameters: tuple[p.Parameter, ...]


_LIMITS = (p.EPOCHS, p.GOAL, p.MAX_FAIL)
_REPORTS = (p.SHOW, p.SHOW_COMMAND_LINE, p.SHOW_WINDOW, p.TIME)

TRAINERS = {
    "trainb": Trainer(trainb, "One summed update per epoch.", (*_LIMITS, p.MIN_GRAD, *_REPORTS)),
    "trainc": Trainer(trainc, "An update after each sample, in order.", _LIMITS + _REPORTS),
    "trainr": Trainer(trainr, "An update after each sample, in random order.", _LIMITS + _REPORTS),
    "trains": Trainer(trains, "An update after each time step.", _LIMITS + _REPORTS),
}
ADAPT_FUNCTIONS = {"trains": (p.PASSES,), "adaptwb": (p.PASSES,)}
LEARN_FUNCTIONS = {"learnwh": (p.RATE,)}


def trainer(name: str) -> Trainer:
    return look_up(TRAINERS, name, "training function")
