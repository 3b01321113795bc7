"""The report as a page, and as a few lines."""

import math
from collections.abc import Iterator
from pathlib import Path

from grader.course.analysis.items import BINS, Spread
from grader.course.analysis.report import Report
from grader.course.config.settings import ProblemSet
from grader.course.marks import Status, show_marks
from grader.document.passage import Passage, Plot, Series, joined, literal
from grader.files import write_file
from grader.render.environment import render_page

_MOST_NAMED = 10  # students in a headline, or parts by their ids in a plot
_SMALLEST_CHANCE = 1e-12  # the estimates are not good enough to tell smaller ones apart


def write_report_page(problem_set: ProblemSet, report: Report) -> Path:
    path = problem_set.results / "report.html"
    page = render_page(
        "report.html",
        title=f"Report on {report.set_name}",
        script_name="report.js",
        report=report,
        lines={line.student: line for line in report.students},
        plots=_plots(report),
        odds=odds,
    )
    write_file(path, page)
    return path


def findings(report: Report) -> Iterator[str]:
    """The headlines, one a line."""
    yield from _standing(report)
    if not report.parts:
        return
    names = {x.student: f"{x.name} ({x.student})" if x.name else x.student for x in report.students}
    for part in report.parts:
        if part.may_be_broken:
            yield f"Nearly everyone missed {part.column}, so it may be broken."
    if unreadable := sum(group.count for group in report.unreadable):
        yield f"Unreadable answers to review: {unreadable}."
    for group in report.harder:
        yield f"{group.column} was harder where {group.description}."
    for flag in report.copying.flags:
        yield (
            f"{names[flag.student]} gave numbers that fit the data of {names[flag.source]} in "
            f"{', '.join(flag.exercises)} (by chance: {odds(flag.expected)} such classes)."
        )
    if not report.copying.flags:
        yield "Nobody is flagged for copying."


def _standing(report: Report) -> Iterator[str]:
    waiting = report.statuses.get(Status.AWAITING, 0)
    if report.spread:
        count = sum(report.spread.counts)
        mean = f"a mean of {report.spread.mean:.1f} of {show_marks(report.points)}"
        yield f"{count} {'have a total so far' if waiting else 'handed in'}, with {mean}."
    elif not waiting:
        yield "Nobody has handed in answers that could be marked."
    for status in (Status.AWAITING, Status.HELD, Status.MISSING):
        if ids := [line.student for line in report.students if line.status is status]:
            more = f" and {len(ids) - _MOST_NAMED:,} more" * (len(ids) > _MOST_NAMED)
            yield f"{status.capitalize()}: {', '.join(ids[:_MOST_NAMED])}{more}."


def odds(chance: float) -> str:
    """A chance as "1 in n", to two figures, and never rounded towards the more striking."""
    if chance < _SMALLEST_CHANCE:
        return f"under 1 in {round(1 / _SMALLEST_CHANCE):,}"
    times = max(math.floor(round(1 / chance, 6)), 1)
    unit = 10 ** max(len(str(times)) - 2, 0)
    return f"1 in {times // unit * unit:,}"


def _plots(report: Report) -> Passage:
    plots = [_histogram(report.spread)] if report.spread else []
    return joined([literal(plot) for plot in (*plots, *_scatter(report))])


def _histogram(spread: Spread) -> Plot:
    width = 100 // BINS
    starts = range(0, 100, width)
    bars = Series("bars", tuple(start + width / 2 for start in starts), spread.counts)
    counts = (f"{n} from {start}%" for start, n in zip(starts, spread.counts, strict=True))
    description = f"Students in each tenth of the marks: {', '.join(counts)}."
    return Plot((bars,), "mark (%)", "students", description, "Students' marks")


def _scatter(report: Report) -> Iterator[Plot]:
    points = [
        (100 * part.facility, part.discrimination, asked)
        for part in report.hardest_first
        if part.facility is not None and part.discrimination is not None
        if (asked := report.questions.parts.get(part.column))
    ]
    if len(points) < 2:
        return
    across, up, parts = zip(*points, strict=True)
    few = len(parts) <= _MOST_NAMED
    names = tuple(f"{x.label} {x.part.id[:16]}" if few else x.label for x in parts)
    good = Series(
        "line",
        (max(min(across) - 5, 0), min(max(across) + 5, 100)),
        (0.3, 0.3),
        label="good above this",
    )
    description = "Each part's discrimination against its facility, as in the table below."
    dots = Series("points", across, up, names=names)
    yield Plot((dots, good), "facility (%)", "discrimination", description, "The parts")
