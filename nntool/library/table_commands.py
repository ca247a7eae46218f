"""Commands that read and write tables. All but readdata keep the file's own orientation."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from nntool.engine.data import Matrix
from nntool.files.disk import read_text
from nntool.files.kinds import kind_of
from nntool.files.tables.cells import Area, Cells, parse_area
from nntool.files.tables.delimited import Pasted
from nntool.files.tables.dialect import SEPARATORS
from nntool.files.tables.reading import (
    Columns,
    Source,
    read_grid,
    read_numbers,
    read_samples,
    read_table,
)
from nntool.files.tables.table import Choices
from nntool.files.tables.writing import table_text, write_table
from nntool.language.errors import ScriptError
from nntool.language.values import (
    EMPTY,
    Value,
    cell,
    is_cell,
    is_empty,
    is_true,
    normalise,
    text_rows,
    to_numbers,
    to_text,
    to_whole,
)
from nntool.library import storage
from nntool.library.options import named_options
from nntool.library.registry import Context, Topic
from nntool.library.signals import from_data

command = Topic("Files", effects=True)

_WRITTEN = "writematrix([1 2; 3 4],'m.csv');"
_TEXT = (".txt", ".csv", ".dat")
_BOOKS = (".xls", ".xlsx", ".xlsm", ".ods")
_WORDS = {word.lower().rstrip("s"): sign for sign, word in SEPARATORS.items()} | {
    "semi": ";",
    "\\t": "\t",
}
_LAYOUT = (
    "Delimiter",
    "DecimalSeparator",
    "Sheet",
    "Range",
    "NumHeaderLines",
    "Header",
    "FileType",
)
_ROLES = ("Inputs", "Targets", "Classes", "Missing", "SamplesIn")


def _separator(value: Value) -> str | None:
    text = to_text(value, "The delimiter")
    if len(text := _WORDS.get(text.lower(), text)) > 1 or text in ('"', "\n", "\r"):
        raise ScriptError("The delimiter must be one character, such as ',' or ';', or 'tab'.")
    return text or None


def _range(value: Value, first: int = 1) -> str:
    """From text, or from [top left] or [top left bottom right] counted from `first`."""
    if isinstance(value, str):
        return str(value)
    places = [to_whole(n, "A row or column") - first for n in to_numbers(value).ravel().tolist()]
    if len(places) not in (1, 2, 4) or min(places) < 0:
        raise ScriptError(
            f"A range is text such as 'B2:D9', or [top left bottom right] from {first}."
        )
    top, left, *end = [*places, 0][: max(2, len(places))]
    return str(Area(left, top, *(n + 1 for n in end[::-1])))


def _sheet(value: Value) -> str | int | None:
    if is_empty(value):
        return None
    return str(value) if isinstance(value, str) else to_whole(value, "The sheet")


def _choices(given: Mapping[str, Value]) -> Choices:
    mark = to_text(given["DecimalSeparator"], "The mark") if "DecimalSeparator" in given else None
    if mark not in (None, ".", ","):
        raise ScriptError("The DecimalSeparator must be '.' or ','.")
    if (along := to_text(given.get("SamplesIn", "rows"), "SamplesIn").lower()) not in (
        "rows",
        "columns",
    ):
        raise ScriptError("SamplesIn must be 'rows' or 'columns'.")
    area = _range(given.get("Range", ""))
    header = is_true(given["Header"]) if "Header" in given else None
    if "NumHeaderLines" in given and not area:
        area, header = _range(given["NumHeaderLines"], 0), bool(header)
    separator, sheet = _separator(given.get("Delimiter", "")), _sheet(given.get("Sheet", EMPTY))
    return Choices(separator, mark, header, sheet, area, along == "columns")


def _path(ctx: Context, file: Value, *suffixes: str) -> Path:
    return ctx.session.existing(to_text(file, "The file name"), *suffixes)


@command("A = readmatrix(file,name,value,...)", f"{_WRITTEN} readmatrix('m.csv')")
def readmatrix(ctx: Context, file: Value, *options: Value) -> Value:
    """The numbers of a text file or a workbook, below any title and header. Gaps and text are NaN.
    Options: 'Sheet', 'Range', 'Delimiter', 'DecimalSeparator', 'NumHeaderLines'."""
    choices = _choices(named_options("readmatrix", options, _LAYOUT))
    return read_numbers(_path(ctx, file, *_TEXT, *_BOOKS), choices, strict=False)


@command("A = dlmread(file,delimiter,row,column)", f"{_WRITTEN} dlmread('m.csv',',',1,0)")
def dlmread(
    ctx: Context,
    file: Value,
    delimiter: Value = "",
    row: Value = "",
    column: Value = None,
    area: Value = None,
) -> Value:
    """The numbers of a text file, from a row and a column that count from 0, or in a range such as
    'B2..D9'. An empty cell is NaN, not 0."""
    corner = row if column is None else np.append(to_numbers(row), to_numbers(column))[None]
    wanted = _range(corner if area is None else area, 0)
    choices = Choices(_separator(delimiter), range="" if wanted == "A1" else wanted)
    return read_numbers(_path(ctx, file, *_TEXT), choices, strict=True)


@command("A = csvread(file,row,column,range)", f"{_WRITTEN} csvread('m.csv',0,1)")
def csvread(
    ctx: Context, file: Value, row: Value = "", column: Value = None, area: Value = None
) -> Value:
    """dlmread, with the delimiter worked out."""
    return dlmread(ctx, file, "", row, column, area)


@command("A = textread(file)", f"{_WRITTEN} textread('m.csv')")
def textread(ctx: Context, file: Value, template: Value = "", *options: Value) -> Value:
    """The numbers of a text file. With a format such as '%f %f %s', one column per field."""
    given = named_options("textread", options, ("Delimiter", "HeaderLines"))
    fields = to_text(template, "The format").split("%")[1:]
    area = _range(given["HeaderLines"], 0) if "HeaderLines" in given else ""
    path, choices = (
        _path(ctx, file, *_TEXT),
        Choices(_separator(given.get("Delimiter", "")), range=area),
    )
    if not any("s" in field or "q" in field for field in fields):
        numbers = read_numbers(path, choices, strict=True)
        if fields and numbers.size % len(fields) == 0:
            return tuple(numbers.reshape(-1, len(fields)).T[:, :, None])
        if not fields:
            return numbers
    table = read_table(path, choices).checked()
    if len(fields) != len(table.variables):
        raise ScriptError(
            f"The format needs {len(table.variables)} fields, one for each column of {path.name}."
        )
    samples = range(len(table.samples))
    return tuple(
        cell([table.shown(v, s) for s in samples]).T
        if "s" in field or "q" in field
        else table.numbers[v, :, None]
        for v, field in enumerate(fields)
    )


@command("A = importdata(file)", f"{_WRITTEN} importdata('m.csv')")
def importdata(
    ctx: Context, file: Value, delimiter: Value = "", header_lines: Value = None
) -> Value:
    """The numbers of a table; or if it has a header, a struct with data and colheaders."""
    path = _path(ctx, file, *_TEXT, *_BOOKS)
    if kind_of(path) in ("mat", "npz"):
        values = storage.fetch(path, ctx.session).values
        return next(iter(values.values())) if len(values) == 1 else values
    table = read_table(path, choices := Choices(_separator(delimiter)))
    numbers, names = normalise(read_numbers(path, choices, strict=True)), cell(table.headings)
    return (
        {"data": numbers, "textdata": names, "colheaders": names}
        if any(table.headings)
        else numbers
    )


def _extent(flags: Value) -> tuple[slice, slice]:
    places = (np.flatnonzero(flags.any(axis=axis)) for axis in (1, 0))
    rows, columns = (slice(each[0], each[-1] + 1) if len(each) else slice(0) for each in places)
    return rows, columns


def _as_cells(cells: Cells, elsewhere: Value) -> Value:
    array = np.empty(cells.numbers.shape, object)
    array[:], array[*cells.spots] = elsewhere, cells.texts
    return array.T


@command("[num,txt,raw] = xlsread(file,sheet,range)", f"{_WRITTEN} xlsread('m.csv','A1:B1')")
def xlsread(
    ctx: Context, file: Value, sheet: Value = EMPTY, area: Value = "", mode: Value = ""
) -> Value:
    """The smallest rectangle around a sheet's numbers, with NaN for other cells; its texts; and all
    its cells. The sheet is a name or a number, and the range is like 'B2:D9'."""
    if isinstance(sheet, str) and ":" in sheet and is_empty(area):
        sheet, area = EMPTY, sheet
    grid = read_grid(path := _path(ctx, file, *_BOOKS, ".csv"), Choices(sheet=_sheet(sheet)))
    if grid.question:
        raise ScriptError(f"{grid.question} That is an option of readmatrix.")
    for note in grid.notes:
        ctx.session.note(f"{path.name}: {note}")
    cells = (
        grid.cells if is_empty(area) else grid.cells.within(parse_area(to_text(area, "The range")))
    )
    numeric = ~np.isnan(cells.numbers.T)
    numbers = cells.numbers.T[_extent(numeric)]
    if gaps := np.count_nonzero(np.isnan(numbers)):
        ctx.session.note(f"{path.name}: cells among the numbers that hold none are NaN: {gaps}.")
    if ctx.nargout <= 1:
        return numbers
    texts = _as_cells(cells, "")
    raw = _as_cells(cells, cells.numbers)[_extent(numeric | (texts != ""))]
    return numbers, texts[_extent(texts != "")], raw


def _columns(value: Value) -> Columns:
    if value is None or is_empty(value):
        return None if value is None else []
    if is_cell(value) or isinstance(value, str):
        return text_rows(value)
    return [to_whole(n, "A column") - 1 for n in to_numbers(value).ravel().tolist()]


def _data(ctx: Context, source: Source, name: str, options: Sequence[Value]) -> Value:
    given = named_options(name, options, (*_ROLES, *_LAYOUT))
    rules = (to_text(given.get(key, ""), key) for key in ("Classes", "Missing"))
    inputs, targets = (_columns(given.get(key)) for key in ("Inputs", "Targets"))
    data = read_samples(source, _choices(given), inputs, targets, *rules)
    for note in f"{data.summary}.", *data.notes:
        ctx.session.note(f"{source.name}: {note}")
    return from_data(data.P), from_data(data.T), cell(data.input_names).T, cell(data.target_names).T


@command(
    "[P,T,Pnames,Tnames] = readdata(file,name,value,...)",
    f"{_WRITTEN} [P,T] = readdata('m.csv','Targets',2)",
)
def readdata(ctx: Context, file: Value, *options: Value) -> Value:
    """A table as inputs and targets with one sample per column, as Import makes them. 'Inputs' and
    'Targets' list columns by number or name. 'Classes' is 'labels', 'onehot' or 'none'. 'Missing'
    is 'drop', 'mean', 'median', 'previous' or 'keep'. 'SamplesIn' is 'rows' or 'columns'. 'Header'
    is true or false. The options of readmatrix apply too."""
    return _data(ctx, _path(ctx, file, *_TEXT, *_BOOKS), "readdata", options)


@command(
    "[P,T,Pnames,Tnames] = parsedata(text,name,value,...)",
    r"[P,T] = parsedata(sprintf('x,t\n1,2\n2,4'))",
)
def parsedata(ctx: Context, text: Value, *options: Value) -> Value:
    """readdata for a table that is given as text, as from the clipboard."""
    return _data(ctx, Pasted(to_text(text, "The table")), "parsedata", options)


def write_matrices(path: Path, matrices: Sequence[Matrix], separator: str, append: bool) -> None:
    if path.suffix.lower() in (*_BOOKS, ".npz", ".npy"):
        raise ScriptError(
            f"This writes text, not {path.suffix}. Use .csv, which spreadsheets open."
        )
    before = read_text(path).splitlines() if append and path.exists() else []
    lines = (text for matrix in matrices for text in table_text([matrix.T], (), separator))
    write_table(path, [*(f"{line}\n" for line in before), *lines])


@command("writematrix(A,file,name,value,...)", _WRITTEN)
def writematrix(ctx: Context, A: Value, file: Value = None, *options: Value) -> None:
    """Write a matrix as text, row by row and with every digit. Options: 'Delimiter', and
    'WriteMode' with 'append'."""
    given = named_options("writematrix", options, ("Delimiter", "WriteMode", "FileType"))
    path = ctx.session.path_of(
        ctx.names[0] or "matrix" if file is None else to_text(file, "The file name"), ".txt"
    )
    usual = "\t" if path.suffix.lower() == ".tsv" else ","
    append = to_text(given.get("WriteMode", ""), "WriteMode").lower() == "append"
    write_matrices(path, [to_numbers(A)], _separator(given.get("Delimiter", "")) or usual, append)


@command("csvwrite(file,A)", "csvwrite('m.csv',[1 2; 3 4])")
@command("dlmwrite(file,A,delimiter)", "dlmwrite('m.txt',[1 2; 3 4],' ')")
def dlmwrite(ctx: Context, file: Value, A: Value, *options: Value) -> None:
    """Like writematrix, with the file first. '-append' adds to the file."""
    rest = [each for each in options if not (isinstance(each, str) and each == "-append")]
    given = named_options(
        "dlmwrite", ["Delimiter"] * (len(rest) % 2) + rest, ("Delimiter", "Precision", "Newline")
    )
    path = ctx.session.path_of(to_text(file, "The file name"), "")
    write_matrices(
        path,
        [to_numbers(A)],
        _separator(given.get("Delimiter", "")) or ",",
        len(rest) < len(options),
    )
