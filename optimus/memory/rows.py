"""What a memory holds, as rows of the store. Each has a key made from its content, so none goes in twice."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field

from optimus.core.experience import Case, Clip, Evidence, Opinion, PastPlan, Predicament, Signs, Verdict
from optimus.core.files import explaining
from optimus.core.plain import plain
from optimus.core.skill import Skill, SkillRun
from optimus.core.validation import validated
from optimus.memory.pictures import compress, decode
from optimus.memory.shape import shape

type SkillState = Literal["live", "replaced", "rejected", "untried", "duplicate"]

DAMAGED = "The memory is damaged, in {}"


class Context(NamedTuple):
    task: str
    surroundings: str
    inventory: Mapping[str, int]
    plan: tuple[str, ...]


class ClipRow(NamedTuple):
    key: bytes
    sub_goal: str
    verdict: Verdict
    predicament: Predicament | None
    achieved: bool
    context: str  # JSON
    signs: bytes  # float64
    model: str
    vector: bytes  # float16
    images: tuple[bytes, ...]  # in a table of their own

    @classmethod
    def of(cls, case: Case, model: str, vector: bytes) -> Self:
        clip, opinion = case.clip, case.opinion
        context = _to_json(Context(clip.task, clip.surroundings, clip.inventory, clip.plan)._asdict())
        signs, images = np.array(clip.signs, "<f8").tobytes(), tuple(map(compress, clip.frames))
        facts = clip.sub_goal, opinion.verdict, opinion.predicament, bool(case.achieved)
        return cls(case_key(case), *facts, context, signs, model, vector, images)

    def restore(self) -> Case:
        with explaining(DAMAGED.format("a clip")):
            row = validated(ClipRow, self)
            frames, signs = tuple(map(decode, row.images)), validated(Signs, np.frombuffer(row.signs, "<f8").tolist())
        clip = Clip(frames, self.sub_goal, signs, *_from_json(Context, self.context, "a clip"))
        return Case(clip, Opinion(self.verdict, self.predicament), bool(self.achieved))


class PlanRow(NamedTuple):
    key: bytes
    item: str
    success: bool
    body: str  # JSON

    @classmethod
    def of(cls, plan: PastPlan) -> Self:
        return cls(digest(plan), plan.goal.item, bool(plan.success), _to_json(plan))

    def restore(self) -> PastPlan:
        return _from_json(PastPlan, self.body, "a plan")


class EvidenceRow(NamedTuple):
    key: bytes  # of its lesson and its place there, since seeing the same thing twice is more evidence
    game: str
    action: str
    item: str
    refused: bool
    body: str  # JSON

    @classmethod
    def of(cls, evidence: Evidence, game: str, key: bytes) -> Self:
        return cls(key, game, evidence.action, evidence.item, not evidence.count, _to_json(evidence))

    def restore(self) -> Evidence:
        return _from_json(Evidence, self.body, "its evidence")


class SkillRow(NamedTuple):
    key: bytes
    name: str
    state: SkillState
    shape: bytes
    goal: str | None
    body: str  # JSON
    model: str
    vector: bytes  # float16

    @classmethod
    def of(cls, skill: Skill, state: SkillState, model: str, vector: bytes) -> Self:
        return cls(skill.key, skill.name, state, shape(skill.source), skill.goal, _to_json(skill), model, vector)

    def restore(self) -> Skill:
        return _from_json(Skill, self.body, f"the skill {self.name!r}")


class RunRow(NamedTuple):
    key: bytes  # of its lesson and its place there
    skill: bytes
    success: bool
    ticks: Annotated[int, Field(ge=0)]

    @classmethod
    def of(cls, run: SkillRun, key: bytes) -> Self:
        return cls(key, run.skill, bool(run.success), int(run.ticks))


class Rows(NamedTuple):
    clips: Iterable[ClipRow] = ()
    plans: Iterable[PlanRow] = ()
    evidence: Iterable[EvidenceRow] = ()
    skills: Iterable[SkillRow] = ()
    skill_runs: Iterable[RunRow] = ()


def case_key(case: Case) -> bytes:
    clip = case.clip
    context = clip.task, clip.surroundings, clip.inventory, clip.plan
    return digest(clip.sub_goal, np.array(clip.signs, "<f8"), context, case.opinion, case.achieved, *clip.frames)


def digest(*parts: object) -> bytes:
    whole = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.tobytes() if isinstance(part, np.ndarray) else None
        whole.update(hashlib.sha256(_to_json(part).encode() if data is None else data).digest())
    return whole.digest()[:16]


def _from_json[T](kind: type[T], body: str, what: str) -> T:
    with explaining(DAMAGED.format(what)):
        return validated(kind, json.loads(body))


def _to_json(value: object) -> str:
    return json.dumps(value, default=plain, sort_keys=True, separators=(",", ":"))
