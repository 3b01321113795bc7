"""`received/` in format 1, a file a student, read as entries. Its files are never rewritten."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from grader.course.config.settings import ProblemSet
from grader.course.submissions.entries import (
    COLLECTED,
    Content,
    Decision,
    RecordEntry,
    Ruling,
    Submission,
    Visit,
    commit_id,
    file_id,
)
from grader.errors import Place
from grader.files import damaged, read_record

_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


def format1_entries(problem_set: ProblemSet) -> Iterator[RecordEntry]:
    uncollected = problem_set.received.with_name(f"{problem_set.stored_name}.uncollected.json")
    paths = sorted(problem_set.received.glob("*.json"))
    for path in [*paths, uncollected] if uncollected.exists() else paths:
        record = read_record(path, 1)
        try:
            if path == uncollected:
                yield from (Visit(key, _LONG_AGO, why) for key, why in record["students"].items())
            else:
                yield from _versions(path, record["versions"])
        except (AttributeError, KeyError, TypeError, ValueError):
            raise damaged(Place(str(path))) from None


def _versions(path: Path, versions: list[dict[str, Any]]) -> Iterator[RecordEntry]:
    student = path.stem
    commits: Counter[str] = Counter()
    for fields in versions:
        content, commit = Content.of(fields["text"], fields["problem"]), fields["commit"]
        received, brought = (
            fields[name] and datetime.fromisoformat(fields[name])
            for name in ("received", "brought")
        )
        if brought and content.is_key:
            continue
        # Off GitHub, the time of collection stood for the time of receipt.
        untimed = fields["source"] == COLLECTED
        submission = Submission(
            id=commit_id(student, commit, commits[commit]) if commit else file_id(student, content),
            student=student,
            content=content,
            source=fields["source"],
            seen=brought or received or _LONG_AGO,
            received=None if untimed else received,
            commit=commit,
            late=fields["late"],
            presumed_on_time=bool(brought and not received and not fields["late"]),
        )
        commits[commit] += 1
        yield submission
        if fields["withdrawn"]:
            yield Decision(Ruling.WITHDRAW, _LONG_AGO, file=submission.id)
