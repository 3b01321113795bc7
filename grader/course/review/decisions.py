"""A marker's decisions as entries for the record. One settles every identical answer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.course.config.times import now
from grader.course.issue.issued import IssuedSet
from grader.course.marks import show_marks
from grader.course.review.queue import Need, ReviewItem, answer_text
from grader.course.submissions.entries import Review, short_digest
from grader.errors import GraderError
from grader.handout.check import Readability, check_answer

COMMENT_LIMIT = 10_000

_SCORE = re.compile(r"(\d{0,9}[.,]?\d{1,20})(?: ?(?:/|of|out of) ?(\d{1,9}(?:[.,]\d{1,20})?))?")
# What a spreadsheet makes of 1/2 or 3-4.
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}( [\d:]+)?|\d\d?[-. ]+[^\W\d]{3,4}\.?|\w{3}-\d\d")


class Overtaken(GraderError):
    """The answer was decided otherwise after the marker was shown it."""


def decide(issued: IssuedSet, item: ReviewItem, score: str, meant: str, comment: str) -> Review:
    """The decision that these three fields, as a marker typed them, come to."""
    if len(comment) > COMMENT_LIMIT:
        raise GraderError(f"The comment is over {COMMENT_LIMIT:,} characters.", "Shorten it.")
    if meant:
        _check_meant(issued, item, meant)
    share = _share(score, item.points) if score else None
    return Review(item.ref, item.student.key, now(), share, meant, comment)


def fingerprint(item: ReviewItem, review: Review | None) -> str:
    """Of a decision as a marker sees it, to tell later whether it has changed."""
    share, meant, comment = review.decided if review else (None, "", "")
    score = None if share is None else round(float(share * item.points), 2)
    return short_digest(score, meant.split(), re.findall("[A-Za-z0-9]+", comment))[:6]


def is_changed(item: ReviewItem, review: Review, shown: str) -> bool:
    """Whether the marker changed the decision that they were shown, whose fingerprint this is.

    Raises Overtaken if another marker has decided otherwise since.
    """
    standing, own = item.review, fingerprint(item, review)
    if standing and review.sheet and standing.sheet == review.sheet:
        return True
    if own == shown:
        return False
    is_firm = standing and not standing.inferred and item.is_decided
    if shown and is_firm and fingerprint(item, standing) not in (shown, own):
        raise Overtaken("Another marker has decided this answer meanwhile, and theirs stands.")
    return True


def _share(score: str, points: float) -> float:
    written, most = _SCORE.fullmatch(score), show_marks(points)
    given, out_of = (
        (float(n.replace(",", ".")) for n in written.groups(most)) if written else (0, 0)
    )
    if not written or abs(out_of - points) > 0.01:
        raise GraderError(f"'{score[:40]}' is not a score.", f"Write a number from 0 to {most}.")
    # A pool's points may have more decimals than a marker types.
    if given > round(points + 0.005, 6):
        raise GraderError(f"The score {score} is more than the {most} available.", "Lower it.")
    return 1 if given >= round(points, 2) else given / points


def _check_meant(issued: IssuedSet, item: ReviewItem, meant: str) -> None:
    if item.need is not Need.UNREADABLE:
        raise GraderError("'meant' is for an unreadable answer.", "Give this one a score.")
    if _DATE.fullmatch(meant):
        fix = "Type it with a ' in front, or in brackets."
        raise GraderError(f"A spreadsheet has turned what was meant into the date {meant}.", fix)
    own = (each for each in issued.own_exercises(item.student) or () if each.name == item.exercise)
    for exercise in (exercise for exercise in own if item.part in exercise.key.ids):
        check = check_answer(meant, exercise.key.part(item.part).shape)
        if check.status is Readability.UNREADABLE:
            raise GraderError("What was meant cannot be read either.", check.message)


@dataclass(frozen=True, slots=True)
class Decided:
    reviews: list[Review]  # to be added to the record
    replaced: list[ReviewItem]  # those that a marker had decided otherwise


def with_identical(queue: Sequence[ReviewItem], given: Sequence[Review]) -> Decided:
    """What is new among the decisions, and the same for each identical answer that has none."""
    items = {item.ref: item for item in queue}
    by_text: dict[tuple[str, str], list[tuple[str, Review]]] = defaultdict(list)
    for review in given:
        item = items[review.ref]
        by_text[item.column, answer_text(item)].append((item.key, review))
    own = {review.ref: review for review in given}
    reviews = []
    for item in queue:
        # A score is for the answer and its key; what was meant holds whatever the key.
        alike = by_text[item.column, answer_text(item)]
        fitting = {
            r.decided: r for key, r in alike if key == item.key or (r.meant and r.share is None)
        }
        if item.ref in own:
            reviews.append(own[item.ref])
        elif len(fitting) == 1 and (not item.is_decided or (item.review and item.review.inferred)):
            [review] = fitting.values()
            # A comment may speak of one student's numbers.
            comment = review.comment if items[review.ref].key == item.key else ""
            review = replace(review, comment=comment)
            reviews.append(replace(review, ref=item.ref, student=item.student.key, inferred=True))
    new = [r for r in reviews if not (old := items[r.ref].review) or old.decided != r.decided]
    replaced = (items[review.ref] for review in new if not review.inferred)
    return Decided(new, [item for item in replaced if item.is_decided])
