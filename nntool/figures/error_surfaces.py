"""The error surface, as a 3-D mesh beside a contour map."""

from dataclasses import replace

import numpy as np

from nntool.engine.data import Matrix, Vector
from nntool.engine.surface import Landscape
from nntool.figures.model import (
    AMBER,
    INK,
    LEFT,
    ORANGE,
    RIGHT,
    Axes,
    Contour,
    Figure,
    Line,
    Surface,
    points,
)

GRID_SIDE = 51
CONTOUR_LEVELS = 11
ALONG_THE_VALLEY = (28.0, 32.0)  # with positive inputs, the valley runs from high b to high w


def surface_axes(
    xs: Vector, ys: Vector, errors: Matrix, labels: tuple[str, str, str]
) -> tuple[Axes, Axes]:
    """The mesh and the contour map of `errors`, whose rows follow `ys`."""
    x, y = np.meshgrid(xs, ys)
    finite = errors[np.isfinite(errors)]
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 1.0)
    # Cubic steps put more lines near the minimum, where the surface is flat.
    levels = low + (high - low) * np.linspace(0, 1, CONTOUR_LEVELS + 2)[1:-1] ** 3
    xlabel, ylabel, zlabel = labels
    mesh = Axes((Surface(x, y, errors),), "Error surface", xlabel, ylabel, zlabel)
    contour = Contour(x, y, errors, levels, shaded=True, label=zlabel)
    limits = [(float(values.min()), float(values.max())) for values in (xs, ys)]
    flat = Axes((contour,), "Error contour", xlabel, ylabel, xlim=limits[0], ylim=limits[1])
    return mesh, flat


def marked(pair: tuple[Axes, Axes], *marks: Line) -> tuple[Axes, Axes]:
    """Both views with 3-D points or paths on them."""
    mesh, flat = pair
    lifted = (replace(mark, label="") for mark in marks)
    return mesh.adding(*lifted), flat.adding(*(replace(mark, z=None) for mark in marks))


def side_by_side(pair: tuple[Axes, Axes]) -> Figure:
    return Figure({LEFT: pair[0], RIGHT: pair[1]}, RIGHT)


def minimum_mark(x: float, y: float, error: float, label: str = "Minimum") -> Line:
    px, py, pz = points(x, y, error)
    return Line(px, py, pz, INK, "", "p", marker_size=16, fill=AMBER, label=label)


def current_mark(x: float, y: float, error: float, label: str = "") -> Line:
    px, py, pz = points(x, y, error)
    return Line(px, py, pz, INK, "", "o", marker_size=9, fill=ORANGE, label=label)


def window(scape: Landscape, vector: Vector, pair: tuple[int, int]) -> tuple[Vector, Vector]:
    """Grid lines for two weights that take in zero, their present values and their best."""
    here, best = vector[list(pair)], scape.lowest_on_plane(vector, pair)
    if best is None:
        centre, half = here, np.maximum(3.0, 1.5 * np.abs(here))
    else:
        probes = np.tile(vector, (4, 1))
        probes[:, list(pair)] = [best, best + np.eye(2)[0], best + np.eye(2)[1], np.zeros(2)]
        lowest, *moved, at_zero = scape.at(probes)
        curvature = np.array(moved) - lowest
        rise = max(at_zero - lowest, lowest) or 1.0
        half = np.sqrt(np.divide(rise, curvature, out=np.ones(2), where=curvature > 1e-12 * lowest))
        centre, half = best, np.maximum(half, 1.2 * np.maximum(np.abs(here - best), np.abs(best)))
    xs, ys = (np.linspace(c - h, c + h, GRID_SIDE) for c, h in zip(centre, half, strict=True))
    return xs, ys


def landscape_figure(scape: Landscape, pair: tuple[int, int]) -> Figure:
    """A network's error over two of its weights, with the others held where they are."""
    net = scape.net
    vector, names = net.vector(), [net.parameter_name(index) for index in pair]
    xs, ys = window(scape, vector, pair)
    errors = scape.grid(vector, pair, xs, ys)
    best = scape.lowest_on_plane(vector, pair)
    if best is None:
        row, column = np.unravel_index(errors.argmin(), errors.shape)
        best = np.array([xs[column], ys[row]])
    probes = np.tile(vector, (2, 1))
    probes[0, list(pair)] = best
    lowest, present = scape.at(probes)
    mesh, flat = marked(
        surface_axes(xs, ys, errors, (names[0], names[1], net.perform_fcn)),
        minimum_mark(best[0], best[1], lowest),
        current_mark(vector[pair[0]], vector[pair[1]], present, "Present weights"),
    )
    title = f"Minimum {lowest:.4g}\nat {names[0]} {best[0]:.5g}, {names[1]} {best[1]:.5g}"
    held = "" if len(vector) == 2 else ", other weights fixed"
    mesh = replace(mesh, title=mesh.title + held, view=ALONG_THE_VALLEY)
    return side_by_side((mesh, replace(flat, title=title, legend=True)))
