"""save and load."""

from nntool.engine import datasets
from nntool.engine.errors import suggestion
from nntool.files.archive import Archive, holds_workspace
from nntool.files.kinds import kind_of
from nntool.files.tables.reading import read_numbers
from nntool.files.tables.table import Choices
from nntool.language.errors import ScriptError
from nntool.language.values import Value, cell, normalise, to_numbers, to_text
from nntool.library import storage
from nntool.library.environment import matching
from nntool.library.registry import Context
from nntool.library.table_commands import command, write_matrices


def _chosen(available: dict[str, Value], patterns: list[str], place: str) -> dict[str, Value]:
    for pattern in patterns:
        if not matching(available, [pattern]):
            raise ScriptError(
                f"There is no '{pattern}' in {place}.{suggestion(pattern, available)}"
            )
    groups = [matching(available, [each]) for each in patterns] or [sorted(available)]
    return {name: available[name] for group in groups for name in group}


def _words(args: tuple[Value, ...], known: tuple[str, ...]) -> tuple[list[str], set[str]]:
    """The file and the names, and apart from them the options, which may stand anywhere."""
    words = [to_text(arg, "Each argument") for arg in args]
    options = {word.lower() for word in words if word.startswith("-")}
    for option in options - set(known):
        raise ScriptError(f"There is no option {option} here. Use {', '.join(known)}.")
    return [word for word in words if not word.startswith("-")] or ["matlab"], options


_MAT_OPTIONS = ("-mat", "-v4", "-v6", "-v7", "-v7.3", "-nocompression")


@command("save(file,name,...)", "x = 1:3; save('lab.mat','x')")
def save(ctx: Context, *args: Value) -> None:
    """Write these variables, or all of them, to an .npz file or, under any other suffix, to a
    MAT-file. '-ascii' writes matrices as text, and '-append' keeps what the file holds."""
    known = ("-ascii", "-double", "-tabs", "-append", *_MAT_OPTIONS)
    (file, *names), options = _words(args, known)
    values = _chosen(ctx.scope, names, "the workspace")
    usual = "" if "-ascii" in options else ".mat" if options & set(_MAT_OPTIONS) else ".npz"
    path = ctx.session.path_of(file, usual)
    if holds_workspace(path):
        raise ScriptError(
            f"{path.name} holds saved work with a Manager and a history, which save would "
            "destroy. Choose another name, or use File > Save."
        )
    if "-ascii" in options:
        matrices = [to_numbers(value) for value in values.values()]
        write_matrices(path, matrices, "\t" if "-tabs" in options else " ", "-append" in options)
        return
    if "-append" in options and path.exists():
        before = storage.fetch(path, ctx.session)
        if lost := before.skipped.keys() - values.keys() or before.details.get("notes"):
            raise ScriptError(
                f"Writing {path.name} again would change what it holds ({', '.join(lost)}). "
                "Save to another file."
            )
        values = before.values | values
    if path.suffix.lower() == ".npz":
        storage.store(path, Archive("export", values))
    else:
        storage.store_mat(path, values)


def _iris() -> dict[str, Value]:
    return dict(zip(("irisInputs", "irisTargets"), datasets.iris_dataset(), strict=True))


def _fisheriris() -> dict[str, Value]:
    P, T = datasets.iris_dataset()
    species = datasets.sample_labels("iris", T)
    return {"meas": P.T, "species": cell(species).T}


_BUILT_IN = {"iris_dataset": _iris, "fisheriris": _fisheriris}


@command("s = load(file,name,...)", "x = 1:3; save lab x; clear; load lab")
def load(ctx: Context, *args: Value) -> Value:
    """Read variables from an .npz file or a MAT-file into the workspace, or into the struct s.
    A file of numbers gives one matrix, under the file's name.
    iris_dataset and fisheriris are built in."""
    (file, *names), _ = _words(args, ("-ascii", "-mat"))
    path = ctx.session.existing(file, ".npz", ".mat")
    if file in _BUILT_IN and not path.exists():
        kind, values = "mat", _chosen(_BUILT_IN[file](), names, file)
    elif (kind := kind_of(path)) in ("text", "workbook"):
        matrix = normalise(read_numbers(path, Choices(), strict=True))
        values = {storage.as_name(path.stem, {}, "X"): matrix}
    else:
        archive = storage.fetch(path, ctx.session)
        for key in archive.skipped.keys() & names:
            raise ScriptError(archive.skipped[key])
        for key in matching(archive.skipped, names):
            ctx.session.note(archive.skipped[key])
        available = {name: each.value for name, each in storage.contents(archive).items()}
        values = _chosen(available, names, path.name)
        for note in archive.details.get("notes", ()):
            if note.split()[0] in values:
                ctx.session.note(note)
    if not ctx.nargout:
        ctx.scope.update(values)
        return None
    return values if kind in ("npz", "mat") or not values else values.popitem()[1]
