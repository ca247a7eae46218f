"""A block of numbers, as copied from a spreadsheet or a handout."""

import csv
import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from nntool.engine.data import Matrix
from nntool.engine.errors import NNToolError, count

_PLAIN = str.maketrans("−–\u00a0\u202f\u2009", "--   ", "\ufeff\u200b")
_NUMERIC = re.compile(r"[-+]?(?:[\d.,]*\d[\d.,]*(?:[eE][-+]?\d+)?|nan|inf)", re.IGNORECASE)
_ROW_NUMBER = re.compile(r"^\s*\d+\)\s")
_CODE = re.compile(r"[\[\]{}()*/^:'=]|\s[-+]\s|\d[-+]\d")
_NUMBER_LIKE = re.compile(r"^[-+$€£]?[.,]?\d|,-?\d")
_MISSING = {"na", "n/a", "#n/a", "#n/d", "#div/0!", "#value!", "null", "none", "?", "-"}
_COMMA_HEADINGS = re.compile(r"^[^\W\d][^,\n]*(?:,[^\W\d][^,\n]*)+$", re.MULTILINE)
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d*)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(?:[. ]\d{3})+(?:,\d*)?"),
}


class Table(NamedTuple):
    values: Matrix
    notes: tuple[str, ...]


class AmbiguousMark(NNToolError):
    """The block reads differently with a decimal point and with a decimal comma."""


def _is_numbers(line: str) -> bool:
    words = re.split(r'[\s;"]+|,(?!\d)', _ROW_NUMBER.sub("", line))
    return any(words) and all(_NUMERIC.fullmatch(w) or _all_numeric(w) for w in words if w)


def _all_numeric(word: str) -> bool:
    return all(_NUMERIC.fullmatch(part) for part in word.split(",") if part)


def is_block(text: str) -> bool:
    """Whether `text` is bare numbers rather than a MATLAB expression."""
    lines = [line for line in text.translate(_PLAIN).splitlines() if line.strip()]
    if not lines or lines[0].lstrip().startswith(("[", "{")):
        return False
    if len(lines) == 1:
        return _is_numbers(lines[0]) or ("\t" in lines[0].strip() and not _CODE.search(lines[0]))
    return not (
        lines[0].rstrip().endswith("...") or lines[-1].rstrip(" ;'").endswith(("]", "}", ")"))
    )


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


def _number(cell: str, mark: str) -> float | None:
    other = "," if mark == "." else "."
    if _GROUPED[mark].fullmatch(cell):
        cell = cell.replace(other, "").replace(" ", "")
    if other in cell or not _NUMERIC.fullmatch(cell):
        return None
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def _is_heading(row: list[str], first_data: list[str] | None) -> bool:
    """Words above the numbers. A row that may be a damaged sample is never dropped as one."""
    cells = [cell for cell in row if cell]
    if row is first_data or any(cell.lower() in _MISSING for cell in cells):
        return False
    numbers = sum(bool(_NUMBER_LIKE.search(cell)) for cell in cells)
    as_wide = first_data is None or len(cells) == sum(map(bool, first_data))
    return not numbers or not (as_wide or _NUMBER_LIKE.match(cells[0]))


def _table(lines: dict[int, str], mark: str) -> Table:
    rows = dict(zip(lines, _cells(list(lines.values()), mark), strict=True))
    rows = {number: row for number, row in rows.items() if any(row)}
    numeric = (row for row in rows.values() if all(_number(c, mark) is not None for c in row if c))
    first = next(numeric, None)
    headings = list(takewhile(lambda n: _is_heading(rows[n], first), rows))
    names = rows[headings[-1]] if headings else []
    rows = {number: row for number, row in rows.items() if number not in headings}
    if not rows:
        raise NNToolError("There are no numbers here. Paste cells that hold numbers.")
    used = sorted({i for row in rows.values() for i, cell in enumerate(row) if cell})
    values = []
    for number, row in rows.items():
        cells = [row[i] if i < len(row) else "" for i in used]
        numbers = [_number(cell, mark) for cell in cells]
        if None in numbers:
            column = numbers.index(None)
            found = f"holds '{cells[column][:30]}', not a number" if cells[column] else "is empty"
            raise NNToolError(
                f"Row {number}, column {used[column] + 1} {found}. "
                "Correct it, or leave that row or column out."
            )
        values.append(numbers)
    notes = [f"{count(len(headings), 'heading row')} left out"] if headings else []
    if len(names) > len(used) and (
        empty := [n for i, n in enumerate(names) if n and i not in used]
    ):
        notes.append(f"no numbers under {', '.join(empty)}"[:80])
    return Table(np.array(values, dtype=np.float64), tuple(notes))


def read_block(text: str, mark: str = "") -> Table:
    """The block's numbers in their own layout. `mark` is ".", "," or empty to work it out."""
    plain = text.translate(_PLAIN).splitlines()
    if len(plain) == 1 and "\t" not in text and re.search(r"\d[ ,]+[-+\d.].*;", plain[0]):
        plain = plain[0].split(";") if "," not in plain[0] else plain
    lines = {i: _ROW_NUMBER.sub("", line) for i, line in enumerate(plain, 1) if line.strip()}
    if (
        not mark
        and "\t" not in text
        and ";" not in text
        and _COMMA_HEADINGS.search("\n".join(plain))
    ):
        mark = "."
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
        return Table(values, (*notes, "decimal commas"))
    if "," in readings and (example := re.search(r"\S*\d,\d[^\s;]*", text)):
        point, comma = readings["."].values, readings[","].values
        if point.shape != comma.shape or not np.array_equal(point, comma, equal_nan=True):
            raise AmbiguousMark(
                f"The comma in {example[0][:20]} may or may not be a decimal mark. "
                "Choose the decimal mark, or write the numbers with points and spaces."
            )
    return readings["."]
