"""The users who have come from an LTI platform, and which student each of them is."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import IntegrityError

from grader.platforms.served.database import SCHEMA, Database, text_column

_ACCOUNTS = sql.Table(
    "grader_lti_accounts",
    SCHEMA,
    text_column("id", key=True),
    *map(text_column, ("issuer", "sub", "context", "claims")),
    sql.Column("student", sql.Text, unique=True),
    sql.Column("settled", sql.Boolean, nullable=False),
)
_SELECT_STUDENT = sql.select(_ACCOUNTS.c.student).where(_ACCOUNTS.c.id == sql.bindparam("id"))


@dataclass(frozen=True, slots=True)
class PlatformAccount:
    id: str
    issuer: str
    sub: str  # the platform's own id of the user, which never changes
    context: str  # the course that they last came from
    claims: Mapping[str, str]  # what the platform then said of them
    student: str | None = None  # Student.key
    settled: bool = False  # staff have decided, so no claim does


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def student(self, account_id: str) -> str | None:
        with self._database.transaction() as connection:
            student: str | None = connection.scalar(_SELECT_STUDENT, {"id": account_id})
        return student

    def of(self, issuer: str) -> list[PlatformAccount]:
        query = sql.select(_ACCOUNTS).where(_ACCOUNTS.c.issuer == issuer).order_by(_ACCOUNTS.c.id)
        with self._database.transaction() as connection:
            return list(map(_account, connection.execute(query)))

    def arrive(self, account: PlatformAccount) -> PlatformAccount:
        """Note a launch. Gives the account as it is stored, with any student it is bound to."""
        latest = {"context": account.context, "claims": json.dumps(account.claims)}
        insert = self._database.insert(_ACCOUNTS).values(
            id=account.id, issuer=account.issuer, sub=account.sub, settled=False, **latest
        )
        upsert = insert.on_conflict_do_update(index_elements=["id"], set_=latest)
        with self._database.transaction() as connection:
            return _account(connection.execute(upsert.returning(_ACCOUNTS)).one())

    def bind(self, account: PlatformAccount, student: str) -> bool:
        """False if another account on its platform is that student already."""
        update = sql.update(_ACCOUNTS)
        elsewhere = _ACCOUNTS.c.student == student, _ACCOUNTS.c.issuer != account.issuer
        own = update.where(_ACCOUNTS.c.id == account.id, ~_ACCOUNTS.c.settled)
        try:
            with self._database.transaction() as connection:
                connection.execute(update.where(*elsewhere).values(student=None))
                return bool(connection.execute(own.values(student=student)).rowcount)
        except IntegrityError:
            return False

    def settle(self, account_id: str, student: str | None) -> None:
        """The staff's decision. Any other account that was this student is then nobody."""
        update = sql.update(_ACCOUNTS).values(settled=True)
        with self._database.transaction() as connection:
            if student:
                connection.execute(
                    update.where(_ACCOUNTS.c.student == student).values(student=None)
                )
            connection.execute(update.where(_ACCOUNTS.c.id == account_id).values(student=student))


def _account(row: sql.Row[Any]) -> PlatformAccount:
    cells: dict[str, Any] = {**row._asdict(), "claims": json.loads(row.claims)}
    return PlatformAccount(**cells)
