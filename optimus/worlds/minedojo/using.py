"""The `use` key. It is never pressed where it would open a screen, and a meal takes as long as the rules say."""

from collections.abc import Mapping

from optimus.core.game import Game
from optimus.core.tables import Names
from optimus.worlds.minedojo.clock import Clock
from optimus.worlds.minedojo.lidar import CROSSHAIR, block_of
from optimus.worlds.minedojo.mission import LAG
from optimus.worlds.minedojo.names import TABLE, UNKNOWN

BITE = 3  # ticks of the key: the game eats in one or two, and starts again after four
MARGIN = 0.5  # beyond reach, as the server may have the player a step ahead


class Using:
    def __init__(self, clock: Clock, game: Game) -> None:
        self._clock, self._game, screens = clock, game, TABLE["screens"]
        self._blocks, self._items = Names(game.blocks, {})(screens["blocks"]), Names(game.items, {})(screens["items"])
        self._entities = screens["entities"]
        self._chewed = 0

    def hold(self, others: Mapping[str, int], ticks: int) -> bool:
        """With the `others` keys. Returns False if it had to be held back on any tick."""
        self._clock.finish_turn()
        is_safe, has_clicked = True, False
        for _ in range(ticks):
            held = self._clock.mission.state.held
            is_meal = bool(held and self._game.items[held].food)
            self._chewed = (self._chewed + 1) * is_meal
            if is_meal and not LAG <= -self._chewed % self._game.body.eat_ticks < LAG + BITE:
                self._clock.tick(others)
            elif self._press(others):
                has_clicked |= not is_meal
            else:
                is_safe = False
        for _ in range(LAG * has_clicked):  # for the filled bucket to show
            self._clock.tick()
        return is_safe

    def release(self) -> None:
        self._chewed = 0

    def _press(self, others: Mapping[str, int]) -> bool:
        if self._is_target_hidden():  # a sneaking player with something in hand opens no block
            others = {**others, "sneak": 1}
            if not self._clock.last.get("sneak"):
                self._clock.tick(others)
        is_safe = not self._may_open_screen(is_sneaking=bool(others.get("sneak")))
        self._clock.tick({**others, "use": int(is_safe)})
        return is_safe

    def _may_open_screen(self, is_sneaking: bool) -> bool:
        state = self._clock.mission.state
        rays = state.arrays["rays"]
        return (
            state.held in self._items
            or self._aimed_block() in self._blocks
            or (rays["entity_name"][CROSSHAIR] in self._entities and self._is_near(rays["entity_distance"][CROSSHAIR]))
            or (self._is_target_hidden() and not (state.held and is_sneaking))
        )

    def _is_target_hidden(self) -> bool:
        """The ray stops at a liquid, but the click goes through it."""
        return self._aimed_block() in (UNKNOWN, *self._game.tags["liquids"])

    def _aimed_block(self) -> str | None:
        rays = self._clock.mission.state.arrays["rays"]
        return block_of(rays, CROSSHAIR) if self._is_near(rays["block_distance"][CROSSHAIR]) else None

    def _is_near(self, distance: float) -> bool:
        return bool(distance <= self._game.body.reach + MARGIN)
