"""Plays the contract's actions as the game's ticks."""

import contextlib

from optimus.core.contract import EMPTY, ITEM_VERBS, KEYS, Action
from optimus.core.game import Game
from optimus.worlds.minedojo.clock import Clock, EpisodeOverError
from optimus.worlds.minedojo.using import Using
from optimus.worlds.minedojo.verbs import Verbs
from optimus.worlds.overworld.inventory import RefusedError


class Play:
    def __init__(self, clock: Clock, game: Game) -> None:
        self.clock, self._verbs, self._using = clock, Verbs(clock, game), Using(clock, game)

    def act(self, action: Action) -> list[str]:
        """The verbs take ticks of their own, before the keys. Returns any refusals."""
        clock, refusals = self.clock, list[str]()
        keys, ticks, start = {key: 1 for key in KEYS if action.get(key)}, action.get("ticks", 1), clock.ticks
        pitch, yaw = action.get("camera", (0, 0))
        clock.begin(pitch, yaw, "sneak" in keys)
        with contextlib.suppress(EpisodeOverError):
            for verb in ITEM_VERBS:
                if (item := str(action.get(verb, EMPTY))) != EMPTY:
                    try:
                        self._verbs.apply(verb, item, action.get("equip", EMPTY))
                    except RefusedError as refusal:
                        refusals.append(f"{verb}: {refusal}")
            if keys.keys() <= {"sneak"}:  # the verbs' ticks have then been the hold
                ticks -= clock.ticks - start
            if not keys.pop("use", 0):
                self._using.release()
                for _ in range(ticks):
                    clock.tick(keys)
            elif not self._using.hold(keys, ticks):
                refusals.append("use: with that in hand, or nothing, it might open a screen, which nothing can close")
        return refusals
