"""Random linear problems, and solving them with a typed command."""

from typing import Any, NamedTuple

import numpy as np

from nntool.engine.data import Matrix
from nntool.workbench.workbench import Workbench


class Problem(NamedTuple):
    P: Matrix
    T: Matrix


def problem(random: np.random.Generator, samples: int, inputs: int) -> Problem:
    P = random.standard_normal((inputs, samples))
    noise = 0.1 * random.standard_normal((1, samples))
    return Problem(P, random.standard_normal((1, inputs)) @ P + 1 + noise)


class Prompt:
    """The command window without its widgets: parsing, history and undo are all timed."""

    def __init__(self) -> None:
        self.bench = Workbench(lambda event: None)

    def answer(self, command: str, **variables: object) -> Any:
        """Run a command on these variables, and give what it put in `answer`."""
        self.bench.new()
        self.bench.session.variables.update(variables)
        if error := self.bench.run(command).error:
            raise error
        return self.bench.state.variables["answer"]
