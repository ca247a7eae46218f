"""Each tunable number, described once for forms, checks and help."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

from nntool.engine.errors import NNToolError

MAX_EPOCHS = 10_000_000


@dataclass(frozen=True)
class Parameter:
    name: str
    default: float
    help: str
    least: float = 0
    most: float = math.inf
    whole: bool = False
    unlimited: bool = True
    """Whether Inf is allowed."""
    optional: bool = False
    """Whether NaN is allowed, to switch the feature off."""

    def check(self, value: object) -> float:
        if isinstance(value, Real):
            number = float(value)
            if (self.unlimited and number == math.inf) or (self.optional and math.isnan(number)):
                return number
            in_range = math.isfinite(number) and self.least <= number <= self.most
            if in_range and (number.is_integer() or not self.whole):
                return number
        kind = "a whole number" if self.whole else "a number"
        limits = f"of {self.least:g} or more"
        if self.most < math.inf:
            limits = f"from {self.least:g} to {self.most:,.0f}"
        given = f", not {float(value):g}" if isinstance(value, Real) else ""
        raise NNToolError(f"{self.name} must be {kind} {limits}{given}.")


def with_defaults(parameters: Iterable[Parameter], given: Mapping[str, float]) -> dict[str, float]:
    return {p.name: given.get(p.name, p.default) for p in parameters}


EPOCHS = Parameter("epochs", 1000, "Most passes through the data", most=MAX_EPOCHS, whole=True)
GOAL = Parameter("goal", 0, "Stop when the error is this low")
MAX_FAIL = Parameter(
    "max_fail", 6, "Stop after this many epochs without a better validation error", whole=True
)
MIN_GRAD = Parameter("min_grad", 1e-6, "Stop when the slope of the error surface is this low")
SHOW = Parameter("show", 25, "Epochs between printed lines", whole=True, optional=True)
SHOW_COMMAND_LINE = Parameter(
    "showCommandLine", 0, "1 prints a line every 'show' epochs", most=1, whole=True, unlimited=False
)
SHOW_WINDOW = Parameter(
    "showWindow", 1, "1 draws the training curve", most=1, whole=True, unlimited=False
)
TIME = Parameter("time", math.inf, "Most seconds of training")
PASSES = Parameter(
    "passes", 1, "Times to run through the data", 1, MAX_EPOCHS, whole=True, unlimited=False
)
RATE = Parameter("lr", 0.01, "Learning rate: the size of each correction", unlimited=False)
PENALTY = Parameter("penalty", 0, "L2 penalty, which keeps the weights small", unlimited=False)
BOX = Parameter(
    "C", 1, "Support vectors: the cost of a sample inside the margin", 1e-9, unlimited=False
)
GAMMA = Parameter(
    "gamma", 0, "RBF kernel: how narrow it is. 0 scales it to the data", unlimited=False
)
NEURONS = Parameter(
    "The number of neurons", 1, "One neuron per output", 1, 100_000, whole=True, unlimited=False
)
