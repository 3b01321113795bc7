"""Which version of a student's answers counts, on which sheet, or why they are held."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from grader.course.config.roster import Student
from grader.course.config.settings import ProblemSet
from grader.course.grading.candidates import (
    Candidate,
    by_attempts,
    last_at_each_penalty,
    merge_versions,
)
from grader.course.grading.doubts import Doubts
from grader.course.grading.scripts import Script, ScriptMarker
from grader.course.issue.stored import IssuedSheet
from grader.course.submissions.entries import Submission
from grader.course.submissions.record import Dossier, Version
from grader.handout.answers import AnswerFile


def lacks_time(problem_set: ProblemSet, student: Student, file: Submission) -> bool:
    """Whether the file may be late, and nothing that can be trusted says when it came."""
    due = problem_set.deadlines.due_for(student)
    return bool(due and file.seen > due and not (file.received or file.presumed_on_time))


def penalty_of(problem_set: ProblemSet, student: Student, file: Submission) -> float | None:
    return problem_set.deadlines.penalty(student, file.received) if file.received else None


@dataclass(frozen=True, slots=True)
class Selection:
    counts: Candidate
    hold: str = ""  # why it may not be the right one
    notes: tuple[str, ...] = ()  # for the student
    in_play: Sequence[Script] = ()  # each that may yet turn out the best


class Selector:
    def __init__(self, marker: ScriptMarker, dossier: Dossier) -> None:
        self.marker = marker
        self.dossier = dossier
        self.student = marker.student
        self.record = marker.record
        self.problem_set = marker.issued.problem_set
        self.doubts = Doubts(self.problem_set, self.student)
        self._live = [(v, self._candidate(v)) for v in dossier.versions if not v.withdrawn]
        # A file that is blank, unreadable or for another set never takes the place of answers.
        self._usable = usable = [
            (v, c) for v, c in self._live if c.has_answers and (v.accepted or not v.for_other_set)
        ]
        self._doubted = {c: self._doubt(v, c) for v, c in usable}
        self.undoubted = [c for _, c in usable if not self._doubted[c]]  # oldest first
        self._contested = merge_versions(self.undoubted)
        self.sure = [c for v, c in usable if not (self._doubted[c] or self._after_solutions(v))]

    def select(self) -> Selection:
        live, usable, sure, rules = self._live, self._usable, self.sure, self.problem_set.attempts
        rivals = by_attempts(sure, rules) if rules else last_at_each_penalty(sure)
        unusable = [c for v, c in live if not c.has_answers and not v.for_other_set]
        unread = [c for c in unusable if c.version and c.version.is_work]
        nothing = Candidate(self.marker, None, self.record.latest)
        counts = max(rivals or (unread or unusable)[-1:] or [nothing], key=lambda c: c.score)
        holds = (
            *self._version_holds(counts),
            *(self.doubts.other_set(v.file) for v, _ in live if _stray(v) and not usable),
            *(
                self.doubts.no_order(c.version.file)
                for c in self._contested
                if c.version and not rules
            ),
            *self._other_holds(counts, bool(sure)),
        )
        notes = self._notes(counts, rivals)
        in_play = [candidate.script for candidate in rivals if candidate.penalty != 1]
        return Selection(counts, next(iter(holds), ""), tuple(notes), in_play)

    def candidate_of(self, file: str) -> Candidate:
        return next(candidate for version, candidate in self._live if version.file.id == file)

    def _candidate(self, version: Version) -> Candidate:
        penalty = penalty_of(self.problem_set, self.student, version.file)
        return Candidate(self.marker, version, self._sheet_of(version), penalty)

    def _named_sheets(self, file: Submission) -> list[IssuedSheet | None]:
        """Each that the file names, with None for one that is not this student's."""
        own = {sheet.id.rpartition("/")[2]: sheet for sheet in self.record.sheets}
        return [own.get(named.draw) for named in file.content.sheets]

    def _sheet_of(self, version: Version) -> IssuedSheet:
        """The one that the file names, or else the one that the student had when it came."""
        file = version.file
        named = [sheet for sheet in self._named_sheets(file) if sheet]
        if version.accepted and version.accepted.sheet:
            return self.record.sheets[: version.accepted.sheet][-1]
        if named:
            return max(named, key=self.record.sheets.index)
        return self._last_sent(file.came_by) or self.record.at(file.came_by)

    def _last_sent(self, time: datetime) -> IssuedSheet | None:
        sent = [each.sheet for each in self.dossier.sheets_sent if each.time <= time][-1:]
        return next((sheet for sheet in self.record.sheets if [sheet.id] == sent), None)

    def _doubt(self, version: Version, candidate: Candidate) -> str:
        file = version.file
        if file.partial:  # the server knows who gave it, on which sheet and when
            return ""
        doubt = "" if version.accepted else self._identity_doubt(version, candidate)
        if not doubt and lacks_time(self.problem_set, self.student, file):
            doubt = self.doubts.no_time(file)
        rivals = (
            self.doubts.rival(file, other.file)
            for other, marked in self._usable
            if not (file.commit or other.file.partial)
            and (other.file.seen, other.file.commit) == (file.seen, "")
            and marked.answers.answers != candidate.answers.answers
        )
        return doubt or next(rivals, "")

    def _identity_doubt(self, version: Version, candidate: Candidate) -> str:
        file, sheets = version.file, self.record.sheets
        if file.content.is_key:
            return self.doubts.is_key(file)
        others = [other.id for other in version.names if other.key != self.student.key]
        if others:
            return self.doubts.other_sheet(file, " and ".join(others))
        if None in self._named_sheets(file):
            return self.doubts.unknown_sheet(file)
        # Sheets also change hands in ways that leave no record.
        possible = sheets[: sheets.index(self.record.at(file.seen)) + 1]
        here, sent = sheets.index(candidate.sheet), self._last_sent(file.came_by)
        if not possible[1:] or here >= len(possible):
            return ""
        scores = [self.marker.mark(candidate.answers, sheet).score() for sheet in possible]
        if sent and sheets.index(sent) > here:
            cause = f"names their sheet {here + 1}, but came after a new one went out"
        elif max(scores) > scores[here]:
            cause = f"seems to answer their sheet {here + 1}, but fits another better"
        else:
            return ""
        best = max(range(len(scores)), key=lambda number: (scores[number], number == here))
        return self.doubts.which_sheet(file, cause, scores, best + 1)

    def _after_solutions(self, version: Version) -> bool:
        sent = self.dossier.solutions_sent
        return bool(sent and version.file.came_by > sent and not version.accepted)

    def _version_holds(self, counts: Candidate) -> Iterator[str]:
        """The doubts that could change the mark, the latest first."""
        sure = self.sure
        for version, candidate in reversed(self._usable):
            file, doubt = version.file, self._doubted[candidate]
            if candidate in sure and candidate.penalty is None and not file.partial:
                return
            if candidate in sure or (sure and candidate.penalty == 1):
                continue
            if self._after_solutions(version):
                if candidate.score > counts.score:
                    yield self.doubts.after_solutions(file)
            elif doubt != self.doubts.no_time(file) or not sure or candidate.score != counts.score:
                yield doubt

    def _other_holds(self, counts: Candidate, has_work: bool) -> Iterator[str]:
        dossier, joined = self.dossier, self.record.joined
        for version in dossier.disputed:
            yield self.doubts.disputed(version.file)
        if dossier.unreachable and not dossier.came_by_folder:
            yield self.doubts.unreachable(dossier.unreachable)
        if dossier.complete:
            return
        due = self.problem_set.deadlines.due_for(self.student)
        yield from map(self.doubts.never_asked, self._never_asked(counts, due))
        if has_work and counts.penalty is None:
            return
        if joined and (joined > due if due else self.record.joined_after_return):
            yield self.doubts.joined_late(joined)
        if dossier.passed_over and not counts.version:
            yield self.doubts.never_sent()
        first, own = dossier.first_published, dossier.sheets_sent
        if due and first and own and first <= due < own[0].time:
            yield self.doubts.joined_late(own[0].time)

    def _never_asked(self, counts: Candidate, due: datetime | None) -> Iterator[str]:
        """Unanswered exercises that were added to the sheet, and may not have reached them."""
        answers = counts.standing
        in_time = (sent for sent in self.dossier.sheets_sent if not due or sent.time <= due)
        seen = {name for sent in in_time for name in sent.exercises}
        seen |= {name for name, _ in answers.lines}
        for name in self.marker.issued.given(self.record):
            added = any(draw.added for draw in self.record.every_draw(name))
            if added and name not in seen and not any(answers.answers[name].values()):
                yield name

    def _notes(self, counts: Candidate, rivals: Sequence[Candidate]) -> Iterator[str]:
        if counts.version is None:
            yield "No answers were received."
            return
        file, usable = counts.version.file, self._usable
        last = [c for v, c in self._live if v.is_work][-1:]
        if file.content.problem:
            yield f"{file.source} could not be read. {file.content.problem}"
        elif usable and last[0].version and last[0] is not usable[-1][1]:
            yield f"The last version {_why_unusable(last[0].version, last[0].answers)}"
        if counts.penalty == 1:
            yield "The answers came too late to earn marks."
        elif counts.penalty is not None:
            yield f"The answers were late, which costs {counts.penalty * 100:g}% of the score."
        if rivals and counts is not rivals[-1] and rivals[-1].penalty is not None:
            yield "A late version does not count, as it would not have raised the score."
        if counts.sheet is not self.record.latest:
            yield "These answers are to an earlier sheet, and are marked against the old data."
        yield from (f"Line {each.line}: {each.message}" for each in counts.answers.problems)


def _stray(version: Version) -> bool:
    return version.for_other_set and version.is_work and not version.accepted


def _why_unusable(version: Version, answers: AnswerFile) -> str:
    if version.for_other_set:
        return "is for another set, so an earlier one counts."
    causes = (version.file.content.problem, *(problem.message for problem in answers.problems))
    return f"could not be read, so an earlier one counts. {next(filter(None, causes), '')}".strip()
