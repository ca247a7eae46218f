"""Opening files, with errors that a user can act on, and writes that cannot be half done."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from nntool.engine.errors import NNToolError

MAX_TEXT_BYTES = 50_000_000


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise NNToolError(
            f"Cannot open {path}: {error.strerror}. Check the name and the folder."
        ) from None
    with stream:
        yield stream


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose bytes take the place of `path` only once they are all on the disk."""
    target = path.resolve()
    draft = target.with_name(f".nntool-{os.urandom(6).hex()}.part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "the file is read-only")
        with draft.open("xb") as stream:
            if target.exists():
                with suppress(OSError):  # memory sticks have no permissions to copy
                    shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise NNToolError(
            f"Cannot write {path}: {error.strerror or error}. Nothing was overwritten. "
            "Try another name or folder."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def encoding_of(data: bytes, name: str) -> str:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(data, encoding_era=era, max_bytes=len(data) + 1)["encoding"]
    if found is None:
        raise NNToolError(f"{name} is not a text file. Save it as plain text.")
    return found


def read_text(path: Path) -> str:
    with reading(path) as stream:
        data = stream.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise NNToolError(f"{path.name} is larger than the limit of 50 MB for a script.")
    return data.decode(encoding_of(data, path.name), errors="replace")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode("utf-8", errors="replace"))


def append_text(path: Path, text: str) -> None:
    try:
        with path.open("a", encoding="utf-8", errors="replace", newline="") as stream:
            stream.write(text)
    except OSError as error:
        raise NNToolError(f"Cannot write {path}: {error.strerror}. Try another folder.") from None


def shown_path(path: Path, folder: Path) -> Path:
    """Relative where it can be, so that the history runs wherever the folder is copied to."""
    return path.relative_to(folder) if path.is_relative_to(folder) else path
