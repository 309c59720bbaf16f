"""Reads how many a task asks for: "3", "twenty one", "a dozen", "two stacks of", "x5"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from optimus.core.errors import InputError
from optimus.core.game import Item

MAX_COUNT = 1_000_000

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TEENS = "seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {word: value for value, word in enumerate(f"{_SMALL} {_TEENS}".split())}
_NUMBERS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000}
_ARTICLES = {"a", "an", "the", "some"}
_MEASURES = {"pair", "pairs", "piece", "pieces", "stack", "stacks"}  # a pair of boots is one item
_DIGITS = re.compile(r"x?([-+]?\d[\d,.]*)x?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Count:
    number: int = 1
    in_stacks: bool = False

    def of(self, item: Item) -> int:
        return checked_count(self.number * (item.stack if self.in_stacks else 1))


def checked_count(count: int) -> int:
    if not 1 <= count <= MAX_COUNT:
        raise InputError(f"The count must be from 1 to {MAX_COUNT:,}.")
    return count


def count_readings(words: list[str]) -> Iterator[tuple[Count, list[str]]]:
    """The count that `words` begin with and then any that they end with, each with the other words.

    A number at the end may be part of a name, as in "music disc 13", so it is read second.
    """
    yield read_count(words)
    rest = _without_article(words)
    if rest[1:] and _DIGITS.fullmatch(rest[-1]):
        yield Count(_pop_digits([rest.pop()])), rest[:-1] if rest[-1] == "x" else rest


def read_count(words: list[str]) -> tuple[Count, list[str]]:
    """The count that `words` begin with, and the other words."""
    rest = _without_article(words)
    number = _pop_digits(rest) if rest and _DIGITS.fullmatch(rest[0]) else _pop_words(rest)
    if rest[1:] and rest[0] in _MEASURES:
        return Count(number, rest[0].startswith("stack")), rest[2:] if rest[1] == "of" else rest[1:]
    return Count(number), rest[1:] if rest[:1] == ["x"] else rest


def _without_article(words: list[str]) -> list[str]:
    return words[1:] if words and words[0] in _ARTICLES else words[:]


def _pop_digits(words: list[str]) -> int:
    digits = words.pop(0).strip("x")
    if not re.fullmatch(r"[-+]?(\d+|\d{1,3}(,\d{3})+)", digits):
        raise InputError(f"The count must be a whole number, not {digits!r}.")
    return int(digits.replace(",", ""))


def _pop_words(words: list[str]) -> int:
    """As in "sixty four", "dozen" or "two hundred and five"."""
    number = _NUMBERS[words.pop(0)] if words and words[0] in _NUMBERS else 1
    if number >= 20 and words and 0 < _NUMBERS.get(words[0], 0) < 10:
        number += _NUMBERS[words.pop(0)]
    if not words or words[0] not in _SCALES:
        return number
    scale = _SCALES[words.pop(0)]
    after = words[1:] if words[:1] == ["and"] else words[:]
    if scale >= 100 and after and after[0] in _NUMBERS and (remainder := _pop_words(after)) < scale:
        words[:] = after
        return number * scale + remainder
    return number * scale
