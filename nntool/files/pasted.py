"""A block of numbers, as copied from a spreadsheet or a handout."""

import csv
import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from nntool.engine.data import Matrix
from nntool.engine.errors import NNToolError, count
from nntool.files.tables.spelling import GROUPED, NUMERIC, PLAIN, SPOILED, spelled

_ROW_NUMBER = re.compile(r"^\s*\d+\)\s")
_CODE = re.compile(r"[\[\]{}()*/^:'=]|\s[-+]\s|\d[-+]\d")
_FIXED_SPACE = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[\u00a0\u202f\u2009]\d{3}(?!\d)")


class Table(NamedTuple):
    values: Matrix
    notes: tuple[str, ...]


class AmbiguousMark(NNToolError):
    """The block reads differently with a decimal point and with a decimal comma."""


def _is_numbers(line: str) -> bool:
    words = re.split(r'[\s;"]+|,(?!\d)', _ROW_NUMBER.sub("", line))
    return any(words) and all(NUMERIC.fullmatch(w) or _all_numeric(w) for w in words if w)


def _all_numeric(word: str) -> bool:
    return all(NUMERIC.fullmatch(part) for part in word.split(",") if part)


def is_block(text: str) -> bool:
    """Whether `text` is bare numbers rather than a MATLAB expression."""
    lines = [line for line in text.translate(PLAIN).splitlines() if line.strip()]
    if not lines or lines[0].lstrip().startswith(("[", "{")):
        return False
    if len(lines) == 1:
        return _is_numbers(lines[0]) or ("\t" in lines[0].strip() and not _CODE.search(lines[0]))
    left_open = any(lines[0].count(a) > lines[0].count(b) for a, b in ("[]", "{}"))
    return not (left_open or lines[0].rstrip().endswith("..."))


def _cells(lines: list[str], mark: str) -> list[list[str]]:
    """Each line's cells, for one choice of decimal mark."""
    body = "\n".join(line for line in lines if _is_numbers(line)) or "\n".join(lines)
    if "\t" in body:
        separator = "\t"
    elif ";" in body:
        separator = ";"
    elif "," in body and (mark == "." or '",' in body or ',"' in body):
        separator = ","
    else:
        return [line.replace('"', "").split() for line in lines]
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    return [[cell.strip() for cell in row] for row in rows]


def _is_heading(row: list[str], line: str) -> bool:
    cells = [cell for cell in row if cell]
    first, *others = (bool(NUMERIC.fullmatch(cell.replace(" ", ""))) for cell in cells)
    if first or all(map(SPOILED.fullmatch, cells)) or re.fullmatch(r"\S+,-?[\d.]+", cells[0]):
        return False
    if SPOILED.fullmatch(cells[0]) and any(others):
        return False
    is_title = len(line.split()) == len(cells) == 2 and "\t" not in line  # as in "Table 1"
    return is_title or not (others and all(others))


def _rows(lines: dict[int, str], mark: str) -> dict[int, list[str]]:
    """Cells by row number. Semicolons end rows, as in MATLAB, if no line has one inside it."""
    if len(lines) == 1 and mark == "." and "\t" not in (only := next(iter(lines.values()))):
        lines = dict(enumerate(only.split(";"), 1))
    texts = [line.rstrip("; ") for line in lines.values()]
    if any(";" in text for text in texts):
        texts = list(lines.values())
    return {n: row for n, row in zip(lines, _cells(texts, mark), strict=True) if any(row)}


def _table(lines: dict[int, str], mark: str) -> Table:
    rows = _rows(lines, mark)
    headings = list(takewhile(lambda n: _is_heading(rows[n], lines.get(n, "")), rows))
    for number in headings:
        del rows[number]
    if not rows:
        raise NNToolError("There are no numbers here. Paste cells that hold numbers.")
    used = sorted({i for row in rows.values() for i, cell in enumerate(row) if cell})
    values = []
    for number, row in rows.items():
        cells = [row[i] if i < len(row) else "" for i in used]
        numbers = [spelled(cell, mark) for cell in cells]
        if None in numbers:
            column = numbers.index(None)
            found = f"holds '{cells[column][:30]}', not a number" if cells[column] else "is empty"
            raise NNToolError(
                f"Row {number}, column {used[column] + 1} {found}. "
                "Correct it, or leave that row or column out."
            )
        values.append(numbers)
    left_out = {
        "heading row": len(headings),
        "empty row": max(rows) - min(rows) + 1 - len(rows),
        "empty column": used[-1] - used[0] + 1 - len(used),
    }
    notes = tuple(f"{count(n, what)} left out" for what, n in left_out.items() if n)
    return Table(np.array(values, dtype=np.float64), notes)


def _refuse_unclear_thousands(lines: Iterable[str], table: Table) -> None:
    """1,234,567 on a line of its own is as likely one number as three."""
    with_commas = [line.strip() for line in lines if "," in line and _is_numbers(line)]
    unclear = all(" " not in line and GROUPED["."].fullmatch(line) for line in with_commas)
    if with_commas and unclear and table.values.shape[1] > 1:
        raise AmbiguousMark(
            f"A comma in {with_commas[0][:20]} may mark thousands, decimals or the next number. "
            "Remove thousands separators, put spaces between numbers, or choose the decimal comma."
        )


def read_block(text: str, mark: str = "") -> Table:
    """The block's numbers in their own layout. `mark` is ".", "," or empty to work it out."""
    if not re.search("[\t;]", text) and (spaced := _FIXED_SPACE.search(text)):
        raise NNToolError(
            f"The space in {spaced[0]} may mark thousands or the next number. "
            "Remove it, or type an ordinary space in its place."
        )
    plain = text.translate(PLAIN).splitlines()
    lines = {i: _ROW_NUMBER.sub("", line) for i, line in enumerate(plain, 1) if line.strip()}
    readings, errors = {}, []
    for candidate in mark or ".,":
        try:
            readings[candidate] = _table(lines, candidate)
        except (NNToolError, csv.Error) as error:
            errors.append(NNToolError(str(error)))
    if not readings:
        raise (
            errors[-1]
            if re.search(r"\d,\d", text) and not re.search(r"\d\.\d", text)
            else errors[0]
        )
    if "." not in readings:
        values, notes = readings[","]
        return Table(values, (*notes, "decimal commas") if "," in text else notes)
    if "," in readings and (example := re.search(r"\S*\d,\d[^\s;]*", text)):
        point, comma = readings["."].values, readings[","].values
        if point.shape != comma.shape or not np.array_equal(point, comma, equal_nan=True):
            raise AmbiguousMark(
                f"The comma in {example[0][:20]} may or may not be a decimal mark. "
                "Choose the decimal mark, or write the numbers with points and spaces."
            )
    _refuse_unclear_thousands(lines.values(), readings["."])
    return readings["."]
