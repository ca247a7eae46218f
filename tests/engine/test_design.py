"""newlind against certified values, exact arithmetic and other solvers."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nntool import NNToolWarning, con2seq, minmax, newlind, sim
from tests.engine.textbook import assert_close, tapped

# NIST Statistical Reference Datasets, Longley: employment, then its six predictors.
LONGLEY = np.array(
    """
    60323 83.0 234289 2356 1590 107608 1947     61122 88.5 259426 2325 1456 108632 1948
    60171 88.2 258054 3682 1616 109773 1949     61187 89.5 284599 3351 1650 110929 1950
    63221 96.2 328975 2099 3099 112075 1951     63639 98.1 346999 1932 3594 113270 1952
    64989 99.0 365385 1870 3547 115094 1953     63761 100.0 363112 3578 3350 116219 1954
    66019 101.2 397469 2904 3048 117388 1955    67857 104.6 419180 2822 2857 118734 1956
    68169 108.4 442769 2936 2798 120445 1957    66513 110.8 444546 4681 2637 121950 1958
    68655 112.6 482704 3813 2552 123366 1959    69564 114.2 502601 3931 2514 125368 1960
    69331 115.7 518173 4806 2572 127852 1961    70551 116.9 554894 4007 2827 130081 1962
    """.split(),
    dtype=float,
).reshape(16, 7)
CERTIFIED = [
    15.0618722713733,
    -0.358191792925910e-01,
    -2.02022980381683,
    -1.03322686717359,
    -0.511041056535807e-01,
    1829.15146461355,
    -3482258.63459582,
]
# Above 200 samples the Gram matrix is tried first; the last size takes several blocks.
SIZES = [30, 200, 201, 45_000]


def layer(net):
    return np.hstack([net.IW[0], net.b[0]])


def with_ones(P):
    return np.vstack([P, np.ones(P.shape[1])])


def exact(P, t):
    with mpmath.workdps(90):
        A = mpmath.matrix(with_ones(P).tolist())
        return [float(x) for x in mpmath.lu_solve(A * A.T, A * mpmath.matrix(t.tolist()))]


@pytest.mark.parametrize("copies", [1, 20, 2000])
def test_longley_to_ten_digits(copies):
    data = np.tile(LONGLEY.T, copies)
    np.testing.assert_allclose(newlind(data[1:], data[0]).vector(), CERTIFIED, rtol=1e-10)


@pytest.mark.parametrize("samples", [200, 201])
@pytest.mark.parametrize(("degree", "tolerance"), [(2, 1e-13), (5, 1e-11), (6, 1e-10), (9, 1e-8)])
def test_polynomials_against_exact_arithmetic(samples, degree, tolerance):
    x = np.linspace(0, 1, samples)
    P, t = np.array([x**k for k in range(1, degree + 1)]), np.sin(7 * x) + np.cos(3 * x)
    np.testing.assert_allclose(newlind(P, t).vector(), exact(P, t), rtol=tolerance)


@pytest.mark.parametrize("samples", [30, 201])
@pytest.mark.parametrize("offset", [1e6, 1e9, 1e12])
def test_inputs_far_from_zero(samples, offset):
    normal = np.random.default_rng(0).standard_normal
    P = normal((2, samples))
    t = [2, -3] @ P + normal(samples)
    np.testing.assert_allclose(newlind(P + offset, t).vector(), exact(P + offset, t), rtol=1e-11)


@pytest.mark.parametrize("samples", SIZES)
@pytest.mark.parametrize("scales", [(1e-200, 1e-200), (1e200, 1e200), (1e-100, 1e100), (1e-155, 1)])
def test_units_do_not_matter(samples, scales):
    normal = np.random.default_rng(0).standard_normal
    P, T = normal((2, samples)), normal((1, samples))
    assert_close(layer(newlind(P * np.c_[list(scales)], T)) * [*scales, 1], layer(newlind(P, T)))


@pytest.mark.parametrize("samples", SIZES)
@pytest.mark.parametrize("order", "CF")
def test_agrees_with_scikit_learn(samples, order):
    from sklearn.linear_model import LinearRegression

    normal = np.random.default_rng(samples).standard_normal
    P, T = np.asarray(normal((5, samples)) + 3, order=order), normal((2, samples))
    net, peer = newlind(P, T), LinearRegression().fit(P.T, T.T)
    assert_close(layer(net), np.c_[peer.coef_, peer.intercept_])
    assert np.array_equal(net.ranges, minmax(P))


REDUNDANT = {
    "constant": lambda P: np.full(P.shape[1], 0.1),
    "zero": lambda P: np.zeros(P.shape[1]),
    "duplicate": lambda P: P[0],
    "combination": lambda P: 0.3 * P[0] - 7 * P[1] + 2,
}


@pytest.mark.parametrize("samples", SIZES)
@pytest.mark.parametrize("kind", REDUNDANT)
def test_a_redundant_input_gives_the_least_norm(samples, kind):
    normal = np.random.default_rng(3).standard_normal
    P, T = normal((2, samples)) + 5, normal((2, samples))
    P = np.vstack([P, REDUNDANT[kind](P)])
    with pytest.warns(NNToolWarning, match="chose the smallest"):
        net = newlind(P, T)
    assert_close(layer(net), T @ np.linalg.pinv(with_ones(P), 1e-12))


@given(st.integers(0, 2**32), st.integers(1, 8), st.integers(0, 30))
def test_too_few_samples_give_the_least_norm(seed, samples, more_inputs):
    normal = np.random.default_rng(seed).standard_normal
    P, T = normal((samples + more_inputs, samples)), normal((2, samples))
    with pytest.warns(NNToolWarning, match="chose the smallest"):
        net = newlind(P, T)
    assert_close(layer(net), T @ np.linalg.pinv(with_ones(P)))


@pytest.mark.parametrize("samples", [30, 300])
@pytest.mark.parametrize("constant", [1e-12, 1e9, 1e15])
def test_a_constant_input_of_any_size_does_not_spoil_the_fit(samples, constant):
    normal = np.random.default_rng(4).standard_normal
    P, T = normal((2, samples)), normal((1, samples))
    wider = np.insert(P, 1, constant, axis=0)
    with pytest.warns(NNToolWarning):
        net = newlind(wider, T)
    w1, w2, b = newlind(P, T).vector()
    share = b / (1 + constant**2)
    assert_close(net.vector(), [w1, share * constant, w2, share])
    assert_close(sim(net, wider), sim(newlind(P, T), P))


@pytest.mark.parametrize("samples", [30, 300])
@pytest.mark.parametrize(("offset", "scale"), [(1e7, 1), (0, 1e-12), (0, 1e12)])
def test_a_duplicate_shares_its_weight_whatever_the_other_input_is(samples, offset, scale):
    normal = np.random.default_rng(5).standard_normal
    P, T = normal((2, samples)), normal((1, samples))
    P[1] = P[1] * scale + offset
    with pytest.warns(NNToolWarning):
        net = newlind(P[[0, 1, 0]], T)
    w1, w2, b = newlind(P, T).vector()
    np.testing.assert_allclose(net.vector(), [w1 / 2, w2, w1 / 2, b], rtol=1e-6)


def test_delay_states_give_a_filter():
    normal = np.random.default_rng(6).standard_normal
    P, Pi, W = normal((2, 40)), normal((2, 2)), normal((1, 6))
    T = W @ np.hstack(tapped(con2seq(P), (0, 1, 2), con2seq(Pi))) + 0.5
    net = newlind(con2seq(P), con2seq(T), con2seq(Pi))
    assert net.delays == (0, 1, 2)
    assert_close(layer(net), np.c_[W, 0.5])


@pytest.mark.parametrize("share", [1e-4, 1e-8, 1e-12])
def test_an_input_that_barely_takes_part_in_a_redundancy(share):
    normal = np.random.default_rng(7).standard_normal
    P, T = normal((3, 30)), normal((1, 30))
    P = np.vstack([P, P[0] + share * P[1]])
    with pytest.warns(NNToolWarning):
        net = newlind(P, T)
    assert_close(layer(net), T @ np.linalg.pinv(with_ones(P), 1e-13))
