"""What duplicates share: a skill's code without its own names, docstrings and comments."""

import ast
import hashlib

from optimus.core.skill import free_names, parse


def shape(source: str) -> bytes:
    tree = parse(source)
    imported = {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    foreign = free_names(source) | imported
    functions = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)} - foreign
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node) is not None:
            del node.body[0]

    numbers: dict[str, str] = {}

    def rename(node: ast.AST, field: str) -> None:
        if (name := getattr(node, field)) and name not in foreign:
            setattr(node, field, numbers.setdefault(name, str(len(numbers))))

    for node in ast.walk(tree):  # a call comes before the name that it calls
        match node:
            case ast.Call(func=ast.Name(id=called)) if called in functions:
                for keyword in node.keywords:
                    rename(keyword, "arg")
            case ast.Name():
                rename(node, "id")
            case ast.arg():
                rename(node, "arg")
            case ast.FunctionDef() | ast.ExceptHandler():
                rename(node, "name")
    return hashlib.sha256(ast.unparse(tree).encode()).digest()[:16]  # unlike `ast.dump`, alike in every Python
