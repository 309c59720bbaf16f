"""Questions that the backbone asks itself about the game, and its answers. None is asked twice."""

import re
from collections.abc import Mapping

import numpy as np

from optimus.backbones import sentences
from optimus.backbones.backbone import Backbone, Request, consult
from optimus.backbones.prompts import prompt
from optimus.core.events import Listener
from optimus.skills.chronicle import Chronicle
from optimus.skills.tasks import Situation

SAME = 0.05  # squared distance between the vectors of two questions
SHOWN = 5
QUESTION_TOKENS, ANSWER_TOKENS = 160, 100
QUESTION = re.compile(r"[A-Z][^.?!:\n]{8,200}\?")
UNKNOWN = re.compile(r"\W*unknown\b|\s*$", re.IGNORECASE)


class Notebook:
    def __init__(self, backbone: Backbone, answers: Mapping[str, str]) -> None:
        self._backbone, self.answers = backbone, dict(answers)
        self._vectors = sentences.embed(list(answers))

    def answer(self, question: str, tick: int, emit: Listener) -> str:
        """Empty if the backbone does not know."""
        vector = sentences.embed([question])
        distances = ((self._vectors - vector) ** 2).sum(axis=1)
        if len(distances) and distances.min() < SAME:
            return list(self.answers.values())[int(distances.argmin())]
        request = Request((prompt("answer", question=question),), ANSWER_TOKENS)
        reply = consult(self._backbone, request, "answer", tick, emit)
        is_unknown = reply.flaw == "refused" or UNKNOWN.match(reply.text)
        self.answers[question] = "" if is_unknown else " ".join(reply.text.split())
        self._vectors = np.concatenate([self._vectors, vector])
        return self.answers[question]

    def reflect_on(self, now: Situation, past: Chronicle, emit: Listener) -> dict[str, str]:
        """The first usable answers: to three questions about the place, and then to the backbone's own."""
        place = re.sub(r" at height -?\d+", "", now.surroundings)
        message = prompt("questions", now=now, completed=dict.fromkeys(task.text for task in past.completed))
        reply = consult(self._backbone, Request((message,), QUESTION_TOKENS), "ask", now.tick, emit)
        own = QUESTION.findall(reply.text)
        usable: dict[str, str] = {}
        for question in (*(f"Which {what} can be found {place}?" for what in ("blocks", "items", "animals")), *own):
            if len(usable) < SHOWN and (answer := self.answer(question, now.tick, emit)):
                usable[question] = answer
        return usable
