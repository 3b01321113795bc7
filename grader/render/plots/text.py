"""Plots drawn in characters, closely enough to work a question about them."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from grader.document.passage import Plot, Series
from grader.notation.figures import show_rounded
from grader.render.plots.axes import Axis, samples

HEIGHT = 18
_FIGURES = 6
# Later styles are drawn over earlier ones. Each has a mark for its first, second… layer.
_MARKS = {"band": ":;", "rule": "|!", "line": "*+x~", "points": "o#@"}


def plot_lines(plot: Plot, axes: tuple[Axis, Axis], width: int) -> list[str]:
    """The drawing alone. Labels are left to the caller, which can wrap them."""
    bars = [series for series in plot.series if series.style == "bars"]
    if bars:
        return [line for series in bars for line in _bars(series, plot.categories, width)]
    x_axis, y_axis = axes
    labels = {_cell(y_axis, value, HEIGHT): label for value, label in y_axis.ticks}
    margin = max(map(len, labels.values()), default=0)
    columns = min(64, width - margin - 2)
    grid = [[" "] * columns for _ in range(HEIGHT)]
    for series, mark in marked_layers(plot):
        for column, rows in _cells(series, x_axis, y_axis, columns):
            for row in rows:
                grid[row][column] = mark
    lines = [
        f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}{''.join(grid[row])}"
        for row in reversed(range(HEIGHT))
    ]
    lines += (" " * (margin + 1) + line for line in _x_axis(x_axis, columns))
    return [line.rstrip() for line in lines]


def marked_layers(plot: Plot) -> Iterator[tuple[Series, str]]:
    """The layers that are drawn, from the bottom up, each with its character."""
    if any(series.style == "bars" for series in plot.series):
        return
    for style, marks in _MARKS.items():
        layers = (series for series in plot.series if series.style == style)
        yield from ((series, marks[i % len(marks)]) for i, series in enumerate(layers))


def _cell(axis: Axis, value: float, count: int) -> int:
    return min(count - 1, max(0, round(axis.position(value) * (count - 1))))


def _cells(series: Series, x_axis: Axis, y_axis: Axis, columns: int) -> Iterator[tuple[int, range]]:
    """Each column that the layer touches, and its rows there."""
    points = samples(series)
    if not points:
        return
    xs, *heights = zip(*points, strict=True)
    across = [x_axis.place(x, 0, columns - 1) for x in xs]
    edges = [[y_axis.place(y, 0, HEIGHT - 1) for y in ys] for ys in heights]
    touched: Sequence[int] = list(map(round, across))
    if series.style == "rule":
        edges = [[0] * len(xs), [HEIGHT - 1] * len(xs)]
    elif series.style != "points":
        touched = range(touched[0], touched[-1] + 1)
        edges = [list(_interpolated(across, edge, touched)) for edge in edges]
    for column, low, high in zip(touched, map(round, edges[0]), map(round, edges[-1]), strict=True):
        yield column, range(low, high + 1) if low <= high else range(high, low + 1)


def _interpolated(xs: Sequence[float], ys: Sequence[float], at: Iterable[int]) -> Iterator[float]:
    for x in at:
        right = bisect_left(xs, x)
        if 0 < right < len(xs):
            left = right - 1
            yield ys[left] + (ys[right] - ys[left]) * (x - xs[left]) / (xs[right] - xs[left])
        else:
            yield ys[-1 if right else 0]


def _x_axis(axis: Axis, columns: int) -> tuple[str, str]:
    rule, labels = ["─"] * columns, ""
    for value, label in axis.ticks:
        column = _cell(axis, value, columns)
        start = min(max(0, column + 1 - len(label) // 2), columns + 1 - len(label))
        if start > len(labels) or not labels:
            rule[column] = "┬"
            labels = labels.ljust(start) + label
    return "└" + "".join(rule), labels


def _bars(series: Series, categories: Sequence[str], width: int) -> Iterator[str]:
    """Bars lie on their sides, which leaves room for their names and values."""
    bars = [
        (categories[int(x)] if categories else show_rounded(x, _FIGURES), y)
        for x, y in samples(series)
    ]
    margin = min(width // 3, max((len(name) for name, _ in bars), default=0))
    longest = max((abs(y) for _, y in bars), default=0) or 1
    room = min(40, width - margin - 14)
    if series.label:
        yield series.label[:width]
    for name, y in bars:
        bar = "█" * round(abs(y) / longest * room)
        yield f"{name[:margin]:>{margin}} │{bar} {show_rounded(y, _FIGURES)}"
