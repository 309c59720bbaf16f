"""How alike names and a text are spelled. It finds the misspelled words that a sentence model loses."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


class Spellings:
    """Each name is a vector over runs of three letters, in which rare ones weigh more."""

    def __init__(self) -> None:
        self._trigrams: dict[str, int] = {}
        self._names = self._columns = np.empty(0, np.intp)  # a pair for each trigram of each name
        self._squares = self._lengths = np.empty(0, np.float64)  # of each trigram's weight; of each name's vector

    def extend(self, names: Sequence[str]) -> None:
        known, first = self._trigrams, len(self._lengths)
        pairs = [
            (number, known.setdefault(trigram, len(known)))
            for number, name in enumerate(names, first)
            for trigram in _trigrams(name)
        ]
        self._names, self._columns = np.hstack([(self._names, self._columns), np.transpose(pairs)])
        self._squares = np.log1p((first + len(names)) / np.bincount(self._columns)) ** 2
        self._lengths = np.sqrt(np.bincount(self._names, self._squares[self._columns]))

    def cosines(self, text: str) -> NDArray[np.float64]:
        """With each name, in the order of adding."""
        shared = [self._trigrams[trigram] for trigram in _trigrams(text) if trigram in self._trigrams]
        squares = np.zeros_like(self._squares)
        squares[shared] = self._squares[shared]
        products = np.bincount(self._names, squares[self._columns])
        return np.asarray(products / self._lengths / (np.sqrt(squares.sum()) or 1))


def words(name: str) -> str:
    """Of `get_iron_ore` or `getIronOre`."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name)


def _trigrams(text: str) -> list[str]:
    padded = [f" {word} " for word in re.findall("[a-z]+", words(text).lower())]
    return sorted({word[start : start + 3] for word in padded for start in range(len(word) - 2)})
