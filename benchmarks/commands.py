"""Typed commands beside the same work from Python, and `nntool run` beside starting numpy."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Job, Row, milliseconds, regression
from nntool import adapt, con2seq, mse, newlin, newlind, sim, train
from nntool.workbench.workbench import Workbench

MAIN = Path(__file__).resolve().parents[1] / "main.py"
GRID_LOOP = """
for i = 1:51
  net.IW{1} = i/100;
  for j = 1:51
    net.b{1} = j/100; e(i,j) = mse(T - sim(net,P));
  end
end"""


def _typed(bench: Workbench, text: str) -> None:
    if error := bench.run(text).error:
        raise error


def _rows_for(samples: int, inputs: int) -> Iterator[Row]:
    P, T = regression(samples, inputs)
    lr, bench = 0.01 / P.size, Workbench(lambda event: None)
    bench.session.variables.update(P=P, T=T)
    _typed(bench, f"net = newlin(P,1,0,{lr}); p = con2seq(P); t = con2seq(T);")
    net = newlin(P, 1, 0, lr)
    jobs: dict[str, Job] = {
        "a = newlind(P,T);": partial(newlind, P, T),
        "a = train(net,P,T);": partial(train, net, P, T),
        "a = adapt(net,p,t);": partial(adapt, net, con2seq(P), con2seq(T)),
    }
    size = f"{samples:,} x {inputs}"
    for text, job in jobs.items():
        ours = milliseconds(partial(_typed, bench, text))
        yield Row(f"`{text}`", size, ours, "our Python API", milliseconds(job))
    if inputs == 1:
        ours = milliseconds(partial(_typed, bench, GRID_LOOP))

        def grid() -> list[float]:
            pairs = ((i / 100, j / 100) for i in range(1, 52) for j in range(1, 52))
            return [mse(T, sim(net.with_weights(w, b), P)) for w, b in pairs]

        yield Row("51 x 51 loop over `sim`", size, ours, "our Python API", milliseconds(grid))


def rows() -> Iterator[Row]:
    yield from _rows_for(12, 1)
    yield from _rows_for(100_000, 10)
    with TemporaryDirectory() as folder:
        (script := Path(folder) / "one.m").write_text("x = 1;")
        ours, theirs = (
            milliseconds(partial(subprocess.check_call, [sys.executable, *words]), 2)
            for words in ([str(MAIN), "run", str(script)], ["-c", "import numpy"])
        )
    yield Row("`nntool run`", "one line", ours, "`import numpy`", theirs)
