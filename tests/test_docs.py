"""The examples and links in the manual."""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "matlab")], ids=lambda p: p.name)
def test_matlab_examples_run(bench, page):
    for example in blocks(page, "matlab"):
        bench.ok(example)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_print_what_their_comments_say(bench, page, capsys, monkeypatch):
    monkeypatch.chdir(bench.session.folder)
    bench.ok("\n".join(blocks(page, "matlab")))
    source = "\n".join(blocks(page, "python"))
    exec(source, {})
    promised = re.findall(r"^print\(.*\)  # (.*)", source, re.MULTILINE)
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", page.read_text(encoding="utf-8").replace("```", "`"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_and_the_index_are_up_to_date():
    """If not, run: python -m docs.make_reference"""
    check = "print([p.name for p, text in texts().items() if p.read_text('utf-8') != text])"
    command = [sys.executable, "-c", f"from docs.make_reference import texts; {check}"]
    assert subprocess.check_output(command, cwd=ROOT, text=True).strip() == "[]"
