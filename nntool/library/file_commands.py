"""Commands for files and folders."""

from pathlib import Path

from nntool.engine.errors import suggestion
from nntool.files.archive import Archive, holds_workspace
from nntool.language.errors import ScriptError
from nntool.language.runtime import Call
from nntool.language.values import Value, to_text
from nntool.library import storage
from nntool.library.environment import matching
from nntool.library.registry import Context, Topic
from nntool.library.session import Event

command = Topic("Files", effects=True)


def _npz_path(ctx: Context, file: Value) -> Path:
    path = ctx.session.path_of(to_text(file, "The file name"), ".npz")
    if path.suffix.lower() != ".npz":
        raise ScriptError(f"save and load work on .npz files, not on {path.name}.")
    return path


def _chosen(
    available: dict[str, Value], patterns: tuple[Value, ...], place: str
) -> dict[str, Value]:
    for pattern in patterns:
        if not matching(available, [pattern]):
            raise ScriptError(
                f"There is no '{pattern}' in {place}.{suggestion(pattern, available)}"
            )
    return {name: available[name] for name in matching(available, patterns)}


@command("save(file,name,...)", "x = 1:3; save('lab.npz','x')")
def save(ctx: Context, file: Value = "matlab", *names: Value) -> None:
    """Write these variables, or all of them, to an .npz file."""
    values = _chosen(ctx.scope, names, "the workspace")
    path = _npz_path(ctx, file)
    if holds_workspace(path):
        raise ScriptError(
            f"{path.name} holds saved work with a Manager and a history, which save would "
            "destroy. Choose another name, or use File > Save."
        )
    storage.store(path, Archive("export", values))


@command("s = load(file,name,...)", "x = 1:3; save lab x; clear; load lab")
def load(ctx: Context, file: Value = "matlab", *names: Value) -> Value:
    """Read variables from an .npz file into the workspace, or into the struct s."""
    path = _npz_path(ctx, file)
    archive = storage.fetch(path, ctx.session)
    for key, reason in archive.skipped.items():
        if not names or key in names:
            ctx.session.note(reason)
    available = {name: value for name, (value, _) in storage.contents(archive).items()}
    values = _chosen(available, names, path.name)
    if ctx.nargout:
        return values
    ctx.scope.update(values)
    return None


@command("run(file)", "if exist('lab1.m','file'), run('lab1.m'), end")
def run(ctx: Context, file: Value) -> None:
    """Run a script file. Function files beside it are found while it runs."""
    session = ctx.session
    path = session.path_of(to_text(file, "The file name"), ".m")
    before = session.other_folders
    session.other_folders = [*before, path.parent]
    session.forget_files()
    try:
        session.load(path).invoke(session, [], Call(0, ctx.scope))
    finally:
        session.other_folders = before
        session.forget_files()


@command("edit name", "edit suppres")
def edit(ctx: Context, name: Value = None) -> None:
    """Open a script or function file in the editor, or start a new one."""
    path = "" if name is None else ctx.session.path_of(to_text(name, "The file name"), ".m")
    ctx.session.emit(Event("edit", str(path)))


@command("folder = pwd", "folder = pwd;")
def pwd(ctx: Context) -> str:
    """The current folder, where function files and data files are looked for."""
    return str(ctx.session.folder)


@command("cd folder", "cd .")
def cd(ctx: Context, *words: Value) -> None:
    """Change the current folder."""
    name = " ".join(to_text(word, "The folder") for word in words)
    folder = (ctx.session.folder / Path(name).expanduser()).resolve()
    if not folder.is_dir():
        raise ScriptError(f"There is no folder {folder}.")
    ctx.session.folder = folder
    ctx.session.forget_files()
    if not words:
        ctx.session.write(f"{folder}\n")


@command("dir", "dir")
def dir_(ctx: Context, pattern: Value = "*") -> None:
    """List the files in the current folder."""
    names = matching((path.name for path in ctx.session.folder.glob("*")), [pattern])
    ctx.session.write("".join(f"  {name}\n" for name in names if not name.startswith(".")))
