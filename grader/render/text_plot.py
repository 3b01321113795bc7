"""Plots drawn in characters, closely enough to work a question about them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from grader.exercise.passage import Plot, Series
from grader.render.axes import Axis, samples

HEIGHT = 18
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
    points = sorted(samples(series))
    if series.style in ("line", "band") and points:
        points = list(_at_each_column(points, x_axis, columns))
    for x, *ys in points:
        rows = [_cell(y_axis, y, HEIGHT) for y in ys] if series.style != "rule" else [0, HEIGHT - 1]
        yield _cell(x_axis, x, columns), range(min(rows), max(rows) + 1)


def _at_each_column(
    points: Sequence[tuple[float, ...]], x_axis: Axis, columns: int
) -> Iterator[tuple[float, ...]]:
    xs = [point[0] for point in points]
    step = (x_axis.high - x_axis.low) / (columns - 1)
    for column in range(_cell(x_axis, xs[0], columns), _cell(x_axis, xs[-1], columns) + 1):
        x = min(xs[-1], max(xs[0], x_axis.low + column * step))
        after = bisect_left(xs, x)
        before = max(0, after - 1)
        share = (x - xs[before]) / (xs[after] - xs[before]) if after > before else 0
        yield tuple(a + share * (b - a) for a, b in zip(points[before], points[after], strict=True))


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
    bars = [(categories[int(x)] if categories else f"{x:g}", y) for x, y in samples(series)]
    margin = min(width // 3, max((len(name) for name, _ in bars), default=0))
    longest = max((abs(y) for _, y in bars), default=0) or 1
    room = min(40, width - margin - 14)
    if series.label:
        yield series.label[:width]
    for name, y in bars:
        yield f"{name[:margin]:>{margin}} │{'█' * round(abs(y) / longest * room)} {y:.6g}"
