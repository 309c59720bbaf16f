"""The recipes for one item, as evidence has left them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from optimus.core.experience import Evidence
from optimus.core.game import Game, Ingredient, Recipe

DOUBT = 2  # refusals that refute a recipe never seen to work; one alone may be a table badly faced
WOODS = ("planks", "logs")  # tags whose members stand in for one another


@dataclass(frozen=True)
class RecipeBook:
    believed: tuple[Recipe, ...]
    refuted: tuple[Recipe, ...]
    refusals: tuple[Evidence, ...]  # since the item was last made

    @classmethod
    def of(cls, item: str, game: Game, evidence: Iterable[Evidence]) -> Self:
        recipes, refusals = list(game.recipes.get(item, ())), list[Evidence]()
        confirmed: Counter[Recipe] = Counter()
        for seen in evidence:
            if not seen.count:
                refusals.append(seen)
                continue
            recipe = next((recipe for recipe in recipes if explains(recipe, seen)), None)
            if recipe is None:
                recipe = _as_seen(seen, game)
                recipes = [*(other for other in recipes if confirmed[other] or not _rivals(other, recipe)), recipe]
            confirmed[recipe] += 1
            # What was refuted before stays so, unless it is the very thing that worked.
            recipes = [r for r in recipes if confirmed[r] or _refused(r, refusals) < DOUBT]
            refusals = []
        refuted = tuple(recipe for recipe in recipes if _refused(recipe, refusals) >= DOUBT + confirmed[recipe])
        standing = [recipe for recipe in recipes if recipe not in refuted]
        believed = (one for one in standing if not any(_is_outvoted(one, other, confirmed) for other in standing))
        return cls(tuple(believed), refuted, tuple(refusals))

    def times_refuted(self, recipe: Recipe) -> int:
        return _refused(recipe, self.refusals) // DOUBT


def explains(recipe: Recipe, seen: Evidence) -> bool:
    return (
        (recipe.action, recipe.count) == (seen.action, seen.count)
        and _size(recipe) == sum(seen.inputs.values())
        and _could_be_made(recipe, seen.inputs, seen.station)
    )


def _refused(recipe: Recipe, refusals: Iterable[Evidence]) -> int:
    return sum(seen.action == recipe.action and _could_be_made(recipe, seen.inputs, seen.station) for seen in refusals)


def _could_be_made(recipe: Recipe, held: Mapping[str, int], station: str | None) -> bool:
    covered = all(sum(held.get(item, 0) for item in need.items) >= need.count for need in recipe.ingredients)
    return covered and recipe.station in (None, station)


def _rivals(one: Recipe, other: Recipe) -> bool:
    """Two accounts of the same recipe, as opposed to two recipes: sticks come from planks and from bamboo."""
    ours, theirs = ({item for need in recipe.ingredients for item in need.items} for recipe in (one, other))
    return one.action == other.action and not ours.isdisjoint(theirs) and not _differ_in_counts(one, other)


def _differ_in_counts(one: Recipe, other: Recipe) -> bool:
    """And in nothing else."""

    def takes_no_other(first: Recipe, second: Recipe) -> bool:
        return all(any({*a.items} & {*b.items} for b in second.ingredients) for a in first.ingredients)

    alike = (one.action, one.count) == (other.action, other.count) and _size(one) != _size(other)
    return alike and takes_no_other(one, other) and takes_no_other(other, one)


def _is_outvoted(one: Recipe, other: Recipe, confirmed: Counter[Recipe]) -> bool:
    """A drop that is picked up during a craft hides some of its cost, so the smaller count must be seen more often."""
    if not _differ_in_counts(one, other):
        return False
    smaller, larger = sorted([one, other], key=_size)
    return one is (larger if confirmed[smaller] > max(confirmed[larger], 1) else smaller)


def _size(recipe: Recipe) -> int:
    return sum(need.count for need in recipe.ingredients)


def _as_seen(seen: Evidence, game: Game) -> Recipe:
    counts: Counter[tuple[str, ...]] = Counter()
    for item, count in sorted(seen.inputs.items()):
        counts[_kin(item, seen.item, game)] += count
    ingredients = tuple(Ingredient(items, count) for items, count in counts.items())
    return Recipe(seen.action, seen.item, seen.count, ingredients, seen.station, seen.ticks)


def _kin(item: str, product: str, game: Game) -> tuple[str, ...]:
    """What would serve as well as `item`: any wood, unless the product is named for the species."""
    if product.startswith(item.rpartition("_")[0] + "_"):
        return (item,)
    return next((game.tags[tag] for tag in WOODS if item in game.tags[tag]), (item,))
