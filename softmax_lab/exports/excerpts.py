"""Cut out of the core just the source that a piece of code needs to run by itself."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from softmax_core import features, losses, model, newton, objective, optimizers, training

# Each needs only those before it.
MODULES = model, losses, objective, optimizers, newton, training, features
IMPORTS = "imports"


class Definition(NamedTuple):
    name: str
    section: str  # its module's name, or IMPORTS
    source: str
    uses: set[str]


def excerpts(code: str) -> dict[str, str]:
    """By section, in an order that runs: what `code` uses, what that uses in turn, and so on."""
    needed: set[str] = set()
    names = _names(ast.parse(code))
    while new := (names & _definitions().keys()) - needed:
        needed |= new
        names = {name for user in new for name in _definitions()[user].uses}

    chosen = [definition for name, definition in _definitions().items() if name in needed]
    sections: dict[str, str] = defaultdict(str)
    for definition in chosen:
        if definition.section != IMPORTS:
            sections[definition.section] += definition.source
    imports = sorted(definition.source for definition in chosen if definition.section == IMPORTS)
    return {IMPORTS: "\n".join(imports)} | {name: text.strip() for name, text in sections.items()}


@cache
def _definitions() -> dict[str, Definition]:
    return {
        definition.name: definition
        for module in MODULES
        for definition in _read(inspect.getsource(module), module.__name__.split(".")[-1])
    }


def _read(source: str, section: str) -> Iterator[Definition]:
    lines = source.splitlines(keepends=True)
    start: int | None = 0
    for node in ast.parse(source).body:
        # From the end of the statement before, so that comments and blank lines come along.
        text, start = "".join(lines[start : node.end_lineno]), node.end_lineno
        match node:
            case (
                ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.Assign(targets=[ast.Name(name)])
                | ast.AnnAssign(target=ast.Name(name))
            ):
                yield Definition(name, section, text, _names(node))
            case ast.Import([alias]):
                yield Definition(alias.asname or alias.name, IMPORTS, ast.unparse(node), set())
            case ast.ImportFrom(str(origin), aliases) if not origin.startswith("softmax_core"):
                for alias in aliases:
                    statement = f"from {origin} import {ast.unparse(alias)}"
                    yield Definition(alias.asname or alias.name, IMPORTS, statement, set())


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
