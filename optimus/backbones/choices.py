"""A form as a tree of tokens. Walking it by likelihood makes even a tiny model give a well-formed answer."""

from collections.abc import Callable, Collection, Iterable, Sequence

from optimus.backbones.backbone import Form

type Tree = dict[int, "Tree"]  # the tokens that may come next; empty at the end
type Encoder = Callable[[str], Sequence[int]]
type Chooser = Callable[[Sequence[int], Sequence[int]], int]  # the tokens so far, and those to choose from


class Choices:
    """`opening` goes before the first word: some chat templates leave the space after the role to the model."""

    def __init__(self, form: Form, encode: Encoder, stops: Collection[int], opening: str) -> None:
        self._encode, self._stops, self._rows = encode, stops, form.rows
        first, *others = form.columns.values()
        self._newline = encode("\n")[0]
        ending: Tree = {token: {} for token in (*stops, *[self._newline] * (form.rows > 1))}
        for column in reversed(others):
            ending = self._tree((f" {choice}" for choice in column), ending)
        self._first_row = self._tree((f"{opening}{choice}" for choice in first), ending)
        self._next_row = self._tree(map(str, first), ending) if opening else self._first_row

    def fill(self, choose: Chooser, decode: Callable[[list[int]], str]) -> list[int]:
        """The model is asked only at forks. A row said before ends the reply: greedy decoding stays in such a loop."""
        tokens: list[int] = []
        rows: list[str] = []
        while len(rows) < self._rows:
            node, start = self._next_row if rows else self._first_row, len(tokens)
            while node:
                tokens.append(choose(tokens, list(node)) if len(node) > 1 else next(iter(node)))
                node = node[tokens[-1]]
            if (row := decode(tokens[start:-1]).strip()) in rows:
                del tokens[start:]
                break
            rows.append(row)
            if tokens[-1] in self._stops:
                break
        return tokens[:-1]

    def _tree(self, words: Iterable[str], then: Tree) -> Tree:
        root: Tree = {}
        ends = []
        for word in words:
            node = root
            for token in self._encode(word):
                node = node.setdefault(token, {})
            ends.append(node)
        for end in ends:
            end.update(then)  # "stone" may end here, or go on to "stone_axe"
        return root
