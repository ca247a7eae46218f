"""A state to and from its file."""

from pathlib import Path
from typing import Any

import numpy as np

from nntool.engine.errors import NNToolError
from nntool.files.archive import Archive
from nntool.language import syntax
from nntool.language.unparse import unparse_statement
from nntool.language.values import cell
from nntool.library import storage
from nntool.library.manager import MANAGER, NAMES, Manager
from nntool.library.session import Session
from nntool.workbench import clicks
from nntool.workbench.state import Entry, History, State


def write_state(state: State, path: Path) -> None:
    details: dict[str, object] = {"history": [entry._asdict() for entry in state.history]}
    if state.random is not None:
        _, keys, *rest = state.random
        details["random"] = [keys.tolist(), *rest]
    storage.store(path, Archive("workspace", {**state.variables, MANAGER: state.manager}, details))


def read_state(path: Path, session: Session) -> tuple[State, Archive]:
    archive = storage.fetch(path, session)
    try:
        return _opened(archive, path), archive
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise NNToolError(f"{path.name} is damaged ({error}). Try another copy.") from None


def _opened(archive: Archive, path: Path) -> State:
    variables, details = dict(archive.values), archive.details
    manager: Manager = variables.pop(MANAGER, Manager())
    roles = details.get("roles", {})
    entries = [Entry(**{k: str(v) for k, v in e.items()}) for e in details.get("history", [])]
    if archive.kind != "workspace":
        targets = {n: clicks.item(roles[n], n) if n in roles else syntax.Name(n) for n in variables}
        loads = (clicks.assign(to, clicks.from_file(path, name)) for name, to in targets.items())
        entries = [Entry(unparse_statement(statement)) for statement in loads]
    for name, role in roles.items():
        manager = manager.with_field(role, {**manager.get(role), name: variables.pop(name)})
    if row_names := details.get("names"):
        manager = manager.with_field(NAMES, {name: cell(rows) for name, rows in row_names.items()})
    random: Any = None
    if "random" in details:
        keys, position, *rest = details["random"]
        if not 0 <= position <= len(keys):
            raise ValueError("its random state is not valid")
        random = ("MT19937", np.array(keys, np.uint32), position, *rest)
        np.random.RandomState().set_state(random)
    return State(variables, manager, History(entries), random=random)
