"""A network as an equation, a spreadsheet formula or a numpy function."""

import keyword
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from nntool.engine.errors import NNToolError
from nntool.engine.network import BIAS, INPUT, Network, Slot

FORMS = {"equation": "Equation", "spreadsheet": "Spreadsheet Formula", "numpy": "NumPy Function"}
MAX_WEIGHTS = 100_000
MAX_SHEET_FORMULA = 8192  # Excel's limit


class Spelling(NamedTuple):
    """A transfer function of {n}. The sheet's form has no separators, which differ by country."""

    numpy: str
    sheet: str


SPELLINGS = {
    "purelin": Spelling("{n}", "{n}"),
    "logsig": Spelling("(1 + np.tanh({n} / 2)) / 2", "(1+TANH(({n})/2))/2"),
    "tansig": Spelling("np.tanh({n})", "TANH({n})"),
    "hardlim": Spelling("np.where({n} >= 0, 1.0, 0.0)", "1*({n}>=0)"),
    "hardlims": Spelling("np.where({n} >= 0, 1.0, -1.0)", "2*({n}>=0)-1"),
    "poslin": Spelling("np.maximum({n}, 0)", "({n})*({n}>0)"),
    "satlin": Spelling("np.clip({n}, 0, 1)", "({n})*({n}>0)*({n}<1)+({n}>=1)"),
    "satlins": Spelling("np.clip({n}, -1, 1)", "({n})*({n}>-1)*({n}<1)+({n}>=1)-({n}<=-1)"),
    "radbas": Spelling("np.exp(-({n} ** 2))", "EXP(0-({n})^2)"),
}


def numbered(letter: str, size: int) -> list[str]:
    return [letter] if size == 1 else [f"{letter}{i + 1}" for i in range(size)]


def input_names(net: Network) -> list[str]:
    """What each column of IW multiplies: p, p2, p(t-1)..."""
    names = numbered("p", net.input_size)
    if net.delays == (0,):
        return names
    return [f"{name}(t{-delay or ''})" for delay in net.delays for name in names]


def signal_names(net: Network) -> list[list[str]]:
    """The inputs' names, then each layer's outputs'."""
    hidden = enumerate(net.layers[:-1], 1)
    layers = [[f"h{n}_{i + 1}" for i in range(layer.size)] for n, layer in hidden]
    return [input_names(net), *layers, numbered("a", net.output_size)]


def terms(
    net: Network, layer: int, neuron: int, signals: Sequence[Sequence[str]]
) -> list[tuple[float, str]]:
    """One neuron's weights, each with the signal it multiplies. The bias has none."""
    return [
        pair
        for slot, weight in net.weights.items()
        if slot.layer == layer
        for pair in zip(
            weight.values[neuron].tolist(),
            [""] if slot.source == BIAS else signals[slot.source],
            strict=True,
        )
    ]


def _sum(pairs: Iterable[tuple[float, str]], number: Callable[[float], str], gap: str) -> str:
    text = ""
    for value, name in pairs:
        sign = f"{gap}{'-' if value < 0 else '+'}{gap}" if text else "-" * (value < 0)
        text += sign + number(abs(value)) + (f"*{name}" if name else "")
    return text


def net_input(
    net: Network,
    layer: int,
    neuron: int,
    signals: Sequence[Sequence[str]],
    number: Callable[[float], str],
    gap: str,
) -> str:
    pairs = terms(net, layer, neuron, signals)
    if net.layers[layer - 1].kind == "dot":
        return _sum(pairs, number, gap)
    squares = (f"({name}{'+' if c < 0 else '-'}{number(abs(c))})^2" for c, name in pairs if name)
    width = _sum([pair for pair in pairs if not pair[1]] or [(1.0, "")], number, gap)
    return f"{width}*({f'{gap}+{gap}'.join(squares)})^(1/2)"


def _exact(value: float) -> str:
    return repr(value).removesuffix(".0")


def _check(net: Network) -> None:
    if not net.is_configured:
        raise NNToolError("This network has no sizes yet. Train or configure it first.")
    if len(net.vector()) > MAX_WEIGHTS:
        raise NNToolError(f"A formula can hold {MAX_WEIGHTS:,} weights. Export this one as .npz.")


def equation(net: Network, number: Callable[[float], str] = _exact) -> str:
    """One line per neuron, in MATLAB's syntax."""
    _check(net)
    names, lines = signal_names(net), []
    for index, layer in enumerate(net.layers, 1):
        for neuron, name in enumerate(names[index]):
            total = net_input(net, index, neuron, names, number, " ")
            linear = layer.transfer_fcn == "purelin"
            lines.append(f"{name} = {total if linear else f'{layer.transfer_fcn}({total})'}")
    return "\n".join(lines)


def _column_name(index: int) -> str:
    return (_column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def first_sheet_row(net: Network) -> int:
    """Under a heading row, and under the rows that the delays look back on."""
    return 2 + max(net.delays)


def spreadsheet(net: Network, decimal_mark: str = ".") -> str:
    """For samples in rows, with the inputs from column A. One cell per output, split by tabs."""
    _check(net)
    row, columns = first_sheet_row(net), range(net.input_size)
    signals = [[f"{_column_name(i)}{row - delay}" for delay in net.delays for i in columns]]

    def number(value: float) -> str:
        return _exact(value).upper().replace(".", decimal_mark)

    for index, layer in enumerate(net.layers, 1):
        totals = (net_input(net, index, i, signals, number, "") for i in range(layer.size))
        cells = [SPELLINGS[layer.transfer_fcn].sheet.format(n=total) for total in totals]
        if max(map(len, cells)) >= MAX_SHEET_FORMULA:
            raise NNToolError(
                f"This needs more than a cell's {MAX_SHEET_FORMULA:,} characters. "
                "Copy it as a numpy function."
            )
        signals.append([f"({cell})" for cell in cells])
    return "\t".join(f"={cell}" for cell in cells)


def _variable(slot: Slot) -> str:
    return slot.kind + (f"{slot.layer}_{slot.source}" if slot.kind == "LW" else str(slot.layer))


def numpy_function(net: Network, name: str) -> str:
    """The source of a Python function that needs nothing but numpy."""
    _check(net)
    name = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII) or "network"
    name += "_" * (keyword.iskeyword(name) or name in ("np", "float"))
    depth, size = max(net.delays), net.input_size
    body = [f'"""P is {size} x Q, one sample per column. Gives {net.output_size} x Q."""']
    if depth:
        body = [f'"""P is {size} x Q, a column per step. Pi is {size} x {depth}, oldest first."""']
    body.append(
        f"a0 = np.asarray(P, dtype=float).reshape({size}, -1)"
        if size == 1
        else "a0 = np.asarray(P, dtype=float)"
    )
    if size > 1:
        body.append("a0 = a0[:, None] if a0.ndim == 1 else a0")
    if depth:
        shape = f"({size}, {depth})"
        body += [
            f"line = np.hstack([np.zeros({shape}) if Pi is None else np.reshape(Pi, {shape}), a0])",
            f"a0 = np.vstack([line[:, {depth} - d : line.shape[1] - d] for d in {net.delays}])",
        ]
    for slot, weight in net.weights.items():
        body += [
            f"{_variable(slot)} = np.array([",
            *(f"    {r}," for r in weight.values.tolist()),
            "])",
        ]
    for index, layer in enumerate(net.layers, 1):
        parts = [
            _variable(slot) + (f" @ a{slot.source}" if slot.source >= INPUT else "")
            for slot in net.weights
            if slot.layer == index
        ]
        if layer.kind == "radial":
            distance = f"np.linalg.norm(IW{index}[:, :, None] - a0, axis=1)"
            parts = [" * ".join([distance, *parts[1:]])]
        output = SPELLINGS[layer.transfer_fcn].numpy.format(n=f"n{index}")
        body.append(f"n{index} = {' + '.join(parts)}")
        body.append(f"return {output}" if index == len(net.layers) else f"a{index} = {output}")
    heading = f"import numpy as np\n\n\ndef {name}(P{', Pi=None' * bool(depth)}):"
    return "\n    ".join([heading, *body]) + "\n"


def written(net: Network, form: str, name: str, decimal_mark: str = ".") -> str:
    """`form` is one of FORMS."""
    if form == "spreadsheet":
        return spreadsheet(net, decimal_mark)
    return numpy_function(net, name) if form == "numpy" else equation(net)
