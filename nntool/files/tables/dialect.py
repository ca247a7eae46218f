"""Splitting lines of text into cells, and working out the separator and the decimal mark."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from nntool.files.tables import spelling
from nntool.files.tables.cells import mark_question

SEPARATORS = {"\t": "Tab", ";": "Semicolon", "|": "Bar", ",": "Comma", " ": "Spaces"}
SAMPLE_LINES, SAMPLE_WIDTH = 150, 1000

_QUOTED = re.compile(r'"[^"]*"')
_SPACED_CELL = re.compile(r'"([^"]*)"(?!\S)|([^ \t\r\n]+)')
_NUMBERS = re.compile(r"[-+−\d.,eE]+(?: +[-+−\d.,eE]+)+")
_LEFT_OVER = re.compile(r"[,;|]")
_COMMENT = re.compile(r"\s*(?:[#%]+|//)\s")
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


class Dialect(NamedTuple):
    separator: str
    mark: str
    notes: tuple[str, ...] = ()
    question: str = ""


def _uncommented(line: str, separator: str) -> str:
    """A comment may be the header. One that holds numbers becomes a single cell."""
    if not (marker := _COMMENT.match(line)):
        return line
    words = re.split(rf"[\s{re.escape(separator)}]+", rest := line[marker.end() :])
    if all(math.isnan(spelling.number(each, "")) for each in words):
        return rest
    return '"{}"\n'.format(line.strip().replace('"', ""))


def split(lines: Iterable[str], separator: str) -> list[list[str]]:
    lines = (_uncommented(line, separator) if line[:1] in "#%/" else line for line in lines)
    if separator == " ":
        return [
            [a or b for a, b in _SPACED_CELL.findall(line)] if '"' in line else _at_blanks(line)
            for line in lines
        ]
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _at_blanks(line: str) -> list[str]:
    """A no-break space between digits groups thousands, so it does not separate."""
    return (
        line.split()
        if line.isascii()
        else re.split(r"(?<!\d)\s+|\s+(?!\d{3}\b)|[ \t]+", line.strip())
    )


def _filled(row: list[str]) -> int:
    return max((i for i, cell in enumerate(row, 1) if cell.strip()), default=0)


def _fit(rows: list[list[str]]) -> int:
    """How many digits end up in numbers, on the rows of the usual length."""
    usual = Counter(map(_filled, rows)).most_common(1)[0][0]
    cells = chain.from_iterable(row for row in rows if _filled(row) == usual)
    return sum(
        sum(map(str.isdigit, cell))
        for cell in cells
        if not (math.isnan(spelling.number(cell, "")) and math.isnan(spelling.number(cell, ",")))
    )


def _separator(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip() and not _COMMENT.match(line)]
    lines = [line for line in lines if re.search(r"\d", line)] or lines
    bare = [_QUOTED.sub("", line).strip(" ") for line in lines]
    common = [s for s in "\t;|," if 2 * sum(s in line for line in bare) > len(bare)]
    if not common:
        # One column of words is not to be cut at its spaces.
        worded = all(
            re.match(r"[^\W\d]", line) and not re.search(r"\s[-+.]?\d", line) for line in bare
        )
        uneven = len({len(line.split()) for line in bare}) > 1
        return ";" if worded and uneven else " "
    tried = {s: [split([line], s)[0] for line in lines] for s in common}
    best = max(common, key=lambda s: _fit(tried[s])) if len(common) > 1 else common[0]
    cells = [cell.strip() for row in tried[best] for cell in row]
    if not (any(map(_NUMBERS.fullmatch, cells)) or (best == "\t" and "" in cells)):
        return best
    # Numbers share a cell, or tabs only line the columns up.
    spaced = split(lines, " ")
    left_over = sum(
        any(_LEFT_OVER.search(c) and math.isnan(spelling.number(c, ",")) for c in row)
        for row in spaced
    )
    return " " if 2 * left_over < len(lines) and _fit(spaced) > _fit(tried[best]) else best


def _one_column(lines: list[str]) -> Dialect | None:
    """Lines such as 1,5 or 1,234 are two cells or one. A header tells which, where there is one."""
    lines = [line.strip() for line in lines if line.strip()]
    numeric = [line for line in lines if spelling.NUMERIC.fullmatch(line.translate(spelling.PLAIN))]
    if not numeric or any(line.endswith(",") for line in numeric):
        return None
    above = lines[: lines.index(numeric[0])]
    if 2 * len(numeric) <= len(lines) - len(above) or (above and "," in _QUOTED.sub("", above[-1])):
        return None
    mark, unclear = spelling.decimal_mark(numeric)
    with_commas = [line for line in numeric if "," in line]
    if not with_commas or any(math.isnan(spelling.number(line, mark or ".")) for line in numeric):
        return None
    if mark != ",":
        return Dialect(";", mark, question=mark_question(unclear) * bool(unclear))
    # 1,05 is no pair of numbers, and a line without a comma is no pair at all.
    if len(with_commas) < len(numeric) or any(re.search(r",0\d|^-0,|\.\d{3},", x) for x in numeric):
        return Dialect(";", ",")
    if above and len(above[-1].split()) == 1:
        return Dialect(";", ",", (f"{numeric[0]} was read as one number, under one heading.",))
    note = f"{numeric[0]} was read as two numbers. If it is one, choose the decimal comma."
    return Dialect(",", ".", (note,))


def sniff(text: str, separator: str | None, mark: str | None) -> Dialect:
    """From the start of a file, and whatever the user has chosen."""
    whole = text.splitlines()
    lines = [line[:SAMPLE_WIDTH] for line in whole if line.strip(" \t;,")][:SAMPLE_LINES]
    if separator is None and lines and (declared := _DECLARED.fullmatch(lines[0])):
        separator = declared[1]
    if separator is None:
        separator = _separator(lines)
        if separator in ", " and (single := _one_column(lines)):
            if mark is None:
                return single
            separator = ";" if mark == "," else single.separator if single.mark != "," else ","
    if mark is not None:
        return Dialect(separator, mark)
    cells = chain.from_iterable(
        split([line[: 20 * SAMPLE_WIDTH]], separator)[0] for line in whole if line
    )
    found, unclear = spelling.decimal_mark(cells)
    if "," in unclear:
        return Dialect(separator, found, question=mark_question(unclear))
    note = f"{unclear} was read with a decimal point. If that marks thousands, choose the comma."
    return Dialect(separator, found, (note,) * bool(unclear and separator in ";\t"))
