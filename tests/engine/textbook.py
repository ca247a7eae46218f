"""The rules as a textbook writes them, one sample at a time, to check the engine against."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from nntool import TimeSeries, newlin


def tapped(steps, delays, states):
    """For each time step, [p(t-d1); p(t-d2); ...]."""
    line = [*states, *steps]
    return [np.vstack([line[len(states) + t - d] for d in delays]) for t in range(len(steps))]


def update(W, b, p, t, rates):
    """One Widrow-Hoff update from the columns of p, and the errors before it."""
    e = t - (W @ p + b)
    return W + rates[0] * e @ p.T, b + rates[1] * e.sum(axis=1, keepdims=True), e


def batch(W, b, P, T, rates, epochs):
    """The weights after `epochs`, and the mse before each epoch and after the last."""
    curve = []
    for _ in range(epochs):
        W, b, e = update(W, b, P, T, rates)
        curve.append(np.mean(e**2))
    return W, b, [*curve, np.mean((T - W @ P - b) ** 2)]


def sweep(W, b, inputs, targets, rates):
    errors = []
    for p, t in zip(inputs, targets, strict=True):
        W, b, e = update(W, b, p, t, rates)
        errors.append(e)
    return W, b, errors


class Case:
    """A layer with random weights, and random sequences for it."""

    def __init__(self, seed, inputs, outputs, steps, width, delays, bias, bias_share):
        normal = np.random.default_rng(seed).standard_normal
        self.P, self.T = normal((steps, inputs, width)), normal((steps, outputs, width))
        self.Pi = normal((max(delays), inputs, width))
        self.W, self.b = normal((outputs, inputs * len(delays))), normal((outputs, 1)) * bias
        self.stacks = tapped(self.P, delays, self.Pi)
        self.data = TimeSeries(self.P), TimeSeries(self.T), TimeSeries(self.Pi)
        rate = 0.3 / (np.sum(np.square(self.stacks)) + steps * width)
        self.rates = rate, rate * bias_share * bias
        net = newlin([[-1, 1]] * inputs, outputs, delays).with_weights(self.W, self.b)
        rated = zip(net.weights.items(), self.rates, strict=True)
        weights = {slot: replace(w, learn_param={"lr": lr}) for (slot, w), lr in rated}
        self.net = replace(net, weights=weights).with_bias(bias)


cases = st.builds(
    Case,
    seed=st.integers(0, 2**32),
    inputs=st.sampled_from([1, 2, 3, 20]),
    outputs=st.integers(1, 3),
    steps=st.sampled_from([1, 2, 5, 31, 32, 33, 70, 230]),
    width=st.sampled_from([1, 1, 3]),
    delays=st.lists(st.integers(0, 4), min_size=1, max_size=3, unique=True),
    bias=st.booleans(),
    bias_share=st.sampled_from([1, 1, 0.25, 0]),
)


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-11)


def assert_weights(net, W, b):
    assert_close(net.IW[0], W)
    assert_close(0 if net.b[0] is None else net.b[0], b)
