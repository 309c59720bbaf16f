"""The page of a run."""

import base64
from pathlib import Path
from typing import cast

from optimus.controller.perception import LearnedPerception
from optimus.controller.weights import find_weights
from optimus.core.contract import TICKS_PER_SECOND
from optimus.core.errors import InputError
from optimus.core.events import Consulted, Reflected, StepEnded
from optimus.core.experience import VERDICTS
from optimus.core.game import Body
from optimus.core.rules import EMBEDDED_WORLD
from optimus.evaluation.replay import DivergedError, Replay
from optimus.memory.pictures import keyframes
from optimus.recording.directory import RunDirectory
from optimus.recording.progress import Progress
from optimus.recording.video import SPEED
from optimus.viewer.cases import exhibits_of
from optimus.viewer.ground import ground_of
from optimus.viewer.page import Page, render
from optimus.viewer.pictures import photograph
from optimus.viewer.sight import Sight, sight_of
from optimus.viewer.story import story_of
from optimus.viewer.trace import Condition, Trace
from optimus.worlds.catalogue import game_of
from optimus.worlds.overworld.env import Overworld


def run_page(path: Path, memory: Path | None = None) -> Page:
    directory, caveats, progress = RunDirectory(path), list[str](), Progress()
    config, replay = directory.config(), Replay.of_run(directory)
    events = replay.tape.events
    for event in events:
        progress(event)
    if not progress.episode:
        caveats.append("This run has no ending: it was killed, or is under way. Its replay is unchecked.")
    verdicts = [event for event in events if isinstance(event, Reflected)]
    exhibits = exhibits_of(verdicts, config, memory, caveats)
    video = _video(directory, caveats) if config.video and progress.episode else None

    trace, game, terrain = Trace(replay.tape), game_of(config.world), None
    try:
        if config.world == EMBEDDED_WORLD:
            terrain = cast(Overworld, trace.replay(replay)).simulation.voxels.terrain
        else:
            trace.read(directory.moments())
    except (DivergedError, InputError) as error:
        caveats.append(f"Frames, perception and the route cannot be shown, since they come from a replay. {error}")
        ends = (event for event in events if isinstance(event, StepEnded))
        conditions = [(end.tick, Condition(dict(end.inventory), "", None, None)) for end in ends]
        route, sights, ground, clips = [], [], None, [list[str]() for _ in verdicts]
    else:
        route, conditions = trace.route, trace.conditions
        sights, ground = _sights(trace, config.world, game.body, caveats), ground_of(terrain, route) if route else None
        clips = [list(map(photograph, keyframes(clip.frames))) for clip in trace.clips]

    ticks = max(progress.tick, route[-1].tick if route else 0, 1)
    pictures = {id: exhibit.picture for id, exhibit in exhibits.items()}
    pace = {"ticks": ticks, "ticksPerSecond": TICKS_PER_SECOND, "speed": SPEED}
    return render(
        "run",
        caveats,
        path=path,
        config=config,
        episode=progress.episode,
        ticks=ticks,
        story=story_of(events),
        route=route,
        ground=ground,
        verdicts=list(zip(verdicts, clips, strict=True)),
        kinds_of_verdict=VERDICTS,
        exhibits=exhibits,
        exchanges=[event for event in events if isinstance(event, Consulted)],
        video=video,
        data=pace | {"route": route, "conditions": conditions, "sights": sights, "cases": pictures},
    )


def _sights(trace: Trace, world: str, body: Body, caveats: list[str]) -> list[Sight]:
    if not (weights := find_weights(world)):
        caveats.append(f"Frames and perception cannot be shown, since this machine has no weights for {world}.")
        return []
    perception = LearnedPerception.load(weights)
    return [sight_of(moment, frame, perception, body) for moment, frame in trace.glances]


def _video(directory: RunDirectory, caveats: list[str]) -> str | None:
    try:
        return base64.b64encode(directory.video.read_bytes()).decode()
    except OSError as error:
        caveats.append(f"The video cannot be shown: {error.strerror}.")
        return None
