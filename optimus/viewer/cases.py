"""The stored cases behind a run's verdicts. The log has only their ids."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from optimus.core.errors import InputError
from optimus.core.events import Reflected
from optimus.recording.config import RunConfig
from optimus.recording.progress import spoken
from optimus.viewer.memories import remembered
from optimus.viewer.pictures import photograph


class Exhibit(NamedTuple):
    picture: str  # its last frame
    caption: str


def exhibits_of(
    verdicts: Sequence[Reflected], config: RunConfig, given: Path | None, caveats: list[str]
) -> dict[int, Exhibit]:
    """By id. A case whose verdict is not the logged one is another memory's, and is left out."""
    opinions = {match.id: match.opinion for verdict in verdicts for match in verdict.matches}
    exhibits: dict[int, Exhibit] = {}
    if not opinions and not given:
        return exhibits
    with remembered(config.memory, given, "retrieved cases", caveats) as memory:
        if memory is None:
            return exhibits
        for id, opinion in opinions.items():
            with suppress(InputError):
                if (case := memory.case(id)).opinion == opinion and case.clip.frames:
                    caption = spoken(", ".join(filter(None, [case.clip.sub_goal, case.clip.surroundings])))
                    exhibits[id] = Exhibit(photograph(case.clip.frames[-1]), caption)
    if lost := len(opinions) - len(exhibits):
        where = f"{given or config.memory} has been thinned, or is not the memory that the run read"
        caveats.append(f"{lost} of the {len(opinions)} retrieved cases cannot be shown: {where}.")
    return exhibits
