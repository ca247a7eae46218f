"""Loops in the command language beside GNU Octave, where that is installed."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Row
from nntool.workbench.workbench import Workbench

SURFACE = """function e = surface_of(net,in,tgt)
w = 0:0.01:0.5; b = 1:0.01:1.5;
for i = 1:length(w)
  net.IW{1} = w(i);
  for j = 1:length(b)
    net.b{1} = b(j);
    e(i,j) = mse(tgt - sim(net,in));
  end
end
"""
STAND_INS = {
    "sim": "function y = sim(net,p)\ny = net.IW{1}*p + net.b{1};\n",
    "mse": "function s = mse(e)\ns = sum(e(:).^2)/numel(e);\n",
}
JOBS = [
    ("Scalar loop", "1,000,000", "s = 0; for i = 1:1e6, s = s + i*i/2; end"),
    ("While with a branch", "1,000,000",
     "s = 0; k = 0; while k < 1e6, k = k+1; if mod(k,3) == 0, s = s+sqrt(k); end, end"),
    ("Indexed assignment", "1,000,000", "x = zeros(1,1e6); for i = 2:1e6, x(i) = x(i-1)+i; end"),
    ("Growing by `x(end+1)`", "100,000", "x = []; for i = 1:1e5, x(end+1) = i; end"),
    ("Growing by `[x i]`", "100,000", "x = []; for i = 1:1e5, x = [x i]; end"),
    ("Small matrices", "20,000",
     "w = [0 0]; P = rand(2,2e4); for i = 1:2e4, e = 1-w*P(:,i); w = w+0.1*e*P(:,i)'; end"),
    ("The handout's `suppres`", "51 x 51", "e = surface_of(net,1:12,rand(1,12));"),
]  # fmt: skip


def rows() -> Iterator[Row]:
    if not shutil.which("octave-cli"):
        return
    with TemporaryDirectory() as here, TemporaryDirectory() as there:
        for folder in here, there:
            (Path(folder) / "surface_of.m").write_text(SURFACE)
        for name, text in STAND_INS.items():
            (Path(there) / f"{name}.m").write_text(text)
        bench = Workbench(lambda event: None, Path(here))
        bench.run("net = newlin([1 12],1);")
        for task, size, code in JOBS:
            timed = f"best = Inf; for r = 1:3, t = tic; {code}, best = min(best,toc(t)); end"
            if error := bench.run(timed).error:
                raise error
            script = f"net.IW = {{0}}; net.b = {{0}}; {timed}, printf('%g',best)"
            command = ["octave-cli", "-qf", "--eval", script]
            theirs = subprocess.run(command, cwd=there, capture_output=True, check=True).stdout
            ours = bench.state.variables["best"]
            yield Row(task, size, 1000 * ours, "Octave", 1000 * float(theirs))
