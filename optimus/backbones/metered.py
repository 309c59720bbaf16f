"""A record of replies in SQLite, shared by all processes. It is both the cache and the account of what was spent."""

import hashlib
import json
import sqlite3
import time
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from optimus.backbones.backbone import Backbone, Reply, Request
from optimus.core.errors import InputError, ServiceError

DAY = 24 * 60 * 60
SCHEMA = """
CREATE TABLE IF NOT EXISTS replies (request TEXT, backbone TEXT, time REAL, tokens INTEGER, reply TEXT);
CREATE INDEX IF NOT EXISTS by_request ON replies (request);
CREATE INDEX IF NOT EXISTS by_time ON replies (backbone, time);
"""


@dataclass(frozen=True)
class Metered:
    """Any backbone, with a cache and a cap. Cached replies are free, so a stopped evaluation resumes for nothing."""

    backbone: Backbone
    path: Path
    origin: str = ""  # tells apart two models of one name, such as on two servers
    cache: bool = True
    token_cap: int | None = None  # in any 24 hours

    @property
    def name(self) -> str:
        return self.backbone.name

    def answer(self, request: Request) -> Reply:
        key = _digest([self.name, self.origin, asdict(request)])
        if self.cache and (known := self._query("SELECT reply FROM replies WHERE request = ? ORDER BY time DESC", key)):
            return replace(Reply(**json.loads(known[0])), cached=True, fallbacks=())
        if self.token_cap is not None and (spent := self.spent()) >= self.token_cap:
            raise ServiceError(
                f"{self.name} has used {spent:,} tokens in 24 hours, and the cap is {self.token_cap:,}."
                " Set OPTIMUS_TOKEN_CAP higher to go on."
            )
        reply = self.backbone.answer(request)
        row = key, self.name, time.time(), reply.prompt_tokens + reply.reply_tokens, json.dumps(asdict(reply))
        self._query("INSERT INTO replies VALUES (?, ?, ?, ?, ?)", *row)
        return reply

    def spent(self) -> int:
        """Tokens of prompts and replies in the last 24 hours."""
        since = time.time() - DAY
        return int(
            self._query("SELECT TOTAL(tokens) FROM replies WHERE backbone = ? AND time > ?", self.name, since)[0]
        )

    def _query(self, statement: str, *values: object) -> Any:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.executescript(SCHEMA)
                return database.execute(statement, values).fetchone()
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Cannot keep replies in {self.path}: {error}. OPTIMUS_REPLIES names the file.") from None


def _digest(content: object) -> str:
    def plain(value: object) -> object:
        if isinstance(value, np.ndarray):
            return value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        return repr(value)

    return hashlib.sha256(json.dumps(content, default=plain).encode()).hexdigest()
