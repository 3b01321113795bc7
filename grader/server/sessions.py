"""The token that an LTI launch gives. It is signed with its holder's link, and ends with it."""

import hmac
import re
import time
from http import HTTPStatus

from grader.platforms.served.access import STAFF, Access
from grader.platforms.served.accounts import Accounts
from grader.server.refusals import Refusal
from grader.server.reloading import ServedCourse

SESSION_SECONDS = 24 * 3600
SESSION = re.compile(r"(?P<account>[0-9a-z]{1,64})-(?P<ends>[0-9]{1,12})-[0-9a-f]{40}")

_ANY_STAFF = "staff"


def session_token(access: Access, holder: str = STAFF, account: str = _ANY_STAFF) -> str:
    return _signed(access, holder, account, int(time.time()) + SESSION_SECONDS)


def session_holder(session: re.Match[str], served: ServedCourse, accounts: Accounts) -> str:
    """The account is looked up each time, so that the staff can take it from a student at once."""
    account, ends = session["account"], int(session["ends"])
    holder = STAFF if account == _ANY_STAFF else accounts.student(account)
    if (
        holder
        and (holder == STAFF or served.course.roster.find(holder))
        and hmac.compare_digest(session[0], _signed(served.access, holder, account, ends))
        and time.time() < ends
    ):
        return holder
    message = (
        "You have been signed out. Open this again from your course's page: "
        "all that was saved is still there."
    )
    raise Refusal(HTTPStatus.UNAUTHORIZED, message)


def _signed(access: Access, holder: str, account: str, ends: int) -> str:
    signed = f"session/{access.token(holder)}/{account}/{ends}".encode()
    return f"{account}-{ends}-{hmac.digest(access.secret.encode(), signed, 'sha256')[:20].hex()}"
