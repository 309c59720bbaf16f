"""The files of a run, written as it goes and read back."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self, get_args

from pydantic import BaseModel, StrictInt

from optimus.core.contract import Action
from optimus.core.directory import Directory
from optimus.core.editions import migrated
from optimus.core.errors import InputError
from optimus.core.events import Acted, Episode, Event, Listener, Logged
from optimus.core.files import RUNS, fresh_directory
from optimus.core.plain import plain, to_json
from optimus.core.rules import EMBEDDED_WORLD
from optimus.core.validation import validated
from optimus.memory.buffers import VideoBuffer
from optimus.recording.config import RunConfig
from optimus.recording.moments import Moment

CONFIG, EVENTS, ACTIONS, RESULT, VIDEO = "config.json", "events.jsonl", "actions.jsonl", "result.json", "video.mp4"
MOMENTS = "moments.jsonl"
KINDS = {kind.__name__: kind for kind in get_args(Logged.__value__)}


class _EventLine(BaseModel):
    event: str


class _Action(BaseModel):
    ticks: StrictInt = 1  # the world checks the rest


class _ActionLine(BaseModel):
    action: _Action


class RunDirectory(Directory):
    KIND, CONFIG, FORMAT = "run", CONFIG, RunConfig.model_fields["format"].default
    OUTPUTS = EVENTS, ACTIONS, RESULT, VIDEO, MOMENTS

    @classmethod
    def fresh(cls, parent: Path = RUNS) -> Self:
        return cls(fresh_directory(parent))

    @property
    def video(self) -> Path:
        return self.path / VIDEO

    def check_unused(self) -> None:
        self._check_kind()
        if taken := self._present():
            raise InputError(f"{self.path} already holds a run ({taken}). Choose another directory.")

    @contextmanager
    def log(self, config: RunConfig) -> Iterator[Listener]:
        """A listener that writes each event through at once, so that the files are whole wherever the run stops."""
        self.check_unused()
        with self._access("write", EVENTS):
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / EVENTS).touch(exist_ok=False)  # of two processes that start at once, one fails here
        self._write(ACTIONS, b"")
        self._write(CONFIG, f"{config.model_dump_json(indent=2)}\n".encode())
        if config.world == EMBEDDED_WORLD:
            yield self._note
        else:
            self._write(MOMENTS, b"")
            yield partial(self._note_with_moments, VideoBuffer())

    def config(self) -> RunConfig:
        return self._config(lambda stored: validated(RunConfig, migrated(stored)))

    def actions(self) -> list[Action]:
        return self._records(ACTIONS, _action)

    def events(self) -> list[Event]:
        """All but `Acted`, whose observations are not kept."""
        return self._records(EVENTS, _event)

    def moments(self) -> list[Moment]:
        """Only a run in a real game has them."""
        return self._records(MOMENTS, partial(validated, Moment))

    def _note_with_moments(self, camera: VideoBuffer, event: Event) -> None:
        self._note(event)
        if isinstance(event, Acted):
            seen = event.observation
            moment = Moment.of(seen, event.tick, seen["rgb"] if camera.samples(event.tick) else None)
            self._append(MOMENTS, moment.model_dump_json(exclude_none=True), syncs=False)

    def _note(self, event: Event) -> None:
        if isinstance(event, Acted):
            self._append(ACTIONS, to_json({"tick": event.tick, "action": event.action}), syncs=False)
            return
        self._append(EVENTS, to_json({"event": type(event).__name__, **plain(event)}), syncs=False)
        if isinstance(event, Episode):
            self._write(RESULT, f"{to_json(event, indent=2)}\n".encode())


def _action(row: Any) -> Action:
    validated(_ActionLine, row)
    action: Action = row["action"]
    return action


def _event(row: Any) -> Event:
    if (name := validated(_EventLine, row).event) not in KINDS:
        raise InputError(f"there is no event {name!r}")
    event: Event = validated(KINDS[name], row)
    return event
