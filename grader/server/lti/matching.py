"""Which student on the roster a platform's user is."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from http import HTTPStatus

from grader.course.config.roster import Roster, Student, fold
from grader.platforms.served.accounts import Accounts, PlatformAccount
from grader.server.refusals import Refusal

# Each claim's own column. A roster that lacks the column may have used it for the id.
_COLUMNS: dict[str, Callable[[Student], str]] = {
    "username": lambda student: student.login,
    "email": lambda student: student.email,
    "id_number": lambda student: student.sis_id,
    "canvas_id": lambda student: student.canvas_id,
}
IDENTIFIERS = tuple(_COLUMNS)


class RosterIndex:
    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._students: dict[tuple[str, str], set[Student]] = defaultdict(set)
        for student in roster:
            for name, column in _COLUMNS.items():
                # Canvas's numbers are its own, and could be anyone's student number.
                fallback = "" if name == "canvas_id" or student.canvas_id else student.id
                self._students[name, fold(column(student) or fallback)].add(student)

    def named(self, claims: Mapping[str, str], names: Iterable[str]) -> set[Student]:
        """Everyone whom any of these claims names."""
        given = ((name, fold(claims[name])) for name in names if claims.get(name))
        return {student for claim in given for student in self._students.get(claim, ())}

    def sure(self, claims: Mapping[str, str], trusted: Iterable[str]) -> Student | None:
        """The one student whom the trusted claims name. An email cannot outweigh a login."""
        if len(found := self.named(claims, trusted)) != 1:
            return None
        student = found.pop()
        logins = {fold(login) for login in (student.login, claims.get("username")) if login}
        is_opposed = len(logins) > 1 and not self.named(claims, {*trusted} - {"email"})
        return None if is_opposed else student


def student_of(
    arriving: PlatformAccount, accounts: Accounts, index: RosterIndex, trusted: Iterable[str]
) -> Student:
    """Claims decide only the first time. After that, the account is the student."""
    account = accounts.arrive(arriving)
    if account.student and (student := index.roster.find(account.student)):
        return student
    student = index.sure(account.claims, trusted)
    if student and accounts.bind(account, student.key):
        return student
    if student and not account.settled:
        cause = "Another account has signed in as the student that yours matches."
    elif len(index.named(account.claims, trusted)) > 1:
        cause = "Your account matches more than one student on this course's roster."
    else:
        cause = "Your account is not yet matched to a student on this course's roster."
    fix = "Tell your instructor, who can now see it and settle it. Then open this link again."
    raise Refusal(HTTPStatus.FORBIDDEN, f"{cause} {fix}", title="Account not yet matched")
