"""The entries of New Network: each a constructor and the fields that are its arguments."""

from collections.abc import Sequence
from typing import NamedTuple

from nntool.engine.parameters import NEURONS, RATE
from nntool.language import syntax as s
from nntool.workbench import clicks
from nntool.workbench.forms import Typed
from nntool.workbench.state import State


class Argument(NamedTuple):
    label: str
    kind: str
    """"ranges", "number", "value", or the Manager's list that offers items for it."""
    default: str
    help: str
    when_empty: str = ""
    """What leaving it empty means. Without this it must be filled in."""


class NetworkType(NamedTuple):
    label: str
    function: str
    help: str
    arguments: tuple[Argument, ...]

    def constructor(self, values: Sequence[Typed], state: State) -> s.Expression:
        pairs = zip(self.arguments, values, strict=True)
        args = [v.optional(state) if a.when_empty else v.required(state) for a, v in pairs]
        return clicks.call(self.function, *args)


AUTOMATIC_RATE = "0.01, or less if the data need it"
INPUT_DATA = Argument("Input data", "inputs", "", "P: the inputs, one sample per column")
TARGET_DATA = Argument("Target data", "targets", "", "T: the wanted outputs, one sample per column")
INPUT_RANGES = Argument("Input ranges", "ranges", "[0 1]", "One row per input: [least greatest]")

NETWORK_TYPES = (
    NetworkType(
        "Linear layer (design)",
        "newlind",
        "Computes the weights of least squared error at once, from the data.",
        (INPUT_DATA, TARGET_DATA),
    ),
    NetworkType(
        "Linear layer (train)",
        "newlin",
        "Starts from zero weights and learns step by step, by the Widrow-Hoff (LMS) rule.",
        (
            INPUT_RANGES,
            Argument("Number of neurons", "number", "1", NEURONS.help),
            Argument("Input delay vector", "value", "[0]", "0 is the present input, 1 the last..."),
            Argument("Learning rate", "number", "", RATE.help, AUTOMATIC_RATE),
        ),
    ),
)
