"""What play has shown about each item, in words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from optimus.core.experience import Evidence
from optimus.core.game import Game, Recipe
from optimus.recording.progress import spoken


class Finding(NamedTuple):
    text: str
    is_correction: bool  # of the rules that were believed at first


def findings_of(prior: Game, rules: Game, evidence: Sequence[Evidence]) -> dict[str, list[Finding]]:
    """`rules` are `prior` as `evidence` has revised it."""
    by_item = defaultdict[str, list[Evidence]](list)
    for seen in evidence:
        by_item[seen.item].append(seen)
    return {
        item: [
            *(Finding(spoken(text), True) for text in _corrections(item, prior, rules, tries)),
            *(Finding(spoken(text), False) for text in _record(tries)),
        ]
        for item, tries in by_item.items()
    }


def _corrections(item: str, prior: Game, rules: Game, tries: Sequence[Evidence]) -> Iterator[str]:
    before, after = prior.recipes.get(item, ()), rules.recipes.get(item, ())
    yield from (f"No longer believed: {_recipe(recipe)}." for recipe in before if recipe not in after)
    yield from (f"Learned: {_recipe(recipe)}." for recipe in after if recipe not in before)
    for name in sorted(prior.blocks.keys() & {seen.source for seen in tries if seen.source}):
        if any(drop.item == item for drop in set(rules.blocks[name].drops) - set(prior.blocks[name].drops)):
            yield f"Learned: {name} drops it."
        old, new = prior.sources.get(name), rules.sources.get(name)
        if new and not old:
            yield f"Learned: {name} occurs in the world."
        elif new and old and new.height != old.height:
            yield f"{name.capitalize()} is now sought at height {new.height}, and not at {old.height or 'the surface'}."


def _record(tries: Sequence[Evidence]) -> Iterator[str]:
    for (action, source), times in Counter((seen.action, seen.source) for seen in tries).items():
        alike = [seen for seen in tries if (seen.action, seen.source) == (action, source)]
        worked, gained = sum(bool(seen.count) for seen in alike), sum(seen.count for seen in alike)
        pace = f", at {sum(seen.ticks for seen in alike) / gained:,.0f} ticks each" if source and gained else ""
        way = f"{action} {source}" if source else action
        yield f"{way.capitalize()}: {worked} of {times} tries worked, and gained {gained}{pace}."


def _recipe(recipe: Recipe) -> str:
    takes = ", ".join(
        f"{each.count} {each.items[0]}{' or the like' * (len(each.items) > 1)}" for each in recipe.ingredients
    )
    return f"{recipe.action} {recipe.count} from {takes}"
