"""Plots as SVG, written directly: a class needs thousands, and a plotting library takes too long.

Everything is a plain attribute, so a plot looks the same in a page, in a PDF and as a file.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from operator import itemgetter

from grader.exercise.passage import Plot, Series
from grader.render.axes import Axis, bar_width, samples
from grader.render.maths import printable

WIDTH = 380
_PLOT_HEIGHT = 200
_FONT_SIZE = 14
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


@dataclass(frozen=True, slots=True)
class _Frame:
    x_axis: Axis
    y_axis: Axis
    left: float
    top: float
    right: float = WIDTH - 14

    @property
    def bottom(self) -> float:
        return self.top + _PLOT_HEIGHT

    def x(self, value: float) -> float:
        return self.left + self.x_axis.position(value) * (self.right - self.left)

    def y(self, value: float) -> float:
        return self.top + (1 - self.y_axis.position(value)) * _PLOT_HEIGHT

    def path(self, points: Sequence[Sequence[float]], pattern: str = "%.1f,%.1f ") -> str:
        """The pattern, filled in with each point's place."""
        places = [0.0] * (2 * len(points))
        places[::2] = self.x_axis.spread(map(itemgetter(0), points), self.left, self.right)
        places[1::2] = self.y_axis.spread(map(itemgetter(1), points), self.bottom, self.top)
        return pattern * len(points) % tuple(places)


def plot_svg(plot: Plot, axes: tuple[Axis, Axis]) -> str:
    widest = max((len(label) for _, label in axes[1].ticks), default=1)
    frame = _Frame(*axes, left=34 + widest * _CHARACTER, top=30 if plot.title else 10)
    layers = list(zip(plot.series, _paints(*[x.style for x in plot.series]), strict=True))
    body = list(_y_axis(frame, plot.y_label))
    # Areas go underneath, and points on top.
    for series, paint in sorted(layers, key=lambda layer: _DEPTHS.index(layer[0].style)):
        body.append(_layer(frame, series, paint))
    x_axis, height = _x_axis(frame, plot.x_label)
    legend, height = _legend(height, *[(x.style, x.label, paint) for x, paint in layers if x.label])
    if plot.title:
        body.append(_text((frame.left + frame.right) / 2, 18, plot.title, 'font-weight="bold"'))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:.0f}" '
        f'width="{WIDTH}" height="{height:.0f}" role="img" '
        f'aria-label="{escape(printable(plot.description))}" font-family="{_FONTS}" '
        f'font-size="{_FONT_SIZE}" text-anchor="middle" fill="{_INK}">'
        f'<rect width="100%" height="100%" fill="#fff"/>{"".join(body)}{x_axis}{legend}</svg>'
    )


@lru_cache(maxsize=64)
def _paints(*styles: str) -> list[str]:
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


def _layer(frame: _Frame, series: Series, paint: str) -> str:
    points = samples(series)
    match series.style:
        case "points":
            radius = 3.4 if len(points) <= 200 else 1.6
            shapes = frame.path(points, f'<circle cx="%.1f" cy="%.1f" r="{radius}"/>')
        case "line":
            shapes = f'<polyline points="{frame.path(sorted(points))}"/>'
        case "band":
            outline = sorted(points) + [(x, upper) for x, _, upper in sorted(points, reverse=True)]
            shapes = f'<polygon points="{frame.path(outline)}"/>'
        case "bars":
            half = bar_width(series) / 2
            bars = (((x - half, 0), (x - half, y), (x + half, y), (x + half, 0)) for x, y in points)
            shapes = "".join(f'<polygon points="{frame.path(bar)}"/>' for bar in bars)
        case "rule":
            lines = (f"M{frame.x(point[0]):.1f} {frame.top}V{frame.bottom}" for point in points)
            shapes = f'<path d="{"".join(lines)}"/>'
    return f"<g {paint}>{shapes}</g>"


def _y_axis(frame: _Frame, label: str) -> Iterator[str]:
    ticks = [(frame.y(value), text) for value, text in frame.y_axis.ticks]
    lines = "".join(f"M{frame.left:.0f} {y:.1f}H{frame.right}" for y, _ in ticks)
    yield f'<path d="{lines}" stroke="{_GRID}"/>'
    yield from (_text(frame.left - 7, y + 4.5, text, 'text-anchor="end"') for y, text in ticks)
    yield _text(-(frame.top + frame.bottom) / 2, 15, label, 'transform="rotate(-90)"')


def _x_axis(frame: _Frame, label: str) -> tuple[str, float]:
    """The axis, and how far down it reaches."""
    ticks = [(frame.x(value), text) for value, text in frame.x_axis.ticks]
    marks = "".join(f"M{x:.1f} {frame.bottom}v5" for x, _ in ticks)
    corner = f"M{frame.left:.0f} {frame.top}V{frame.bottom}H{frame.right}"
    parts = [f'<path d="{corner}{marks}" fill="none" stroke="{_FRAME}"/>']
    longest = max((len(text) for _, text in ticks), default=0) * _CHARACTER
    y = frame.bottom + _LINE
    if longest * len(ticks) <= frame.right - frame.left:
        parts += (_text(x, y, text) for x, text in ticks)
    else:
        turned = 'text-anchor="end" transform="rotate(-90)"'
        parts += (_text(-frame.bottom - 8, x + 4.5, text, turned) for x, text in ticks)
        y = frame.bottom + longest + 8
    parts.append(_text((frame.left + frame.right) / 2, y + _LINE + 1, label))
    return "".join(parts), y + (_LINE + 10 if label else 8)


@lru_cache(maxsize=64)
def _legend(top: float, *layers: tuple[str, str, str]) -> tuple[str, float]:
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
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{_escaped(text)}</text>'


@lru_cache(maxsize=1024)
def _escaped(text: str) -> str:
    return escape(printable(text))
