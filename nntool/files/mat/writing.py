"""Writing a MAT-file of version 7, which MATLAB, Octave and scipy all read."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nntool.engine.errors import NNToolError
from nntool.files.disk import replacing


def write_mat(path: Path, values: Mapping[str, Any]) -> None:
    """`values` are numbers, text, arrays of those, and dicts."""
    with warnings.catch_warnings(action="ignore"), replacing(path) as stream:
        from matio import save_to_mat
        from matio.utils.matclass import MatWriteError

        try:
            save_to_mat(stream.name, dict(values), version="v7")
        except (MatWriteError, OverflowError, ValueError) as error:
            raise NNToolError(f"A MAT-file cannot hold this ({error}). Save it as .npz.") from None
