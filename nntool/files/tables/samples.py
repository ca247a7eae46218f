"""From a table to inputs and targets: the role of each column, classes, and gaps."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from nntool.engine.classes import MAX_CLASSES
from nntool.engine.data import Matrix, check_size
from nntool.engine.errors import NNToolError, count
from nntool.files.tables.cells import Indices
from nntool.files.tables.table import Table, picked

GAP_RULES = {
    "drop": "Drop those samples",
    "mean": "Fill with the mean, or the commonest word",
    "median": "Fill with the median, or the commonest word",
    "previous": "Fill with the value before",
    "keep": "Keep them as NaN",
}
CLASS_FORMS = {"labels": "Class labels", "onehot": "One row per class", "none": "Quantities"}
MOST_LEVELS = 20  # more different values than this are seldom categories

_TARGET = re.compile(
    r"(class(e|es)?|target|label|output|species|type|outcome|category|result|y|t|d|f\(.*\))"
    r"[ _]?\d*|uscita|salida|clase|klasse|kelas|класс|выход",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(r"(.*[ _.])?(id|no|nr|index|idx)\.?|#|№|n|row|obs|sample|unnamed.*", re.I)
_DATE = re.compile(r"\d{1,4}([-/.:])\w{1,9}\1\d{1,4}([ T].*)?|\d\d?:\d\d.*")
_MEASURED = re.compile(r"[^\w\s]{0,2} ?[-+]?\d[\d.,]* ?[^\d\s]{0,5}")


class Roles(NamedTuple):
    inputs: tuple[int, ...]
    targets: tuple[int, ...]
    """Places among the table's columns, from 0."""
    classes: str = ""
    """A key of CLASS_FORMS, or empty to go by the targets' values."""
    missing: str = ""
    """A key of GAP_RULES. Without one, a gap is an error."""


class DataSet(NamedTuple):
    """One sample per column. T holds text for labels that are words."""

    P: Matrix
    T: NDArray[Any]
    input_names: tuple[str, ...]
    target_names: tuple[str, ...]
    summary: str
    notes: tuple[str, ...]


def why_ignored(table: Table, variable: int) -> str:
    """The reason that a column starts as neither input nor target, or ''."""
    total, heading = len(table.samples), table.headings[variable]
    if table.is_text[variable]:
        levels, codes = table.labels[variable]
        some, known = levels[:: 1 + len(levels) // 50], int(np.count_nonzero(codes >= 0))
        if all(map(_DATE.fullmatch, some)):
            return "it holds dates or times"
        if len(levels) > min(5, max(2, known / 2)) and all(map(_MEASURED.fullmatch, some)):
            return f"its numbers carry text, as in {some[0]}"
        if len(levels) > 0.9 * known and (known > 10 or variable < len(table.variables) - 1):
            return "nearly every sample has its own word, like a name"
        return f"it has {len(levels)} different words" * (len(levels) > max(MAX_CLASSES, known / 2))
    values = table.numbers[variable]
    if heading.lower() in ("date", "timestamp") and len(table.variables) > 2:
        return "it holds dates or times"
    if (total > 1 and np.isnan(values[:50]).any()) and 2 * len(table.gaps(variable)) > total:
        return "most of its cells are empty"
    unnamed = variable == 0 and not heading and len(table.variables) > 2
    if total > 2 and unnamed and (total > 12 or any(table.headings)):
        counts = values[0] in (0, 1) and values[-1] - values[0] == total - 1
        return "it only numbers the samples" * bool(counts and (np.diff(values) == 1).all())
    named = total > 2 and len(table.variables) > 2 and _IDENTIFIER.fullmatch(heading)
    if named and (values == np.round(values)).all() and len(np.unique(values)) > 0.9 * total:
        return "it identifies the samples"
    return ""


def first_guess(table: Table) -> tuple[Roles, dict[int, str]]:
    """The target is a column named like one, else the only column of words, else the last."""
    reasons = {v: why for v in range(len(table.variables)) if (why := why_ignored(table, v))}
    usable = [v for v in range(len(table.variables)) if v not in reasons]
    named = [v for v in usable if _TARGET.fullmatch(table.headings[v])]
    words = [v for v in usable if table.is_text[v]]
    # In x, y, z or t, x, y the letters are coordinates, unless they end the table.
    targets = [v for v in named if len(table.headings[v]) > 2] or named[-1:] * (
        named[-1:] == usable[-1:]
    )
    if targets and table.headings[targets[-1]][-1].isdigit():
        stem = table.headings[targets[-1]].rstrip("0123456789")
        targets = [v for v in named if table.headings[v].rstrip("0123456789") == stem]
    else:
        targets = targets[-1:] or (words if words == usable[:1] else usable[-1:])
    targets = targets if len(usable) > len(targets) or targets == words else []
    inputs = [v for v in usable if v not in targets]
    for variable in (v for v in words if v in inputs and len(table.labels[v][0]) > MOST_LEVELS):
        reasons[variable] = f"its {len(table.labels[variable][0])} words would each become an input"
    return Roles(tuple(v for v in inputs if v not in reasons), tuple(targets)), reasons


def usual_classes(table: Table, targets: Sequence[int]) -> str:
    """Words are classes, and so are a few whole numbers that each come up several times."""
    if len(targets) != 1:
        return "none"
    if table.is_text[targets[0]]:
        return "labels"
    values = table.numbers[targets[0]]
    for part in values[:1000], values:
        levels = np.unique(part[~np.isnan(part)])
        if len(levels) > MOST_LEVELS or (levels != np.round(levels)).any():
            return "none"
    return "labels" if 2 <= len(levels) <= max(2, len(values) / 3) else "none"


def gap_report(table: Table, gaps: dict[int, Indices]) -> str:
    """'3 cells in 2 samples have no value: row 4, column B; ...'"""
    if not (total := sum(map(len, gaps.values()))):
        return ""
    first = sorted((s, v) for v, samples in gaps.items() for s in samples[:5].tolist())[:5]
    places = [
        table.address(v, s) + (f" ('{text[:20]}')" if (text := table.shown(v, s)) else "")
        for s, v in first
    ]
    samples = count(len(np.unique(np.concatenate(list(gaps.values())))), "sample")
    listed = "; ".join(places) + "; ..." * (total > 5)
    return (
        f"{count(total, 'cell')} in {samples} {'has' if total == 1 else 'have'} no value: {listed}."
    )


def _filled(values: NDArray[Any], gaps: Indices, rule: str, name: str) -> NDArray[Any]:
    """Numbers, or the codes of words."""
    known = np.delete(np.arange(len(values)), gaps)
    if not len(known):
        raise NNToolError(f"{name} has no value to fill its gaps from. Ignore that column.")
    values = values.copy()
    if rule == "previous":
        values[gaps] = values[known[np.maximum(known.searchsorted(gaps) - 1, 0)]]
    elif values.dtype.kind == "i":
        values[gaps] = np.bincount(values[known]).argmax()
    else:
        values[gaps] = (np.mean if rule == "mean" else np.median)(values[known])
    return values


class _Builder:
    def __init__(self, table: Table, roles: Roles) -> None:
        self.table, self.rule = table, roles.missing
        self.gaps = {v: g for v in (*roles.inputs, *roles.targets) if len(g := table.gaps(v))}
        self.kept: slice | Indices = slice(None)
        if self.gaps and self.rule == "drop":
            self.kept = np.delete(
                np.arange(len(table.samples)), np.concatenate([*self.gaps.values()])
            )

    def _complete(self, variable: int, values: NDArray[Any]) -> NDArray[Any]:
        if variable in self.gaps and self.rule not in ("drop", "keep"):
            return _filled(values, self.gaps[variable], self.rule, self.table.name(variable))
        return values[self.kept]

    def categories(self, variable: int) -> tuple[list[Any], Indices]:
        """The values that the kept samples have, and each sample's place among them, or -1."""
        if self.table.is_text[variable]:
            levels: list[Any]
            levels, codes = self.table.labels[variable]
        else:
            values = self.table.numbers[variable]
            levels = np.unique(values[~np.isnan(values)]).tolist()
            codes = np.where(np.isnan(values), -1, np.searchsorted(levels, values))
        codes = self._complete(variable, codes)
        used = np.flatnonzero(np.bincount(codes + 1)[1:])
        return [levels[i] for i in used], np.where(codes < 0, -1, used.searchsorted(codes))

    def one_hot(self, variable: int) -> tuple[Matrix, list[str]]:
        levels, codes = self.categories(variable)
        check_size(len(levels), len(codes))
        rows = np.where(codes < 0, np.nan, np.arange(len(levels))[:, None] == codes)
        return rows, [x if isinstance(x, str) else f"{x:.15g}" for x in levels]

    def rows(self, variables: Sequence[int]) -> tuple[Matrix, list[str]]:
        """Words become one row of 0 and 1 each."""
        table = self.table
        if not self.gaps and not any(table.is_text[v] for v in variables):
            return picked(table.numbers, np.array(variables, np.intp)), [
                *map(table.name, variables)
            ]
        parts, names = [np.empty((0, len(table.samples[self.kept])))], list[str]()
        for variable in variables:
            if table.is_text[variable]:
                rows, levels = self.one_hot(variable)
                names += [f"{table.name(variable)} = {level}" for level in levels]
            else:
                rows = self._complete(variable, table.numbers[variable])[None]
                names.append(table.name(variable))
            parts.append(rows)
        return np.vstack(parts), names


def _look_alikes(levels: Sequence[Any]) -> list[str]:
    keys = {
        word: " ".join(normalize("NFKC", word).casefold().split()).strip(".*")
        for word in levels
        if isinstance(word, str)
    }
    spellings = Counter(keys.values())
    alike = " and ".join([f"'{word}'" for word, key in keys.items() if spellings[key] > 1][:4])
    return [f"{alike} look alike, but count as different classes."] * bool(alike)


def make_samples(table: Table, roles: Roles) -> DataSet:
    inputs, targets, form, rule = roles
    if not (inputs or targets) or set(inputs) & set(targets):
        raise NNToolError("Mark at least one column, each as either an input or a target.")
    builder, form = _Builder(table, roles), form or usual_classes(table, targets)
    notes = [report] if (report := gap_report(table, builder.gaps)) else []
    if report and not rule:
        raise NNToolError(
            f"{report} Choose to drop or fill: in a command, 'Missing','drop' or 'mean'."
        )
    if not (total := len(table.samples[builder.kept])):
        raise NNToolError(f"{report} No sample would be left. Fill the gaps, or ignore a column.")
    if report and rule not in ("drop", "keep") and builder.gaps.keys() & set(targets):
        notes.append("Some of them are targets, so filling invents answers. Dropping is safer.")
    P, input_names = builder.rows(inputs)
    if form == "none" or len(targets) != 1:
        T, target_names = builder.rows(targets)
        outcome = [count(len(T), "target")] * bool(targets)
    else:
        levels, codes = builder.categories(targets[0])
        if len(levels) > MAX_CLASSES:
            raise NNToolError(
                f"{table.name(targets[0])} has {len(levels):,} different values, but there can be "
                f"{MAX_CLASSES} classes at most. Choose another target, or take it as quantities."
            )
        if form == "onehot":
            T, target_names = builder.one_hot(targets[0])
        else:
            gap = "NaN" if table.is_text[targets[0]] else np.nan
            if gap == "NaN" and (codes < 0).any():
                raise NNToolError(f"{report} A label cannot stay empty: drop or fill.")
            T, target_names = np.array([*levels, gap])[codes][None], [table.name(targets[0])]
        outcome = ["1 class" if len(levels) == 1 else f"{len(levels)} classes"]
        notes += _look_alikes(levels)
    if encoded := [table.name(v) for v in inputs if table.is_text[v]]:
        listed = ", ".join(encoded[:8]) + ", ..." * (len(encoded) > 8)
        notes.append(f"One input of 0 and 1 for each word of: {listed}.")
    summary = ", ".join(
        [count(total, "sample"), *[count(len(P), "input")] * bool(inputs), *outcome]
    )
    if not any(table.headings):
        input_names = input_names if encoded else []
        target_names = target_names if form == "onehot" else []
    return DataSet(P, T, tuple(input_names), tuple(target_names), summary, tuple(notes))
