"""Name-value arguments, such as 'Sheet',2."""

from collections.abc import Sequence

from nntool.engine.errors import suggestion
from nntool.language.errors import ScriptError
from nntool.language.values import Value, to_text


def named_options(command: str, pairs: Sequence[Value], known: Sequence[str]) -> dict[str, Value]:
    """Under the spelling in `known`, whatever the letter case."""
    if len(pairs) % 2:
        raise ScriptError(f"The options of {command} come in pairs, such as '{known[0]}',value.")
    spellings, found = {name.lower(): name for name in known}, {}
    for given, value in zip(pairs[::2], pairs[1::2], strict=True):
        if (name := to_text(given, "An option's name")).lower() not in spellings:
            way_out = suggestion(name, known) or f" It takes: {', '.join(known)}."
            raise ScriptError(f"{command} has no option '{name}'.{way_out}")
        found[spellings[name.lower()]] = value
    return found
