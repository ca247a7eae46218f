import pytest


def test_whos(bench):
    lines = [line.split() for line in bench.ok("y = 1:12; s = 'ab'; whos").splitlines()]
    assert ["y", "1x12", "96", "double", "array"] in lines
    assert "Grand total is 14 elements using 100 bytes".split() in lines


@pytest.mark.parametrize(
    ("command", "left"),
    [("clear", []), ("clear all", []), ("clear a*", ["b"]), ("clearvars -except a1", ["a1"])],
)
def test_clear(bench, command, left):
    bench.ok(f"a1 = 1; a2 = 2; b = 3; {command}")
    assert list(bench.state.variables) == left


def test_clear_refuses_an_option_that_it_does_not_know(bench):
    assert "-regexp is not supported" in bench.fails("clear -regexp ^a")


def test_exist(bench, tmp_path):
    (tmp_path / "mine.m").touch()
    (tmp_path / "data").mkdir()
    bench.ok("v = 1;")
    found = bench.value("[exist('v') exist('mine') exist('sin') exist('data') exist('sin','dir')]")
    assert found.tolist() == [[1, 2, 5, 7, 0]]


def test_a_warning_goes_on(bench):
    assert bench.ok("warning('%d left', 2); disp('on')") == "Warning: 2 left\non\n"


def test_help(bench, tmp_path):
    (tmp_path / "mine.m").write_text("function mine\n% Does nothing.\nx = 1; % aside")
    assert bench.ok("help mine") == " Does nothing.\n"
    assert "linspace" in bench.ok("help")
    assert "linspace" in bench.fails("help linspce")


def test_a_seed_repeats_the_random_numbers(bench):
    draw = "[rand randn randi(9) rands(1) randperm(3)]"
    bench.ok(f"rng(7); a = {draw}; b = {draw}; rng(7); c = {draw};")
    assert bench["a"].tolist() == bench["c"].tolist() != bench["b"].tolist()


def test_whos_measures_a_struct_that_nests_very_deeply(bench):
    assert "using 8 bytes" in bench.ok("s = 1; for k = 1:3e4, t.a = s; s = t; end, whos s")
