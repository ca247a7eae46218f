"""What `net.inputs{1}`, `net.layers{1}`, `net.biases{1}` and `net.inputWeights{1}` give."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from nntool.engine.data import Matrix, check_size, frozen
from nntool.engine.errors import look_up
from nntool.engine.initialisation import INITIALISERS
from nntool.engine.network import Layer, Weight, checked_delays
from nntool.engine.parameters import NEURONS
from nntool.engine.training.trainers import LEARN_FUNCTIONS
from nntool.engine.transfer import TRANSFERS
from nntool.language.errors import ScriptError
from nntool.language.values import Value, normalise, to_numbers, to_scalar, to_text, to_whole
from nntool.library.fields import Field, Parameters, Table


def function_name(
    value: Value, registry: Mapping[str, object], what: str, *, optional: bool
) -> str:
    name = to_text(value, f"A {what}").lower()
    if name or not optional:
        look_up(registry, name, what)
    return name


def _checked_ranges(ranges: Matrix, value: Value) -> Matrix:
    given = to_numbers(value)
    if given.shape[1] != 2 or not (np.isfinite(given).all() and (given[:, 0] <= given[:, 1]).all()):
        raise ScriptError("Input ranges need one row per input: [least greatest].")
    return frozen(given)


def _default_ranges(ranges: Matrix, value: Value) -> Matrix:
    check_size(size := max(0, to_whole(value, "The input size")), 2)
    return ranges if size == len(ranges) else frozen(np.tile([0.0, 1.0], (size, 1)))


class InputPart(Table[Matrix]):
    noun = "An input"
    fields: ClassVar = {
        "range": Field(normalise, _checked_ranges),
        "size": Field(lambda ranges: float(len(ranges)), _default_ranges),
    }


def _with_init_rule(layer: Layer, value: Value) -> Layer:
    function_name(value, {"initwb": None}, "layer initialisation function", optional=False)
    return layer


class LayerPart(Table[Layer]):
    noun = "A layer"
    fields: ClassVar = {
        "initFcn": Field(lambda layer: "initwb", _with_init_rule),
        "netInputFcn": Field(lambda layer: "netsum"),
        "size": Field(
            lambda layer: float(layer.size),
            lambda layer, v: replace(layer, size=int(NEURONS.check(to_scalar(v, "The size")))),
        ),
        "transferFcn": Field(
            lambda layer: layer.transfer_fcn,
            lambda layer, v: replace(
                layer, transfer_fcn=function_name(v, TRANSFERS, "transfer function", optional=False)
            ),
        ),
    }


class Connection(NamedTuple):
    weight: Weight
    delays: tuple[int, ...]

    def changed(self, **changes: Value) -> "Connection":
        return Connection(replace(self.weight, **changes), self.delays)

    @property
    def parameters(self) -> Parameters:
        rule = self.weight.learn_fcn
        return Parameters(rule, LEARN_FUNCTIONS.get(rule, ()), self.weight.learn_param)

    def with_rule(self, value: Value) -> "Connection":
        name = function_name(value, LEARN_FUNCTIONS, "learning function", optional=True)
        return self.changed(learn_fcn=name, learn_param={})


class BiasPart(Table[Connection]):
    noun = "A bias"
    fields: ClassVar = {
        "initFcn": Field(
            lambda part: part.weight.init_fcn,
            lambda part, v: part.changed(
                init_fcn=function_name(
                    v, INITIALISERS, "weight initialisation function", optional=True
                )
            ),
        ),
        "learnFcn": Field(lambda part: part.weight.learn_fcn, Connection.with_rule),
        "learnParam": Field(
            lambda part: part.parameters,
            lambda part, v: part.changed(learn_param=part.parameters.replaced_by(v)),
        ),
        "size": Field(lambda part: float(len(part.weight.values))),
    }


class WeightPart(Table[Connection]):
    noun = "A weight"
    fields: ClassVar = {
        "delays": Field(
            lambda part: normalise(np.array([part.delays])),
            lambda part, v: Connection(part.weight, checked_delays(to_numbers(v))),
        ),
        **BiasPart.fields,
        "size": Field(lambda part: normalise(np.array([part.weight.values.shape]))),
        "weightFcn": Field(lambda part: "dotprod"),
    }
