"""Scripts and the prompt in a terminal."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from nntool import __version__
from nntool.engine.errors import NNToolError
from nntool.figures.model import Figure
from nntool.language.parser import is_unfinished
from nntool.library.session import Event, Host
from nntool.workbench.workbench import Workbench


def show(event: Event) -> None:
    if event.kind in ("text", "note"):
        try:
            sys.stdout.write(event.text)
        except BrokenPipeError:  # the reader has had enough, as with `| head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def require_qt(*, windowed: bool) -> None:
    from nntool.gui import system

    if problem := system.problem(windowed=windowed):
        raise NNToolError(problem)


class TerminalHost(Host):
    def ask(self, prompt: str, *, optional: bool = False) -> str | None:
        if optional and not (sys.stdin and sys.stdin.isatty()):
            return None
        try:
            return input(prompt)
        except (EOFError, OSError, RuntimeError):
            return None

    def save_picture(self, figure: Figure, path: Path) -> None:
        require_qt(windowed=False)
        from nntool.gui.app import save_picture

        save_picture(figure, path)


def _offer_completions(bench: Workbench) -> None:
    """readline also brings the arrow keys. Windows lacks it, but its console has those."""
    with suppress(ImportError):
        import readline

        from nntool.workbench.completion import completions

        def complete(word: str, number: int) -> str | None:
            before = readline.get_line_buffer()[: readline.get_endidx()]
            typed, found = completions(before, bench.state, bench.session.folder)
            return word[: len(word) - len(typed)] + found[number] if number < len(found) else None

        readline.set_completer(complete)
        readline.parse_and_bind(
            "bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete"
        )


def console() -> int:
    for stream in sys.stdin, sys.stdout:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    bench, prompted, told = Workbench(show), sys.stdin.isatty(), False
    bench.session.host = TerminalHost()
    if prompted:
        _offer_completions(bench)
        print(f"NNTool Lab {__version__}. Type help for the commands, and exit to leave.")
    while True:
        try:
            text = input(">> " * prompted)
            while is_unfinished(text):
                text += "\n" + input("   " * prompted)
        except KeyboardInterrupt:
            print()
            continue
        except EOFError:
            return 0
        if text.strip(" ;") in ("exit", "quit"):
            return 0
        outcome = bench.run(text)
        if outcome.error or outcome.stopped:
            print(outcome.error.report() if outcome.error else "Stopped.", flush=True)
        if bench.state.figures and prompted and not told:
            print("Note: figures are not shown here. saveas(gcf,'plot.png') writes one.")
            told = True
