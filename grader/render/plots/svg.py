"""Plots as SVG, written directly: a class needs thousands, and a plotting library takes too long.

Everything is a plain attribute, so a plot looks the same in a page, in a PDF and as a file.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from html import escape
from math import floor
from typing import NamedTuple

import numpy as np

from grader.document.passage import Plot, Series
from grader.render.escaping import printable
from grader.render.plots.axes import Axis, Numbers, bar_width, drawable
from grader.render.plots.labels import Rectangle, place_names

WIDTH = 380
_RIGHT = WIDTH - 14
_PLOT_HEIGHT = 200
_FONT_SIZE = 14
_NAME_SIZE = 11
_CHARACTER = 0.56 * _FONT_SIZE  # a generous mean width
_LINE = 20
_INK, _GRID, _FRAME = "#22252a", "#e6e4df", "#6b6f76"
# Told apart with any colour vision, and by their dashes in grey print.
_COLOURS = ("#1f5a96", "#b8481c", "#2b7a5b", "#7a4d9c", "#8a6a12")
_DASHES = ("none", "7 4", "10 2 2 2", "2 3")
_DEPTHS = ("band", "bars", "rule", "line", "points")
_SWATCHES = {
    **dict.fromkeys(("band", "bars"), "M{x:.0f} -6h20v12h-20z"),
    **dict.fromkeys(("rule", "line"), "M{x:.0f} 0h20"),
    "points": "M{x:.0f} 0m10 0a3.4 3.4 0 1 1 0 0.1",
}
_FONTS = "Libertinus Serif, Charter, Sitka Text, Cambria, Georgia, serif"


class _Scale(NamedTuple):
    """An axis, and the coordinates of its low and high ends."""

    axis: Axis
    start: float
    end: float

    def place(self, value: Numbers) -> Numbers:
        return self.axis.place(value, self.start, self.end)


def _coordinate(place: float) -> str:
    return f"{floor(10 * place + 0.5) / 10:.1f}"


def plot_svg(plot: Plot, axes: tuple[Axis, Axis]) -> str:
    top = 30 if plot.title else 10
    up = _Scale(axes[1], top + _PLOT_HEIGHT, top)
    y_axis, left = _y_axis(up, plot.y_label)
    across = _Scale(axes[0], left, _RIGHT)
    layers = list(zip(plot.series, _paints([x.style for x in plot.series]), strict=True))
    body = [y_axis]
    # Areas go underneath, and points on top.
    for series, paint in sorted(layers, key=lambda layer: _DEPTHS.index(layer[0].style)):
        body.append(_layer(across, up, series, paint))
    body += (_names(across, up, series) for series in plot.series if series.names)
    x_axis, height = _x_axis(across, top, plot.x_label)
    legend, height = _legend(height, [(x.style, x.label, paint) for x, paint in layers if x.label])
    if plot.title:
        body.append(_text((left + _RIGHT) / 2, 18, plot.title, 'font-weight="bold"'))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0f}" '
        f'width="{WIDTH}" height="{height:.0f}" role="img" '
        f'aria-label="{_escaped(plot.description)}" font-family="{_FONTS}" '
        f'font-size="{_FONT_SIZE}" text-anchor="middle" fill="{_INK}">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(body)}{x_axis}{legend}</svg>'
    )


def _paints(styles: Sequence[str]) -> list[str]:
    """Each layer's attributes. Curves and bands contrast with the data that they are fitted to."""
    first_curve = int(any(style in ("points", "bars") for style in styles))
    seen = dict.fromkeys(_DEPTHS, 0)
    paints = []
    for style in styles:
        number = seen[style]
        seen[style] += 1
        shift = first_curve if style in ("line", "band") else 0
        colour = _COLOURS[(number + shift) % len(_COLOURS)]
        dash = _DASHES[(number + (style == "rule")) % len(_DASHES)]
        by_style = {
            "points": f'fill="{colour}" fill-opacity="0.85"',
            "bars": f'fill="{colour}" fill-opacity="0.9"',
            "band": f'fill="{colour}" fill-opacity="0.16"',
            "line": f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dash}"',
            "rule": f'stroke="{_INK}" stroke-width="1.2" stroke-dasharray="{dash}"',
        }
        paints.append(by_style[style])
    return paints


def _layer(across: _Scale, up: _Scale, series: Series, paint: str) -> str:
    def points(pattern: str, xs: Sequence[float], ys: Sequence[float], gap: str = " ") -> str:
        places = np.column_stack([across.place(np.array(xs)), up.place(np.array(ys))])
        tenths = np.floor(10 * places + 0.5) / 10
        return gap.join([pattern] * len(xs)) % tuple(tenths.ravel().tolist())

    outline = partial(points, "%.1f,%.1f")
    match series.style, drawable(series):
        case "line", (xs, ys):
            shapes = f'<polyline points="{outline(xs, ys)}"/>'
        case "rule", (xs,):
            lines = [f"M{_coordinate(across.place(x))} {up.end}V{up.start}" for x in xs]
            shapes = f'<path d="{"".join(lines)}"/>'
        case "points", (xs, ys):
            radius = "3.4" if len(xs) <= 200 else "1.6"
            shapes = points(f'<circle cx="%.1f" cy="%.1f" r="{radius}"/>', xs, ys, "")
        case "band", (xs, lower, upper):
            shapes = f'<polygon points="{outline([*xs, *xs[::-1]], [*lower, *upper[::-1]])}"/>'
        case "bars", (xs, ys):
            half = bar_width(series) / 2
            bars = (
                outline((x - half, x - half, x + half, x + half), (0, y, y, 0))
                for x, y in zip(xs, ys, strict=True)
            )
            shapes = "".join(f'<polygon points="{bar}"/>' for bar in bars)
        case _:
            shapes = ""
    return f"<g {paint}>{shapes}</g>"


def _names(across: _Scale, up: _Scale, series: Series) -> str:
    points = [(across.place(x), up.place(y)) for x, y in zip(series.x, series.y, strict=True)]
    sizes = [(0.56 * _NAME_SIZE * len(name) + 2, _NAME_SIZE + 1) for name in series.names]
    middle = (across.start + WIDTH) / 2, (up.start + up.end) / 2 - 3
    room = Rectangle(*middle, WIDTH - middle[0], up.start - middle[1])
    pieces = []
    for point, (x, y), leader in place_names(points, sizes, room):
        pieces.append(_text(x, y + 0.33 * _NAME_SIZE, series.names[point]))
        if leader:
            line = "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*points[point], *leader)
            pieces.append(f'<path d="{line}" stroke="{_FRAME}" stroke-width="0.5"/>')
    return f'<g font-size="{_NAME_SIZE}">{"".join(pieces)}</g>'


# Every likelihood is plotted from 0 to 1.
@lru_cache(maxsize=256)
def _y_axis(up: _Scale, label: str) -> tuple[str, float]:
    """The axis with its grid lines, and how far to the right it reaches."""
    ticks = [(up.place(value), text) for value, text in up.axis.ticks]
    left = 34 + max((len(text) for _, text in ticks), default=1) * _CHARACTER
    lines = "".join(f"M{left:.0f} {y:.1f}H{_RIGHT}" for y, _ in ticks)
    parts = [f'<path d="{lines}" stroke="{_GRID}"/>']
    parts += (_text(left - 7, y + 4.5, text, 'text-anchor="end"') for y, text in ticks)
    parts.append(_text(-(up.start + up.end) / 2, 15, label, 'transform="rotate(-90)"'))
    return "".join(parts), left


def _x_axis(across: _Scale, top: float, label: str) -> tuple[str, float]:
    """The axis, and how far down it reaches."""
    left, bottom = across.start, top + _PLOT_HEIGHT
    ticks = [(across.place(value), text) for value, text in across.axis.ticks]
    marks = "".join([f"M{_coordinate(x)} {bottom}v5" for x, _ in ticks])
    corner = f"M{left:.0f} {top}V{bottom}H{_RIGHT}"
    parts = [f'<path d="{corner}{marks}" fill="none" stroke="{_FRAME}"/>']
    longest = max([len(text) for _, text in ticks], default=0) * _CHARACTER
    y = bottom + _LINE
    if longest * len(ticks) <= _RIGHT - left:
        parts += [_text(x, y, text) for x, text in ticks]
    else:
        turned = 'text-anchor="end" transform="rotate(-90)"'
        parts += (_text(-bottom - 8, x + 4.5, text, turned) for x, text in ticks)
        y = bottom + longest + 8
    parts.append(_text((left + _RIGHT) / 2, y + _LINE + 1, label))
    return "".join(parts), y + (_LINE + 10 if label else 8)


def _legend(top: float, layers: Iterable[tuple[str, str, str]]) -> tuple[str, float]:
    """The key to the labelled layers, in centred lines, and how far down it reaches."""
    lines: list[tuple[float, str]] = []
    for style, label, paint in layers:
        width = 36 + len(label) * _CHARACTER * 0.85
        if not lines or lines[-1][0] + width > WIDTH:
            lines.append((0, ""))
        x, line = lines[-1]
        shape = _SWATCHES[style].format(x=x)
        name = _text(x + 25, 4.5, label, 'text-anchor="start"')
        lines[-1] = (x + width, f'{line}<path d="{shape}" {paint}/>{name}')
    placed = (
        f'<g transform="translate({(WIDTH - width) / 2 + 8:.0f} {top + (at + 0.5) * _LINE:.0f})">'
        f"{line}</g>"
        for at, (width, line) in enumerate(lines)
    )
    return "".join(placed), top + len(lines) * _LINE + 2


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{_coordinate(x)}" y="{_coordinate(y)}" {attributes}>{_escaped(text)}</text>'


def _escaped(text: str) -> str:
    return escape(printable(text))
