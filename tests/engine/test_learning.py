from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nntool import (
    NNToolError,
    NNToolWarning,
    TimeSeries,
    adapt,
    con2seq,
    linearlayer,
    maxlinlr,
    mse,
    newlin,
    newlind,
    seq2con,
    sim,
    simulate,
    train,
)
from nntool.engine.monitor import Monitor, monitored_by
from nntool.engine.network import B1
from nntool.engine.training.record import Stop
from nntool.engine.training.trainers import TRAINERS
from tests.support import LAB_X, LAB_Y


def textbook_inputs(steps, states, delays, bias):
    """For each time step, the stacked delayed inputs."""
    line, depth = [*states, *steps], len(states)
    ones = [np.ones((1, steps[0].shape[1]))] * bias
    return [np.vstack([line[depth + t - d] for d in delays] + ones) for t in range(len(steps))]


@st.composite
def problems(draw):
    random = np.random.default_rng(draw(st.integers(0, 999)))
    R, S, Q = draw(st.integers(1, 3)), draw(st.integers(1, 2)), draw(st.sampled_from([1, 1, 3]))
    length, bias = draw(st.sampled_from([1, 2, 30, 250])), draw(st.booleans())
    delays = draw(st.sampled_from([[0], [1], [2, 0, 3]]))
    P, T, Pi = (
        random.normal(size=size) for size in [(length, R, Q), (length, S, Q), (max(delays), R, Q)]
    )
    X = textbook_inputs(P, Pi, delays, bias)
    net = newlin([[0, 1]] * R, S, delays).with_bias(bias)
    net = net.with_vector(random.normal(size=len(net.vector())))
    return net, (TimeSeries(P), TimeSeries(T), TimeSeries(Pi)), X, T


def matrix(net):
    return np.hstack([weight.values for weight in net.weights.values()])


@given(problems())
def test_sim_and_its_final_states(problem):
    net, (P, _, Pi), X, _ = problem
    result = simulate(net, P, Pi)
    np.testing.assert_allclose(list(result.Y), [matrix(net) @ x for x in X], atol=1e-12)
    assert np.array_equal(list(result.Pf), [*Pi, *P][len(P) :])


@given(problems(), st.sampled_from([0.1, 1.0, 1.9]), st.sampled_from([0, 1, 40]), st.booleans())
def test_batch_training_matches_a_plain_loop(problem, share, epochs, slower_bias):
    net, data, X, T = problem
    X, T, W = np.hstack(X), np.hstack(T), matrix(net)
    rates = np.full(len(X), share / np.linalg.norm(X, 2) ** 2)
    net = net.with_rate(rates[0])
    if slower_bias and B1 in net.weights:
        rates[-1] /= 3
        slow = replace(net.weights[B1], learn_param={"lr": rates[-1]})
        net = replace(net, weights={**net.weights, B1: slow})
    trained, record = train(net, *data, epochs=epochs, min_grad=0)
    for epoch in range(record.num_epochs + 1):
        E = T - W @ X
        assert record.perf[epoch] == pytest.approx(np.mean(E**2), rel=1e-9, abs=1e-20)
        assert record.gradient[epoch] == pytest.approx(
            np.linalg.norm(2 * E @ X.T / E.size), abs=1e-9
        )
        reached, W = W, W + rates * (E @ X.T)
    np.testing.assert_allclose(matrix(trained), reached, atol=1e-9)
    assert record.num_epochs == epochs or record.stop is Stop.GOAL


@given(problems(), st.integers(1, 3))
def test_adapt_matches_a_plain_loop(problem, passes):
    net, data, X, T = problem
    W, result = matrix(net), adapt(net, *data, lr=0.01, passes=passes)
    for _ in range(passes):
        errors = []
        for x, t in zip(X, T, strict=True):
            errors.append(t - W @ x)
            W = W + 0.01 * errors[-1] @ x.T
    np.testing.assert_allclose(matrix(result.net), W, atol=1e-11)
    np.testing.assert_allclose(list(result.E), errors, atol=1e-11)
    np.testing.assert_allclose(list(result.Y), T - errors, atol=1e-11)


def test_adapt_across_chunks_of_a_long_wide_signal():
    random = np.random.default_rng(0)
    P, T = random.normal(size=(150, 2000)), random.normal(size=2000)
    w = np.zeros(150)
    for p, t in zip(P.T, T, strict=True):
        w += 0.002 * (t - w @ p) * p
    net = adapt(newlin(P, 1, 0, 0.002).with_bias(False), con2seq(P), con2seq(T)).net
    np.testing.assert_allclose(net.vector(), w, atol=1e-12)


@pytest.mark.parametrize("name", TRAINERS)
def test_every_trainer_learns_repeats_and_changes_nothing_in_place(name):
    P = np.random.default_rng(0).uniform(-1, 1, (2, 20))
    T, kept = np.array([[1, -2]]) @ P + 0.5, P.copy()
    net = replace(linearlayer(0, 0.03), train_fcn=name)
    first, record = train(net, P, T, goal=1e-9, seed=4)
    assert record.stop is Stop.GOAL
    assert record.perf[-1] == pytest.approx(mse(T - sim(first, P)), rel=1e-5)
    assert record.perf[-2] > 1e-9
    assert np.array_equal(train(net, P, T, goal=1e-9, seed=4)[0].vector(), first.vector())
    assert not net.is_configured
    assert np.array_equal(P, kept)


def test_the_default_rate_gives_way_only_where_it_would_diverge():
    assert train(newlin([0, 1]), [1, 2, 3], [2, 4, 6])[1].lr == 0.01
    with pytest.warns(NNToolWarning, match="maxlinlr"):
        net, record = train(newlin([1, 12]), LAB_X, LAB_Y)
    assert record.lr == pytest.approx(maxlinlr(LAB_X, "bias"))
    assert train(net, [1, 2, 3], [2, 4, 6])[1].lr == 0.01


@pytest.mark.parametrize("name", TRAINERS)
@pytest.mark.parametrize("rate", [0.5, 1e30, 1e300])
def test_divergence_stops_with_finite_numbers(name, rate):
    with pytest.warns(NNToolWarning, match="largest stable rate"):
        net, record = train(replace(newlin([1, 12], 1, 0, rate), train_fcn=name), LAB_X, LAB_Y)
    assert record.diverged
    assert np.isfinite(record.perf).all()
    assert not net.vector().any()


def test_a_short_unstable_run_is_obeyed_and_explained():
    with pytest.warns(NNToolWarning, match=r"growing.*0\.00303"):
        net, record = train(newlin([1, 12], 1, 0, 0.01), LAB_X, LAB_Y, epochs=1)
    assert net.vector() == pytest.approx([0.01 * np.dot(LAB_X, LAB_Y), 0.01 * sum(LAB_Y)])
    assert record.stop is Stop.EPOCHS


@pytest.mark.parametrize("rate", [1.0, 1e200])
@pytest.mark.parametrize("copies", [1, 100])
def test_adapt_stops_before_it_overflows(rate, copies):
    P, T = con2seq(LAB_X * copies), con2seq(LAB_Y * copies)
    with pytest.warns(NNToolWarning, match=r"largest stable rate for every step is 0\.0137"):
        result = adapt(newlin([1, 12], 1, 0, rate), P, T, passes=5)
    assert result.record.diverged
    assert len(result.Y) == len(P)
    for values in seq2con(result.Y), result.net.vector(), result.record.perf:
        assert np.isfinite(values).all()


@pytest.mark.parametrize("name", ["trainb", "trainc"])
def test_a_validation_stop_returns_the_best_weights(name):
    net, held = replace(newlin([1, 12], 1, 0, 1e-5), train_fcn=name), np.divide(LAB_Y, 2)
    trained, record = train(net, LAB_X, LAB_Y, validation=(LAB_X, held), test=(LAB_X, LAB_Y))
    assert record.stop is Stop.VALIDATION
    assert record.num_epochs == record.best_epoch + 6 == record.vperf.argmin() + 6
    assert mse(held - sim(trained, LAB_X)) == pytest.approx(record.vperf.min())
    assert record.tperf == pytest.approx(record.perf)


def test_the_other_stop_reasons():
    net, data = newlin([1, 12], 1, 0, 0.001), (LAB_X, LAB_Y)
    assert train(net, *data, epochs=np.inf)[1].stop is Stop.GRADIENT
    assert train(net, *data, epochs=1e6, min_grad=0, time=0)[1].stop is Stop.TIME
    monitor = Monitor()
    monitor.stop_requested = True
    with monitored_by(monitor):
        stopped, record = train(net, *data, epochs=1e6, min_grad=0)
    assert record.stop is Stop.USER
    assert mse(LAB_Y - sim(stopped, LAB_X)) == pytest.approx(record.perf[-1])


def test_an_exact_fit_is_followed_far_down():
    P = np.random.default_rng(0).normal(size=(3, 1000))
    assert train(newlin(P, 1, 0, 5e-4), P, P.sum(axis=0), min_grad=0)[1].perf[-1] < 1e-26


NET = newlin([[0, 1]] * 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sim(NET, np.ones((5, 2))), "Samples go in columns"),
        (lambda: sim([1], [1]), "must be a network"),
        (lambda: sim(train(NET, [[1], [1]], 1), 1), "must be a network"),
        (lambda: sim(NET, [[1, 2], [3]]), "same length"),
        (lambda: sim(NET, "ab"), "real numbers"),
        (lambda: sim(NET, [[1j], [1]]), "real numbers"),
        (lambda: sim(NET, np.ones((2, 1)), [[1], [1]]), "has no delays"),
        (lambda: sim(linearlayer(), 1), "no sizes yet"),
        (lambda: newlind([], []), "empty"),
        (lambda: newlind([1, 2], [1, 2, 3]), "one target per input"),
        (lambda: newlind(con2seq([1, 2]), [1, 2]), "con2seq"),
        (lambda: newlin([0, 1], 1, 0.01), "delays"),
        (lambda: newlin([0, 1], 1, 0, -1), "lr must be"),
        (lambda: newlin([0, 1], 0), "neurons"),
        (lambda: train(NET, [[1], [1]], 1, epoch=3), "Did you mean epochs"),
        (lambda: train(NET, [[1], [np.nan]], 1), "NaN at row 2, column 1"),
        (lambda: train(NET, [[1], [1]], 1, validation=([1], [1])), "validation P"),
        (lambda: adapt(NET, TimeSeries([[1, 1], [1, np.inf]]), con2seq([1, 1])), "time step 2"),
        (lambda: TimeSeries([[1, 2], [1]]), "step 2"),
    ],
)
def test_mistakes_are_explained(call, cause):
    with pytest.raises(NNToolError, match=cause):
        call()
