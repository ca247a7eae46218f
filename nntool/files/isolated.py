"""MAT-files and workbooks are read in a process of their own.

Their readers are compiled code that a damaged file can crash and that cannot be interrupted. Here
a crash costs no work, Stop is immediate, and the window never waits. The answer comes back in the
project's .npz format. The process stays for a while, so that the next file needs no new imports.
"""

import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from nntool.engine.errors import NNToolError
from nntool.engine.monitor import current_monitor
from nntool.files.archive import Archive, Tagged, read_bundle, write_bundle

JOBS = {"mat": ("mat.reading", "read_mat"), "sheet": ("tables.workbook", "read_sheet")}
IDLE_SECONDS = 120

_idle: list["subprocess.Popen[bytes]"] = []


def _start() -> "subprocess.Popen[bytes]":
    root = str(Path(__file__).resolve().parents[2])
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],  # -P: no module of the user's folder is imported
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join([root, *filter(None, sys.path[1:])])},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(OSError), process:
        pass


def _retire(process: "subprocess.Popen[bytes]") -> None:
    with suppress(ValueError):  # it is at work again
        _idle.remove(process)
        _end(process)


def _exchange(process: "subprocess.Popen[bytes]", request: list[Any]) -> bytes:
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):
        process.stdin.write(json.dumps(request).encode() + b"\n")
        process.stdin.flush()
        size = int(process.stdout.readline())
        if len(answer := process.stdout.read(size)) == size:
            return answer
    return b""


def damaged(path: Path, cause: str) -> str:
    return f"{path.name} is damaged, or is not what its name says ({cause}). Try another copy."


def read(
    job: str, path: Path, *arguments: object, untag: Callable[[Tagged], Any] = lambda tagged: None
) -> Archive:
    try:
        process = _idle.pop()
    except IndexError:
        process = _start()
    process, monitor = process if process.poll() is None else _start(), current_monitor()
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(_exchange, process, [job, str(path.absolute()), *arguments])
        try:
            while not wait([future], 0.02).done:
                if monitor.must_stop():
                    raise NNToolError(f"Stopped before all of {path.name} was read.")
            if not (answer := future.result()):
                raise NNToolError(damaged(path, "it made the reader crash or run out of memory"))
        except BaseException:
            _end(process)
            raise
    _idle.append(process)
    timer = threading.Timer(IDLE_SECONDS, _retire, [process])
    timer.daemon = True
    timer.start()
    with zipfile.ZipFile(io.BytesIO(answer)) as bundle:
        found = read_bundle(bundle, untag)
    if found.kind == "error":
        raise NNToolError(found.details["message"])
    found.skipped = found.details.pop("skipped", {})
    return found


def _answer(job: str, file: str, *arguments: Any) -> bytes:
    def packed(found: Archive) -> bytes:
        found.details |= {"skipped": found.skipped}
        write_bundle(stream := io.BytesIO(), found, lambda v: v if isinstance(v, Tagged) else None)
        return stream.getvalue()

    module, function = JOBS[job]
    try:
        return packed(getattr(import_module(f"nntool.files.{module}"), function)(file, *arguments))
    except NNToolError as error:
        message = str(error)
    except ImportError as error:
        message = (
            f"The library for {Path(file).name} is missing ({error}). Install NNTool Lab again."
        )
    except BaseException as error:  # a panic in compiled code is no Exception
        message = damaged(Path(file), " ".join(str(error).split())[:120] or type(error).__name__)
    return packed(Archive("error", {}, {"message": message}))


def _serve() -> None:
    """Until the other end of the pipe is gone."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not pass for an answer
    for line in sys.stdin.buffer:
        answer = _answer(*json.loads(line))
        answers.writelines([b"%d\n" % len(answer), answer])
        answers.flush()


if __name__ == "__main__":
    _serve()
