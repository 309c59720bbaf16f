"""What the agent asks of a language model. Anything with a `name` and an `answer` will do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from optimus.core.events import Consulted, FellBack, Listener
from optimus.core.experience import Frame


@dataclass(frozen=True, eq=False)
class Message:
    role: Literal["user", "assistant"]
    parts: tuple[str | Frame, ...]

    @property
    def frames(self) -> list[Frame]:
        return [part for part in self.parts if not isinstance(part, str)]

    def text(self, for_frame: str = "(not shown)") -> str:
        return "".join(part if isinstance(part, str) else for_frame for part in self.parts)


@dataclass(frozen=True)
class Form:
    """The shape of a good reply: up to `rows` lines, each with one choice from every column, joined by spaces.

    A backbone holds its model to this if it can. The prompt says the same in words, and every reply is checked.
    """

    columns: Mapping[str, tuple[str, ...] | range]
    rows: int = 1


@dataclass(frozen=True, eq=False)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    form: Form | None = None  # None for free text


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    flaw: Literal["cut off", "refused"] | None = None
    cached: bool = False
    fallbacks: tuple[str, ...] = ()  # what had to be tried again or left out to get it


class Backbone(Protocol):
    @property
    def name(self) -> str: ...

    def answer(self, request: Request) -> Reply:
        """Whatever the model said, however poor. `ServiceError` is for when it could not be asked."""


def consult(backbone: Backbone, request: Request, purpose: str, tick: int, emit: Listener) -> Reply:
    """Asks, and puts the exchange on record."""
    reply = backbone.answer(request)
    for reason in reply.fallbacks:
        emit(FellBack(tick, f"{backbone.name}: {reason}"))
    prompt = "\n\n".join(f"{message.role}: {message.text('[image]')}" for message in request.messages)
    images = sum(len(message.frames) for message in request.messages)
    emit(Consulted(tick, purpose, prompt, images, reply.text, reply.prompt_tokens, reply.reply_tokens, reply.cached))
    return reply
