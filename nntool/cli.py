"""The `nntool` command: the window, or `nntool run` for a script without one."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from nntool import __version__
from nntool.engine.errors import NNToolError

if TYPE_CHECKING:
    from nntool.library.session import Event


def _print(event: "Event") -> None:
    if event.kind in ("text", "note"):
        try:
            sys.stdout.write(event.text)
        except BrokenPipeError:  # the reader has had enough, as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _require_qt(*, windowed: bool) -> None:
    from nntool.gui import system

    if problem := system.problem(windowed=windowed):
        raise NNToolError(problem)


def run_script(script: Path, save: Path | None, figures: Path | None, report: Path | None) -> int:
    """A script that fails writes nothing, so the results of an earlier run stay whole."""
    from nntool.files.disk import read_text
    from nntool.language.unparse import unparse_statement
    from nntool.workbench import clicks
    from nntool.workbench.state import Entry, History
    from nntool.workbench.workbench import Workbench

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    bench = Workbench(_print)
    outcome = bench.run(unparse_statement(clicks.command("run", str(script))))
    sys.stdout.flush()
    if outcome.error or outcome.stopped:
        print(outcome.error.report() if outcome.error else "Stopped.", file=sys.stderr)
        return 1 if outcome.error else 130
    if save:
        bench.save(save)
    if figures and bench.state.figures:
        _require_qt(windowed=False)
        from nntool.gui.app import save_figures

        save_figures(bench.state.figures, figures)
    if report:
        _require_qt(windowed=False)
        from nntool.gui.app import save_report

        commands = History([Entry(read_text(script))])
        save_report(replace(bench.state, history=commands), report)
    return 0


def _parser(running: bool) -> argparse.ArgumentParser:
    if running:
        parser = argparse.ArgumentParser("nntool run", description="Run a script without a window.")
        parser.add_argument("script", type=Path, metavar="SCRIPT.m")
        parser.add_argument("--save", type=Path, metavar="OUT.npz", help="save the workspace here")
        parser.add_argument("--figures", type=Path, metavar="DIR", help="save each figure as a PNG")
        parser.add_argument(
            "--report", type=Path, metavar="FILE", help="a lab report, .html or .pdf"
        )
        return parser
    parser = argparse.ArgumentParser(
        "nntool",
        description="Open NNTool Lab.",
        epilog="To run a script without a window: nntool run SCRIPT.m (see nntool run --help).",
    )
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="saved work or a script to open, or data to import",
    )
    parser.add_argument("--version", action="version", version=f"NNTool Lab {__version__}")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    running = words[:1] == ["run"]
    args = _parser(running).parse_args(words[running:])
    try:
        if running:
            return run_script(args.script, args.save, args.figures, args.report)
        _require_qt(windowed=True)
        from nntool.gui.app import open_window

        return open_window(args.file)
    except NNToolError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
