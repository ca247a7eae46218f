"""The cells of one sheet of an xlsx, xls or ods workbook. It runs in the reader process."""

import io
import zipfile
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum

from nntool.engine.data import check_size
from nntool.engine.errors import NNToolError
from nntool.files.archive import Archive, check_unpacked_size
from nntool.files.disk import reading
from nntool.files.tables import spelling
from nntool.files.tables.cells import from_rows, mark_question

HEAD_BYTES = 2**18
HEAD_ROWS = 500


def _shortened(bundle: zipfile.ZipFile) -> io.BytesIO | None:
    """An xlsx workbook with only the first rows of its long sheets, if it has any."""
    members = bundle.infolist()
    long = [m for m in members if "/worksheets/" in m.filename and m.file_size > 4 * HEAD_BYTES]
    if not long:
        return None
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as short:
        for member in (m for m in members if m.filename.endswith((".xml", ".rels"))):
            with bundle.open(member) as source:
                data = source.read(HEAD_BYTES if member in long else -1)
            if member in long:
                if (end := data.rfind(b"</row>")) < 0 or b"</sheetData>" in data:
                    return None
                data = data[:end] + b"</row></sheetData></worksheet>"
            short.writestr(member.filename, data)
    return stream


def _plain(cell: Any) -> Any:
    if isinstance(cell, CellError):
        return cell.value
    return cell if isinstance(cell, str | int | float) else str(cell)


def _named(names: list[str], sheet: str | int, file: str) -> str:
    by_name = [name for name in names if name.lower() == str(sheet).lower()]
    if isinstance(sheet, int):
        by_name = names[sheet - 1 : sheet] if sheet > 0 else []
    if not by_name:
        raise NNToolError(f"{file} has no sheet {sheet!r}. Its sheets are: {', '.join(names)}.")
    return by_name[0]


def read_sheet(file: str, sheet: str | int | None, mark: str | None, head_only: bool) -> Archive:
    """Without a choice, the first sheet that holds numbers, or else anything."""
    path, short = Path(file), None
    with reading(path) as stream:
        if zipfile.is_zipfile(stream):
            with zipfile.ZipFile(stream) as bundle:
                check_unpacked_size(sum(member.file_size for member in bundle.infolist()), path)
                short = _shortened(bundle) if head_only else None
        source = short or stream
        source.seek(0)
        try:
            book = CalamineWorkbook.from_filelike(source)
        except PasswordError:
            raise NNToolError(f"{path.name} has a password. Save a copy without one.") from None
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    wanted = names if sheet is None else [_named(names, sheet, path.name)]
    filled = None
    for name in wanted:
        page = book.get_sheet_by_name(name)
        filled = filled or (page if page.end else None)
        if any(type(x) is float for row in page.to_python(nrows=HEAD_ROWS) for x in row):
            break
    else:
        page = filled or book.get_sheet_by_name(wanted[0])
    bottom, right = page.end or (0, 0)
    check_size(bottom + 1, right + 1)
    is_whole = not (head_only and (short or page.height > HEAD_ROWS))
    most = None if is_whole else (page.start or (0, 0))[0] + HEAD_ROWS
    rows = page.to_python(skip_empty_area=False, nrows=most, preserve_errors=True)
    rows = [[x if type(x) is float else _plain(x) for x in row] for row in rows]
    question = ""
    if mark is None:
        mark, unclear = spelling.decimal_mark(x for row in rows for x in row if type(x) is str)
        question = mark_question(unclear) * ("," in unclear)
    numbers, spots, texts = from_rows(rows, mark)
    details: dict[str, Any] = {
        "mark": mark,
        "sheets": names,
        "sheet": page.name,
        "question": question,
    }
    details |= {"texts": texts.tolist(), "is_whole": is_whole}
    return Archive("cells", {"numbers": numbers, "spots": spots.astype(float)}, details)
