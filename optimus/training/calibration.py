"""Teaches perception a game: gathers frames in it, fine-tunes on them, and scores the result on other places."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from optimus.backbones.threads import torch_threads
from optimus.controller.network import load_network
from optimus.controller.perception import LearnedPerception
from optimus.controller.weights import EMBEDDED, calibrated_weights, find_weights
from optimus.core.errors import InputError
from optimus.core.files import locked
from optimus.core.rules import GAMES_OF_WORLDS
from optimus.training.embedded import samples
from optimus.training.fit import BATCH, DISTORTION_ODDS, fit
from optimus.training.legend import NO_KIND, Legend, load_legend
from optimus.training.output import check_output, store
from optimus.training.samples import Sample
from optimus.training.score import Scores, score
from optimus.training.staged import staged_samples
from optimus.training.train import HELD_OUT_SEED, TRAINING_STYLES, choose_device
from optimus.worlds.catalogue import check_world_name, open_world
from optimus.worlds.overworld.resource_pack import ResourcePack

HELD_OUT_SHARE = 0.1  # frames to score on, for each one trained on
ONE_TOUR = 400  # frames, after which the mines of a world have had their turn
HEAD_START, ALL_IN = 0.08, 0.8  # the share of the frames that training starts with, and of the steps until it has all
DAMAGE_ODDS = 0.05  # of each overlay on a game's own frames, which show its HUD already


@dataclass(frozen=True)
class Calibration:
    world: str
    frames: int
    steps: int
    held_out_frames: int
    started_from: Path
    before: Scores
    after: Scores
    weights: Path | None  # None if they came out worse than those in use, which are then kept


def calibrate(
    world: str,
    *,
    frames: int | None = None,
    steps: int | None = None,
    textures: Path | None = None,
    fresh: bool = False,
    out: Path | None = None,
    device: str = "auto",
    settings: Mapping[str, Any] | None = None,
    on_step: Callable[[int, int], None] = lambda step, steps: None,
) -> Calibration:
    """Goes on from the world's weights, or from the embedded world's if it has none or is to start `fresh`.

    With `textures` the game is not launched: the embedded world stands in, wearing that resource pack or jar.
    `settings` are for `gymnasium.make`.
    """
    check_world_name(world)
    if textures and world != "minedojo" and not out:
        raise InputError("Minecraft's textures prepare perception for --world minedojo. For any other, name an --out.")
    legend, processor = load_legend(GAMES_OF_WORLDS[world]), choose_device(device)
    pack = ResourcePack(textures) if textures else None
    frames, steps, path = frames or legend.frames, steps or legend.steps, out or calibrated_weights(world)
    if out:
        check_output(out)
    in_use, held_out_frames = find_weights(world), max(round(frames * HELD_OUT_SHARE), min(frames, ONE_TOUR))
    start = EMBEDDED if fresh or not in_use else in_use
    network = load_network(start)[0].knowing(legend.kinds, legend.like)
    untaught, rng = LearnedPerception(network), np.random.default_rng(0)

    with contextlib.ExitStack() as stack:
        if not out:  # or two calibrations could go on from the same weights, and one be lost
            stack.enter_context(locked(path.parent, "calibrating"))
        if pack:
            training, unseen = (_embedded(legend, seed, pack) for seed in (0, HELD_OUT_SEED))
        else:
            env, stage, _ = open_world(world, **settings or {})
            stack.enter_context(env)
            training, unseen = (staged_samples(env, stage, legend, seed) for seed in (1, HELD_OUT_SEED))
        source = itertools.chain(itertools.islice(training, frames), unseen)
        gathered = stack.enter_context(_in_background(source, frames + held_out_frames))
        stream = _drawn_from(gathered, frames, steps, legend, rng)
        distortion = DISTORTION_ODDS if pack else DAMAGE_ODDS
        losses = fit(network.to(processor), stream, range(steps), rng, legend.weights, distortion)
        for step, _ in enumerate(losses, 1):
            on_step(step, steps)
        held_out = list(gathered)[-held_out_frames:]
        before, after = (score(each, legend, held_out) for each in (untaught, LearnedPerception(network)))
        is_kept = bool(out) or start != in_use or _merit(after) >= _merit(before)
        if is_kept:
            store(network, path, {"world": world})
    return Calibration(world, frames, steps, held_out_frames, start, before, after, path if is_kept else None)


@contextlib.contextmanager
def _in_background(source: Iterator[Sample], count: int) -> Iterator[Iterator[Sample]]:
    """The game takes one core, while training has the rest."""
    gatherer = ThreadPoolExecutor(1)
    try:
        with torch_threads(max(torch.get_num_threads() - 1, 1)):
            yield gatherer.map(next, itertools.repeat(source, count))
    finally:
        gatherer.shutdown(cancel_futures=True)


def _drawn_from(
    gathered: Iterator[Sample], frames: int, steps: int, legend: Legend, rng: np.random.Generator
) -> Iterator[Sample]:
    """Random frames, from more and more of those that come in. The pace is fixed, so timing changes no result."""
    seen, rehearsed = list[Sample](), _embedded(legend, 0, None)
    for draw in itertools.count():
        share = HEAD_START + (1 - HEAD_START) * draw / (ALL_IN * steps * BATCH)
        seen += itertools.islice(gathered, max(min(round(share * frames), frames), 1) - len(seen))
        sample = next(rehearsed) if rng.random() < legend.rehearsal else seen[rng.integers(len(seen))]
        yield sample.mirrored() if rng.random() < 0.5 else sample


def _embedded(legend: Legend, seed: int, pack: ResourcePack | None) -> Iterator[Sample]:
    """The embedded world's frames, under the game's names."""
    for sample in samples(seed, TRAINING_STYLES, pack):
        if (is_named := (kinds := legend.from_embedded[sample.kinds]) != NO_KIND).any():
            yield replace(sample, kinds=kinds).keeping(is_named)


def _merit(scores: Scores) -> float:
    return scores["within_reach"]["right_kind"] + scores["within_reach"]["right_cell"]
