"""Matrices and polynomials."""

import math

import numpy as np

from nntool.engine.data import Matrix, check_size
from nntool.language.errors import ScriptError
from nntool.language.operators import EPSILON, solve, solve_square
from nntool.language.values import Value, size_of, to_numbers, to_scalar, to_whole
from nntool.library.registry import Context, Topic

command = Topic("Linear algebra")


def _square(A: Value, name: str) -> Matrix:
    matrix = to_numbers(A)
    if matrix.shape[0] != matrix.shape[1]:
        way_out = " For other sizes use pinv." if name == "inv" else ""
        raise ScriptError(f"{name} needs a square matrix, not {size_of(A)}.{way_out}")
    return matrix


def _finite(A: Value, name: str) -> Matrix:
    matrix = to_numbers(A)
    if not np.isfinite(matrix).all():
        raise ScriptError(f"{name} cannot take NaN or Inf. Find them with isfinite.")
    return matrix


def _paired(x: Value, y: Value, name: str) -> tuple[Matrix, Matrix]:
    first, second = to_numbers(x).ravel("F"), to_numbers(y).ravel("F")
    if first.size != second.size:
        raise ScriptError(f"{name} needs equally many values, not {size_of(x)} and {size_of(y)}.")
    return first, second


@command("B = inv(A)", "inv([1 2; 3 4])")
def inv(A: Value) -> Value:
    """The inverse of a square matrix."""
    matrix = _square(A, "inv")
    return solve_square(matrix, np.eye(len(matrix))) if matrix.size else matrix


@command("B = pinv(A)", "pinv([1 2 3])")
def pinv(A: Value) -> Value:
    """The pseudoinverse, which gives least-squares answers of least norm."""
    matrix = _finite(A, "pinv")
    return np.linalg.pinv(matrix, max(matrix.shape) * EPSILON)


command("d = det(A)", "det([1 2; 3 4])", "The determinant.")(
    lambda A: np.linalg.det(_square(A, "det"))
)
command("t = trace(A)", "trace(eye(3))", "The sum of the diagonal.")(
    lambda A: np.trace(_square(A, "trace"))
)
command("r = rank(A)", "rank([1 2; 2 4])", "The number of independent rows.")(
    lambda A: np.linalg.matrix_rank(_finite(A, "rank")) if to_numbers(A).size else 0
)


@command("[V,D] = eig(A)", "eig([2 1; 1 2])")
def eig(ctx: Context, A: Value) -> Value:
    """The eigenvalues; or the eigenvectors, and the eigenvalues on a diagonal."""
    matrix = _square(_finite(A, "eig"), "eig")
    symmetric = np.array_equal(matrix, matrix.T)
    values, vectors = np.linalg.eigh(matrix) if symmetric else np.linalg.eig(matrix)
    if ctx.nargout > 1:
        return vectors, np.diag(values)
    return values[:, None] if values.size else matrix


@command("n = norm(x,p)", "norm([3 4])")
def norm(x: Value, p: Value = 2.0) -> Value:
    """The length of a vector or the norm of a matrix. p is 1, 2, Inf or 'fro'."""
    array = to_numbers(x)
    if array.size == 0:
        return 0.0
    if isinstance(p, str) and p == "fro":
        array, p = array.reshape(1, -1), 2.0
    order = math.inf if isinstance(p, str) and p.lower() == "inf" else to_scalar(p, "p")
    if 1 not in array.shape and order not in (1, 2, math.inf):
        raise ScriptError("The norm of a matrix takes p = 1, 2, Inf or 'fro'.")
    largest = float(np.abs(array).max())
    if math.isnan(largest) or (largest == math.inf and order > 0):
        return largest
    # A power of two scales without rounding, and keeps the squares from overflowing.
    scale = 2.0 ** (math.frexp(largest)[1] - 1) if order else 1.0
    return scale * np.linalg.norm((array.ravel() if 1 in array.shape else array) / scale, order)


@command("s = dot(x,y)", "dot([1 2],[3 4])")
def dot(x: Value, y: Value) -> Value:
    """The scalar product of two vectors, or of matching columns."""
    a, b = to_numbers(x), to_numbers(y)
    if 1 in a.shape and 1 in b.shape:
        return np.dot(*_paired(x, y, "dot"))
    if a.shape != b.shape:
        raise ScriptError(f"dot needs matrices of one size, not {size_of(x)} and {size_of(y)}.")
    return (a * b).sum(axis=0)


@command("p = polyfit(x,y,degree)", "polyfit([1 2 3],[2 4.1 5.9],1)")
def polyfit(x: Value, y: Value, degree: Value) -> Value:
    """The polynomial of least squared error, highest power first."""
    inputs, targets = _paired(x, y, "polyfit")
    if (terms := to_whole(degree, "The degree") + 1) < 1:
        raise ScriptError("The degree must be 0 or more.")
    check_size(max(1, len(inputs)), terms)
    return solve(np.vander(inputs, terms).astype(np.float64), targets[:, None]).T


command("y = polyval(p,x)", "polyval([2 1],0:2)", "A polynomial's values, highest power first.")(
    lambda p, x: np.polyval(to_numbers(p).ravel(), to_numbers(x))
)
