"""Classifiers that are fitted at once: support vectors, one-vs-rest and one-vs-one.

The members of a committee become the outputs of one ordinary network.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from nntool.engine.classes import Classes, find_classes, label_rows
from nntool.engine.data import (
    DataLike,
    Matrix,
    as_matrix,
    check_size,
    frozen,
    minmax,
    require_finite,
)
from nntool.engine.errors import ArgumentError, NNToolError, look_up
from nntool.engine.monitor import current_monitor
from nntool.engine.network import B1, BIAS, IW1, Layer, Network, Slot, Weight
from nntool.engine.neurons import newadaline, newlogistic, newperceptron
from nntool.engine.parameters import BOX, GAMMA, PENALTY
from nntool.engine.samples import check_pair
from nntool.engine.training.record import Stop
from nntool.engine.training.train import train

MAX_SVM_SAMPLES = 50_000  # the fit takes quadratic time, and cannot be stopped
MAX_SVM_ITERATIONS = 5_000_000
Settings = Mapping[str, float]
Learner = Callable[[Matrix, Matrix, Settings], tuple[Network, bool]]
"""Fits one output to a row of 0 and 1, and says whether it converged."""


def _assembled(ranges: Matrix, layers: Sequence[Layer], values: Mapping[Slot, Matrix]) -> Network:
    weights = {slot: Weight(frozen(value), "", "") for slot, value in values.items()}
    return Network(frozen(ranges), tuple(layers), weights)


def _svm(kernel: str, P: Matrix, T: Matrix, settings: Settings) -> tuple[Network, bool]:
    import warnings

    from sklearn.svm import SVC

    if P.shape[1] > MAX_SVM_SAMPLES:
        raise NNToolError(
            f"Support vectors are fitted to at most {MAX_SVM_SAMPLES:,} samples. Take a part of "
            "the data with splitdata, or use the logistic neuron."
        )
    gamma = settings.get(GAMMA.name) or 1 / (len(P) * float(P.var()) or 1)
    model = SVC(
        C=settings.get(BOX.name, BOX.default),
        kernel=kernel,
        gamma=gamma,
        max_iter=MAX_SVM_ITERATIONS,
    )
    with warnings.catch_warnings(action="ignore"):
        model.fit(P.T, T[0])
    bias, centres = model.intercept_[None], model.support_vectors_
    if kernel == "rbf":
        layers = [Layer(len(centres), "radbas", "radial"), Layer(1)]
        widths = np.full((len(centres), 1), math.sqrt(gamma))
        values = {IW1: centres, B1: widths, Slot(2, 1): model.dual_coef_, Slot(2, BIAS): bias}
    else:
        layers, values = [Layer(1)], {IW1: model.dual_coef_ @ centres, B1: bias}
    net = _assembled(minmax(P), layers, values)
    return replace(net, classes=Classes((0.0, 1.0), "threshold", -1.0, 1.0)), model.fit_status_ == 0


def _trained(
    make: Callable[[Matrix, Matrix], Network], P: Matrix, T: Matrix, settings: Settings
) -> tuple[Network, bool]:
    penalty = {k: v for k, v in settings.items() if k == PENALTY.name}
    net, record = train(replace(make(P, T), train_param=penalty), P, T)
    return net, record.stop is not Stop.EPOCHS


LEARNERS: dict[str, Learner] = {
    "perceptron": partial(_trained, newperceptron),
    "adaline": partial(_trained, newadaline),
    "logistic": partial(_trained, newlogistic),
    "svm": partial(_svm, "rbf"),
    "linearsvm": partial(_svm, "linear"),
}


def _stacked(members: Sequence[Network], ranges: Matrix) -> Network:
    """One network whose k-th output is the k-th member's."""
    first = members[0]
    values = {slot: [member.weights[slot].values for member in members] for slot in first.weights}
    joined = {slot: np.vstack(parts) for slot, parts in values.items() if slot.kind != "LW"}
    layers = [
        replace(layer, size=len(joined[Slot(n, BIAS)])) for n, layer in enumerate(first.layers, 1)
    ]
    for slot in values.keys() - joined.keys():
        owners = np.repeat(np.arange(len(members)), [part.size for part in values[slot]])
        check_size(len(members), len(owners))
        joined[slot] = np.hstack(values[slot]) * (owners == np.arange(len(members))[:, None])
    return _assembled(ranges, layers, {slot: joined[slot] for slot in values})


def _fit(P: DataLike, T: object, rule: str, learner: str, settings: Settings) -> Network:
    fit, inputs, monitor = (
        look_up(LEARNERS, learner, "learner"),
        as_matrix(P, "P"),
        current_monitor(),
    )
    check_pair(inputs, label_rows(T))
    require_finite(inputs, "P")
    classes = find_classes(T)
    if classes.rule == "each" and rule == "pairs":
        raise ArgumentError("In $T a sample has several labels or none, so use newovr.")
    classes = replace(classes, rule=rule) if classes.rule == "rest" else classes
    members, unfinished = [], []
    for name, wanted in zip(classes.contest_names(), classes.targets(T), strict=True):
        chosen = wanted != 0.5
        if not (wanted == 0).any() or not (wanted == 1).any():
            raise NNToolError(
                f"The member '{name}' needs samples on both sides. Add the missing class."
            )
        with monitor.silenced():
            member, converged = fit(inputs[:, chosen], wanted[None, chosen], settings)
        if monitor.must_stop():
            raise NNToolError("Stopped before all members were fitted.")
        members.append(member)
        unfinished += [name] * (not converged)
    if unfinished:
        cause = "No line may separate them." if learner == "perceptron" else "Scale the inputs."
        monitor.note(f"These members did not converge: {', '.join(unfinished[:8])}. {cause}")
    own = members[0].classes or classes
    classes = replace(own, labels=classes.labels, rule=classes.rule, learner=learner.lower())
    net = _stacked(members, minmax(inputs))
    return replace(
        net,
        classes=classes,
        train_fcn="trainfit",
        train_param=settings,
        perform_fcn="mistakes",
        initial=net.vector(),
    )


def newovr(P: DataLike, T: object, learner: str = "logistic") -> Network:
    """One member per class, fitted against all other classes. The highest score wins."""
    return _fit(P, T, "rest", learner, {})


def newovo(P: DataLike, T: object, learner: str = "logistic") -> Network:
    """One member per pair of classes. The most votes win, and then the highest summed score."""
    return _fit(P, T, "pairs", learner, {})


def newsvm(
    P: DataLike, T: object, kernel: str = "rbf", C: float = 1.0, gamma: float = 0.0
) -> Network:
    """A support vector classifier with scikit-learn's defaults; one-vs-one for several classes."""
    learner = look_up({"rbf": "svm", "linear": "linearsvm"}, kernel, "kernel")
    rule = "rest" if find_classes(T).rule == "each" else "pairs"
    return _fit(P, T, rule, learner, {BOX.name: BOX.check(C), GAMMA.name: GAMMA.check(gamma)})


def refit(net: Network, P: DataLike, T: object, settings: Settings) -> Network:
    """The same kind of classifier, fitted to these data."""
    if not (net.classes and net.classes.learner):
        raise ArgumentError(
            "trainfit is for newsvm, newovr and newovo. Give $net another trainFcn."
        )
    rule = "pairs" if net.classes.rule == "pairs" else "rest"
    fitted = _fit(P, T, rule, net.classes.learner, settings)
    return replace(fitted, name=net.name, train_param=net.train_param)


def member(net: Network, index: int) -> Network:
    """The output at `index` (from 0) as a network of its own, whose labels are 0 and 1."""
    if not 0 <= index < net.output_size:
        raise ArgumentError(f"$net has {net.output_size} members.")
    if net.output_scaling or net.layers[-1].transfer_fcn in ("softmax", "compet"):
        raise ArgumentError("The outputs of $net are worked out together, so it has no members.")
    last = len(net.layers)
    values = {s: w.values[[index]] if s.layer == last else w.values for s, w in net.weights.items()}
    layers = [*net.layers[:-1], replace(net.layers[-1], size=1)]
    if net.layers[0].kind == "radial" and (used := values[Slot(2, 1)][0] != 0).any():
        values |= {
            IW1: values[IW1][used],
            B1: values[B1][used],
            Slot(2, 1): values[Slot(2, 1)][:, used],
        }
        layers[0] = replace(layers[0], size=int(used.sum()))
    classes = net.classes and replace(net.classes, labels=(0.0, 1.0), rule="threshold")
    alone = _assembled(net.ranges, layers, values)
    return replace(
        alone,
        delays=net.delays,
        classes=classes,
        perform_fcn=net.perform_fcn,
        input_scaling=net.input_scaling,
        input_names=net.input_names,
    )
