"""The report as a page, and as a few lines."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.course.analysis.items import BINS, Spread
from grader.course.analysis.report import Report
from grader.course.analysis.tallies import PartSummary
from grader.course.config.settings import ProblemSet
from grader.course.marks import show_marks
from grader.document.passage import Passage, Plot, Series, joined, literal
from grader.files import write_file
from grader.render.frame import render_page

_SMALLEST_CHANCE = 1e-12  # the estimates are not good enough to tell smaller ones apart


def write_report_page(problem_set: ProblemSet, report: Report) -> Path:
    path = problem_set.results / "report.html"
    plots = _plots(report.spread, report.parts) if report.spread else None
    title = f"Report on {report.set_name}"
    write_file(path, render_page("report.html", title=title, report=report, plots=plots, odds=odds))
    return path


def findings(report: Report) -> Iterator[str]:
    """The headlines, one a line."""
    if report.spread is None:
        yield "Nobody has handed in answers that could be marked."
        return
    mean = f"{report.spread.mean:.1f} of {show_marks(report.points)}"
    yield f"{sum(report.spread.counts)} handed in, with a mean of {mean}."
    for part in report.parts:
        if part.may_be_broken:
            yield f"Nearly everyone missed {part.column}, so it may be broken."
    if unreadable := sum(group.count for group in report.unreadable):
        yield f"Unreadable answers to review: {unreadable}."
    for group in report.harder:
        yield f"{group.column} was harder where {group.description}."
    for flag in report.copying.flags:
        yield (
            f"{flag.student} gave numbers that fit the data of {flag.source} in "
            f"{', '.join(flag.exercises)} (by chance: {odds(flag.expected)} such classes)."
        )
    if not report.copying.flags:
        yield "Nobody is flagged for copying."


def odds(chance: float) -> str:
    """A chance as "1 in n", to two figures, and never rounded towards the more striking."""
    if chance < _SMALLEST_CHANCE:
        return f"under 1 in {round(1 / _SMALLEST_CHANCE):,}"
    times = max(math.floor(round(1 / chance, 6)), 1)
    unit = 10 ** max(len(str(times)) - 2, 0)
    return f"1 in {times // unit * unit:,}"


def _plots(spread: Spread, parts: Sequence[PartSummary]) -> Passage:
    plots = [_histogram(spread)]
    points = [(p.difficulty, p.discrimination) for p in parts if p.discrimination is not None]
    if len(points) > 1:
        plots.append(_scatter(points))
    return joined([literal(plot) for plot in plots])


def _histogram(spread: Spread) -> Plot:
    width = 100 // BINS
    starts = range(0, 100, width)
    bars = Series("bars", tuple(start + width / 2 for start in starts), spread.counts)
    counts = (f"{n} from {start}%" for start, n in zip(starts, spread.counts, strict=True))
    description = f"Students in each tenth of the marks: {', '.join(counts)}."
    return Plot((bars,), "mark (%)", "students", description, "Students' marks")


def _scatter(points: Sequence[tuple[float, float]]) -> Plot:
    dots = Series("points", tuple(100 * x for x, _ in points), tuple(y for _, y in points))
    good = Series("line", (0, 100), (0.3, 0.3), label="good above this")
    description = "Each part's discrimination against its difficulty, as in the table below."
    return Plot((dots, good), "marks earned (%)", "discrimination", description, "The parts")
