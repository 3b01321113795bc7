"""Passback's tables: the gradebook's columns, what each cell was sent, and which server sends."""

import time
from dataclasses import asdict, dataclass

import sqlalchemy as sql

from grader.platforms.served.database import SCHEMA, Database, text_column

LEASE_SECONDS = 30

_LINE_ITEMS = sql.Table(
    "grader_lti_line_items",
    SCHEMA,
    text_column("url", key=True),
    *map(text_column, ("issuer", "context", "set_name")),
)
_DELIVERIES = sql.Table(
    "grader_lti_deliveries",
    SCHEMA,
    text_column("line_item", key=True),
    text_column("account", key=True),
    text_column("sent"),
    sql.Column("stamp", sql.Double, nullable=False),
    sql.Column("failures", sql.Integer, nullable=False),
    sql.Column("retry", sql.Double, nullable=False),
    text_column("fault"),
)
_LEASE = sql.Table(
    "grader_lti_lease",
    SCHEMA,
    text_column("job", key=True),
    text_column("server"),
    sql.Column("ends", sql.Double, nullable=False),
)


@dataclass(frozen=True, slots=True)
class LineItem:
    url: str
    issuer: str
    context: str
    set_name: str  # as its records are stored


@dataclass(frozen=True, slots=True)
class ScoreDelivery:
    line_item: str
    account: str
    sent: str = ""  # the JSON that the platform is known to hold
    stamp: float = 0  # the last timestamp that it may have been sent
    failures: int = 0  # in a row
    retry: float = 0  # not before this time
    fault: str = ""


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, record: LineItem | ScoreDelivery) -> None:
        table, row = _LINE_ITEMS if isinstance(record, LineItem) else _DELIVERIES, asdict(record)
        insert = self._database.insert(table).values(row)
        with self._database.transaction() as connection:
            connection.execute(
                insert.on_conflict_do_update(index_elements=table.primary_key, set_=row)
            )

    def line_items(self, issuer: str) -> list[LineItem]:
        query = sql.select(_LINE_ITEMS).where(_LINE_ITEMS.c.issuer == issuer).order_by("url")
        with self._database.transaction() as connection:
            return [LineItem(*row) for row in connection.execute(query)]

    def forget(self, url: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(sql.delete(_LINE_ITEMS).where(_LINE_ITEMS.c.url == url))

    def deliveries(self, line_item: LineItem) -> dict[str, ScoreDelivery]:
        """By account."""
        query = sql.select(_DELIVERIES).where(_DELIVERIES.c.line_item == line_item.url)
        with self._database.transaction() as connection:
            return {row.account: ScoreDelivery(*row) for row in connection.execute(query)}

    def retry_now(self) -> None:
        with self._database.transaction() as connection:
            connection.execute(sql.update(_DELIVERIES).where(_DELIVERIES.c.retry > 0), {"retry": 0})

    def lease(self, server: str, seconds: float = LEASE_SECONDS) -> bool:
        """Become or stay the one server that sends, unless another is."""
        moment = time.time()
        own = {"server": server, "ends": moment + seconds}
        insert = self._database.insert(_LEASE).values(job="passback", **own)
        is_free = (_LEASE.c.server == server) | (_LEASE.c.ends < moment)
        upsert = insert.on_conflict_do_update(index_elements=["job"], set_=own, where=is_free)
        with self._database.transaction() as connection:
            return connection.execute(upsert.returning(_LEASE.c.server)).first() is not None
