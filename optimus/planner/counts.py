"""Reads how many a task asks for: "3", "twenty one", "a dozen", "two stacks of", "x5"."""

import re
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


def read_count(words: list[str]) -> tuple[Count, list[str]]:
    """The count that `words` begin or end with, and the other words."""
    if words[1:] and re.fullmatch(r"x\d+", words[-1], re.ASCII):
        return Count(int(words[-1][1:])), words[:-1]
    rest = words[1:] if words and words[0] in _ARTICLES else words[:]
    number = _pop_digits(rest) if rest and _DIGITS.fullmatch(rest[0]) else _pop_words(rest)
    if rest[1:2] == ["of"] and rest[0] in _MEASURES:
        return Count(number, rest[0].startswith("stack")), rest[2:]
    return Count(number), rest[1:] if rest[:1] == ["x"] else rest


def _pop_digits(words: list[str]) -> int:
    digits = words.pop(0).strip("x")
    if not re.fullmatch(r"[-+]?(\d+|\d{1,3}(,\d{3})+)", digits):
        raise InputError(f"The count must be a whole number, not {digits!r}.")
    return int(digits.replace(",", ""))


def _pop_words(words: list[str]) -> int:
    """Reads a number under a hundred, a scale, or one after the other: "sixty four", "dozen", "two hundred"."""
    number = _NUMBERS[words.pop(0)] if words and words[0] in _NUMBERS else 1
    if number >= 20 and words and 0 < _NUMBERS.get(words[0], 0) < 10:
        number += _NUMBERS[words.pop(0)]
    return number * _SCALES[words.pop(0)] if words and words[0] in _SCALES else number
