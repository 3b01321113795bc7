"""A set's record: all that came in and was decided, and what it comes to for each student.

It depends only on which entries there are, and not on which clone added them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from grader.course.config.roster import Roster, Student, fold
from grader.course.config.settings import Course, ProblemSet
from grader.course.marks import open_marks
from grader.course.submissions.entries import (
    SERVER,
    Decision,
    Disclosure,
    Publication,
    RecordEntry,
    Review,
    Ruling,
    SolutionsSeen,
    Submission,
    Visit,
)
from grader.course.submissions.journal import read_entries


@dataclass(frozen=True, slots=True)
class Version:
    """A submission, after the instructor's decisions about it."""

    file: Submission
    withdrawn: bool = False
    accepted: Decision | None = None
    for_other_set: bool = False
    names: tuple[Student, ...] = ()  # those whose sheet it says that it answers
    told: bool = False  # the student was given its verdicts

    @property
    def is_work(self) -> bool:
        return not (self.withdrawn or self.file.content.blank)


@dataclass(frozen=True, slots=True)
class Dossier:
    """All in the record that bears on one student's mark."""

    versions: Sequence[Version] = ()  # oldest first
    disputed: Sequence[Version] = ()  # files that may be theirs, or that claim their sheet
    unreachable: str = ""  # why their repository could not be read
    sheets_sent: Sequence[Publication] = ()
    passed_over: bool = False  # sheets were published, and not to them
    first_published: datetime | None = None  # to anyone
    complete: bool = False  # the instructor says that nothing more is to be waited for
    solutions_sent: datetime | None = None
    reviews: Mapping[str, Review] = field(default_factory=dict)  # those that stand, by ref

    def adding(self, versions: Sequence[Version], entries: Sequence[RecordEntry]) -> "Dossier":
        """With more of the student's own versions, and what else these entries say of them."""
        every = _in_order([*self.versions, *versions])
        reviews: dict[str, Review] = {}
        for entry in sorted((*self.reviews.values(), *entries), key=_time):
            if isinstance(entry, Review):
                _keep_review(reviews, entry)
        seen = (entry.time for entry in entries if isinstance(entry, SolutionsSeen))
        first = min(filter(None, (self.solutions_sent, *seen)), default=None)
        return replace(self, versions=every, reviews=reviews, solutions_sent=first)

    @property
    def came_by_folder(self) -> bool:
        """Whether they hand in by another way than their repository."""
        return any(v.is_work and not (v.file.commit or v.file.partial) for v in self.versions)


class Record:
    def __init__(
        self, problem_set: ProblemSet, roster: Roster, entries: Iterable[RecordEntry]
    ) -> None:
        self.problem_set = problem_set
        self.roster = roster
        self.entries = list(entries)
        self.submissions: dict[str, Submission] = {}
        self.visits: dict[str, list[Visit]] = defaultdict(list)
        self.publications: dict[str, list[Publication]] = defaultdict(list)
        self._decisions: dict[str, list[Decision]] = defaultdict(list)  # by file, or else student
        self.disclosures: dict[str, list[Disclosure]] = defaultdict(list)  # by file
        self._reviews: dict[str, dict[str, Review]] = defaultdict(dict)  # by student, then ref
        for entry in sorted(self.entries, key=_time):
            match entry:
                case Submission():
                    first = self.submissions.get(entry.id)
                    self.submissions[entry.id] = first.seen_again(entry) if first else entry
                case Visit():
                    self.visits[entry.student].append(entry)
                case Publication():
                    self.publications[entry.student].append(entry)
                case Decision():
                    self._decisions[entry.file or entry.student].append(entry)
                case Disclosure():
                    self.disclosures[entry.file].append(entry)
                case Review():
                    _keep_review(self._reviews[entry.student], entry)

    def with_entries(self, entries: Sequence[RecordEntry]) -> "Record":
        return Record(self.problem_set, self.roster, [*self.entries, *entries]) if entries else self

    def lacks(self, entries: Iterable[RecordEntry]) -> list[RecordEntry]:
        known = {entry for entry in self.entries if not isinstance(entry, Submission | Publication)}

        def is_known(entry: RecordEntry) -> bool:
            return entry.id in self.submissions if isinstance(entry, Submission) else entry in known

        return [entry for entry in entries if not is_known(entry)]

    @cached_property
    def versions(self) -> list[Version]:
        """Every file. One that is still nobody's has no student."""
        decided = list(map(self._decided, self.submissions.values()))
        owners = _owners(decided)
        return [
            version
            if version.file.student
            else replace(
                version, file=replace(version.file, student=owners.get(_from(version), ""))
            )
            for version in decided
        ]

    @property
    def has_work(self) -> bool:
        return any(v.is_work and not v.file.content.is_key for v in self.versions)

    @property
    def uses_git(self) -> bool:
        pushed = any(each.by_git for sent in self.publications.values() for each in sent)
        visited = bool(self.visits.keys() - {SERVER})
        return pushed or visited or any(file.commit for file in self.submissions.values())

    def dossier(self, student: Student) -> Dossier:
        own = self._by_student.get(student.key, [])
        disputed = self._disputes.get(student.key, [])
        if not any(version.is_work for version in own):
            disputed = [*disputed, *(v for v in self._disputes.get("", ()) if v not in disputed)]
        rulings = self._decisions.get(student.key)
        visits = self.visits.get(student.key, [])
        # Failing to read a repository matters only if it may hold work that could still count.
        failed = visits and visits[-1].problem and not self.collected_since_close(student)
        waived = failed and rulings and rulings[-1].time >= visits[-1].time
        return Dossier(
            versions=_in_order(own),
            disputed=disputed,
            unreachable=visits[-1].problem if failed and not waived else self._unfinished,
            sheets_sent=self.publications.get(student.key, ()),
            passed_over=bool(self.publications) and student.key not in self.publications,
            first_published=self._first_published,
            complete=bool(rulings),
            solutions_sent=self._solutions_sent.get(student.key),
            reviews=self._reviews.get(student.key, {}),
        )

    def collected_since_close(self, student: Student) -> bool:
        closes = self.problem_set.deadlines.closes_for(student)
        visits = self.visits.get(student.key, ())
        return bool(closes and any(visit.time > closes for visit in visits if not visit.problem))

    def class_due(self, file: Submission) -> datetime | None:
        """When its sender's section was due. A platform may not know of their extension."""
        deadlines, student = self.problem_set.deadlines, self.roster.find(file.student)
        return deadlines.schedule(student).due if student else deadlines.due

    def senders(self) -> dict[str, str]:
        """The student behind each of a platform's names for those who handed in."""
        files = (version.file for version in self.versions if not version.withdrawn)
        return {file.sender: file.student for file in files if file.sender and file.student}

    @cached_property
    def _first_published(self) -> datetime | None:
        return min((sent[0].time for sent in self.publications.values()), default=None)

    @cached_property
    def _unfinished(self) -> str:
        return "The last `collect` did not finish." if self.problem_set.collecting.exists() else ""

    @cached_property
    def _solutions_sent(self) -> dict[str, datetime]:
        returned = open_marks(self.problem_set.returned, self.roster)
        sent = [
            SolutionsSeen(
                self.roster.key_of(row.student), datetime.fromisoformat(row.solutions_sent)
            )
            for row in (returned.latest() if returned else ())
            if row.solutions_sent
        ]
        sent += (entry for entry in self.entries if isinstance(entry, SolutionsSeen))
        return {each.student: each.time for each in sorted(sent, key=_time, reverse=True)}

    def _decided(self, file: Submission) -> Version:
        withdrawn, accepted = False, None
        if file.commit and not file.received and self._absent_at_close(file):
            file = replace(file, received=file.seen)
        for decision in self._decisions.get(file.id, ()):
            if decision.ruling is Ruling.RECEIVED:
                file = replace(file, received=decision.received, late=False, presumed_on_time=False)
            elif decision.ruling is Ruling.ACCEPT:
                file, accepted = replace(file, student=decision.student), decision
            else:
                withdrawn = decision.ruling is Ruling.WITHDRAW
        told = any(each.verdicts for each in self.disclosures.get(file.id, ()))
        other_set, names = self._for_other_set(file), self._named(file)
        return Version(file, withdrawn, accepted, other_set, names, told)

    def _absent_at_close(self, file: Submission) -> bool:
        """Whether an earlier look at the repository shows that it came too late to earn marks."""
        student = self.roster.find(file.student)
        closes = student and self.problem_set.deadlines.closes_for(student)
        looks = (v for v in self.visits.get(file.student, ()) if not v.problem)
        return any(closes and closes < v.time < file.seen and v.batch != file.batch for v in looks)

    def _for_other_set(self, file: Submission) -> bool:
        sheets, title = file.content.sheets, file.content.title
        if sheets:
            return all(fold(s.set_name) != fold(self.problem_set.stored_name) for s in sheets)
        return bool(title and title.set_name in self.problem_set.other_sets)

    def _named(self, file: Submission) -> tuple[Student, ...]:
        content = file.content
        written = (each.student for each in (*content.sheets, content.title) if each)
        return tuple(dict.fromkeys(filter(None, map(self.roster.find, written))))

    @cached_property
    def _by_student(self) -> dict[str, list[Version]]:
        by_student = defaultdict(list)
        for version in self.versions:
            by_student[version.file.student].append(version)
        return by_student

    @cached_property
    def _disputes(self) -> dict[str, list[Version]]:
        """By the student whom each puts in doubt, with "" for anyone who has no work."""
        disputes = defaultdict(list)
        identified = set(self.senders().values())
        for version in _standing(self.versions):
            file = version.file
            doubted = {student.key for student in version.names} - {file.student}
            if not file.student:
                doubted |= {""} if file.candidates is None else set(file.candidates) - identified
            for key in doubted:
                disputes[key].append(version)
        return disputes


def _keep_review(standing: dict[str, Review], review: Review) -> None:
    """The later stands, but a marker's own look outranks an inferred decision."""
    earlier = standing.get(review.ref)
    if not (review.inferred and earlier and earlier.share is not None and not earlier.inferred):
        standing[review.ref] = review


def open_record(course: Course, problem_set: ProblemSet) -> Record:
    return Record(problem_set, course.roster, read_entries(problem_set))


def _time(entry: RecordEntry) -> datetime:
    return entry.seen if isinstance(entry, Submission) else entry.time


def _in_order(versions: Sequence[Version]) -> list[Version]:
    return sorted(versions, key=lambda version: _order(version.file, versions))


def _order(file: Submission, others: Sequence[Version]) -> tuple[datetime, datetime]:
    """A download with no time of its own comes before any that was brought in after it."""
    later = (v.file.came_by for v in others if v.file.seen > file.seen and not v.file.commit)
    return min([file.came_by, *(later if file.presumed_on_time else ())]), file.seen


def _from(version: Version) -> str:
    """What tells one sender from another, before it is known who they are."""
    return version.file.sender or version.file.id


def _standing(versions: Iterable[Version]) -> Iterator[Version]:
    """The files that still make a claim: of each sender's, those that were seen last."""
    by_sender = defaultdict(list)
    for version in versions:
        if version.is_work and not version.for_other_set:
            by_sender[version.file.student or _from(version)].append(version)
    for own in by_sender.values():
        last = own[-1].file
        latest = own[-1:] if last.commit else (v for v in own if v.file.seen == last.seen)
        yield from (version for version in latest if not version.accepted)


def _owners(versions: Sequence[Version]) -> dict[str, str]:
    """Whose the unnamed senders are. A sheet's line chooses only among who could have sent it."""
    live = [version for version in versions if not (version.withdrawn or version.for_other_set)]
    known = {_from(version): version.file.student for version in live if version.accepted}
    claims: dict[str, set[str]] = defaultdict(set)
    claimants: dict[str, set[str]] = defaultdict(set)
    for version in live:
        owner = version.file.student or known.get(_from(version))
        if owner and version.is_work:
            claimants[owner].add(owner)
        for key in () if owner else (student.key for student in version.names):
            could = version.file.candidates is None or key in version.file.candidates
            claims[_from(version)].add(key if could else "")
            claimants[key].add(_from(version))
    chosen = {sender: min(keys) for sender, keys in claims.items() if len(keys) == 1}
    return {s: key for s, key in chosen.items() if claimants[key] == {s}} | known
