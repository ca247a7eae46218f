"""Writes in place must never be seen through another name."""

from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.library.octave.cases import describe
from tests.support import Bench

# After this, x is an array that its variable alone holds.
PRIVATE = "x = zeros(2,3); x(:) = 1:6;"
WRITES = ["x(1) = 9", "x(:,2) = 0", "x(end+1,:) = 9", "x(:,end+1) = 9", "x(:,1) = []"]


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize(
    ("keep", "read"),
    [
        ("y = x", "y"),
        ("y = x'", "y'"),
        ("y = x(:,:)", "y"),
        ("y = +x", "y"),
        ("y = double(x)", "y"),
        ("y = fliplr(x)", "fliplr(y)"),
        ("y = reshape(x,2,3)", "y"),
        ("y = {x}", "y{1}"),
        ("y.a.b = x", "y.a.b"),
        ("y = @() x", "y()"),
        ("x(:,:)", "ans"),
        ("nntool.inputs.p = x", "nntool.inputs.p"),
    ],
)
def test_a_write_leaves_other_holders_alone(bench, keep, read, write):
    bench.ok(f"{PRIVATE} {keep}; {write};")
    assert bench.value(read).tolist() == [[1, 3, 5], [2, 4, 6]]


@pytest.mark.parametrize("write", WRITES)
def test_a_function_leaves_its_callers_variable_alone(bench, tmp_path, write):
    (tmp_path / "change.m").write_text(f"function change(x)\n{write};")
    bench.ok(f"{PRIVATE} change(x);")
    assert bench["x"].tolist() == [[1, 3, 5], [2, 4, 6]]


def test_a_loop_keeps_the_columns_that_it_began_with(bench):
    bench.ok(f"{PRIVATE} y = []; for k = x, x(:) = 0; y = [y k]; end")
    assert bench["y"].tolist() == [[1, 3, 5], [2, 4, 6]]


SETUP = "a = zeros(1,3); b = ones(2); c = {[1 2],{3}}; d = {}; s.f = [4 5]; t.g.f = 6; h = @() a;"
PLACES = st.sampled_from("a a b b c d s t c{1} c{2} c{2}{1} d{1} s.f s.g t.g t.g.f".split())
PARTS = st.sampled_from("(1) (end) (end+1) (:) (end+1,:) (:,end+1) {1} {end+1} .f".split())
READS = st.sampled_from("# # #' #(:) #(:,:) #(1,:) {#} {#,#} fliplr(#) h()".split())
VALUES = st.builds(lambda read, place: read.replace("#", place), READS, PLACES)
STATEMENTS = st.one_of(
    st.builds("{}{} = {}".format, PLACES, PARTS, st.integers(7, 99)),
    st.builds("{0}(1) = 7; {1} = {2}; {0}{3} = 8".format, PLACES, PLACES, VALUES, PARTS),
    st.builds("{0}(1) = 7; {1} = {0}; {0}{2} = 8; {1}{2} = 9".format, PLACES, PLACES, PARTS),
    st.builds("{}{} = {}".format, PLACES, PARTS, VALUES | st.just("[]")),
    st.builds("h = @() {}".format, PLACES),
)


def contents(variables):
    return {name: describe(value) for name, value in variables.items() if name != "h"}


def states(lines):
    """The variables after each line, as they were then and as the kept states hold them now."""
    bench, kept, then = Bench(Path(__file__).parent), [], []
    for line in [SETUP, *lines]:
        bench.ok("".join(f"try, {statement}; end\n" for statement in line) if kept else line)
        bench.ok("try, captured = h(); end")
        kept.append(bench.state)
        then.append(contents(bench.state.variables))
    return then, [contents(state.variables) for state in kept]


@given(st.lists(st.lists(STATEMENTS, min_size=4, max_size=10), min_size=1, max_size=3))
def test_writing_in_place_equals_always_copying(lines):
    then, now = states(lines)
    with patch("nntool.language.assignment._ALONE", -1):
        copied, _ = states(lines)
    assert then == now == copied


@pytest.mark.parametrize(
    ("start", "step"),
    [
        ("x = zeros(1,50)", "x(k) = k"),
        ("x = []", "x(end+1) = k"),
        ("x = []", "x(end+1,:) = [k k]"),
        ("x = []", "x(:,end+1) = [k; k]"),
        ("x = {}", "x{end+1} = k"),
    ],
)
def test_a_loop_keeps_writing_into_one_array(bench, monkeypatch, start, step):
    identities = []
    monkeypatch.setattr(
        bench.session, "write", lambda _: identities.append(id(bench.session.variables["x"]))
    )
    bench.ok(f"{start}; for k = 1:50, {step}; disp(k); end")
    assert len(identities) == 50
    assert len(set(identities[3:])) == 1
