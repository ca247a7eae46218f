"""Files that hold named values: npz, npy and mat."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from nntool.files import isolated
from nntool.files.archive import Archive, Tagged, read_archive, read_array
from nntool.files.kinds import kind_of


def read_variables(path: Path, untag: Callable[[Tagged], Any]) -> Archive:
    if (kind := kind_of(path)) == "mat":
        return isolated.read("mat", path, untag=untag)
    return read_array(path) if kind == "npy" else read_archive(path, untag)
