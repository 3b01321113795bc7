"""The layers that `plot(…)` in a template is made of, each with its text alternative."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from grader.document.display import show
from grader.document.passage import Plot, Series
from grader.errors import ExerciseError
from grader.inference.text.arguments import as_real, as_table, as_vector, check_size
from grader.inference.text.counts import paired
from grader.notation.figures import show_rounded, to_float
from grader.notation.values import Value

POINT_LIMIT = 10_000

_LISTED_POINTS = 30
# About what the eye can read off a plot, so the words give away no more than the picture.
_FIGURES = 2


@dataclass(frozen=True, slots=True)
class Layer:
    series: Series
    words: str
    categories: tuple[str, ...] = ()


def points(x: Value, y: Value, label: Value = "") -> Layer:
    across, up = _coordinates(x, y)
    if len(across) <= _LISTED_POINTS:
        words = "Points at " + ", ".join(
            _point(*point, 3) for point in zip(across, up, strict=True)
        )
    else:
        corners = _point(min(across), min(up)), _point(max(across), max(up))
        words = f"{len(across)} points, between {corners[0]} and {corners[1]}"
    return Layer(Series("points", across, up, label=show(label)), words)


def line(x: Value, y: Value, label: Value = "") -> Layer:
    across, up = _coordinates(x, y)
    words = f"A line from {_point(across[0], up[0])} to {_point(across[-1], up[-1])}"
    return Layer(Series("line", across, up, label=show(label)), words)


def band(x: Value, y: Value, reach: Value, label: Value = "") -> Layer:
    across, up = _coordinates(x, y)
    half = _float(reach)
    lower, upper = (tuple(middle + shift for middle in up) for shift in (-half, half))
    words = f"A band that reaches about {show_rounded(half, _FIGURES)} above and below the line"
    return Layer(Series("band", across, lower, upper, show(label)), words)


def bars(table: Value, label: Value = "") -> Layer:
    heights = as_table(table)
    across, up = _coordinates(tuple(range(len(heights))), tuple(heights.values()))
    words = "Bars: " + ", ".join(
        f"{name}: {show_rounded(_float(h), 3)}" for name, h in heights.items()
    )
    return Layer(Series("bars", across, up, label=show(label)), words, tuple(heights))


LAYERS: Mapping[str, Callable[..., Layer]] = {
    layer.__name__: layer for layer in (points, line, band, bars)
}


def plot(
    *layers: Layer,
    x_label: Value = "",
    y_label: Value = "",
    title: Value = "",
    description: Value = "",
) -> Plot:
    axes = " against ".join(filter(None, (show(y_label), show(x_label))))
    sentences = [show(title), f"A plot of {axes}" if axes else "A plot", *map(_words, layers)]
    return Plot(
        tuple(layer.series for layer in layers),
        show(x_label),
        show(y_label),
        show(description) or " ".join(f"{sentence}." for sentence in sentences if sentence),
        show(title),
        next((layer.categories for layer in layers if layer.categories), ()),
    )


def _words(layer: Layer) -> str:
    return f"{layer.words} ({layer.series.label})" if layer.series.label else layer.words


def _coordinates(x: Value, y: Value) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """From left to right. One number for `y` is a constant height."""
    check_size(len(as_vector(x)), POINT_LIMIT)
    heights: Sequence[Value] = y if isinstance(y, tuple) else [y] * len(as_vector(x))
    found = sorted((_float(across), _float(up)) for across, up in paired(x, tuple(heights)))
    if not found:
        raise ExerciseError("There is nothing to plot.", "Give at least one point.")
    return tuple(across for across, _ in found), tuple(up for _, up in found)


def _float(value: Value) -> float:
    if not math.isfinite(number := to_float(as_real(value))):
        raise ExerciseError("A value is too large to plot.", "Plot its logarithm.")
    return number


def _point(x: float, y: float, figures: int = _FIGURES) -> str:
    return f"({show_rounded(x, figures)}, {show_rounded(y, figures)})"
