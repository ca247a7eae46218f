"""Class labels, the targets that stand for them, and the rule from scores back to a class."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from nntool.engine.data import Matrix, TimeSeries, as_data, columns, is_text, require_finite
from nntool.engine.errors import ArgumentError, NNToolError

Label: TypeAlias = float | str
Codes: TypeAlias = NDArray[np.intp]
"""Each sample's place among the labels."""

MAX_CLASSES = 100
RULES = ("threshold", "rest", "pairs", "each")


def label_text(label: Label) -> str:
    return label if isinstance(label, str) else f"{label:.10g}"


def label_rows(T: object, name: str = "T") -> NDArray[Any]:
    """Labels as a 2-D array of text or of finite numbers, one sample per column."""
    if not isinstance(T, TimeSeries) and is_text(text := np.asarray(T)):
        return np.atleast_2d(text).astype(str, copy=False)
    data = as_data(T, name)  # type: ignore[arg-type]
    require_finite(data, name)
    return columns(data)


def is_flags(rows: NDArray[Any]) -> bool:
    return not is_text(rows) and bool(((rows == 0) | (rows == 1)).all())


@dataclass(frozen=True)
class Classes:
    labels: tuple[Label, ...]
    rule: str
    """"threshold": one output, for the second label. "rest": one output per label, and the largest
    wins. "pairs": one output per pair of labels, and they vote. "each": labels are independent."""
    low: float = 0.0
    high: float = 1.0
    """The targets for no and yes."""
    threshold: float = 0.0
    """The net input from which an output says yes."""
    learner: str = ""
    """Of a network that is fitted at once: how each member was made."""
    names: tuple[str, ...] = ()
    """Of one-hot rows that had names."""

    @property
    def titles(self) -> list[str]:
        named = len(self.names) == len(self.labels)
        return list(self.names if named else map(label_text, self.labels))

    @property
    def contests(self) -> list[tuple[int | None, int]]:
        """For each output, the label that no stands for (None: all others) and that yes does."""
        if self.rule == "threshold":
            return [(0, 1)]
        places = range(len(self.labels))
        return (
            list(combinations(places, 2)) if self.rule == "pairs" else [(None, k) for k in places]
        )

    def contest_names(self) -> list[str]:
        names = self.titles
        if self.rule == "each":
            return [f"label {name}" for name in names]
        return [
            f"{names[yes]} vs {'rest' if no is None else names[no]}" for no, yes in self.contests
        ]

    def codes(self, T: object) -> Codes:
        """From the user's labels or one-hot rows."""
        rows, known = label_rows(T), np.array(self.labels)
        if len(rows) == len(known) and is_flags(rows) and (rows.sum(axis=0) == 1).all():
            return np.asarray(rows.argmax(axis=0))
        listed = ", ".join(map(label_text, self.labels[:12]))
        if len(rows) != 1 or is_text(rows) != is_text(known):
            turn = " Samples go in columns: use $T'." * (rows.shape[1] == 1)
            raise ArgumentError(f"$T must be one row of the labels {_literal(listed)}.{turn}")
        codes = np.searchsorted(known, rows[0]).clip(max=len(known) - 1)
        if (unknown := known[codes] != rows[0]).any():
            place = int(unknown.argmax())
            raise NNToolError(
                f"Sample {place + 1} has the label {label_text(rows[0, place].item())}, but this "
                f"network knows only {listed}. Create it from data with every class."
            )
        return np.asarray(codes)

    def targets(self, T: object) -> Matrix:
        """What each output should give. One that has no say about a sample gets the midpoint."""
        if self.rule == "each":
            if not is_flags(rows := label_rows(T)):
                raise ArgumentError("$T must hold only 0 and 1, with one row per label.")
            return np.where(rows == 1, self.high, self.low)
        table = np.full((len(self.contests), len(self.labels)), self.midpoint)
        for row, (no, yes) in zip(table, self.contests, strict=True):
            row[slice(None) if no is None else no], row[yes] = self.low, self.high
        return table[:, self.codes(T)]

    def tally(self, scores: Matrix) -> Matrix:
        """One number per label, of which the largest wins: its score, or its votes.

        The summed scores add less than a third to the votes, so they only ever break a tie.
        """
        if self.rule != "pairs":
            return np.vstack([-scores, scores]) if self.rule == "threshold" else scores
        signs = np.zeros((len(self.labels), len(scores)))
        for column, (no, yes) in enumerate(self.contests):
            signs[no, column], signs[yes, column] = -1, 1
        votes = signs @ (scores >= 0) + (signs < 0).sum(axis=1, keepdims=True)
        sums = signs @ scores
        return np.asarray(votes + sums / (3 * (np.abs(sums) + 1)))

    def decide(self, scores: Matrix) -> Codes:
        """An exact tie goes to the first label. Independent labels count as binary digits."""
        if self.rule in ("threshold", "each"):
            return np.asarray(2 ** np.arange(min(len(scores), 62))[::-1] @ (scores[:62] >= 0))
        return np.asarray(self.tally(scores).argmax(axis=0))

    def includes(self, codes: Codes, label: int) -> NDArray[np.bool_]:
        """Which of these samples have the label at this place."""
        if self.rule == "each":
            return np.asarray((codes >> (len(self.labels) - 1 - label)) % 2 == 1)
        return np.asarray(codes == label)

    @property
    def midpoint(self) -> float:
        return (self.low + self.high) / 2

    def share_wrong(self, scores: Matrix, targets: Matrix) -> float:
        return float(np.mean(self.decide(scores) != self.decide(targets - self.midpoint)))


def _literal(text: str) -> str:
    return text.replace("$", "$$")


def find_classes(T: object) -> Classes:
    """The labels in a row of numbers or text, in one-hot rows, or in multi-label rows."""
    rows = label_rows(T)
    if len(rows) > 1:
        if rows.shape[1] == 1 or not is_flags(rows):
            raise ArgumentError(
                "$T must be one row of labels, or rows of 0 and 1 with one row per class. "
                "If each row is a sample, use $T'."
            )
        labels: list[Label] = np.arange(1.0, len(rows) + 1).tolist()
        if not (rows.sum(axis=0) == 1).all():
            return Classes(tuple(labels), "each")
    elif not is_text(rows) and rows.size and ((rows == rows.min()) | (rows == rows.max())).all():
        labels = sorted({float(rows.min()), float(rows.max())})
    else:
        labels = np.unique(rows).tolist()
    if not 2 <= len(labels) <= MAX_CLASSES:
        raise ArgumentError(
            f"A classifier needs from 2 to {MAX_CLASSES} classes, but $T has {len(labels)}. "
            "For targets that are quantities, use newlind."
        )
    return Classes(tuple(labels), "threshold" if len(labels) == 2 else "rest")
