"""Text files line by line, and file names."""

import os
import re
from pathlib import Path, PurePath

import numpy as np

from nntool.files.disk import append_text, read_text, write_text
from nntool.language.errors import ScriptError
from nntool.language.lexer import NUMBER
from nntool.language.values import Value, to_numbers, to_text
from nntool.library.arrays import requested_shape
from nntool.library.registry import Context
from nntool.library.session import OpenFile
from nntool.library.table_commands import command

MOST_OPEN_FILES = 500
_WRITTEN = r"f = fopen('t.txt','w'); fprintf(f,'1 2\n'); fclose(f); f = fopen('t.txt');"
_NUMBER = re.compile(rf"\s*([-+]?(?:{NUMBER.pattern}|nan|inf))", re.IGNORECASE)
_FIELD = re.compile(r"%\d*(?:\.\d+)?l?[dfegi]")


@command("f = fopen(file,mode)", f"{_WRITTEN} fclose(f);")
def fopen(ctx: Context, file: Value, mode: Value = "r", *options: Value) -> Value:
    """Open a text file to read ('r'), to write anew ('w') or to add to ('a'). -1 for none."""
    session, name, how = (
        ctx.session,
        to_text(file, "The file name"),
        to_text(mode, "The mode")[:1].lower(),
    )
    if how not in ("r", "w", "a") or len(session.open_files) >= MOST_OPEN_FILES:
        raise ScriptError(f"The mode is 'r', 'w' or 'a', and {MOST_OPEN_FILES} files can be open.")
    path = session.existing(name, "") if how == "r" else session.path_of(name, "")
    if how == "r" and not path.is_file():
        return -1, "No such file."
    if how != "r":
        (write_text if how == "w" else append_text)(path, "")
    number = max(session.open_files, default=2) + 1
    session.open_files[number] = OpenFile(path, read_text(path) if how == "r" else None)
    return number, ""


@command("fclose(f)", f"{_WRITTEN} fclose('all');")
def fclose(ctx: Context, f: Value) -> float:
    """Close a file, or 'all'."""
    if isinstance(f, str):
        ctx.session.open_files.clear()
    else:
        ctx.session.open_file(f, None)
        del ctx.session.open_files[f]
    return 0


def _line(name: str, summary: str) -> None:
    @command(f"text = {name}(f)", f"{_WRITTEN} {name}(f)", f"{summary} -1 after the last.")
    def line(ctx: Context, f: Value) -> Value:
        file = ctx.session.open_file(f, "read")
        text, start = file.text or "", file.place
        file.place = text.find("\n", start) + 1 or len(text)
        found = text[start : file.place]
        return (found.rstrip("\r\n") if name == "fgetl" else found) if found else -1


_line("fgetl", "The next line.")
_line("fgets", "The next line with its line end.")


@command("t = feof(f)", f"{_WRITTEN} feof(f)")
def feof(ctx: Context, f: Value) -> bool:
    """Whether all of the file has been read."""
    file = ctx.session.open_file(f, "read")
    return file.place >= len(file.text or "")


def _scanned(text: str, place: int, template: Value, size: Value) -> tuple[Value, int, int]:
    """The numbers, how many they are, and where reading stopped."""
    between = [
        part.replace("\\n", " ").replace("\\t", " ").split()
        for part in _FIELD.split(to_text(template, "The format"))
    ]
    if len(between) < 2 or any("%" in word for words in between for word in words):
        raise ScriptError("The format may hold %d, %f, %e and %g, and text to pass over.")
    sides = to_numbers(np.inf if size is None else size).ravel().tolist()
    requested_shape([1.0 if side == np.inf else side for side in sides])
    skips = [re.compile("".join(rf"\s*{re.escape(word)}" for word in words)) for words in between]
    numbers: list[float] = []
    while len(numbers) < np.prod(sides):
        turn = len(numbers) % (len(skips) - 1)
        ended = (
            skips[-1].match(text, place)
            if numbers and not turn
            else re.compile("").match(text, place)
        )
        skipped = ended and skips[turn].match(text, ended.end())
        if not (match := skipped and _NUMBER.match(text, skipped.end())):
            break
        numbers.append(float(match[1].lower().replace("d", "e")))
        place = match.end()
    rows = int(sides[0]) if len(sides) == 2 and 0 < sides[0] < len(numbers) else len(numbers)
    padded = numbers + [0.0] * (-len(numbers) % max(1, rows))
    return np.reshape(padded, (rows, len(padded) // max(1, rows)), order="F"), len(numbers), place


@command("[A,n] = sscanf(text,format,size)", "sscanf('1,2.5','%f,%f')")
def sscanf(text: Value, template: Value, size: Value = None) -> Value:
    """The numbers in a text, as a column or column by column in a size such as [2 Inf]."""
    return _scanned(to_text(text, "The text"), 0, template, size)[:2]


@command("[A,n] = fscanf(f,format,size)", f"{_WRITTEN} fscanf(f,'%f')")
def fscanf(ctx: Context, f: Value, template: Value, size: Value = None) -> Value:
    """sscanf for the rest of a file."""
    file = ctx.session.open_file(f, "read")
    numbers, total, file.place = _scanned(file.text or "", file.place, template, size)
    return numbers, total


@command("text = fileread(file)", f"{_WRITTEN} fileread('t.txt')")
def fileread(ctx: Context, file: Value) -> str:
    """All of a text file."""
    return read_text(ctx.session.existing(to_text(file, "The file name"), ""))


@command("file = fullfile(folder,...,name)", "fullfile('data','iris.csv')")
def fullfile(first: Value, *more: Value) -> str:
    """The parts of a file's name, joined."""
    start, *rest = (to_text(part, "Each part") for part in (first, *more))
    return str(PurePath(start, *(part.strip("/\\") for part in rest)))


@command("[folder,name,suffix] = fileparts(file)", "[a,b,c] = fileparts('data/iris.csv')")
def fileparts(file: Value) -> Value:
    """The parts of a file's name."""
    path = PurePath(to_text(file, "The file name"))
    return str(path.parent) * (len(path.parts) > 1), path.stem, path.suffix


command("c = filesep", "filesep", "What stands between the parts of a file's name.")(lambda: os.sep)


@command("addpath(folder)", "addpath .")
def addpath(ctx: Context, first: Value, *more: Value) -> None:
    """Look for function files in these folders too."""
    for name in (to_text(each, "The folder") for each in (first, *more)):
        if (folder := ctx.session.folder / Path(name)).is_dir():
            ctx.session.added_folders.insert(0, folder)
        elif not name.startswith("-"):
            ctx.session.note(f"There is no folder {name}, so addpath left it out.")
    ctx.session.forget_files()
