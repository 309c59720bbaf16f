"""The tables of a memory: rows in, rows out, and the limits on how many stay."""

from collections.abc import Iterator
from typing import Any

from optimus.backbones.clip_files import DEFAULT_CLIP
from optimus.core.files import explaining
from optimus.memory.database import Database
from optimus.memory.rows import DAMAGED, ClipRow, EvidenceRow, PlanRow, Rows, RunRow, SkillRow, digest
from optimus.memory.thinning import thin

MEGABYTE = 1_000_000
DEFAULT_MAX_MB = 1000
PLANS_KEPT = 8  # for each item, of successes and of failures
EVIDENCE_KEPT = 32  # for each action and item, of gains and of refusals
RUNS_KEPT = 100  # for each version of a skill
STRAY_RUNS_KEPT = 1000  # in all, of skills that are not in this store
CLIP_COLUMNS = ClipRow._fields[:-1]


class Store:
    def __init__(self, database: Database | None = None) -> None:
        self.database = database or Database.in_memory()

    @property
    def clip_model(self) -> str:
        return str(self._setting("clip_model") or DEFAULT_CLIP)

    @property
    def max_mb(self) -> int:
        with explaining(DAMAGED.format("its size limit")):
            return int(self._setting("max_mb") or DEFAULT_MAX_MB)

    def set(self, name: str, value: object) -> None:
        if self._setting(name) != value:
            self.database.query("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def has_taken(self, lesson: bytes) -> bool:
        return bool(self.database.query("SELECT 1 FROM lessons WHERE key = ?", lesson))

    def take(self, lesson: bytes, rows: Rows) -> None:
        """All of the rows or none, and only the first time that this lesson is given."""
        with self.database.transaction():
            if not self.has_taken(lesson):
                self.database.query("INSERT INTO lessons VALUES (?)", lesson)
                self.insert(rows)
                self.trim()

    def insert(self, rows: Rows) -> None:
        for clip in rows.clips:
            if new := self._insert("clips", CLIP_COLUMNS, clip[:-1]):
                for image in clip.images:
                    self._insert("frames", ("clip", "image"), (new, image))
        for plan in rows.plans:
            self._insert("plans", plan._fields, plan)
        for evidence in rows.evidence:
            self._insert("evidence", evidence._fields, evidence)
        for skill in rows.skills:
            clashes = skill.state == "live" and self.live_skill(skill.name)
            self.put_skill(skill._replace(state="untried") if clashes else skill)
        for run in rows.skill_runs:
            self._insert("skill_runs", run._fields, run)

    def put_skill(self, row: SkillRow, *, overwrites: bool = False) -> None:
        """Of a version that is there already, only the state can be overwritten."""
        if not self._insert("skills", row._fields, row) and overwrites:
            self.database.query("UPDATE skills SET state = ? WHERE key = ?", row.state, row.key)

    def trim(self) -> None:
        with self.database.transaction():
            self._keep_latest("plans", "item, success", PLANS_KEPT)
            self._keep_latest("evidence", "game, action, item, refused", EVIDENCE_KEPT)
            self._keep_latest("skill_runs", "skill", RUNS_KEPT)
            self._keep_latest("skill_runs", "NULL", STRAY_RUNS_KEPT, "skill NOT IN (SELECT key FROM skills)")
            thin(self.database, self.max_mb * MEGABYTE)

    def rows(self) -> Rows:
        return Rows(self.clips(), self.plans(), self.evidence(), self.skills().values(), self.skill_runs())

    def clip(self, id: int) -> ClipRow | None:
        with self.database.transaction(writes=False):
            found = self.database.query(f"SELECT {', '.join(CLIP_COLUMNS)} FROM clips WHERE id = ?", id)
            images = self.database.column("SELECT image FROM frames WHERE clip = ? ORDER BY id", id)
        return ClipRow._make((*found[0], tuple(images))) if found else None

    def clips(self) -> Iterator[ClipRow]:
        return filter(None, map(self.clip, self.database.column("SELECT id FROM clips ORDER BY id")))

    def plans(self, where: str = "1", *parameters: object) -> list[PlanRow]:
        sql = f"SELECT {', '.join(PlanRow._fields)} FROM plans WHERE {where} ORDER BY id"
        return list(map(PlanRow._make, self.database.query(sql, *parameters)))

    def evidence(self, where: str = "1", *parameters: object) -> list[EvidenceRow]:
        sql = f"SELECT {', '.join(EvidenceRow._fields)} FROM evidence WHERE {where} ORDER BY id"
        return list(map(EvidenceRow._make, self.database.query(sql, *parameters)))

    def skills(self, where: str = "1", *parameters: object) -> dict[int, SkillRow]:
        """By id, oldest first."""
        sql = f"SELECT id, {', '.join(SkillRow._fields)} FROM skills WHERE {where} ORDER BY id"
        return {id: SkillRow._make(row) for id, *row in self.database.query(sql, *parameters)}

    def live_skill(self, name: str) -> SkillRow | None:
        return next(iter(self.skills("name = ? AND state = 'live'", name).values()), None)

    def skill_runs(self) -> list[RunRow]:
        sql = f"SELECT {', '.join(RunRow._fields)} FROM skill_runs ORDER BY id"
        return list(map(RunRow._make, self.database.query(sql)))

    def count(self, table: str) -> int:
        return int(self.database.value(f"SELECT count(*) FROM {table}"))

    def fingerprint(self) -> bytes | None:
        """Of what it holds, wherever it lies. None if that is nothing."""
        with self.database.transaction(writes=False):
            keys = [self._joined("clips", order="key"), self._joined("plans"), self._joined("evidence")]
            skills = self._joined("skills"), self._joined("skills", "state"), self._joined("skill_runs")
            keys += skills if any(skills) else ()  # so that a memory of format 1 has the same in format 2
            return digest(*keys, self.clip_model, self.count("frames")) if any(keys) else None

    def _joined(self, table: str, column: str = "key", order: str = "id") -> bytes:
        return b"".join(self.database.column(f"SELECT CAST({column} AS BLOB) FROM {table} ORDER BY {order}"))

    def _setting(self, name: str) -> Any:
        return self.database.value("SELECT value FROM settings WHERE name = ?", name)

    def _insert(self, table: str, columns: tuple[str, ...], values: tuple[object, ...]) -> int | None:
        sql = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        new: int | None = self.database.value(f"{sql} ON CONFLICT DO NOTHING RETURNING id", *values)
        return new

    def _keep_latest(self, table: str, kind: str, count: int, where: str = "1") -> None:
        ages = f"SELECT id, row_number() OVER (PARTITION BY {kind} ORDER BY id DESC) AS age FROM {table} WHERE {where}"
        self.database.query(f"DELETE FROM {table} WHERE id IN (SELECT id FROM ({ages}) WHERE age > ?)", count)
