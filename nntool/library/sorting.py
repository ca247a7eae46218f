"""Sorting, and arrays as sets. They take numbers, characters, and cell arrays of text."""

from collections.abc import Sequence

import numpy as np

from nntool.language.errors import ScriptError
from nntool.language.indexing import Positions
from nntool.language.values import (
    STRINGS,
    Array,
    Value,
    is_cell,
    is_empty,
    is_strings,
    is_text,
    text_rows,
    to_array,
    to_numbers,
    to_strings,
    to_text,
    to_whole,
)
from nntool.library.arrays import chosen_axis, numbers_or_truths, oriented_like
from nntool.library.registry import Context, Topic

command = Topic("Sorting and sets")


def _sortable(x: Value) -> Array:
    if is_cell(x):
        if not all(isinstance(item, str) for item in x.flat):
            raise ScriptError("A cell array must hold only text here. Join numbers with cell2mat.")
        return x
    return to_strings(x) if is_strings(x) else to_array(x) if is_text(x) else numbers_or_truths(x)


def _words(options: Sequence[Value], known: tuple[str, ...]) -> set[str]:
    words = {to_text(option, "An option").lower() for option in options if is_text(option)}
    for word in words - set(known):
        raise ScriptError(f"'{word}' is no option here. Use {' or '.join(map(repr, known))}.")
    return words


def _order(array: Array, axis: int, falling: bool) -> Positions:
    if not falling:
        return array.argsort(axis, kind="stable")
    backwards: Positions = np.flip(np.flip(array, axis).argsort(axis, kind="stable"), axis)
    return np.asarray(array.shape[axis] - 1 - backwards)


@command("[y,order] = sort(x,dim,'descend')", "sort([3 1 2],'descend')")
def sort(x: Value, *options: Value) -> Value:
    """Each column in rising or falling order, and where the elements came from."""
    array, words = _sortable(x), _words(options, ("ascend", "descend"))
    axis = chosen_axis(array, next((option for option in options if not is_text(option)), None))
    order = _order(array, axis, "descend" in words)
    return np.take_along_axis(array, order, axis), order + 1


@command("[B,order] = sortrows(A,columns)", "sortrows([2 1; 1 5],1)")
def sortrows(A: Value, *options: Value) -> Value:
    """Whole rows, sorted by these columns. A negative column, or 'descend', sorts downwards."""
    array, falling = _sortable(A), "descend" in _words(options, ("ascend", "descend"))
    given = [n for each in options if not is_text(each) for n in to_numbers(each).ravel().tolist()]
    order = np.arange(len(array))
    for key in reversed([to_whole(n, "A column") for n in given] or range(1, array.shape[1] + 1)):
        if not 0 < abs(key) <= array.shape[1]:
            raise ScriptError(f"There is no column {abs(key)} to sort by.")
        order = order[_order(array[order, abs(key) - 1], 0, falling or key < 0)]
    return array[order], order[:, None] + 1


@command("t = issorted(x)", "issorted([1 2 2])")
def issorted(x: Value) -> bool:
    """Whether the elements never fall."""
    array = _sortable(x)
    places = np.indices(array.shape)[axis := chosen_axis(array)]
    return bool((_order(array, axis, False) == places).all())


def _extremes(name: str, word: str) -> None:
    @command(f"[y,places] = {name}(x,k)", f"{name}([3 9 1],2)", f"The k {word} of each column.")
    def extremes(x: Value, k: Value) -> Value:
        array = to_numbers(x)
        order = _order(-array if name == "maxk" else array, axis := chosen_axis(array), False)
        order = order.take(range(min(max(to_whole(k, "k"), 0), array.shape[axis])), axis)
        return np.take_along_axis(array, order, axis), order + 1


_extremes("maxk", "largest")
_extremes("mink", "smallest")


def _members(values: Sequence[Value], by_rows: bool) -> tuple[list[Array], list[Positions]]:
    """Each value's elements or rows, and codes that are equal and ordered as those are."""
    if any(is_cell(each) or is_strings(each) for each in values):
        kind = STRINGS if any(map(is_strings, values)) else np.dtype(object)
        texts = [
            [] if is_empty(x) and not is_text(x) else text_rows(_sortable(x) if is_cell(x) else x)
            for x in values
        ]
        parts: list[Array] = [np.array(each, kind) for each in texts]
    else:
        same = len({_sortable(each).dtype for each in values}) == 1
        arrays = [_sortable(each) if same else to_numbers(each) for each in values]
        if by_rows and len({array.shape[1] for array in arrays}) > 1:
            raise ScriptError("With 'rows', both matrices need the same number of columns.")
        parts = [array if by_rows else array.ravel("F") for array in arrays]
    joined = np.concatenate(parts)
    if joined.ndim == 2 and not joined.size:
        codes = np.zeros(len(joined), np.intp)
    else:
        axis = 0 if joined.ndim == 2 else None
        codes = np.unique(joined, return_inverse=True, equal_nan=False, axis=axis)[1].ravel()
    return parts, np.split(codes, np.cumsum([len(part) for part in parts[:-1]], dtype=np.intp))


def _firsts(codes: Positions, stable: bool) -> Positions:
    first = np.unique(codes, return_index=True)[1]
    return np.sort(first) if stable else first


def _shaped(items: Array, models: Sequence[Value]) -> Array:
    """A row if all models are rows, else a column."""
    arrays = [to_strings(x) if is_strings(x) else to_array(x) for x in models]
    if items.ndim == 2 or not any(array.size or array.shape != (0, 0) for array in arrays):
        return items if items.ndim == 2 else items.reshape(0, 0)
    return oriented_like(items, max(arrays, key=len))


_SET_OPTIONS = ("rows", "stable", "sorted", "first")


@command("[y,first,which] = unique(x,'rows','stable')", "unique([3 1 3])")
def unique(x: Value, *options: Value) -> Value:
    """The different values or rows, in rising order, or with 'stable' as they first come."""
    words = _words([to_text(each, "An option") for each in options], _SET_OPTIONS)
    (items,), (codes,) = _members([x], "rows" in words)
    first = _firsts(codes, "stable" in words)
    which = np.argsort(codes[first])[codes]
    return _shaped(items[first], [x]), first[:, None] + 1, which[:, None] + 1


@command("[t,place] = ismember(a,b,'rows')", "ismember([1 5],[5 6])")
def ismember(a: Value, b: Value, *options: Value) -> Value:
    """Whether each element or row of a is in b, and where first."""
    by_rows = "rows" in _words(options, ("rows",))
    (items, _), (mine, theirs) = _members([a, b], by_rows)
    places = np.zeros(len(mine) + len(theirs), np.intp)
    places[theirs[::-1]] = np.arange(len(theirs), 0, -1)
    whole = type(a) is np.ndarray and a.size == len(items) and not by_rows
    shape = a.shape if whole else (len(items), 1) if by_rows else (min(1, len(items)), len(items))
    found = places[mine].reshape(shape, order="F")
    return found > 0, found


def _set(name: str, summary: str) -> None:
    @command(
        f"[c,ia,ib] = {name}(a,b)",
        f"{name}([1 2 3],[2 5])",
        f"{summary} It takes 'rows' and 'stable'.",
    )
    def combine(ctx: Context, a: Value, b: Value, *options: Value) -> Value:
        words = _words(options, _SET_OPTIONS)
        parts, (mine, theirs) = _members([a, b], "rows" in words)
        codes = np.r_[mine, theirs]
        first = _firsts(codes, "stable" in words)
        in_a, in_b = first < len(mine), np.isin(codes[first], theirs)
        wanted = {
            "union": in_a | in_b,
            "intersect": in_a & in_b,
            "setdiff": ~in_b,
            "setxor": in_a != in_b,
        }
        first = first[wanted[name]]
        ia, ib = first[first < len(mine)], first[first >= len(mine)] - len(mine)
        if name == "intersect":
            ib = (order := np.argsort(theirs, kind="stable"))[
                np.searchsorted(theirs, codes[first], sorter=order)
            ]
        items = _shaped(np.concatenate(parts)[first], [a] if name == "setdiff" else [a, b])
        return items, ia[:, None] + 1, ib[:, None] + 1


_set("union", "What is in a or b.")
_set("intersect", "What is in both a and b.")
_set("setdiff", "What is in a but not in b.")
_set("setxor", "What is in only one of a and b.")
