"""A run's SQLite file. Each evaluation is committed as it completes, and none is ever changed."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import numpy as np

from evolution.jobs import Job, Result
from evolution.objective import Floats
from pybridge.errors import PybridgeError

FORMAT = 1
DATABASE = "run.sqlite"
STUDY_FOLDER = "study"

_SCHEMA = """
CREATE TABLE IF NOT EXISTS info (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS rules (
    run INTEGER, position INTEGER, generation INTEGER, rule TEXT, code TEXT, size INTEGER,
    PRIMARY KEY (run, position)
);
CREATE TABLE IF NOT EXISTS evaluations (
    stream INTEGER, run INTEGER, rule TEXT, start INTEGER, stop INTEGER, block INTEGER,
    fitnesses BLOB, error TEXT, score TEXT, seconds REAL,
    PRIMARY KEY (stream, run, rule, start, stop, block)
);
CREATE TABLE IF NOT EXISTS generations (
    run INTEGER, generation INTEGER, rules INTEGER, replicates INTEGER, best REAL, median REAL,
    mean_size REAL, leader TEXT, seconds REAL,
    PRIMARY KEY (run, generation)
);
"""


class RunFolderError(PybridgeError):
    """A run's folder cannot be read, written or resumed."""


def _key(job: Job) -> tuple[object, ...]:
    return int(job.draws.stream), job.draws.run, job.rule, job.start, job.stop, job.draws.block


def fitnesses(blob: bytes) -> Floats:
    return np.frombuffer(blob, dtype="<f8")


class Store:
    """While it is written, the file has a write-ahead log, so that readers never wait for the search."""

    def __init__(self, folder: Path, write: bool = False) -> None:
        self._path, self._write = folder / DATABASE, write
        with self._explained():
            mode = "rwc" if write else "rw"
            self._db = sqlite3.connect(f"{self._path.absolute().as_uri()}?mode={mode}", uri=True, timeout=60)
            try:
                self._check_format()
                if write:
                    self._db.executescript(
                        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; "
                        f"BEGIN; {_SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT;"
                    )
            except BaseException:
                self._db.close()
                raise

    def _check_format(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise RunFolderError(f"{self._path} has format {version}, from a later release. Update pybridge.")
        if version == 0 and not self._write:
            raise RunFolderError(f"{self._path.parent} holds no results yet.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            advice = ""
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                advice = (
                    " If the disk is full, free some space and repeat the command: nothing stored is lost."
                )
            raise RunFolderError(
                f"Cannot {'write' if self._write else 'read'} {self._path}: {error}.{advice}"
            ) from None

    def select(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def _commit(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self._explained(), self._db:
            self._db.executemany(statement, rows)

    def info(self) -> dict[str, Any]:
        return {key: json.loads(value) for key, value in self.select("SELECT key, value FROM info")}

    def set_info(self, **values: object) -> None:
        rows = [(key, json.dumps(value)) for key, value in values.items()]
        self._commit("INSERT OR REPLACE INTO info VALUES (?, ?)", rows)

    def add_rules(self, rows: Iterable[tuple[int, int, int, str, str, int]]) -> None:
        self._commit("INSERT OR IGNORE INTO rules VALUES (?, ?, ?, ?, ?, ?)", rows)

    def add_generation(self, *row: object) -> None:
        self._commit("INSERT OR REPLACE INTO generations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [row])

    def result(self, job: Job) -> Result | None:
        rows = self.select(
            "SELECT fitnesses, error, score, seconds FROM evaluations "
            "WHERE (stream, run, rule, start, stop, block) = (?, ?, ?, ?, ?, ?)",
            *_key(job),
        )
        return Result(fitnesses(rows[0][0]), *rows[0][1:]) if rows else None

    def add_result(self, job: Job, result: Result) -> None:
        row = (*_key(job), result.values.astype("<f8").tobytes(), result.error, result.score, result.seconds)
        self._commit("INSERT OR IGNORE INTO evaluations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [row])

    def close(self) -> None:
        if self._write:
            # One plain file opens even in a read-only folder. A reader may prevent the change for now.
            with suppress(sqlite3.Error):
                self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;")
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
