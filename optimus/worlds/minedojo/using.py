"""The `use` key. It is never pressed where it could open a screen, and a meal takes as long as the rules say."""

from collections.abc import Mapping

from optimus.core.game import Game
from optimus.core.tables import Names
from optimus.worlds.minedojo.clock import Clock
from optimus.worlds.minedojo.mission import LAG
from optimus.worlds.minedojo.names import TABLE

BITE = 3  # ticks of the key: the game eats in one or two, and starts again after four


class Using:
    def __init__(self, clock: Clock, game: Game) -> None:
        self._clock, self._game, self._with_screens = clock, game, Names(game.items, {})(TABLE["screens"]["items"])
        self._chewed = 0

    def hold(self, others: Mapping[str, int], ticks: int) -> bool:
        """With the `others` keys. Returns False if it had to be held back on any tick."""
        # A sneaking player with something in hand opens no block, so nothing need be known of what lies ahead.
        clock, others = self._clock, {**others, "sneak": 1}
        if not clock.last.get("sneak"):
            clock.tick({"sneak": 1})
        clock.finish_turn({"sneak": 1})
        is_safe, has_clicked = True, False
        for _ in range(ticks):
            held = clock.mission.state.held
            is_meal = bool(held and self._game.items[held].food)
            self._chewed = (self._chewed + 1) * is_meal
            is_due = not is_meal or LAG <= -self._chewed % self._game.body.eat_ticks < LAG + BITE
            may_click = held is not None and held not in self._with_screens
            clock.tick({**others, "use": int(is_due and may_click)})
            is_safe, has_clicked = is_safe and may_click, has_clicked or (may_click and not is_meal)
        for _ in range(LAG * has_clicked):  # for the filled bucket to show
            clock.tick()
        return is_safe

    def release(self) -> None:
        self._chewed = 0
