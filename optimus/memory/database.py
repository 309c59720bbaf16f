"""An SQLite file of our format, with errors that say whose fault they are."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import resources
from pathlib import Path
from typing import Any, Self

from optimus.core.errors import InputError, ServiceError

SCHEMAS = "schema.sql", "skill_schema.sql"  # what each format adds to the one before
FORMAT = len(SCHEMAS)
APPLICATION_ID = int.from_bytes(b"Opti")
PAGE_SIZE = 16_384  # frames are a few kB each, and would leave much of a smaller page empty
PATIENCE = 300  # seconds to wait for another writer
OUTAGES = sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR


class Database:
    """It uses a rollback journal, since a reader of a write-ahead log must write beside it."""

    def __init__(self, file: Path | None = None, mode: str = "rw") -> None:
        self.file, self.label = file and file.resolve(), str(file or "the memory")
        address = f"{self.file.as_uri()}?mode={mode}" if self.file else ":memory:"
        with self._explaining():
            self._connection = sqlite3.connect(address, timeout=PATIENCE, isolation_level=None, uri=True)
        self.query("PRAGMA foreign_keys = ON")
        self.query("PRAGMA trusted_schema = OFF")

    @classmethod
    def open(cls, path: Path, *, writes: bool) -> Self:
        # Even a reader asks for "rw", to roll back what a killed writer left. SQLite does without if it must.
        database = cls(path, "rwc" if writes else "rw")
        try:
            if writes:
                database._lay_out()
            elif database._is_blank():
                database.close()
                return cls.in_memory()
            database._check()
            database._upgrade(writes)
        except BaseException:
            database.close()
            raise
        database.query(f"PRAGMA query_only = {not writes}")
        return database

    @classmethod
    def in_memory(cls, content: bytes | memoryview | None = None) -> Self:
        database = cls()
        if content:
            database._connection.deserialize(content)
        database._lay_out()
        database._check()
        database._upgrade(writes=True)
        return database

    def close(self) -> None:
        self._connection.close()

    def to_bytes(self) -> bytes:
        with self.transaction(writes=False), self._explaining():
            self._is_blank()  # takes the lock
            return self._connection.serialize()

    def copy_to(self, file: Path) -> None:
        with closing(Database(file, "rwc")) as copy, copy._explaining():
            self._connection.backup(copy._connection)

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._explaining():
            return self._connection.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.query(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    @property
    def revision(self) -> tuple[int, int]:
        """Changes with every write, whoever makes it."""
        return self.value("PRAGMA data_version"), self._connection.total_changes

    @property
    def size(self) -> int:
        """In bytes, as the file will be once the transaction under way is committed."""
        used = self.value("PRAGMA page_count") - self.value("PRAGMA freelist_count")
        return int(used * self.value("PRAGMA page_size"))

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        """One inside another is part of it."""
        if self._connection.in_transaction:
            yield
            return
        with self._explaining(), self._connection:
            self.query("BEGIN IMMEDIATE" if writes else "BEGIN")
            yield

    def _is_blank(self) -> bool:
        return not self.value("SELECT count(*) FROM sqlite_schema")

    def _lay_out(self) -> None:
        if not self._is_blank():
            return
        self.query(f"PRAGMA page_size = {PAGE_SIZE}")
        self.query("PRAGMA auto_vacuum = FULL")
        with self.transaction():
            if self._is_blank():  # still, now that no other writer can be doing the same
                self._create(SCHEMAS)
                self.query(f"PRAGMA application_id = {APPLICATION_ID}")
                self.query(f"PRAGMA user_version = {FORMAT}")

    def _upgrade(self, writes: bool) -> None:
        """For a reader, the tables that an older format lacks are empty ones in memory, and the file is untouched."""
        if self._format == FORMAT:
            return
        if not writes:
            self.query("PRAGMA temp_store = MEMORY")
            self._create(SCHEMAS[self._format :], "TEMP TABLE")
            return
        with self.transaction():
            self._create(SCHEMAS[self._format :])  # read again, now that no other writer can be doing the same
            self.query(f"PRAGMA user_version = {FORMAT}")

    def _create(self, schemas: Sequence[str], kind: str = "TABLE") -> None:
        for schema in schemas:
            for statement in (resources.files("optimus.memory") / schema).read_text().split(";"):
                self.query(statement.replace("CREATE TABLE", f"CREATE {kind}"))

    @property
    def _format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def _check(self) -> None:
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise InputError(f"{self.label} is a database, but not an Optimus memory.")
        if not 1 <= (found := self._format) <= FORMAT:
            raise InputError(f"{self.label} has format {found}, and this Optimus reads up to {FORMAT}. Upgrade it.")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object!r} is not valid text.") from None
        except OverflowError:
            raise InputError(f"A number is too large for {self.label}, which holds up to {2**63 - 1:,}.") from None
        except sqlite3.DatabaseError as error:
            kind = ServiceError if getattr(error, "sqlite_errorcode", 0) & 0xFF in OUTAGES else InputError
            raise kind(f"Cannot use {self.label}: {error}.") from None
