"""Reads a task as people type it. Whatever is not understood is refused, with suggestions, and never guessed at."""

import difflib
import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from optimus.core.errors import InputError
from optimus.core.game import Game
from optimus.core.goal import Goal
from optimus.planner.counts import count_readings

MAX_LENGTH = 200

_MINING = {"mine", "dig", "break", "chop", "cut", "harvest"}
_SMELTING = {"smelt", "cook"}
_GETTING = {"craft", "make", "build", "create", "get", "obtain", "collect", "gather", "find", "fetch", "acquire"}
_PADDING = {"please", "i", "me", "need", "want", "go", "down", "up", "and", "then", "to", "for"}
_PADDING |= {"can", "could", "would", "you", "d", "like"}  # "I'd" is two words
_WHOLE = {"full", "complete", "set", "sets", "suit", "suits", "of"}
_SPELLINGS = {"golden": "gold", "wooden": "wood", "armour": "armor", "grey": "gray", "pickax": "pickaxe", "ax": "axe"}
_PLURALS = {"s": "", "es": "", "ies": "y", "ves": "f"}
_TYPOGRAPHY = str.maketrans(
    {"\N{MULTIPLICATION SIGN}": " x ", "\N{RIGHT SINGLE QUOTATION MARK}": "'", "\N{EN DASH}": "-", "\N{HYPHEN}": "-"}
)
_QUOTES = "\"'`\N{LEFT SINGLE QUOTATION MARK}\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"


def parse_goal(text: str, game: Game) -> Goal:
    """A whole task: one item, as `parse_task` reads it, or a set, as in "craft a full suit of diamond armor"."""
    words = [word for word in _words(text) if word not in _GETTING | _PADDING | _WHOLE]
    sets = {_key(_words(name)): items for name, items in game.sets.items()}
    for count, name in count_readings(words):
        if items := sets.get(_key(name)):
            return Goal(items[0], count.of(game.items[items[0]]), besides=items[1:])
    return parse_task(text, game)


def parse_task(text: str, game: Game) -> Goal:
    """`[verbs] [count] item`, as in "Dig down and mine a diamond", "3 torches" or "minecraft:gold_ingot x2"."""
    words = _words(text)
    verbs: set[str] = set()
    # An item may begin with a verb, as cut sandstone does, so try for an item before reading each word as a verb.
    while True:
        for count, name in count_readings(words):
            if items := _items_called(name, game):
                item, *alternatives = _outcome(items, verbs, game)
                return Goal(item, count.of(game.items[item]), tuple(alternatives))
        if not words or words[0] not in _MINING | _SMELTING | _GETTING | _PADDING:
            raise _unknown(name, game)
        verbs.add(words.pop(0))


def parse_item(text: str, game: Game) -> str:
    """One particular item, as in "iron pickaxe" or "minecraft:oak_log"."""
    words = _words(text)
    if (exact := "_".join(words)) in game.items:
        return exact
    items = _items_called(words, game)
    if not items:
        raise _unknown(words, game)
    if len(items) > 1:
        raise InputError(f"{text!r} could be {', '.join(items)}. Name one.")
    return items[0]


def _words(text: str) -> list[str]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"The text is longer than {MAX_LENGTH} characters. Name one item, as in '3 torches'.")
    visible = "".join(each for each in unicodedata.normalize("NFKC", text) if unicodedata.category(each) != "Cf")
    plain = visible.lower().translate(_TYPOGRAPHY).replace("minecraft:", "").strip().rstrip(f".!?{_QUOTES}")
    words = re.sub(r"_|(?<=[a-z])(?:[-',=]|:\s)", " ", plain.removesuffix("please").rstrip(", ")).split()
    return [bare for word in words if (bare := word.strip(_QUOTES))]


def _items_called(words: list[str], game: Game) -> tuple[str, ...]:
    if (exact := "_".join(words)) in game.items:
        return game.words.get(exact, (exact,))
    vocabulary = _vocabulary(game)
    return next((vocabulary[key] for key in map(_key, _readings(words)) if key in vocabulary), ())


def _readings(words: list[str]) -> Iterator[list[str]]:
    """The words as they stand, in the singular and in the plural, and "block of iron" as "iron block"."""
    if not words:
        return
    *head, last = words
    yield words
    for plural, singular in _PLURALS.items():
        if last.endswith(plural):
            yield [*head, last.removesuffix(plural) + singular]
    if not last.endswith("s"):
        yield [*head, f"{last}s"]
    if words[1:2] == ["of"]:
        yield from _readings([*words[2:], words[0]])


def _key(words: list[str]) -> str:
    """The same for "wood pick axe" as for "wooden_pickaxe"."""
    return "".join(_SPELLINGS.get(word, word) for word in words)


@cache
def _vocabulary(game: Game) -> dict[str, tuple[str, ...]]:
    phrases = {**{item: (item,) for item in game.items}, **game.words}
    return {_key(_words(phrase)): items for phrase, items in phrases.items()}


def _outcome(items: tuple[str, ...], verbs: set[str], game: Game) -> tuple[str, ...]:
    """Where the verb acts on the item, what comes of it: "mine stone" is for cobblestone, "smelt sand" for glass."""
    item = items[0]
    if verbs & _SMELTING:
        smelting = [recipe for recipes in game.recipes.values() for recipe in recipes if recipe.action == "smelt"]
        if all(recipe.item != item for recipe in smelting):
            return tuple(recipe.item for recipe in smelting if item in recipe.ingredients[0].items) or items
    elif verbs & _MINING and items == (item,) and item in game.sources and item in game.blocks:
        return next(((drop.item,) for drop in game.blocks[item].drops if drop.chance == 1), items)
    return items


def _unknown(words: list[str], game: Game) -> InputError:
    if not words:
        return InputError("No item is named. Try 'craft an iron pickaxe' or '3 torches'.")
    close = difflib.get_close_matches("_".join(words), game.items, n=3, cutoff=0.7)
    containing = sorted((item for item in game.items if set(words) <= set(item.split("_"))), key=len)
    suggestions = list(dict.fromkeys([*containing, *close]))[:5]
    hint = f" Did you mean {', '.join(suggestions)}?" if suggestions else ""
    return InputError(f"{game.title} has no item called {' '.join(words)!r}.{hint}")
