"""The examples and links in the manual."""

import re

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "matlab")], ids=lambda p: p.name)
def test_matlab_examples_run(bench, page):
    for example in blocks(page, "matlab"):
        bench.ok(example)


def test_the_readmes_python_example(capsys):
    (example,) = blocks(PAGES[0], "python")
    exec(example, {})
    assert "[[2.05 4.   5.95]]" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8").replace("```", "`"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
