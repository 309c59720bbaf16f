"""What to try when the world has refuted a recipe.

A craft takes only what it needs from the inventory, so the agent can offer a generous kit and see what goes. Each kit
that is refused is followed by a larger one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from optimus.core.game import Ingredient, Recipe
from optimus.memory.graph import KnowledgeGraph
from optimus.memory.recipe_book import RecipeBook
from optimus.planner.prices import Prices

KITS = 5
FIRST_KINDS, MORE_KINDS = 5, 4  # of ingredient in a kit
FIRST_TICKS, GROWTH = 1500, 3  # to spend on an ingredient that is certain to be needed
GRID = 9
NAMESAKE = 0.3  # the odds of an ingredient that shares a word with the product, as a furnace with a blast furnace

Kind = tuple[str, ...]


def guess(book: RecipeBook, prices: Prices, benches: Sequence[str]) -> Recipe | None:
    """The smallest of the kits least often refused, of things that `prices` can reach."""
    return min(_kits(book.refuted[0], prices, benches), key=book.times_refuted, default=None)


def _kits(refuted: Recipe, prices: Prices, benches: Sequence[str]) -> Iterator[Recipe]:
    odds = _odds(refuted, prices.graph)
    costs = {kind: price for kind in odds if refuted.item not in kind and (price := prices.cheapest(kind))}
    likeliest = sorted(costs, key=lambda kind: (-odds[kind], costs[kind].each, kind))
    believed = {need.items: need.count for need in refuted.ingredients}
    trodden = {way for kind in believed if kind in costs for way in costs[kind].route}
    station = refuted.station or next((each for each in benches if each in prices and each != refuted.item), None)
    for size in range(KITS):
        counts: dict[Kind, int] = {}
        for kind in likeliest[: FIRST_KINDS + MORE_KINDS * size]:
            detour = sum(ticks for way, ticks in costs[kind].route.items() if way not in trodden)
            affordable = int((FIRST_TICKS * GROWTH**size * odds[kind] - detour) / costs[kind].each)
            count = min(max(affordable, believed.get(kind, 0)), 1 if refuted.ticks else GRID - 1)
            if count > 0 and all(set(kind).isdisjoint(other) for other in counts):
                counts[kind] = count
        if counts:
            kit = tuple(Ingredient(kind, count) for kind, count in counts.items())
            yield Recipe(refuted.action, refuted.item, 1, kit, station, refuted.ticks)


def _odds(refuted: Recipe, graph: KnowledgeGraph) -> dict[Kind, float]:
    """How likely each kind of ingredient is: by the refuted recipe, by items of like name, and by common use."""
    words = set(refuted.item.split("_"))
    ways = [way for way in graph.ways if way.action == refuted.action]
    odds: dict[Kind, float] = {}

    def raise_to(kind: Kind, chance: float) -> None:
        odds[kind] = max(odds.get(kind, 0), chance)

    for group in (ways, *([way for way in ways if word in way.item.split("_")] for word in words)):
        uses = Counter(need.items for way in group for need in way.ingredients)
        for kind, count in uses.items():
            raise_to(kind, 0.8 * (count / (len(group) + 1)) ** 0.5)
    for item in graph.items:
        is_material = graph.uses(item) or any(way.source for way in graph.sources(item))
        if words & set(item.split("_")) and is_material and not graph.items[item].durability:
            raise_to((item,), NAMESAKE)
    for need in refuted.ingredients:
        raise_to(need.items, 1.0)
    return odds
