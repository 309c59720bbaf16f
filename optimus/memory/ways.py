"""The ways to gain an item that a game's rules allow, each with a first estimate of its cost in ticks."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from optimus.core.game import Drop, Game, Harvest, Ingredient, Recipe, Source

CRAFT_TICKS = 2
HAND_SETUP_TICKS = 10
STATION_SETUP_TICKS = 80  # to place it, face it and take it along again
TICKS_PER_PUNCH = 12  # each takes one point of health
MIN_TOOL_SPEED = 2  # a sword cuts plants a little faster than the hand, but wears twice as fast as a tool


@dataclass(frozen=True, eq=False, slots=True)
class Way:
    """One way to gain `item`. The amounts are for one run: a batch crafted, a block broken, an animal killed."""

    action: str
    item: str
    count: float = 1  # the mean, where drops vary
    trip: float = 0  # ticks spent once a step, however many runs it has
    ticks: Mapping[str | None, float] = field(default_factory=lambda: {None: 0})  # by tool; None is the hand
    source: str | None = None
    ingredients: tuple[Ingredient, ...] = ()
    station: str | None = None
    heat: int = 0  # ticks of burning fuel
    height: int | None = None
    descent: int = 0  # blocks of rock dug once a step
    rock: int = 0  # blocks of rock dug each run
    kin: str = ""

    def __str__(self) -> str:
        return f"{self.action} {self.source or self.item}"

    @property
    def effort(self) -> Hashable:
        """Equal for ways that differ only in what they yield, as those for each species of log do."""
        return self.count, self.kin or frozenset(self.ticks.items())


def ways_of(game: Game) -> Iterator[Way]:
    for source in game.sources.values():
        yield from _hunting(game, source) if source.name in game.animals else _mining(game, source)
    yield from (_harvesting(each, game.sources[each.source]) for each in game.harvests if each.source in game.sources)
    for recipes in game.recipes.values():
        yield from map(_making, recipes)


def tunnelling_ticks(game: Game) -> dict[str, float]:
    """Ticks for each block of a tunnel through rock, by the tools that can dig one."""
    (rock,) = game.tags["rock"]
    return {tool: game.dig_ticks(rock, tool) + game.body.dig_pause for tool in game.blocks[rock].speeds}


def _making(recipe: Recipe) -> Way:
    return Way(
        recipe.action,
        recipe.item,
        recipe.count,
        trip=STATION_SETUP_TICKS if recipe.station else HAND_SETUP_TICKS,
        ticks={None: recipe.ticks or CRAFT_TICKS},
        ingredients=recipe.ingredients,
        station=recipe.station,
        heat=recipe.ticks,
    )


def _hunting(game: Game, source: Source) -> Iterator[Way]:
    animal = game.animals[source.name]
    for item, count in _means(animal.drops):
        yield Way("kill", item, count, source.trip, {None: source.each + animal.health * TICKS_PER_PUNCH}, source.name)


def _harvesting(harvest: Harvest, source: Source) -> Way:
    ((item, count),), is_spent = _means([harvest.drop]), harvest.action == "fill"
    return Way(
        harvest.action,
        item,
        count,
        source.trip,
        {None if is_spent else harvest.tool: source.each},
        source.name,
        (Ingredient((harvest.tool,), 1),) * is_spent,
        height=source.height,
        descent=source.descent,
        rock=source.rock,
    )


def _mining(game: Game, source: Source) -> Iterator[Way]:
    block = game.blocks[source.name]
    faster = [tool for tool, speed in block.speeds.items() if speed >= MIN_TOOL_SPEED and block.hardness]
    ticks_by_yield: dict[tuple[str, float], dict[str | None, float]] = defaultdict(dict)
    for tool in (None, *faster, *block.tool_drops):
        for mean in _means(block.drops_to(tool)):
            ticks_by_yield[mean][tool] = source.each + game.dig_ticks(block.name, tool) + game.body.dig_pause
    for (item, count), ticks in ticks_by_yield.items():
        yield Way(
            "mine",
            item,
            count,
            source.trip,
            ticks,
            source.name,
            height=source.height,
            descent=source.descent,
            rock=source.rock,
            kin=source.kin,
        )


def _means(drops: Iterable[Drop]) -> Iterator[tuple[str, float]]:
    for drop in drops:
        yield drop.item, drop.chance * (drop.low + drop.high) / 2
        if drop.otherwise:
            yield drop.otherwise, 1 - drop.chance
