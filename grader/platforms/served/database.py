"""The server's database: answers and reviews, which only grow, and drafts."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sql
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, IntegrityError, SQLAlchemyError

from grader.course.submissions.entries import RecordEntry, short_digest
from grader.course.submissions.journal import entry_from_json, entry_json
from grader.errors import GraderError
from grader.platforms.served.answers import ServedAnswer

DATABASE_FORMAT = 1


class DatabaseError(GraderError):
    """The database cannot be reached, or refuses."""


def text_column(name: str, key: bool = False) -> sql.Column[str]:
    return sql.Column(name, sql.Text, primary_key=key, nullable=False)


SCHEMA = sql.MetaData()
_COURSE = sql.Table(
    "grader_course",
    SCHEMA,
    sql.Column("format", sql.Integer),
    text_column("seed"),
    text_column("secret"),
)
# Two requests that saw the same earlier answers claim the same number, and only one is stored.
_ANSWERS = sql.Table(
    "grader_answers",
    SCHEMA,
    *(text_column(name, key=True) for name in ("set_name", "student", "exercise")),
    sql.Column("number", sql.Integer, primary_key=True, autoincrement=False),
    text_column("part"),
    text_column("text"),
    text_column("time"),
    sql.Column("told", sql.Boolean, nullable=False),
)
_REVIEWS = sql.Table(
    "grader_reviews",
    SCHEMA,
    text_column("set_name", key=True),
    text_column("id", key=True),
    text_column("student"),
    text_column("entry"),
)
_DRAFT_KEY = ("set_name", "student", "exercise", "part")
_DRAFTS = sql.Table(
    "grader_drafts",
    SCHEMA,
    *(text_column(name, key=True) for name in _DRAFT_KEY),
    text_column("sheet"),
    text_column("text"),
)


def _where(table: sql.Table, *names: str) -> sql.Select[Any]:
    return sql.select(table).where(*(table.c[name] == sql.bindparam(name) for name in names))


_NARROWING = ("set_name", "student", "exercise")
_SELECT_ANSWERS = [_where(_ANSWERS, *_NARROWING[:count]) for count in (1, 2, 3)]
_SELECT_REVIEWS = [_where(_REVIEWS, *_NARROWING[:count]) for count in (1, 2)]
_SELECT_DRAFTS = _where(_DRAFTS, *_NARROWING[:2])
_ADD_ANSWER = sql.insert(_ANSWERS)


class Database:
    def __init__(self, url: str) -> None:
        self._engine = _engine(url)
        self.name = self._engine.url.render_as_string(hide_password=True)
        is_sqlite = self._engine.dialect.name == "sqlite"
        self.insert = sqlite.insert if is_sqlite else postgresql.insert
        draft = self.insert(_DRAFTS)
        changed = {"sheet": draft.excluded.sheet, "text": draft.excluded.text}
        self._put_draft = draft.on_conflict_do_update(index_elements=_DRAFT_KEY, set_=changed)

    @contextmanager
    def transaction(self) -> Iterator[sql.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except IntegrityError:
            raise
        except SQLAlchemyError as error:
            cause = " ".join(str(getattr(error, "orig", error)).split())
            raise DatabaseError(f"The database {self.name} failed: {cause}.") from None

    def claim(self, seed: str, secret: str) -> None:
        """Make the tables, and refuse a database that holds another course's work."""
        own = {
            "format": DATABASE_FORMAT,
            "seed": short_digest(seed),
            "secret": short_digest(secret),
        }
        with self.transaction() as connection:
            if connection.dialect.name == "postgresql":  # two servers may start at once
                connection.execute(sql.select(sql.func.pg_advisory_xact_lock(DATABASE_FORMAT)))
            SCHEMA.create_all(connection)
            found = connection.execute(sql.select(_COURSE)).first()
            if found is None:
                connection.execute(sql.insert(_COURSE), own)
            elif found.format > DATABASE_FORMAT:
                raise GraderError(f"A newer grader wrote {self.name}.", "Upgrade grader.")
            elif found.seed != own["seed"] and found.secret != own["secret"]:
                cause = f"The database {self.name} belongs to another course."
                raise GraderError(cause, "Give each course a database of its own.")

    def answers(self, *narrowing: str) -> list[ServedAnswer]:
        """Those of a set, or of one student in it, or of one exercise of theirs. Oldest first."""
        rows = self._rows(_SELECT_ANSWERS[len(narrowing) - 1], narrowing)
        answers = (_answer(row) for row in rows)
        return sorted(answers, key=lambda answer: answer.time)

    def add_answer(self, answer: ServedAnswer) -> bool:
        """False if another request has taken its number."""
        row = {field.name: getattr(answer, field.name) for field in fields(answer)}
        try:
            with self.transaction() as connection:
                time = answer.time.astimezone(UTC).isoformat()
                connection.execute(_ADD_ANSWER, row | {"time": time})
        except IntegrityError:
            return False
        return True

    def reviews(self, *narrowing: str) -> list[RecordEntry]:
        rows = self._rows(_SELECT_REVIEWS[len(narrowing) - 1], narrowing)
        return [entry_from_json(json.loads(row.entry)) for row in rows]

    def add_reviews(self, set_name: str, reviews: Sequence[RecordEntry]) -> None:
        with self.transaction() as connection:
            for review in reviews:
                row = {"id": short_digest(asdict(review)), "entry": json.dumps(entry_json(review))}
                connection.execute(
                    sql.insert(_REVIEWS), row | {"set_name": set_name, "student": review.student}
                )

    def entries(self, *narrowing: str) -> list[RecordEntry]:
        """All that a set, or one student in it, adds to the course's record."""
        answers = (entry for answer in self.answers(*narrowing) for entry in answer.entries())
        return [*answers, *self.reviews(*narrowing)]

    def entry_counts(self, set_name: str) -> Counter[str]:
        """How many answers and reviews each student has. It grows whenever their work changes."""
        counts: Counter[str] = Counter()
        with self.transaction() as connection:
            for table in (_ANSWERS, _REVIEWS):
                query = sql.select(table.c.student, sql.func.count()).group_by(table.c.student)
                rows = connection.execute(query.where(table.c.set_name == set_name))
                counts.update(dict(rows.all()))
        return counts

    def drafts(self, set_name: str, student: str) -> dict[tuple[str, str, str], str]:
        """By sheet, exercise and part."""
        rows = self._rows(_SELECT_DRAFTS, (set_name, student))
        return {(row.sheet, row.exercise, row.part): row.text for row in rows}

    def put_draft(self, key: Sequence[str], sheet: str, text: str) -> None:
        row = dict(zip(_DRAFT_KEY, key, strict=True)) | {"sheet": sheet, "text": text}
        with self.transaction() as connection:
            connection.execute(self._put_draft, row)

    def close(self) -> None:
        self._engine.dispose()

    def _rows(self, query: sql.Select[Any], narrowing: Sequence[str]) -> Sequence[sql.Row[Any]]:
        with self.transaction() as connection:
            return connection.execute(query, dict(zip(_NARROWING, narrowing, strict=False))).all()


def _answer(row: sql.Row[Any]) -> ServedAnswer:
    cells: dict[str, Any] = {**row._asdict(), "time": datetime.fromisoformat(row.time)}
    return ServedAnswer(**cells)


def _engine(url: str) -> sql.Engine:
    fix = "Write it as postgresql://USER@HOST/NAME or sqlite:///FILE."
    try:
        parsed = sql.make_url(url)
    except (ArgumentError, ValueError):
        raise GraderError("That is not a database's URL.", fix) from None
    if parsed.get_backend_name() in ("postgres", "postgresql"):
        return sql.create_engine(
            parsed.set(drivername="postgresql+psycopg"),
            connect_args={"connect_timeout": 10},
            hide_parameters=True,
            pool_pre_ping=True,
        )
    if parsed.get_backend_name() != "sqlite" or parsed.database in (None, "", ":memory:"):
        raise GraderError("The database must be PostgreSQL, or SQLite in a file.", fix)
    # SQLite has one writer, and a queue for one connection is fairer than its own retries.
    engine = sql.create_engine(
        parsed, connect_args={"timeout": 30}, hide_parameters=True, pool_size=1, max_overflow=0
    )

    @sql.event.listens_for(engine, "connect")
    def make_durable(connection: Any, _: object) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")

    return engine
