"""A table as it was understood: named columns of numbers or words, with what was left out."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nntool.engine.data import Matrix
from nntool.engine.errors import NNToolError, count
from nntool.files.tables import spelling
from nntool.files.tables.cells import (
    GAP,
    NUMBER,
    ODD,
    WORD,
    Area,
    Cells,
    Grid,
    Indices,
    Texts,
    column_letters,
    parse_area,
)
from nntool.files.tables.layout import Block, Kinds, find_block

WORDY_SHARE = 0.2  # with more words than this, a column's numbers are labels too
_TOTAL = re.compile(
    r"(grand |sub)?(totals?|totale|sum|somma|summe|suma|gesamt|jumlah|итого|всего|mean|average|"
    r"media|mittelwert|среднее):?",
    re.IGNORECASE,
)
_UNIT = re.compile(r"[(\[].*[)\]]|\W*")


class Choices(NamedTuple):
    """What the user has said about a file. None and '' leave it to be worked out."""

    separator: str | None = None
    mark: str | None = None
    header: bool | None = None
    sheet: str | int | None = None
    range: str = ""
    in_columns: bool = False
    """Whether the file has one sample per column."""


@dataclass(frozen=True, eq=False)
class Table:
    numbers: Matrix
    """One row per variable and one column per sample. NaN where a cell is no number."""
    texts: dict[int, Texts]
    """Of the variables that have any text: each sample's, or ''."""
    is_text: list[bool]
    headings: list[str]
    """Empty where the file gives none."""
    variables: Indices
    samples: Indices
    """The place of each in the file, from 0."""
    understood: Choices
    sheets: tuple[str, ...]
    notes: tuple[str, ...]
    problem: str
    """What the user must settle before the values can be trusted."""
    is_whole: bool

    def letter(self, variable: int) -> str:
        place = int(self.variables[variable])
        return (
            f"Row {place + 1}" if self.understood.in_columns else f"Column {column_letters(place)}"
        )

    def name(self, variable: int) -> str:
        return self.headings[variable] or self.letter(variable)

    def address(self, variable: int, sample: int) -> str:
        across, down = int(self.variables[variable]), int(self.samples[sample])
        across, down = (down, across) if self.understood.in_columns else (across, down)
        return f"row {down + 1}, column {column_letters(across)}"

    def shown(self, variable: int, sample: int) -> str:
        if not math.isnan(value := self.numbers[variable, sample]):
            return f"{value:.15g}"
        return str(self.texts[variable][sample]) if variable in self.texts else ""

    @cached_property
    def labels(self) -> dict[int, tuple[list[str], Indices]]:
        """Of each text variable: its different words in order, and each sample's place among them,
        or -1 for a gap."""
        found = {}
        for variable in np.flatnonzero(self.is_text).tolist():
            words = self.texts[variable].copy()
            numeric = np.flatnonzero(~np.isnan(self.numbers[variable]))
            words[numeric] = [f"{x:.15g}" for x in self.numbers[variable, numeric].tolist()]
            levels = sorted(word for word in set(words) if word and not spelling.is_missing(word))
            places = defaultdict(lambda: -1, {word: place for place, word in enumerate(levels)})
            found[variable] = levels, np.fromiter(map(places.__getitem__, words), np.intp)
        return found

    def gaps(self, variable: int) -> Indices:
        """The samples that have no value for it."""
        if self.is_text[variable]:
            return np.flatnonzero(self.labels[variable][1] < 0)
        return np.flatnonzero(np.isnan(self.numbers[variable]))

    def has_gap(self, variable: int, sample: int) -> bool:
        if self.is_text[variable]:
            return bool(self.labels[variable][1][sample] < 0)
        return math.isnan(self.numbers[variable, sample])

    def checked(self) -> "Table":
        if self.problem:
            raise NNToolError(self.problem)
        return self


def picked(numbers: Matrix, rows: Indices, columns: Indices | None = None) -> Matrix:
    """Without a copy where they follow one another."""

    def index(places: Indices) -> slice | Indices:
        unbroken = len(places) and places[-1] - places[0] == len(places) - 1
        return (
            slice(places[0], places[-1] + 1)
            if unbroken and (np.diff(places[:9999]) == 1).all()
            else places
        )

    return numbers[index(rows)] if columns is None else numbers[index(rows)][:, index(columns)]


def _headings(cells: Cells, kinds: Kinds, block: Block, separator: str) -> list[str]:
    if block.header is None:
        return [""] * len(block.columns)
    row, columns = cells.row_texts(block.header), block.columns.tolist()
    if separator == " " and sum(map(bool, row)) > len(columns):
        return [""] * len(columns)  # a title, or names with spaces: no word is sure of its column
    names = [row[column] for column in columns]
    if separator and not names[-1] and all(names[:-1]) and kinds[columns[0], block.rows[0]] == WORD:
        names = ["", *names[:-1]]  # R gives the column of row names no heading
    upper = cells.row_texts(block.header - 1) if block.header else [""] * len(row)
    units = len(set(names)) < len(names) or any(map(_UNIT.fullmatch, names))
    if units and all(upper[column] for column in columns):
        brackets = (name.strip("()[]-=_ ") for name in names)
        names = [upper[c] + f" ({u})" * bool(u) for c, u in zip(columns, brackets, strict=True)]
    return [" ".join(name.lstrip("#%").split()) or name for name in names]


def _without_totals(cells: Cells, block: Block) -> Block:
    rows = block.rows
    while len(rows) > 3:
        words = [text for text in cells.row_texts(int(rows[-1])) if text]
        if not (_TOTAL.fullmatch(words[0]) and np.count_nonzero(cells.texts == words[0]) == 1):
            break
        rows = rows[:-1]
    return block._replace(rows=rows, asides=np.r_[block.asides, block.rows[len(rows) :]])


def _is_text(kinds: Kinds, texts: Texts) -> bool:
    numbers, words, odd = (int(np.count_nonzero(kinds == kind)) for kind in (NUMBER, WORD, ODD))
    if odd and numbers:
        odd = sum(bool(re.search(r"\d", text)) and text[0] != "#" for text in texts[kinds == ODD])
    return bool(words + odd > max(WORDY_SHARE * (numbers + words + odd), min(numbers, 2)))


class _Surroundings:
    """Sentences on what lies around a block, in the file's own rows and columns."""

    def __init__(self, kinds: Kinds, block: Block, origin: Area, turned: bool) -> None:
        self.kinds, self.block, self.origin, self.turned = kinds, block, origin, turned
        self.line = "column" if turned else "row"

    def area(self, columns: Indices, rows: Indices) -> Area:
        across, down = (rows, columns) if self.turned else (columns, rows)
        left, top = self.origin.left, self.origin.top
        return Area(left + across[0], top + down[0], left + across[-1] + 1, top + down[-1] + 1)

    def place(self, row: int) -> str:
        if self.turned:
            return f"column {column_letters(self.origin.left + row)}"
        return f"row {self.origin.top + row + 1}"

    def _outside(self, rows: slice, where: str) -> list[str]:
        kinds = self.kinds[:, rows]
        if not len(down := np.flatnonzero(kinds.any(axis=0))):
            return []
        area = self.area(np.flatnonzero(kinds.any(axis=1)), down + rows.start)
        if np.count_nonzero(kinds == NUMBER) < max(2, len(down)):
            return [f"Left out: {count(len(down), self.line)} of text {where} the table."]
        return [f"Another block lies {where} the table, in {area}. Set the range to read it."]

    def notes(self) -> list[str]:
        header, rows, _, asides, end = self.block
        notes = self._outside(slice(0, rows[0] if header is None else header), "before")
        if blank := rows[-1] + 1 - rows[0] - len(rows) - np.count_nonzero(asides < rows[-1]):
            notes.append(f"Left out: {count(blank, f'empty {self.line}')}.")
        if len(asides):
            listed = ", ".join(map(self.place, asides[:5].tolist())) + ", ..." * (len(asides) > 5)
            notes.append(f"Left out as text or totals: {listed}.")
        return notes + self._outside(slice(end, None), "after")

    def strays(self, separator: str) -> tuple[list[str], str]:
        """A note on cells beside the table, or the problem if they may have shifted a row."""
        columns, rows = self.block.columns, self.block.rows
        if not len(others := np.setdiff1d(np.arange(len(self.kinds)), columns)):
            return [], ""
        across, down = np.nonzero(self.kinds[others][:, rows] > 0)
        if not len(down):
            return [], ""
        if separator and not self.turned and len(long := down[others[across] == columns[-1] + 1]):
            extra, last = self.kinds[[columns[-1] + 1, columns[-1]], rows[long[0]]]
            if extra <= GAP or last != NUMBER or self.kinds[columns[-1], rows[0]] != NUMBER:
                return [], (
                    f"{self.place(rows[long[0]]).capitalize()} has more cells than the others, so "
                    "its values may be in the wrong columns. Correct it, or set the range."
                )
        first = str(self.area(others[across[:1]], rows[down[:1]])).partition(":")[0]
        return [f"Left out: {count(len(down), 'cell')} beside the table, from {first}."], ""


def understand(grid: Grid, choices: Choices, name: str) -> Table:
    origin = parse_area(choices.range) if choices.range else Area()
    cells = grid.cells.within(origin) if choices.range else grid.cells
    cells = cells.transposed() if choices.in_columns else cells
    kinds = cells.kinds()
    block = find_block(cells, kinds, choices.header, whole=bool(choices.range))
    understood = Choices(grid.separator, grid.mark, False, grid.sheet, *choices[4:])
    if block is None or not len(block.rows):
        where = f" in {choices.range}" * bool(choices.range) + f" on {grid.sheet}" * bool(
            grid.sheet
        )
        problem = f"{name} has no rows of values{where}. Choose another file, sheet or range."
        none = np.empty(0, np.intp)
        return Table(
            np.empty((0, 0)),
            {},
            [],
            [],
            none,
            none,
            understood,
            grid.sheets,
            (),
            problem,
            grid.is_whole,
        )
    block = _without_totals(cells, block)
    columns, rows = block.columns, block.rows
    places = np.searchsorted(rows, cells.spots[1]).clip(max=len(rows) - 1)
    inside = np.flatnonzero((rows[places] == cells.spots[1]) & np.isin(cells.spots[0], columns))
    inside = inside[np.argsort(cells.spots[0, inside], kind="stable")]
    wordy, starts = np.unique(cells.spots[0, inside], return_index=True)
    texts, is_text = {}, [False] * len(columns)
    for column, part in zip(wordy.tolist(), np.split(inside, starts[1:]), strict=False):
        texts[variable := int(columns.searchsorted(column))] = words = np.full(
            len(rows), "", object
        )
        words[places[part]] = cells.texts[part]
        is_text[variable] = _is_text(kinds[column, rows], words)
    around = _Surroundings(kinds, block, origin, choices.in_columns)
    beside, problem = around.strays(grid.separator)
    area = around.area(
        columns, np.array([rows[0] if block.header is None else block.header, rows[-1]])
    )
    first_variable, first_sample = origin[1::-1] if choices.in_columns else origin[:2]
    return Table(
        picked(cells.numbers, columns, rows),
        texts,
        is_text,
        _headings(cells, kinds, block, grid.separator),
        columns + (first_variable or 0),
        rows + first_sample if first_sample else rows,
        understood._replace(
            header=block.header is not None,
            range=str(area if grid.is_whole else area._replace(bottom=None)),
        ),
        grid.sheets,
        (*grid.notes, *around.notes(), *beside),
        grid.question or problem,
        grid.is_whole,
    )
