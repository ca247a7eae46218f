import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from nntool import NNToolError, NNToolWarning, TimeSeries, con2seq, errsurf, newlind, seq2con, sim

# Longley (1967), as in NIST's Statistical Reference Datasets: employment, then six predictors.
LONGLEY = np.array(
    [
        [60323, 83.0, 234289, 2356, 1590, 107608, 1947],
        [61122, 88.5, 259426, 2325, 1456, 108632, 1948],
        [60171, 88.2, 258054, 3682, 1616, 109773, 1949],
        [61187, 89.5, 284599, 3351, 1650, 110929, 1950],
        [63221, 96.2, 328975, 2099, 3099, 112075, 1951],
        [63639, 98.1, 346999, 1932, 3594, 113270, 1952],
        [64989, 99.0, 365385, 1870, 3547, 115094, 1953],
        [63761, 100.0, 363112, 3578, 3350, 116219, 1954],
        [66019, 101.2, 397469, 2904, 3048, 117388, 1955],
        [67857, 104.6, 419180, 2822, 2857, 118734, 1956],
        [68169, 108.4, 442769, 2936, 2798, 120445, 1957],
        [66513, 110.8, 444546, 4681, 2637, 121950, 1958],
        [68655, 112.6, 482704, 3813, 2552, 123366, 1959],
        [69564, 114.2, 502601, 3931, 2514, 125368, 1960],
        [69331, 115.7, 518173, 4806, 2572, 127852, 1961],
        [70551, 116.9, 554894, 4007, 2827, 130081, 1962],
    ]
).T
CERTIFIED = [
    *(15.0618722713733, -0.358191792925910e-01, -2.02022980381683, -1.03322686717359),
    *(-0.511041056535807e-01, 1829.15146461355, -3482258.63459582),
]
COUNTS = st.sampled_from([9, 150, 700, 9000])  # on both sides of each change of method


def with_ones(P):
    return np.vstack([P, np.ones(P.shape[1])])


def exact(P, T):
    with mpmath.workdps(80):
        X = mpmath.matrix(with_ones(P).tolist())
        return [float(x) for x in mpmath.lu_solve(X * X.T, X * mpmath.matrix(T.tolist()))]


@pytest.mark.parametrize("copies", [1, 50])
def test_longley_to_ten_digits(copies):
    data = np.tile(LONGLEY, copies)
    np.testing.assert_allclose(newlind(data[1:], data[0]).vector(), CERTIFIED, rtol=1e-10)


@pytest.mark.parametrize(("count", "degree", "digits"), [(21, 5, 9), (400, 5, 9), (400, 9, 5)])
def test_polynomials_against_exact_arithmetic(count, degree, digits):
    x = np.linspace(3, 9, count)
    P = x ** np.arange(1, degree + 1)[:, None]
    T = np.cos(x) + np.random.default_rng(0).normal(size=count) / 100
    np.testing.assert_allclose(newlind(P, T).vector(), exact(P, T), rtol=10.0**-digits)


@given(st.integers(0, 999), COUNTS, st.integers(1, 5), st.integers(1, 3))
def test_agrees_with_scikit_learn(seed, count, inputs, outputs):
    random = np.random.default_rng(seed)
    P, T = random.normal(3, 1, (inputs, count)), random.normal(size=(outputs, count))
    net, peer = newlind(P, T), LinearRegression().fit(P.T, T.T)
    np.testing.assert_allclose(net.IW[0], peer.coef_, atol=1e-10)
    np.testing.assert_allclose(net.b[0][:, 0], peer.intercept_, atol=1e-9)
    assert net.ranges.tolist() == np.c_[P.min(axis=1), P.max(axis=1)].tolist()


@given(
    st.integers(0, 999),
    COUNTS | st.integers(1, 3),
    st.sampled_from(["copy", "constant", "zero", "sum", "one-hot"]),
)
def test_undetermined_data_give_the_least_norm(seed, count, flaw):
    random = np.random.default_rng(seed)
    P, T = random.normal(1, 2, (3, count)), random.normal(size=(2, count))
    flag = (P[0] > 1).astype(float)
    extra = {
        "copy": [P[0]],
        "constant": [0 * P[0] + 0.1],
        "zero": [0 * P[0]],
        "sum": [P[0] / 3 + 7 * P[1] - 2],
        "one-hot": [flag, 1 - flag],
    }
    P = np.vstack([P, *extra[flaw]])
    with pytest.warns(NNToolWarning, match="smallest"):
        net = newlind(P, T)
    expected = T @ np.linalg.pinv(with_ones(P), 1e-11)
    np.testing.assert_allclose(np.hstack([net.IW[0], net.b[0]]), expected, atol=1e-9)


@pytest.mark.parametrize("count", [20, 5000])
@pytest.mark.parametrize(("scale", "offset"), [(1e-200, 0), (1e200, 0), (1e-9, 0), (1, 1.7e12)])
def test_scale_and_offset_cost_no_digits(count, scale, offset):
    x = np.arange(count, dtype=float)
    net = newlind(scale * x + offset, 3 * x + 2)
    assert net.IW[0].item() == pytest.approx(3 / scale, rel=1e-11)


def test_delay_states_recover_a_filter():
    x = np.random.default_rng(1).normal(size=300)
    d = np.convolve(x, [0.5, -0.8, 0.3])[:300] + 2
    P, Pi = con2seq(x[2:]), TimeSeries(x[:2])
    net = newlind(P, con2seq(d[2:]), Pi)
    assert net.vector() == pytest.approx([0.5, -0.8, 0.3, 2])
    assert seq2con(sim(net, P, Pi))[0] == pytest.approx(d[2:])


@pytest.mark.parametrize("count", [5, 5000])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (-np.inf, "-Inf")])
def test_a_gap_is_named_by_position(count, value, word):
    P, T = np.random.default_rng(0).normal(size=(2, 2, count))
    T[1, count - 2] = value
    with pytest.raises(NNToolError, match=f"T has {word} at row 2, column {count - 1}"):
        newlind(P, T)
    with pytest.raises(NNToolError, match=f"P has {word} at row 2"):
        newlind(T, P)


@pytest.mark.parametrize("name", ["purelin", "logsig"])
@pytest.mark.parametrize("count", [1, 7, 600])
def test_errsurf_matches_a_double_loop(name, count):
    p, t = np.random.default_rng(3).normal(size=(2, count))
    f = {"purelin": lambda n: n, "logsig": lambda n: 1 / (1 + np.exp(-n))}[name]
    ws, bs = np.linspace(-2, 2, 5), np.linspace(-1, 3, 4)
    expected = [[np.sum((t - f(w * p + b)) ** 2) for w in ws] for b in bs]
    np.testing.assert_allclose(errsurf(p, t, ws, bs, name), expected, rtol=1e-11)
