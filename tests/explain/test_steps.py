import re

import numpy as np
import pytest

from nntool import learning_path, newadaline, newlin, newlogistic
from nntool.explain.steps import step_lines

P, T = [[1, 2, 2, 3], [2, 1, 3, 1]], [4, 5, 7, 7]


def test_a_sample_step_reads_like_the_textbook():
    playback = learning_path(newlin([[0, 3]] * 2, 1, 0, 0.1), P, T, by_sample=True, epochs=1)
    lines = step_lines(playback, 2)
    assert lines[0].startswith("Epoch 1, sample 2")
    assert "Layer 1 n = 0.4 × 2 + 0.8 × 1 + 0.4 = 2" in lines
    assert "Error   e = t − a = 5 − 2 = 3" in lines
    assert lines[-6:-4] == ["Δw1 = lr × e × p1 = 0.1 × 3 × 2 = 0.6", " w1 = 0.4 + 0.6 = 1"]


@pytest.mark.parametrize("by_sample", [False, True])
@pytest.mark.parametrize("bias", [False, True])
def test_every_printed_sum_is_true(by_sample, bias):
    random = np.random.default_rng(2)
    net = newlin([[0, 1]] * 2, 2, 0, 0.02).with_bias(bias)
    inputs, targets = random.normal(size=(2, 2, 5))
    playback = learning_path(net, inputs, targets, by_sample=by_sample, epochs=3)
    text = "\n".join(line for k in range(1, len(playback)) for line in step_lines(playback, k))
    sums = re.findall(r"= ([-\d(][-+−×().\de ]+) = (\S+)$", text, re.MULTILINE)
    assert len(sums) >= 3 * 2 * len(net.vector())
    for left, right in sums:
        value = eval(left.replace("×", "*").replace("−", "-"))
        assert value == pytest.approx(float(right), abs=3e-5), left


@pytest.mark.parametrize(("make", "share"), [(newadaline, "2/4"), (newlogistic, "1/4")])
def test_a_gradient_step_shows_its_average(make, share):
    playback = learning_path(make(P, [0, 0, 1, 1]), P, [0, 0, 1, 1], lr=0.01, epochs=2)
    text = "\n".join(step_lines(playback, 2))
    left, change = re.search(rf"Δw1 = lr × {share} × Σ\(e × p1\)\s+= (.*) = (\S+)", text).groups()
    moved = np.diff(playback.vectors[1:3, 0]).item()
    assert [eval(left.replace("×", "*")), float(change)] == pytest.approx([moved] * 2, rel=1e-4)


def test_tracesample_follows_the_delay_line(bench):
    bench.ok("net = newlin([0 10],1,0:2); net.IW{1} = [7 8 9];")
    assert bench.ok("tracesample(net,{3 4 5},2,{0 71 0},{1 2})").splitlines() == [
        "Input   p(t) = 4, p(t-1) = 3, p(t-2) = 2",
        "Layer 1 n = 7 × 4 + 8 × 3 + 9 × 2 + 0 = 70",
        "        a = purelin(70) = 70",
        "Error   e = t − a = 71 − 70 = 1",
    ]
