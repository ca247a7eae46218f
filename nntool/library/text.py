"""Printing, and making text from numbers."""

import math
import re
import textwrap
from collections.abc import Callable

import numpy as np

from nntool.language import display
from nntool.language.errors import ScriptError, unsupported
from nntool.language.lexer import NUMBER
from nntool.language.operators import concatenate
from nntool.language.values import (
    String,
    Value,
    cell,
    is_cell,
    is_text,
    text_rows,
    to_array,
    to_characters,
    to_numbers,
    to_text,
    to_whole,
)
from nntool.library import printf
from nntool.library.registry import Context, Topic

command = Topic("Text")
_REAL = re.compile(rf"[-+]?(?:{NUMBER.pattern}|inf)")
_COMPLEX = re.compile(rf"(?:{_REAL.pattern} *(?=[-+]))?[-+]? *(?:{NUMBER.pattern})?[ij]")


@command("disp(x)", "disp([1 2 3])")
def disp(ctx: Context, x: Value) -> None:
    """Print a value without its name."""
    ctx.session.write("".join(f"{line}\n" for line in display.lines_of(x, ctx.session.format)))


@command("display(x)", "x = 3; display(x)")
def display_(ctx: Context, x: Value) -> None:
    """Print a value with its name."""
    if ctx.names[0]:
        ctx.session.write(display.display(ctx.names[0], x, ctx.session.format))
    else:
        disp(ctx, x)


@command("fprintf(format,x,...)", r"fprintf('w = %.4f\n', 0.13888)")
def fprintf(ctx: Context, first: Value, *args: Value) -> None:
    r"""Print with a format: %d for whole numbers, %f or %g for others, %s for text, \n for a new
    line."""
    if not is_text(first):
        if type(first) is not float or first not in (1, 2) or not args:
            raise ScriptError(r"fprintf needs a format first, as in fprintf('%g\n',x).")
        first, args = args[0], args[1:]
    ctx.session.write(printf.sprintf(to_text(first, "The format"), args))


@command("text = sprintf(format,x,...)", "sprintf('%d epochs', 100)")
def sprintf(template: Value, *args: Value) -> str:
    """Like fprintf, but gives the text."""
    text = printf.sprintf(to_text(template, "The format"), args)
    return String(text) if isinstance(template, String) else text


def _padded(rows: list[str]) -> Value:
    width = max(map(len, rows), default=0)
    return concatenate([row.ljust(width) for row in rows], 0) if width else ""


@command("text = num2str(x,digits)", "num2str(pi,8)")
def num2str(x: Value, digits: Value = None) -> Value:
    """A number as text, to about five digits, to the digits given, or in a format."""
    if is_text(x):
        return x
    numbers = to_numbers(x)
    finite = numbers[np.isfinite(numbers)]
    largest = float(np.abs(finite).max(initial=0))
    before = math.floor(math.log10(largest)) + 1 if largest else 1
    negative = bool((numbers < 0).any())
    if is_text(digits):
        template = to_text(digits, "The format")
    elif digits is None and (finite == np.floor(finite)).all() and largest < 1e15:
        template = f"%{max(before, 3 * (finite.size < numbers.size)) + 2}d"
    else:
        shown = min(max(before + 4, 5), 16) if digits is None else to_whole(digits, "digits")
        template = f"%{max(shown, 1) + 7 + negative}.{max(shown, 1)}g"
    rows = [printf.sprintf(template, [row[None]]).rstrip() for row in numbers if row.size]
    return _padded(textwrap.dedent("\n".join(rows)).split("\n"))


@command("text = mat2str(A,digits)", "mat2str([1 2; 3 4])")
def mat2str(A: Value, digits: Value = 15.0) -> str:
    """A matrix as the text that would create it."""
    if is_text(A):
        quote = '"' if isinstance(A, String) else "'"
        rows = [quote + row.replace(quote, quote * 2) + quote for row in text_rows(A)]
        return rows[0] if len(rows) == 1 else f"[{';'.join(rows)}]"
    numbers, template = to_numbers(A), f"%.{max(1, to_whole(digits, 'digits'))}g"
    if numbers.size == 0:
        return f"zeros({numbers.shape[0]},{numbers.shape[1]})"
    logical = to_array(A).dtype.kind == "b"
    body = ";".join(
        " ".join(str(bool(x)).lower() if logical else printf.sprintf(template, [x]) for x in row)
        for row in numbers.tolist()
    )
    return body if numbers.size == 1 else f"[{body}]"


def _spelled(text: Value) -> float:
    plain = text.replace(",", "").strip().lower() if isinstance(text, str) else ""
    if _COMPLEX.fullmatch(plain):
        raise unsupported("Complex numbers")
    return float(plain.replace("d", "e")) if _REAL.fullmatch(plain) else math.nan


@command("x = str2double(text)", "str2double('1.5')")
def str2double(text: Value) -> Value:
    """The number that a text spells, or NaN."""
    if is_cell(text):
        return np.array([_spelled(item) for item in text.flat]).reshape(text.shape)
    return _spelled(text)


@command("text = char(x,...)", "char([72 105])")
def char(first: Value, *more: Value) -> Value:
    """Character codes as text, or several texts as rows padded with spaces."""
    if more or is_cell(first):
        return _padded([row for part in (first, *more) for row in text_rows(part)])
    return to_characters(first)


@command("text = strcat(a,b,...)", "strcat('net','work')")
def strcat(*parts: Value) -> str:
    """Texts joined. Spaces at the end of text in single quotes are dropped."""
    if any(isinstance(part, String) for part in parts):
        return String("".join(to_text(part, "Each part") for part in parts))
    return "".join(to_text(part, "Each part").rstrip(" \t\n") for part in parts)


def _same_text(a: Value, b: Value) -> bool:
    return is_text(a) and is_text(b) and text_rows(a) == text_rows(b)


@command("t = strcmp(a,b)", "strcmp('mse','mse')")
def strcmp(a: Value, b: Value) -> Value:
    """Whether two texts are the same. With a cell array, one answer per cell."""
    if is_cell(a) or is_cell(b):
        left, right = (v if is_cell(v) else cell([v]) for v in (a, b))
        if 1 not in (left.size, right.size) and left.shape != right.shape:
            raise ScriptError("strcmp needs cell arrays of the same size.")
        return np.asarray(np.frompyfunc(_same_text, 2, 1)(left, right), bool)
    return _same_text(a, b)


def _recased(name: str, change: Callable[[str], str], summary: str) -> None:
    @command(f"text = {name}(text)", f"{name}('Mse')", summary)
    def recase(text: Value) -> str:
        changed = change(to_text(text, "The argument"))
        return String(changed) if isinstance(text, String) else changed


_recased("upper", str.upper, "In capitals.")
_recased("lower", str.lower, "In small letters.")
