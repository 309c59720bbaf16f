"""Skill code in pieces to colour. The template escapes each, so code that does not parse is still only text."""

from collections.abc import Iterator

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, String

STYLES = {Keyword: "keyword", String: "string", Comment: "comment", Number: "number", Name: "name"}


def tokens(source: str) -> Iterator[tuple[str, str]]:
    """Each piece after its style, which is empty for plain text."""
    for kind, text in PythonLexer().get_tokens(source):
        yield next((style for family, style in STYLES.items() if kind in family), ""), text
