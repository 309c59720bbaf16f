"""Food, saturation and exhaustion, and the health that they give or take, as on normal difficulty."""

from optimus.core.game import Body, Item

EXHAUSTION = {"swim": 0.01, "sprint": 0.1, "jump": 0.05, "leap": 0.2, "dig": 0.005, "strike": 0.1, "heal": 6.0}
POINT = 4.0  # so much exhaustion costs a point of saturation, or else of food
FIRST_SATURATION = 5.0
SLOW_TICKS, QUICK_TICKS = 80, 10


class Hunger:
    def __init__(self, body: Body, felt: bool = True) -> None:
        """If it is not `felt`, food stays full and health returns slowly."""
        self._body, self._felt = body, felt
        self.food, self.saturation = body.food, FIRST_SATURATION * felt
        self._exhaustion, self._waited = 0.0, 0

    @property
    def can_sprint(self) -> bool:
        return self.food >= self._body.sprinting_food

    def exert(self, effort: str, amount: float = 1) -> None:
        self._exhaustion += EXHAUSTION[effort] * amount * self._felt

    def eat(self, item: Item) -> None:
        self.food = min(self.food + item.food, self._body.food)
        self.saturation = min(self.saturation + item.saturation, self.food)

    def tick(self, health: float) -> float:
        """Returns the change in health. Starving leaves the last point."""
        if self._exhaustion > POINT:
            self._exhaustion -= POINT
            self.food, self.saturation = max(self.food - (not self.saturation), 0), max(self.saturation - 1, 0)
        heals = 0 < health < self._body.health and self.food >= self._body.healing_food
        is_quick = heals and self.food == self._body.food and self.saturation > 0
        self._waited = self._waited + 1 if heals or (not self.food and health > 1) else 0
        if self._waited < (QUICK_TICKS if is_quick else SLOW_TICKS):
            return 0
        self._waited = 0
        if not heals:
            return max(-1, 1 - health)
        gain = min(self.saturation / EXHAUSTION["heal"], 1) if is_quick else 1
        self.exert("heal", gain)
        return min(gain, self._body.health - health)
