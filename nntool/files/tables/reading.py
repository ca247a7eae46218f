"""One way in for every table: a text file, a workbook, an array, or pasted text."""

from collections.abc import Sequence
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from nntool.engine.data import Matrix
from nntool.engine.errors import NNToolError, look_up, suggestion
from nntool.engine.monitor import current_monitor
from nntool.files import isolated
from nntool.files.kinds import kind_of
from nntool.files.tables.cells import Cells, Grid
from nntool.files.tables.delimited import Pasted, read_delimited
from nntool.files.tables.samples import (
    CLASS_FORMS,
    GAP_RULES,
    DataSet,
    Roles,
    first_guess,
    gap_report,
    make_samples,
)
from nntool.files.tables.table import Choices, Table, understand
from nntool.files.variables import read_variables

Source = Path | Pasted
Columns = Sequence[int | str] | None

_held: WeakValueDictionary[object, Table] = WeakValueDictionary()
"""While the import dialog shows a table, its statement need not read the file again."""


def _sheet(path: Path, choices: Choices, head_only: bool) -> Grid:
    found = isolated.read("sheet", path, choices.sheet, choices.mark, head_only)
    details, numbers = found.details, np.atleast_2d(found.values["numbers"])
    spots, texts = found.values["spots"].astype(np.intp), np.array(details.pop("texts"), object)
    details["sheets"] = sheets = tuple(details["sheets"])
    if choices.sheet is None and details["sheet"] != sheets[0]:
        details["notes"] = (f"The numbers start on the sheet {details['sheet']}, so it was read.",)
    return Grid(Cells(numbers, spots, texts), **details)


def _array(path: Path, chosen: str | int | None) -> Grid:
    """The matrices of a file of variables stand in for sheets."""
    found = read_variables(path, lambda tagged: None)
    matrices = {
        name: value
        for name, value in found.values.items()
        if isinstance(value, np.ndarray) and value.dtype.kind in "fb" and value.size
    }
    names = tuple(matrices)
    name = names[chosen - 1] if isinstance(chosen, int) and 0 < chosen <= len(names) else chosen
    if name is None and names:
        name = max(names, key=lambda each: matrices[each].size)
    if name not in matrices:
        why = " ".join(found.skipped.values()) or f"It has: {', '.join(names) or 'none'}."
        raise NNToolError(f"{path.name} has no matrix{f' {chosen!r}' * bool(chosen)}. {why}")
    return Grid(
        Cells(matrices[str(name)].T.astype(np.float64, copy=False)), "", "", names, str(name)
    )


def read_grid(source: Source, choices: Choices, *, head_only: bool = False) -> Grid:
    if isinstance(source, Pasted) or (kind := kind_of(source)) == "text":
        return read_delimited(source, *choices[:2], head_only=head_only)
    return (
        _sheet(source, choices, head_only) if kind == "workbook" else _array(source, choices.sheet)
    )


def read_table(source: Source, choices: Choices = Choices(), *, head_only: bool = False) -> Table:  # noqa: B008
    """`head_only` reads just the start of a long file, for a preview."""
    key: tuple[object, ...] = source, choices
    if isinstance(source, Path) and source.is_file():
        key += ((status := source.stat()).st_mtime_ns, status.st_size)
    if (table := _held.get(key)) is None:
        table = understand(read_grid(source, choices, head_only=head_only), choices, source.name)
        if table.is_whole:
            _held[key] = table
    return table


def read_numbers(path: Path, choices: Choices, *, strict: bool) -> Matrix:
    """In the file's orientation. If `strict`, words are an error; else NaN, like every gap."""
    table = read_table(path, choices).checked()
    words = [table.name(v) for v, flag in enumerate(table.is_text) if flag]
    way_out = f"For classes, use [P,T] = readdata('{path.name}') or File > Import."
    if words and strict:
        raise NNToolError(f"{words[0]} of {path.name} holds text, not numbers. {way_out}")
    numeric = (v for v, flag in enumerate(table.is_text) if not flag)
    gaps = {v: table.gaps(v) for v in numeric} if np.isnan(table.numbers).any() else {}
    texts = [f"Text is NaN here: {', '.join(words[:8])}. {way_out}"] * bool(words)
    for note in filter(None, [*table.notes, gap_report(table, gaps), *texts]):
        current_monitor().note(f"{path.name}: {note}")
    return table.numbers if choices.in_columns else table.numbers.T


def _places(table: Table, wanted: Sequence[int | str]) -> tuple[int, ...]:
    names, places = [name.lower() for name in table.headings], []
    for column in wanted:
        if isinstance(column, str):
            if not column or column.lower() not in names:
                raise NNToolError(
                    f"There is no column '{column}'.{suggestion(column, table.headings)}"
                )
            column = names.index(column.lower())
        if not 0 <= column < len(names):
            raise NNToolError(
                f"The table has {len(names)} columns, so it has no column {column + 1}."
            )
        places.append(column)
    return tuple(places)


def read_samples(
    source: Source, choices: Choices, inputs: Columns, targets: Columns, classes: str, missing: str
) -> DataSet:
    """Columns that are not given take the role that the import dialog would suggest."""
    for value, known, what in (
        (classes, CLASS_FORMS, "form of targets"),
        (missing, GAP_RULES, "rule for gaps"),
    ):
        if value:
            look_up(known, value, what)
    table = read_table(source, choices).checked()
    chosen = [None if given is None else _places(table, given) for given in (inputs, targets)]
    reasons: dict[int, str] = {}
    if None in chosen:
        guess, reasons = first_guess(table)
        taken = {*(chosen[0] or ()), *(chosen[1] or ())}
        if chosen[1] is None:
            chosen[1] = tuple(v for v in guess.targets if v not in taken)
        if chosen[0] is None:
            chosen[0] = tuple(sorted({*guess.inputs, *guess.targets} - {*(chosen[1] or ())}))
        reasons = {v: why for v, why in reasons.items() if v not in taken}
    data = make_samples(
        table, Roles(chosen[0] or (), chosen[1] or (), classes.lower(), missing.lower())
    )
    ignored = [f"{table.name(v)} is ignored: {why}." for v, why in reasons.items()]
    return data._replace(notes=(*table.notes, *ignored[:10], *data.notes))
