"""The registry of training functions."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from nntool.engine import parameters as p
from nntool.engine.errors import look_up
from nntool.engine.network import Network
from nntool.engine.performance import measure
from nntool.engine.training import conjugate, first_order, marquardt
from nntool.engine.training.algorithm import Job, Run
from nntool.engine.training.backprop import is_differentiable
from nntool.engine.training.batch import trainb
from nntool.engine.training.descent import is_smooth, traingd
from nntool.engine.training.gradient_rules import GRADIENT_RULES
from nntool.engine.training.incremental import trainc, trainr, trains
from nntool.engine.training.methods import Method, stepped
from nntool.engine.training.newton import trainnewton
from nntool.engine.training.rates import PERCEPTRON_RULES, is_widrow_hoff
from nntool.engine.training.record import Stop


class Trainer(NamedTuple):
    start: Callable[[Job], Run] | None
    """None for a fit that has no epochs."""
    help: str
    parameters: tuple[p.Parameter, ...]
    suits: Callable[[Network], bool] = is_differentiable
    by_rule: bool = False
    """Whether each weight's own learning function and rate make the changes."""
    squared: bool = False
    """Whether it can only lower a squared error."""


_LIMITS = (p.EPOCHS, p.GOAL, p.MAX_FAIL)
_REPORTS = (p.SHOW, p.SHOW_COMMAND_LINE, p.SHOW_WINDOW, p.TIME)
_DESCENT = (p.RATE, *_LIMITS, replace(p.MIN_GRAD, default=1e-5))
_ADAPTIVE = (p.RATE_INCREASE, p.RATE_DECREASE, p.MAX_PERF_INCREASE)
_MU = (replace(p.MIN_GRAD, default=1e-7), p.MU_DECREASE, p.MU_INCREASE, p.MU_MAX, *_REPORTS)


def _by_rule(start: Callable[[Job], Run], words: str, *more: p.Parameter) -> Trainer:
    def suits(net: Network) -> bool:
        return net.is_bare_layer or is_differentiable(net)

    return Trainer(start, words, (*_LIMITS, *more, *_REPORTS), suits, by_rule=True)


def _descent(words: str, *more: p.Parameter) -> Trainer:
    return Trainer(stepped(first_order.gradient_descent, "lr"), words, _DESCENT + more + _REPORTS)


def _directed(method: Method, words: str, *more: p.Parameter) -> Trainer:
    return Trainer(stepped(method), words, (*_LIMITS, p.MIN_GRAD, *more, *_REPORTS))


TRAINERS = {
    "trainb": _by_rule(trainb, "One summed update per epoch.", p.MIN_GRAD),
    "trainc": _by_rule(trainc, "An update after each sample, in order."),
    "trainr": _by_rule(trainr, "An update after each sample, in random order."),
    "trains": _by_rule(trains, "An update after each time step."),
    "trainlm": Trainer(
        stepped(marquardt.levenberg_marquardt, "mu", stuck=Stop.MU),
        "Levenberg-Marquardt, the quickest for small networks.",
        (*_LIMITS, p.MU, *_MU),
        squared=True,
    ),
    "trainbr": Trainer(
        stepped(marquardt.bayesian, "mu", "gamk", "ssX", stuck=Stop.MU),
        "Bayesian regularisation, which resists overfitting.",
        (p.EPOCHS, p.GOAL, replace(p.MAX_FAIL, default=0), replace(p.MU, default=0.005), *_MU),
        squared=True,
    ),
    "traingd": Trainer(traingd, "Plain gradient descent.", (*_DESCENT, p.PENALTY, *_REPORTS)),
    "traingdm": _descent("Gradient descent with momentum.", p.MOMENTUM),
    "traingda": _descent("Gradient descent with an adaptive rate.", *_ADAPTIVE),
    "traingdx": _descent("Momentum and an adaptive rate.", p.MOMENTUM, *_ADAPTIVE),
    "trainrp": _directed(
        first_order.resilient, "Resilient backpropagation, by the slopes' signs.", *p.RESILIENT
    ),
    "trainscg": _directed(
        conjugate.scaled_conjugate,
        "Scaled conjugate gradient, for large networks.",
        p.SIGMA,
        p.LAMBDA,
    ),
    "trainbfg": _directed(conjugate.bfgs, "BFGS quasi-Newton.", p.ALPHA),
    "trainoss": _directed(conjugate.one_step_secant, "One-step secant.", p.ALPHA),
    "traincgf": _directed(
        conjugate.fletcher_reeves, "Fletcher-Reeves conjugate gradient.", p.ALPHA
    ),
    "traincgp": _directed(conjugate.polak_ribiere, "Polak-Ribiere conjugate gradient.", p.ALPHA),
    "traincgb": _directed(conjugate.powell_restarts, "Conjugate gradient with restarts.", p.ALPHA),
    "trainnewton": Trainer(
        trainnewton,
        "Newton's method, which needs no rate and no scaling.",
        (*_LIMITS, replace(p.MIN_GRAD, default=1e-8), p.PENALTY, *_REPORTS),
        is_smooth,
    ),
    "trainfit": Trainer(
        None,
        "Fits support vectors or all members anew.",
        (p.BOX, p.GAMMA, p.PENALTY),
        lambda net: False,
    ),
}
ADAPT_FUNCTIONS = {"trains": (p.PASSES,), "adaptwb": (p.PASSES,)}
LEARN_FUNCTIONS: dict[str, tuple[p.Parameter, ...]] = {
    "learnwh": (p.RATE,),
    **PERCEPTRON_RULES,
    **GRADIENT_RULES,
}


def trainer(name: str) -> Trainer:
    return look_up(TRAINERS, name, "training function")


def parameters_of(name: str) -> tuple[p.Parameter, ...]:
    return TRAINERS[name].parameters if name in TRAINERS else ()


def is_fitted_at_once(net: Network) -> bool:
    return net.train_fcn in TRAINERS and TRAINERS[net.train_fcn].start is None


def with_usable_measure(net: Network) -> Network:
    """With mse, if the trainer can only lower squared errors and the measure is another."""
    needs_squares = net.train_fcn in TRAINERS and TRAINERS[net.train_fcn].squared
    fits = not needs_squares or measure(net.perform_fcn).squared
    return net if fits else replace(net, perform_fcn="mse")


def suitable_trainers(net: Network) -> list[str]:
    if not net.train_fcn or is_fitted_at_once(net):
        return [net.train_fcn]
    suitable = [name for name, each in TRAINERS.items() if each.suits(net)]
    return list(dict.fromkeys([*suitable, net.train_fcn]))


def takes_rate(net: Network) -> bool:
    """Whether a learning rate has any effect on `train`."""
    by_rule = net.train_fcn not in TRAINERS or TRAINERS[net.train_fcn].by_rule
    return is_widrow_hoff(net) if by_rule else p.RATE in parameters_of(net.train_fcn)
