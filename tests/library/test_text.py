import pytest


def test_printing(bench):
    assert bench.ok(r"fprintf('%d: %.2f\n', [1 2; 0.5 0.25])") == "1: 0.50\n2: 0.25\n"
    assert bench.ok("fprintf(1, 'a'); disp('b'); disp([])") == "ab\n"
    assert bench.ok("x = 3; display(x)") == bench.ok("x")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("fprintf(3.5)", "needs a format first"),
        ("sprintf('100%')", "%% for a percent sign"),
        ("sprintf('%2$s', 'a', 'b')", "'%2$' is not a field"),
        ("sprintf('%99999d', 1)", "10,000 wide"),
        ("""sprintf('%d', "12")""", "Use %s"),
        ("str2double('1+2i')", "Complex"),
        ('fliplr("abc")', "single quotes"),
    ],
)
def test_mistakes_are_named(bench, text, words):
    assert words in bench.fails(text)
