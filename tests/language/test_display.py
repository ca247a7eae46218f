"""Printing, in the layout of the MATLAB releases that had NNTool."""

import pytest


@pytest.mark.parametrize(
    ("value", "lines"),
    [
        ("5", ["     5"]),
        ("[1 -2; 30 NaN]", ["     1    -2", "    30   NaN"]),
        ("[1 1000]", ["           1        1000"]),
        ("0.13888", ["    0.1389"]),
        ("[0.0672; -36.5362; 0]", ["    0.0672", "  -36.5362", "         0"]),
        ("0.001", ["   1.0000e-03"]),
        ("0.0015", ["    0.0015"]),
        ("1234.5", ["   1.2345e+03"]),
        ("1e9", ["   1.0000e+09"]),
        ("[1000.5 2]", ["   1.0e+03 *", "", "    1.0005    0.0020"]),
        ("[1e-4 2e-4]", ["   1.0e-03 *", "", "    0.1000    0.2000"]),
        ("[0.5 -Inf]", ["    0.5000      -Inf"]),
        ("[true false]", ["   1   0"]),
        ("['ab'; 'cd']", ["ab", "cd"]),
        ("[]", ["     []"]),
        ("zeros(0,3)", ["   Empty matrix: 0-by-3"]),
        ("{1, 'a', [1 2]}", ["    [1]    'a'    [1x2 double]"]),
        ("struct('w',[1 2],'name','n')", ["       w: [1 2]", "    name: 'n'"]),
        ("@(t) t + 1", ["    @(t)t+1"]),
    ],
)
def test_a_value(bench, value, lines):
    assert bench.ok(f"x = {value}") == "\nx =\n\n" + "\n".join(lines) + "\n\n"


@pytest.mark.parametrize(
    ("style", "value", "line"),
    [
        ("long", "pi", "   3.141592653589793"),
        ("long", "100.5", "     1.005000000000000e+02"),
        ("short e", "pi", "   3.1416e+00"),
        ("short g", "[pi 1e6+0.5]", "       3.1416        1e+06"),
    ],
)
def test_formats(bench, style, value, line):
    assert bench.ok(f"format {style}; disp({value})") == f"{line}\n"


def test_compact_format_and_ans(bench):
    assert bench.ok("format compact; 1 + 1, 3;") == "ans =\n     2\n"


def test_a_wide_row_is_cut_into_columns(bench):
    lines = bench.ok("disp(1:14)").splitlines()
    assert lines[0] == "  Columns 1 through 13"
    assert lines[-3:] == ["  Column 14", "", "    14"]


def test_a_huge_array_is_summed_up(bench):
    assert "[400x400 double] is too large to print" in bench.ok("zeros(400)")
