"""Verdicts from a backbone, which sees the clip beside the nearest stored case of each verdict."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from optimus.backbones.backbone import Backbone, Form, Request, consult
from optimus.backbones.prompts import prompt
from optimus.core.events import FellBack, Listener
from optimus.core.experience import PREDICAMENTS, VERDICTS, Case, Clip, Frame, Match, Opinion

FORM = Form({"answer": ("complete", "continue", *(f"replan {predicament}" for predicament in PREDICAMENTS))})
REPLY_TOKENS = 60
HEIGHT, WIDTH = 160, 256  # of a frame on a sheet. Two across and three down fit the 512 pixels that models take whole


class Cases(Protocol):
    """As much of a memory as the judge reads."""

    def case(self, id: int, /) -> Case: ...


@dataclass(frozen=True)
class ModelJudge:
    backbone: Backbone
    memory: Cases

    @property
    def name(self) -> str:
        return self.backbone.name

    def judge(self, clip: Clip, matches: Sequence[Match], tick: int, emit: Listener) -> Opinion:
        nearest: dict[str, Match] = {}
        for match in sorted(matches, key=lambda match: match.distance):
            nearest.setdefault(match.opinion.verdict, match)
        cases = [self.memory.case(match.id) for match in nearest.values()]
        gallery = _sheet([frame for case in cases for frame in _spread(case.clip, 2)]) if cases else None
        message = prompt("reflect", clip=clip, film=_sheet(_spread(clip, 4)), cases=cases, gallery=gallery)
        reply = consult(self.backbone, Request((message,), REPLY_TOKENS, FORM), "reflect", tick, emit)
        if not reply.flaw and (opinion := read_opinion(reply.text)):
            return opinion
        emit(FellBack(tick, f"the verdict of {self.name} was {reply.flaw or 'unreadable'}, so the step continues"))
        return Opinion("continue")


def read_opinion(text: str) -> Opinion | None:
    """The verdict must open the reply, so that "not complete" and "I cannot continue" are not taken for one."""
    words = re.findall(r"[a-z]+", text.lower())
    words = words[1:] if words[:1] in (["answer"], ["verdict"]) else words
    verdict = next((verdict for verdict in VERDICTS if [verdict] == words[:1]), None)
    if verdict != "replan":
        return verdict and Opinion(verdict)
    return Opinion(verdict, next((each for each in PREDICAMENTS if each in "_".join(words)), None))


def _spread(clip: Clip, count: int) -> list[Frame]:
    frames = clip.frames or (np.zeros((HEIGHT, WIDTH, 3), np.uint8),)
    return [frames[round(index)] for index in np.linspace(0, len(frames) - 1, count)]


def _sheet(frames: Sequence[Frame]) -> Frame:
    """Two frames a row. A model charges for each image, whatever its size."""
    tiles = [cv2.resize(frame, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for frame in frames]
    return np.vstack([np.hstack(row) for row in itertools.batched(tiles, 2, strict=False)]).astype(np.uint8)
