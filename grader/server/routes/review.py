"""The review queue as a page. Its decisions are those of `grader review`."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from urllib.parse import urlencode

from flask import Blueprint, redirect, render_template, request
from werkzeug import Response

from grader.course.config.roster import fold
from grader.course.review.decisions import decide, fingerprint, is_changed, with_identical
from grader.course.review.queue import ReviewItem, answer_text, review_queue
from grader.course.submissions.entries import RecordEntry, Review
from grader.course.workers import Workers
from grader.errors import GraderError
from grader.server.routes.auth import authenticated
from grader.server.routes.staff import staff_title
from grader.server.service import Service, User
from grader.server.worker import Worker

routes = Blueprint("review", __name__, url_prefix="/s/<token>/staff/<name>/review")

GROUPS_A_PAGE = 20

_FIELDS = ("score", "meant", "comment")


def _queue(worker: Worker, name: str, served: Sequence[RecordEntry]) -> list[ReviewItem]:
    return review_queue(worker.served.get().course, worker.record(name, served), Workers(1))


def _decided(
    worker: Worker, name: str, served: Sequence[RecordEntry], form: Mapping[str, str]
) -> tuple[list[Review], dict[str, str]]:
    """The new decisions in a page's form, and what is wrong with each of the others, by ref."""
    queue, issued = _queue(worker, name, served), worker.served_set(name).issued.get()
    items, given, faults = {item.ref: item for item in queue}, [], {}
    for ref in (key.removeprefix("refs-") for key in form if key.startswith("refs-")):
        fields = [form.get(f"{field}-{ref}", "").replace("\r\n", "\n").strip() for field in _FIELDS]
        try:
            for each in form[f"refs-{ref}"].split() if any(fields) else ():
                if each not in items:
                    raise GraderError("An answer changed while you marked it, and is listed anew.")
                review = decide(issued, items[each], *fields)
                if is_changed(items[each], review, form.get(f"shown-{ref}", "")):
                    given.append(review)
        except GraderError as error:
            faults[ref] = str(error)
    return with_identical(queue, given).reviews, faults


@routes.route("", methods=["GET", "POST"])
@authenticated(staff=True)
def queue(service: Service, user: User, name: str) -> str | Response:
    stored_name = user.problem_set(name).stored_name
    faults: dict[str, str] = {}
    wanted = {key: request.args.get(key, "") for key in ("part", "section", "decided", "page")}
    if request.method == "POST":
        served = service.database.entries(stored_name)
        reviews, faults = service.run(user, name, _decided, name, served, request.form.to_dict())
        service.database.add_reviews(stored_name, reviews)
        if not faults:
            return redirect(f"?{urlencode(wanted | {'saved': len(reviews)})}", 303)
    items = service.run(user, name, _queue, name, service.database.entries(stored_name))
    shown = [
        item
        for item in items
        if item.is_decided == bool(wanted["decided"])
        and wanted["part"] in ("", item.column)
        and (not wanted["section"] or fold(wanted["section"]) in item.student.sections)
    ]
    alike = groupby(
        shown, lambda i: (i.column, answer_text(i), i.key, i.review and i.review.decided)
    )
    groups = [list(group) for _, group in alike]
    pages = max(1, -(-len(groups) // GROUPS_A_PAGE))
    page = min(max(1, request.args.get("page", 1, int)), pages)
    return render_template(
        "review.html",
        title=f"Review: {staff_title(user.problem_set(name))}",
        name=name,
        groups=groups[(page - 1) * GROUPS_A_PAGE : page * GROUPS_A_PAGE],
        waiting=sum(not item.is_decided for item in items),
        parts=list(dict.fromkeys(item.column for item in items if item.column)),
        sections=sorted({section for item in items for section in item.student.sections}),
        wanted=wanted | {"page": page},
        pages=pages,
        faults=faults,
        fingerprint=fingerprint,
    )
