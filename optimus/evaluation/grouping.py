"""Sorts episodes and answers into groups."""

from collections import defaultdict
from collections.abc import Callable, Iterable


def grouped[T, Key](members: Iterable[T], key: Callable[[T], Key]) -> defaultdict[Key, list[T]]:
    """In the order of first appearance. Any other key has an empty group."""
    groups = defaultdict[Key, list[T]](list)
    for member in members:
        groups[key(member)].append(member)
    return groups
