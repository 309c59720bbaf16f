"""The files of a run, written as it goes and read back."""

import dataclasses
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TextIO, get_args

import numpy as np
from pydantic import TypeAdapter

from optimus.core.contract import Action
from optimus.core.editions import migrated
from optimus.core.errors import InputError
from optimus.core.events import Acted, Episode, Event, Listener
from optimus.core.files import RUNS, fresh_directory
from optimus.core.validation import validated
from optimus.recording.config import RunConfig

CONFIG, EVENTS, ACTIONS, RESULT, VIDEO = "config.json", "events.jsonl", "actions.jsonl", "result.json", "video.mp4"


@dataclasses.dataclass(frozen=True)
class RunDirectory:
    path: Path

    @classmethod
    def fresh(cls, parent: Path = RUNS) -> Self:
        return cls(fresh_directory(parent))

    @property
    def video(self) -> Path:
        return self.path / VIDEO

    def check_unused(self) -> None:
        with self._faults("write to"):
            taken = [name for name in (CONFIG, EVENTS, ACTIONS, RESULT, VIDEO) if (self.path / name).exists()]
        if taken:
            raise InputError(f"{self.path} already holds a run ({taken[0]}). Choose another directory.")

    @contextmanager
    def log(self, config: RunConfig) -> Iterator[Listener]:
        """A listener that writes each event through at once, so that the files are whole wherever the run stops."""
        self.check_unused()
        with self._faults("write to"):
            self.path.mkdir(parents=True, exist_ok=True)
            with self._create(CONFIG) as file:
                file.write(config.model_dump_json(indent=2) + "\n")
        with self._create(EVENTS) as events, self._create(ACTIONS) as actions:

            def write(event: Event) -> None:
                if isinstance(event, Acted):
                    actions.write(to_json({"tick": event.tick, "action": event.action}) + "\n")
                    return
                events.write(to_json({"event": type(event).__name__, **_plain(event)}) + "\n")
                if isinstance(event, Episode):
                    with self._create(RESULT) as result:
                        result.write(to_json(event, indent=2) + "\n")

            yield write

    def config(self) -> RunConfig:
        with self._faults("read"):
            return validated(RunConfig, migrated(json.loads((self.path / CONFIG).read_bytes())))

    def actions(self) -> list[Action]:
        with self._faults("read"):
            return [row["action"] for row in self._rows(ACTIONS)]

    def events(self) -> list[Event]:
        """All but `Acted`, whose observations are not kept."""
        kinds = {kind.__name__: TypeAdapter(kind) for kind in get_args(Event) if kind is not Acted}
        with self._faults("read"):
            return [kinds[row.pop("event")].validate_python(row) for row in self._rows(EVENTS)]

    def _create(self, name: str) -> TextIO:
        return (self.path / name).open("x", buffering=1, encoding="utf-8")

    def _rows(self, name: str) -> list[Any]:
        return [json.loads(line) for line in (self.path / name).read_bytes().splitlines()]

    @contextmanager
    def _faults(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"Cannot {verb} the run directory {self.path}: {error}") from None


def to_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, default=_plain, indent=indent)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
